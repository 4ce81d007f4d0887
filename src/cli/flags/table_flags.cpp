#include <cli/flags/flags.h>

#include <ranges>

// NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of the callbacks that CLI11 keeps.
namespace glimt::cli {
namespace {

/// The value that a library would be given: a string, a number, or a list of those.
json::Node node_of(const std::string& word, char separator) {
    if (separator == 0 || word.empty()) return {word};
    std::vector<json::Node> items;
    const std::string text = lower_case(word);
    for (const auto part : std::views::split(text, separator)) {
        const std::string item = CLI::detail::trim_copy({part.begin(), part.end()});
        const std::optional<double> number = parse_number(item);
        items.push_back(number ? json::Node{*number} : json::Node{item});
    }
    return items.size() == 1 ? items.front() : json::Node{items};
}

void read_flag(const Option& option, json::Node node, Options& options) try {
    const json::Document document{{std::vector<json::Member>{{option.key, 0, std::move(node)}}}};
    option.read(options, json::Value(document).members().front());
} catch (const Error& error) {
    const Message& message = error.message();
    const std::string fix = message.fix.empty() ? "give it as " + option.syntax.form : message.fix;
    throw CLI::ValidationError(option.flag(), message.cause + "; " + fix);
}

}  // namespace

void add_table_flag(CLI::App& command, const Option& option, Options& options) {
    const auto set = [&] { read_flag(option, {true}, options); };
    const CLI::callback_t read = [&](const CLI::results_t& words) {
        for (const std::string& word : words) read_flag(option, node_of(word, option.syntax.separator), options);
        return true;
    };
    CLI::Option* flag =
        option.syntax.form.empty()
            ? command.add_flag_callback(option.flag(), set, option.help)
            : command.add_option(option.flag(), read, option.help)->type_name(option.syntax.form)->take_all();
    flag->group(option.group);
}

void add_table_flags(CLI::App& command, unsigned users, Options& options) {
    for (const Option& option : option_table()) {
        if ((option.users & users) != 0 && !option.flag().empty()) add_table_flag(command, option, options);
    }
    const auto flag_of = [&](const char* key) {
        const std::string flag = option_named(key).flag();
        return flag.empty() ? nullptr : command.get_option_no_throw(flag);
    };
    for (const auto& [key, rival] : conflicting_options) {
        if (CLI::Option* flag = flag_of(key)) flag->excludes(flag_of(rival));
    }
    for (const auto& [key, needed] : dependent_options) {
        if (CLI::Option* flag = flag_of(key)) flag->needs(flag_of(needed));
    }
}

}  // namespace glimt::cli
// NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
