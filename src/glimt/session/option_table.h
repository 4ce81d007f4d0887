#pragma once

// The one list of options. The command's flags and manual page, the libraries' keywords, and the fingerprints of
// checkpoints and shards are all made from it.

#include <glimt/io/json/value.h>
#include <glimt/session/options.h>

namespace glimt {

/// What an option changes, and so whether a checkpoint is bound to its value.
enum class Changes : uint8_t {
    /// The value of a sample. A fingerprint records the option as it was given.
    Samples,
    /// The same, by overriding one of the scene's `ImageSettings`. A fingerprint records that setting instead.
    ImageSetting,
    /// How many samples are taken, or what is made of them.
    Output,
    /// Only how the work is done.
    Nothing,
};

/// The calls that take an option, as bits.
namespace used_by {
inline constexpr unsigned load = 1, query = 2, render = 4, merge = 8;
}

/// How a value is written as one word of a command line.
struct Syntax {
    /// For the help, such as "WxH". Empty for a switch.
    std::string form{};
    /// What stands between the items of a list. Without one, the word is a string even if it looks like a number.
    char separator = 0;
};

struct Option {
    /// The libraries' keyword.
    std::string key;
    Syntax syntax;
    Changes changes;
    unsigned users;
    /// The heading under which the help lists it, and its line there, which ends with the default.
    std::string group, help;
    /// Throws `Error` for a value of the wrong type, or out of range.
    std::function<void(Options&, const json::Value&)> read;
    /// Its value in a fingerprint. Empty unless it is given and changes `Samples`.
    std::function<std::string(const Options&)> recorded;

    /// Empty if the command line has no flag for it.
    [[nodiscard]] std::string flag() const;
};

[[nodiscard]] std::span<const Option> option_table();

/// Throws `std::out_of_range` if there is none.
[[nodiscard]] const Option& option_named(std::string_view key);

/// The keys that cannot go together, and those of which the first needs the second.
using KeyPair = std::pair<const char*, const char*>;
inline constexpr std::array<KeyPair, 9> conflicting_options{{{"view", "camera"},
                                                             {"frame", "at"},
                                                             {"shard", "time"},
                                                             {"shard", "noise"},
                                                             {"no_color", "shard"},
                                                             {"no_color", "checkpoint"},
                                                             {"no_color", "denoise"},
                                                             {"no_color", "time"},
                                                             {"no_color", "noise"}}};
inline constexpr std::array<KeyPair, 2> dependent_options{{{"checkpoint_every", "checkpoint"}, {"no_color", "passes"}}};

/// From an object of keywords. Throws `Error` for a key that those users do not take, a bad value, or a conflict.
[[nodiscard]] Options read_options(const json::Document& keywords, unsigned users);

/// Those of the options that the users take and that change `Samples`, by their flags.
[[nodiscard]] Fingerprint fingerprint_of(const Options& options, unsigned users);

}  // namespace glimt
