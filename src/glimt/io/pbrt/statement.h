#pragma once

#include <glimt/io/pbrt/parameters.h>
#include <glimt/io/pbrt/tokenizer.h>

namespace glimt::pbrt {

inline constexpr const char* upgrade_advice =
    "if this is a pbrt-v3 file, convert it with pbrt --upgrade OLD.pbrt > NEW.pbrt";

/// What follows a directive's keyword.
struct Syntax {
    enum class Tail : uint8_t { Nothing, Parameters, Word, OptionalString, Option };

    int numbers = 0;
    int strings = 0;
    Tail tail = Tail::Nothing;
};

/// A directive and its arguments.
struct Statement {
    std::string keyword{};
    Location location{};
    std::vector<double> numbers{};
    std::vector<std::string> strings{};
    Parameters parameters{};
};

/// Reads the keyword that `tokens` is at, and its arguments. Throws `Error`.
[[nodiscard]] Statement parse_statement(Tokenizer& tokens, Syntax syntax);

/// Adds the parameters that `tokens` is at, if any. Throws `Error`.
void parse_parameters(Tokenizer& tokens, Parameters& parameters);

/// Where the statement gives this parameter; failing that, where it begins.
[[nodiscard]] const Location& locate(const Statement& statement, std::string_view parameter);

}  // namespace glimt::pbrt
