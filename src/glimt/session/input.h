#pragma once

#include <glimt/io/json/outline.h>
#include <glimt/session/settings.h>

namespace glimt {

/// A scene as it was loaded.
struct Input {
    Scene scene{};
    /// What a message that names no file is about.
    std::string name{};
    /// Whether it gets the studio.
    bool is_model = false;
    /// Whether it is shown at the start of its animation, not at rest, when no moment is asked for.
    bool is_playing = false;
};

/// The message, with `name` for its file if it has none.
[[nodiscard]] Message about(const std::string& name, Message message);

/// Warns of those that have no effect on that file.
void check_model_options(const std::filesystem::path& path, const ModelOptions& options, const Warn& warn);

/// Any scene or model file. Throws `Error` for bad input.
[[nodiscard]] Input read_input(const std::filesystem::path& path, const ModelOptions& options, const Warn& warn,
                               json::Outline* outline = nullptr);

/// Before a render, of the files that its picture needs and lacks: warns of each if that is allowed, and otherwise
/// throws `Error`.
void check_missing(std::span<const Message> missing, bool is_allowed, const Warn& warn);

/// Warns of what the settings ask for in vain.
void check_settings(const Input& input, const Settings& settings, const Warn& warn);

}  // namespace glimt
