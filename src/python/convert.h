#pragma once

// Between Python's values and ours. All of these need the GIL.

#include <glimt/base/error.h>
#include <glimt/io/json/tree.h>
#include <glimt/session/chunks.h>

#include <nanobind/nanobind.h>

#include <filesystem>

namespace glimt::python {

namespace nb = nanobind;

/// Names and paths need not be UTF-8, and come back unchanged.
[[nodiscard]] nb::str to_python(std::string_view text);
[[nodiscard]] std::string text_of(nb::handle text);

/// Raises what `open` would for a value that is no path.
[[nodiscard]] std::filesystem::path path_of(nb::handle path);

/// Dicts, lists, numbers, strings, paths and arrays. Messages call the root `name`.
[[nodiscard]] json::Document document_of(nb::handle value, const std::string& name);

/// A list of `bytes`.
[[nodiscard]] nb::list to_python(Chunks chunks);
/// It holds while the list does.
[[nodiscard]] std::vector<std::string_view> view_of(const nb::list& chunks);

/// Calls `listener` with the command line's text. It takes the GIL itself, and holds while `listener` does.
[[nodiscard]] Warn warn_through(nb::handle listener);

/// Sets the Python exception that stands for an error, and the other way round.
void raise(const Error& error);
[[nodiscard]] Error error_of(const nb::python_error& exception);

/// Raises what a signal's handler does, such as `KeyboardInterrupt`.
inline void check_signals() {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Lets other Python threads run meanwhile.
auto without_gil(const auto& work) {
    const nb::gil_scoped_release release;
    return work();
}

}  // namespace glimt::python
