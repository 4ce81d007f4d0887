#include <glimt/base/text.h>
#include <glimt/io/pbrt/parameters.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt::pbrt {

std::string describe(const Parameter& parameter) {
    return quote(fmt::format("{} {}", facts_of(parameter.type).name, parameter.name));
}

void check_single(const Parameter& parameter) {
    const size_t count = parameter.strings.size() + parameter.numbers.size() / facts_of(parameter.type).width;
    if (count != 1)
        throw Error(parameter.location, fmt::format("{} takes one value, not {}", describe(parameter), count));
}

double check_range(double value, Range range, const Parameter& parameter) {
    if (value >= range.low && value <= range.high) return value;
    std::string rule =
        range.low == positive.low ? "it must be above 0" : fmt::format("it must be at least {}", range.low);
    if (value > range.high) rule = fmt::format("the limit is {}", range.high);
    throw Error(parameter.location, fmt::format("{} is {}, but {}", describe(parameter), value, rule));
}

void Parameters::add(Parameter parameter) {
    constexpr size_t limit = 128;  // Each look-up reads the whole list.
    if (list_.size() == limit)
        throw Error(parameter.location, fmt::format("a directive has more parameters than the limit of {}", limit));
    list_.push_back(std::move(parameter));
}

void Parameters::add_defaults(const Parameters& defaults) {
    for (const Parameter& parameter : defaults.list_) {
        if (find(parameter.name) != nullptr) continue;
        add(*defaults.find(parameter.name));
        list_.back().used = true;
    }
}

const Parameter* Parameters::find(std::string_view name) const {
    const auto parameter = std::ranges::find(list_.rbegin(), list_.rend(), name, &Parameter::name);
    return parameter == list_.rend() ? nullptr : &*parameter;
}

void Parameters::note_missed(std::string_view name) {
    if (std::ranges::all_of(list_, &Parameter::used) || std::ranges::count(missed_, name) > 0) return;
    missed_.emplace_back(name);
}

bool Parameters::has(std::string_view name) {
    if (find(name) != nullptr) return true;
    note_missed(name);
    return false;
}

const Parameter* Parameters::take(std::string_view name, std::initializer_list<Type> types) {
    const auto parameter = std::ranges::find(list_.rbegin(), list_.rend(), name, &Parameter::name);
    if (parameter == list_.rend()) {
        note_missed(name);
        return nullptr;
    }
    if (std::ranges::find(types, parameter->type) == types.end()) {
        throw Error(parameter->location, describe(*parameter) + " has the wrong type",
                    fmt::format("write \"{} {}\"", facts_of(*types.begin()).name, name));
    }
    parameter->used = true;
    return &*parameter;
}

const Parameter* Parameters::take_single(std::string_view name, Type type) {
    const Parameter* parameter = take(name, {type});
    if (parameter != nullptr) check_single(*parameter);
    return parameter;
}

std::span<const double> Parameters::numbers(std::string_view name, Type type) {
    const Parameter* parameter = take(name, {type});
    if (parameter == nullptr) return {};
    for (const double value : parameter->numbers) check_range(value, {}, *parameter);
    return parameter->numbers;
}

double Parameters::number(std::string_view name, double fallback, Range range) {
    const Parameter* parameter = take_single(name, Type::Float);
    return parameter != nullptr ? check_range(parameter->numbers[0], range, *parameter) : fallback;
}

int Parameters::integer(std::string_view name, int fallback, Range range) {
    const Parameter* parameter = take_single(name, Type::Integer);
    return parameter != nullptr ? static_cast<int>(check_range(parameter->numbers[0], range, *parameter)) : fallback;
}

bool Parameters::flag(std::string_view name, bool fallback) {
    const Parameter* parameter = take_single(name, Type::Bool);
    return parameter != nullptr ? parameter->numbers[0] != 0 : fallback;
}

Point<double> Parameters::point(std::string_view name, Point<double> fallback, Type type) {
    if (take_single(name, type) == nullptr) return fallback;
    const std::span<const double> p = numbers(name, type);
    return {p[0], p[1], p[2]};
}

std::string Parameters::text(std::string_view name, std::string_view fallback) {
    const Parameter* parameter = take_single(name, Type::String);
    return parameter != nullptr ? parameter->strings[0] : std::string(fallback);
}

std::string Parameters::choice(std::string_view name, std::string_view noun,
                               std::initializer_list<std::string_view> known) {
    const Parameter* parameter = take_single(name, Type::String);
    if (parameter == nullptr) return std::string(*known.begin());
    const std::string& word = parameter->strings[0];
    if (std::ranges::find(known, word) != known.end()) return word;
    throw Error(parameter->location, fmt::format("unknown {} {}", noun, quote(word)),
                suggest(word, std::vector<std::string>(known.begin(), known.end())));
}

void Parameters::ignore(std::initializer_list<std::string_view> names) {
    for (Parameter& parameter : list_) {
        if (std::ranges::find(names, parameter.name) != names.end()) parameter.used = true;
    }
}

void Parameters::allow(std::string_view name, double value) {
    const Parameter* parameter = find(name);
    if (parameter == nullptr || parameter->numbers.empty()) return;
    if (std::ranges::all_of(parameter->numbers, [&](double number) { return number == value; })) ignore({name});
}

void Parameters::ignore_all() {
    for (Parameter& parameter : list_) parameter.used = true;
}

}  // namespace glimt::pbrt
