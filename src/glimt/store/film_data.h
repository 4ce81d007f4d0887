#pragma once

// The data of a checkpoint: see docs/long-renders.md.

#include <glimt/render/accumulation.h>
#include <glimt/store/container.h>

namespace glimt {

/// The fields of the header that describe the data.
[[nodiscard]] Json describe_film(const Accumulation& accumulation);

[[nodiscard]] std::string encode_film(const Accumulation& accumulation);

/// Whether the file, of any format, has the data that this accumulation gathers.
[[nodiscard]] bool has_film_of(const Container& file, const Accumulation& accumulation);

/// If it has. Throws `Error` if they are damaged.
void read_film(Container& file, Accumulation& accumulation);

}  // namespace glimt
