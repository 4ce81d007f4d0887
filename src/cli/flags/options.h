#pragma once

// The kinds of value that flags take.

#include <CLI/CLI.hpp>
#include <cli/arguments.h>
#include <cli/numbers.h>
#include <glimt/base/text.h>
#include <glimt/io/scene_builder.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of the callbacks that CLI11 keeps.
namespace glimt::cli {

/// A decimal number within limits. CLI11's own conversion would take 010 for octal and -1 for a huge seed.
template <class T>
T whole_number(const std::string& flag, std::string_view text, T least, T most) {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error == std::errc{} && end == text.end() && value >= least && value <= most) return value;
    throw CLI::ValidationError(
        flag, fmt::format("{} is not a whole number from {} to the limit of {}", quote(text), least, most));
}

inline double real_number(const std::string& flag, std::string_view text, double least = -magnitude_limit,
                          double most = magnitude_limit) {
    const std::optional<double> value = parse_number(text);
    if (value && *value >= least && *value <= most) return *value;
    throw CLI::ValidationError(flag,
                               fmt::format("{} is not a number from {} to the limit of {}", quote(text), least, most));
}

/// The words between commas, without the blanks around them.
inline std::vector<std::string> comma_separated(const std::string& text) {
    std::vector<std::string> words(1);
    for (const char c : text) {
        if (c == ',') {
            words.emplace_back();
        } else {
            words.back() += c;
        }
    }
    for (std::string& word : words) {
        word.erase(word.find_last_not_of(' ') + 1).erase(0, word.find_first_not_of(' '));
    }
    return words;
}

/// A flag whose word is handed to `set`.
inline CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& value_name,
                              const std::string& help, const std::function<void(const std::string&)>& set) {
    return command.add_option_function<std::string>(flag, set, help)->type_name(value_name);
}

template <class T>
void add_number(CLI::App& command, const std::string& flag, auto& target, T least, T most, const std::string& help) {
    add_value(command, flag, "N", help,
              [=, &target](const std::string& text) { target = whole_number(flag, text, least, most); });
}

inline CLI::Option* add_real(CLI::App& command, const std::string& flag, const std::string& value_name, auto& target,
                             double least, double most, const std::string& help) {
    return add_value(command, flag, value_name, help,
                     [=, &target](const std::string& text) { target = real_number(flag, text, least, most); });
}

inline CLI::Option* add_file(CLI::App& command, const std::string& flag, auto& target, const std::string& help) {
    return add_value(command, flag, "FILE", help, [=, &target](const std::string& text) {
        if (text.empty()) throw CLI::ValidationError(flag, "the file's name is empty");
        target = text;
    });
}

template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

template <class T>
void add_choice(CLI::App& command, const std::string& flag, auto& target, const Choices<T>& choices,
                const std::string& help) {
    std::string names;
    for (const auto& choice : choices) names += (names.empty() ? "" : "|") + choice.first;
    add_value(command, flag, names, help, [=, &target](const std::string& text) {
        const auto found = std::ranges::find(choices, lower_case(text), &Choices<T>::value_type::first);
        if (found == choices.end()) throw CLI::ValidationError(flag, quote(text) + " is not one of " + names);
        target = found->second;
    });
}

/// How a model is read and from where it is seen. Every command has these.
void add_model_options(CLI::App& command, Arguments& arguments);

/// The light, the background and the tone of a render.
void add_look_options(CLI::App& command, Arguments& arguments);

/// The tone alone.
void add_tone_options(CLI::App& command, Arguments& arguments);

/// Which files are written, and what they hold.
void add_output_options(CLI::App& command, Arguments& arguments);

/// When a render stops, and how it is saved and split.
void add_job_options(CLI::App& command, Arguments& arguments);

/// The moment that is shown. Every command that reads a scene has these.
void add_moment_options(CLI::App& command, Arguments& arguments);

/// Many frames or cameras in one run, and the preview.
void add_sequence_options(CLI::App& command, Arguments& arguments);

/// Where other processes render.
void add_cluster_options(CLI::App& command, Arguments& arguments);

/// Throws a usage error for flags of `render` that do not go together.
void check_job_options(const Arguments& arguments);

}  // namespace glimt::cli
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
