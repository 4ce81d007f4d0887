#pragma once

#include <glimt/base/error.h>
#include <glimt/io/scene_builder.h>
#include <glimt/io/words.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glimt::pbrt {

enum class Type : uint8_t {
    Bool,
    Integer,
    Float,
    Point2,
    Vector2,
    Point3,
    Vector3,
    Normal,
    Rgb,
    Blackbody,
    Spectrum,
    String,
    Texture
};

/// How a file spells a type, and how many numbers make one value of it.
struct TypeFacts {
    std::string_view name;
    size_t width;
};

/// In the order of `Type`.
inline constexpr auto type_facts = std::to_array<TypeFacts>({{"bool", 1},
                                                             {"integer", 1},
                                                             {"float", 1},
                                                             {"point2", 2},
                                                             {"vector2", 2},
                                                             {"point3", 3},
                                                             {"vector3", 3},
                                                             {"normal", 3},
                                                             {"rgb", 3},
                                                             {"blackbody", 1},
                                                             {"spectrum", 2},
                                                             {"string", 1},
                                                             {"texture", 1}});

constexpr const TypeFacts& facts_of(Type type) { return type_facts[static_cast<size_t>(type)]; }

/// `"TYPE NAME" [ VALUES ]`, with whole values of one kind, and at least one.
struct Parameter {
    Type type = Type::Float;
    std::string name{};
    Location location{};
    /// Booleans are 0 and 1.
    std::vector<double> numbers{};
    std::vector<std::string> strings{};
    bool used = false;
};

/// `"TYPE NAME"` for a message.
[[nodiscard]] std::string describe(const Parameter& parameter);

/// Throws `Error` unless the parameter has exactly one value.
void check_single(const Parameter& parameter);

/// The values that a number may have, ends included.
struct Range {
    double low = -magnitude_limit;
    double high = magnitude_limit;
};

inline constexpr Range not_negative{.low = 0};
inline constexpr Range positive{.low = std::numeric_limits<float>::min()};

/// Gives `value` back, or throws an `Error` that names the parameter and the limit.
double check_range(double value, Range range, const Parameter& parameter);

/// A directive's parameters. Reading one marks it as used, so that whatever a reader leaves can be reported.
/// Readers throw `Error` for a wrong type, count or range.
class Parameters {
  public:
    void add(Parameter parameter);
    /// Values for names that the list lacks. They need not be used.
    void add_defaults(const Parameters& defaults);
    [[nodiscard]] std::span<const Parameter> all() const { return list_; }
    [[nodiscard]] std::span<Parameter> all() { return list_; }

    /// Looks without using. Null if there is none; as in pbrt, the last if there are several.
    [[nodiscard]] const Parameter* find(std::string_view name) const;
    /// Like `find`, but records the name as one that a reader knows.
    bool has(std::string_view name);
    const Parameter* take(std::string_view name, std::initializer_list<Type> types);

    /// All the numbers of an array; none if it is absent.
    std::span<const double> numbers(std::string_view name, Type type);
    double number(std::string_view name, double fallback, Range range = {});
    int integer(std::string_view name, int fallback, Range range = {});
    bool flag(std::string_view name, bool fallback);
    Point<double> point(std::string_view name, Point<double> fallback, Type type = Type::Point3);
    std::string text(std::string_view name, std::string_view fallback = {});
    /// A text that is one of `known`, and the first of them if it is absent. Each is a `noun`.
    std::string choice(std::string_view name, std::string_view noun, std::initializer_list<std::string_view> known);

    /// The absent names that readers have asked for. They are the suggestions for a misspelt parameter.
    [[nodiscard]] const std::vector<std::string>& missed() const { return missed_; }

    /// For parameters that cannot change the converged picture.
    void ignore(std::initializer_list<std::string_view> names);
    /// Accepts an unsupported parameter without a warning if it has this value, pbrt's default.
    void allow(std::string_view name, double value);
    /// For a directive that has been reported as a whole.
    void ignore_all();

  private:
    void note_missed(std::string_view name);
    const Parameter* take_single(std::string_view name, Type type);

    std::vector<Parameter> list_;
    std::vector<std::string> missed_;
};

}  // namespace glimt::pbrt
