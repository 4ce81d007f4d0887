#include <glimt/base/text.h>
#include <glimt/io/pbrt/statement.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt::pbrt {
namespace {

using Kind = Token::Kind;

bool skip(Tokenizer& tokens, Kind kind) {
    if (tokens.peek().kind != kind) return false;
    tokens.next();
    return true;
}

Type parse_type(std::string_view name, const Location& at) {
    if (name == "normal3") return Type::Normal;
    if (name == "point") return Type::Point3;
    if (name == "vector") return Type::Vector3;
    for (size_t i = 0; i < type_facts.size(); ++i) {
        if (type_facts[i].name == name) return static_cast<Type>(i);
    }
    throw Error(
        at, "unknown parameter type " + quote(name),
        name == "color" || name == "xyz" ? upgrade_advice : suggest(name, names_in(type_facts, &TypeFacts::name)));
}

Parameter parse_declaration(Tokenizer& tokens) {
    Location at = tokens.locate(tokens.peek());
    const std::string text = tokens.next_string();
    std::string_view rest = text;
    const std::string_view type = words::take_word(rest);
    const std::string_view name = words::take_word(rest);
    if (name.empty() || !rest.empty()) {
        throw Error(at, "expected a parameter's type and name, not " + quote(text), "write it like \"float radius\"");
    }
    return {.type = parse_type(type, at), .name = std::string(name), .location = std::move(at)};
}

double parse_bool(Tokenizer& tokens) {
    const Token token = tokens.next();
    if (token.text == "true" || token.text == "\"true\"") return 1;
    if (token.text == "false" || token.text == "\"false\"") return 0;
    throw tokens.expected("true or false", token);
}

double parse_integer(Tokenizer& tokens) {
    const Token token = tokens.peek();
    const double value = tokens.next_number();
    if (value != floor(value) || abs(value) > std::numeric_limits<int>::max()) {
        throw tokens.expected("a whole number within the limit of 32 bits", token);
    }
    return value;
}

void parse_value(Tokenizer& tokens, Parameter& parameter) {
    const bool named_spectrum = parameter.type == Type::Spectrum && parameter.numbers.empty() &&
                                (tokens.peek().kind == Kind::String || !parameter.strings.empty());
    if (parameter.type == Type::String || parameter.type == Type::Texture || named_spectrum) {
        parameter.strings.push_back(tokens.next_string());
    } else if (parameter.type == Type::Bool) {
        parameter.numbers.push_back(parse_bool(tokens));
    } else {
        parameter.numbers.push_back(parameter.type == Type::Integer ? parse_integer(tokens) : tokens.next_number());
    }
}

/// The values that follow a declaration.
Parameter parse_values(Tokenizer& tokens, Parameter parameter) {
    const bool bracketed = skip(tokens, Kind::Open);
    if (bracketed) {
        while (!skip(tokens, Kind::Close)) parse_value(tokens, parameter);
    } else {
        parse_value(tokens, parameter);
    }
    if (parameter.numbers.empty() && parameter.strings.empty()) {
        throw Error(parameter.location, describe(parameter) + " has no values");
    }
    if (const size_t width = facts_of(parameter.type).width; parameter.numbers.size() % width != 0) {
        throw Error(parameter.location,
                    fmt::format("{} takes numbers in groups of {}, but has {}", describe(parameter), width,
                                parameter.numbers.size()),
                    bracketed ? "" : "put several numbers between [ and ]");
    }
    return parameter;
}

/// pbrt's manual gives an option a type and its parser does not, so either is read. Case, "-" and "_" do not count.
Parameter parse_option(Tokenizer& tokens) {
    Parameter option{.location = tokens.locate(tokens.peek())};
    if (tokens.peek().text.find(' ') != std::string_view::npos) {
        option = parse_declaration(tokens);
    } else {
        option.name = tokens.next_string();
        const Token& value = tokens.peek();
        if (value.kind == Kind::String) option.type = Type::String;
        if (value.text == "true" || value.text == "false") option.type = Type::Bool;
    }
    option.name = lower_case(option.name);
    std::erase_if(option.name, [](char letter) { return letter == '-' || letter == '_'; });
    return parse_values(tokens, std::move(option));
}

/// Directives begin with a capital, so any other word is meant as a number.
void parse_numbers(Tokenizer& tokens, size_t count, Statement& statement) {
    const bool bracketed = skip(tokens, Kind::Open);
    const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    while (tokens.peek().kind == Kind::Word && !is_capital(tokens.peek().text.front())) {
        statement.numbers.push_back(tokens.next_number());
    }
    if (bracketed && !skip(tokens, Kind::Close)) throw tokens.expected("a number or \"]\"", tokens.peek());
    if (statement.numbers.size() != count) {
        throw Error(statement.location,
                    fmt::format("{} takes {} numbers, but has {}", statement.keyword, count, statement.numbers.size()));
    }
}

}  // namespace

void parse_parameters(Tokenizer& tokens, Parameters& parameters) {
    while (tokens.peek().kind == Kind::String) parameters.add(parse_values(tokens, parse_declaration(tokens)));
}

Statement parse_statement(Tokenizer& tokens, Syntax syntax) {
    const Token keyword = tokens.next();
    Statement statement{.keyword = std::string(keyword.text), .location = tokens.locate(keyword)};

    if (syntax.numbers > 0) parse_numbers(tokens, syntax.numbers, statement);
    for (int i = 0; i < syntax.strings; ++i) statement.strings.push_back(tokens.next_string());

    if (syntax.tail == Syntax::Tail::Word) {
        statement.strings.emplace_back(tokens.next().text);
    } else if (syntax.tail == Syntax::Tail::OptionalString) {
        if (tokens.peek().kind == Kind::String) statement.strings.push_back(tokens.next_string());
    } else if (syntax.tail == Syntax::Tail::Parameters) {
        parse_parameters(tokens, statement.parameters);
    } else if (syntax.tail == Syntax::Tail::Option) {
        statement.parameters.add(parse_option(tokens));
    }
    return statement;
}

const Location& locate(const Statement& statement, std::string_view parameter) {
    const Parameter* found = statement.parameters.find(parameter);
    return found != nullptr ? found->location : statement.location;
}

}  // namespace glimt::pbrt
