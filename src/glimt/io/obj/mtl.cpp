// Each material's statements are checked and put into the one spelling that tinyobjloader reads rightly.

#include <glimt/base/text.h>
#include <glimt/io/obj/mtl.h>
#include <glimt/io/obj/statements.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

namespace glimt::obj {
namespace {

enum class Form : uint8_t { Color, Number, Map, Ignored };

struct Keyword {
    std::string_view lower, spelling;
    Form form;
};

/// Ambient terms and sharpness stand in for what a path tracer computes. Pcr and anisor only qualify Pc and aniso.
constexpr auto keywords = std::to_array<Keyword>({
    {"kd", "Kd", Form::Color},        {"ks", "Ks", Form::Color},        {"ke", "Ke", Form::Color},
    {"tf", "Tf", Form::Color},        {"kt", "Tf", Form::Color},        {"ns", "Ns", Form::Number},
    {"ni", "Ni", Form::Number},       {"d", "d", Form::Number},         {"tr", "Tr", Form::Number},
    {"illum", "illum", Form::Number}, {"pr", "Pr", Form::Number},       {"pm", "Pm", Form::Number},
    {"map_kd", "map_Kd", Form::Map},  {"map_ke", "map_Ke", Form::Map},  {"map_d", "map_d", Form::Map},
    {"bump", "bump", Form::Map},      {"map_bump", "bump", Form::Map},  {"ka", "", Form::Ignored},
    {"map_ka", "", Form::Ignored},    {"sharpness", "", Form::Ignored}, {"pcr", "", Form::Ignored},
    {"anisor", "", Form::Ignored},
});

class EntryReader {
  public:
    explicit EntryReader(const Statements& in) : in_(in) {}

    void take_statement() {
        const auto* known = std::ranges::find(keywords, in_.keyword(), &Keyword::lower);
        if (known == keywords.end()) {
            const bool is_off = in_.arguments().size() == 1 && to_number(in_.arguments()[0]) == 0.0;
            if (!is_off) leave_unread(std::string(in_.keyword_as_written()));
        } else if (known->form == Form::Map) {
            tidy_map(known->spelling);
        } else if (known->form != Form::Ignored) {
            tidy_numbers(known->spelling, known->form == Form::Color ? 3 : 1);
        }
    }

    /// Gives the entry, and starts another.
    MtlEntry finish() {
        std::istringstream stream("newmtl entry\n" + std::exchange(tidy_, {}));
        std::map<std::string, int> indices;
        std::vector<tinyobj::material_t> materials;
        std::string warnings, errors;
        tinyobj::LoadMtl(&indices, &materials, &stream, &warnings, &errors);
        entry_.values = std::move(materials.at(0));
        return std::exchange(entry_, {});
    }

  private:
    void leave_unread(std::string name) { entry_.unread.push_back({std::move(name), in_.location()}); }

    void add(std::string_view keyword, const std::string& arguments) {
        tidy_ += fmt::format("{}{}\n", keyword, arguments);
        entry_.given.insert_or_assign(std::string(keyword), in_.location());
    }

    /// One number stands for all three of a colour's.
    void tidy_numbers(std::string_view keyword, size_t count) {
        const std::span words = in_.arguments();
        if (!words.empty() && (words[0] == "spectral" || words[0] == "xyz" || words[0] == "-halo")) {
            leave_unread(fmt::format("{} {}", keyword, words[0]));
            return;
        }
        std::vector<std::string_view> numbers;
        for (const std::string_view word : words) numbers.push_back(in_.checked_number(word));
        const bool has_alpha = count == 3 && words.size() == 4;  // Some exporters add one, beside "d".
        if (words.size() != 1 && words.size() != count && !has_alpha) {
            in_.fail(fmt::format("{} takes {}, not {}", quote(keyword), count == 3 ? "1 or 3 numbers" : "1 number",
                                 words.size()));
        }
        std::string arguments;
        for (size_t i = 0; i < count; ++i) arguments += fmt::format(" {}", numbers[i % numbers.size()]);
        add(keyword, arguments);
    }

    /// Takes one to `count` numbers from `rest`, and gives `count`: tinyobjloader would take the file's name for one.
    std::string take_numbers(std::string_view& rest, int count, std::string_view missing) const {
        std::string numbers;
        for (int i = 0; i < count; ++i) {
            std::string_view after = rest;
            const std::string_view word = take_word(after);
            const bool is_numeric = !after.empty() && word.find_first_not_of("+-.,0123456789eE") == std::string::npos;
            const bool is_given = i == 0 || is_numeric;
            numbers += fmt::format(" {}", is_given ? in_.checked_number(word) : missing);
            if (is_given) rest = after;
        }
        return numbers;
    }

    /// Takes one option from `rest`, and gives it as tinyobjloader should see it.
    std::string take_option(std::string_view& rest) {
        const std::string option = lower_case(take_word(rest));
        if (option == "-s") return " -s" + take_numbers(rest, 3, "1");
        if (option == "-o") return " -o" + take_numbers(rest, 3, "0");
        if (option == "-bm") return " -bm" + take_numbers(rest, 1, "1");
        if (option == "-mm") return " -mm" + take_numbers(rest, 2, "1");
        if (option == "-t") return " -t" + take_numbers(rest, 3, "0");
        const std::string value = lower_case(take_word(rest));
        if (option == "-clamp") return value == "on" ? " -clamp on" : "";
        const bool is_hint =
            option.starts_with("-blend") || option == "-boost" || option == "-cc" || option == "-texres";
        if (!is_hint) leave_unread(fmt::format("{} {}", in_.keyword_as_written(), option));
        return {};
    }

    void tidy_map(std::string_view keyword) {
        std::string_view rest = in_.name();
        std::string options;
        while (rest.starts_with('-') && rest.find_first_of(" \t") != std::string::npos) options += take_option(rest);
        if (!rest.empty()) add(keyword, fmt::format("{} {}", options, rest));  // Exporters write empty slots.
    }

    const Statements& in_;
    std::string tidy_;
    MtlEntry entry_;
};

}  // namespace

MtlLibrary read_mtl(const std::filesystem::path& path) {
    Statements in(path);
    EntryReader reader(in);
    MtlLibrary library;
    std::string name;
    while (in.next()) {
        if (in.keyword() == "newmtl") {
            library.try_emplace(std::exchange(name, in.name()), reader.finish());
        } else {
            reader.take_statement();
        }
    }
    library.try_emplace(name, reader.finish());
    library.erase("");  // What comes before the first name belongs to no material.
    return library;
}

}  // namespace glimt::obj
