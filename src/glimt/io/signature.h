#pragma once

#include <glimt/base/error.h>

#include <filesystem>

namespace glimt {

/// A reader's complaint about a file of another kind would only mislead. If the file's bytes show that it is not what
/// its extension says, throws an `Error` that says what it is.
void refuse_if_misnamed(const std::filesystem::path& path, const Error& complaint);

}  // namespace glimt
