// Each material's statements are checked and put into a normal form, which tinyobjloader then parses.

#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/obj/mtl.h>
#include <glimt/io/obj/statements.h>
#include <glimt/io/words.h>
#include <glimt/math/scalar.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

namespace glimt::obj {
namespace {

using words::take_word;

enum class Form : uint8_t { Color, Number, Map, Ignored };

struct Keyword {
    std::string_view spelling;
    Form form;
    /// Other names that exporters use for it, in lower case.
    std::array<std::string_view, 3> aliases{};
};

/// Ambient maps and sharpness are ignored: they approximate what a path tracer computes.
constexpr auto keywords = std::to_array<Keyword>({
    {"Ka", Form::Color},
    {"Kd", Form::Color},
    {"Ks", Form::Color},
    {"Ke", Form::Color},
    {"Tf", Form::Color, {"kt"}},
    {"Ns", Form::Number},
    {"Ni", Form::Number},
    {"d", Form::Number},
    {"Tr", Form::Number},
    {"illum", Form::Number},
    {"Pr", Form::Number},
    {"Pm", Form::Number},
    {"Ps", Form::Number},
    {"Pc", Form::Number},
    {"Pcr", Form::Number},
    {"aniso", Form::Number},
    {"anisor", Form::Number},
    {"map_Kd", Form::Map},
    {"map_Ks", Form::Map},
    {"map_Ke", Form::Map, {"map_emissive"}},
    {"map_Ns", Form::Map},
    {"map_d", Form::Map, {"map_opacity"}},
    {"map_Pr", Form::Map},
    {"map_Pm", Form::Map},
    {"map_Ps", Form::Map},
    {"bump", Form::Map, {"map_bump"}},
    {"norm", Form::Map, {"map_kn", "map_norm", "map_normal"}},
    {"disp", Form::Map, {"map_disp"}},
    {"refl", Form::Map, {"map_refl"}},
    {"map_Ka", Form::Ignored, {"map_ao"}},
    {"sharpness", Form::Ignored},
    {"map_aat", Form::Ignored},
});

const Keyword* find_keyword(std::string_view word) {
    const std::string lower = lower_case(word);
    const auto* known = std::ranges::find_if(keywords, [&](const Keyword& keyword) {
        return lower_case(keyword.spelling) == lower || std::ranges::count(keyword.aliases, lower) > 0;
    });
    return known != keywords.end() ? known : nullptr;
}

/// Reorders a map's arguments so that the options precede the file name. Maya writes them after it.
std::string with_options_first(std::string_view arguments) {
    constexpr std::array options{"-bm", "-s", "-o", "-t", "-mm", "-clamp", "-imfchan", "-blendu", "-blendv", "-boost"};
    for (std::string_view rest = arguments; !rest.empty();) {
        const std::string_view word = take_word(rest);
        std::string_view after = rest;
        const bool ends_name = word.find('.') != std::string_view::npos && !words::to_number(word);
        if (!ends_name || std::ranges::count(options, lower_case(take_word(after))) == 0 || after.empty()) continue;
        return fmt::format("{} {}", rest, words::trim(arguments.substr(0, arguments.size() - rest.size())));
    }
    return std::string(arguments);
}

class EntryReader {
  public:
    EntryReader(const Statements& in, ModelFiles& files) : in_(in), files_(files) {}

    void take_statement() {
        const Keyword* known = find_keyword(in_.keyword());
        if (known == nullptr || known->form == Form::Ignored) mention_file();
        if (known == nullptr) {
            const bool is_off = in_.arguments().size() == 1 && words::to_number(in_.arguments()[0]) == 0.0;
            if (!is_off) leave_unread(std::string(in_.keyword()));
        } else if (known->form == Form::Map) {
            normalize_map(known->spelling);
        } else if (known->form != Form::Ignored) {
            normalize_numbers(known->spelling, known->form == Form::Color ? 3 : 1);
        }
    }

    /// Gives the entry, and starts another.
    MtlEntry finish() {
        std::istringstream stream("newmtl entry\n" + std::exchange(normalized_, {}));
        std::map<std::string, int> indices;
        std::vector<tinyobj::material_t> materials;
        std::string warnings, errors;
        tinyobj::LoadMtl(&indices, &materials, &stream, &warnings, &errors);
        entry_.values = std::move(materials.at(0));
        return std::exchange(entry_, {});
    }

  private:
    void leave_unread(std::string name) { entry_.unread.push_back({std::move(name), in_.location()}); }

    /// Records the file of an unsupported statement that may be a map. A malformed one is no error.
    void mention_file() {
        const std::string arguments = with_options_first(in_.name());
        std::string_view rest = arguments;
        while (rest.starts_with('-') && rest.find_first_of(" \t") != std::string::npos) {
            take_word(rest);
            take_word(rest);
            for (std::string_view after = rest; words::to_number(take_word(after)) && !after.empty();) rest = after;
        }
        const bool is_numeric = rest.find_first_not_of("+-.,0123456789eE \t") == std::string::npos;
        if (!is_numeric && rest.find('.') != std::string::npos) files_.mention(std::string(rest), in_.location());
    }

    void add(std::string_view keyword, const std::string& arguments) {
        normalized_ += fmt::format("{}{}\n", keyword, arguments);
        entry_.given.insert_or_assign(std::string(keyword), in_.location());
    }

    /// One number stands for all three of a colour's.
    void normalize_numbers(std::string_view keyword, size_t count) {
        const std::span given = in_.arguments();
        if (!given.empty() && (given[0] == "spectral" || given[0] == "xyz" || given[0] == "-halo")) {
            leave_unread(fmt::format("{} {}", keyword, given[0]));
            if (given[0] == "spectral" && given.size() > 1) files_.mention(std::string(given[1]), in_.location());
            return;
        }
        for (const std::string_view word : given) (void)in_.number(word);
        if (given.empty() && !in_.is_unfinished()) return;  // Exporters write empty slots.
        // Some add an alpha to a colour, and some write Tr or Ps as a colour.
        if (given.empty() || (given.size() == 2 && count == 3)) {
            in_.fail_as_incomplete(fmt::format("{} takes {}, not {}", quote(keyword),
                                               count == 3 ? "1 or 3 numbers" : "1 number", given.size()));
        }
        if (given.size() != count && given.size() != count + (count == 3 ? 1 : 2) && given.size() != 1)
            leave_unread(fmt::format("spare numbers of {}", keyword));
        std::string arguments;
        for (size_t i = 0; i < count; ++i) in_.append_number(given[i % given.size()], arguments);
        if (keyword == "illum") arguments = fmt::format(" {:.0f}", clamp(in_.number(given[0]), 0.0, 10.0));
        add(keyword, arguments);
    }

    /// Takes 1 to `count` numbers from `rest` and pads them to `count`, or tinyobjloader would parse the file name as
    /// one.
    std::string take_numbers(std::string_view& rest, int count, std::string_view missing) const {
        std::string numbers;
        for (int i = 0; i < count; ++i) {
            std::string_view after = rest;
            const std::string_view word = take_word(after);
            const bool is_numeric = !after.empty() && word.find_first_not_of("+-.,0123456789eE") == std::string::npos;
            const bool is_given = i == 0 || is_numeric;
            in_.append_number(is_given ? word : missing, numbers);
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
        if (option == "-imfchan") return " -imfchan " + value;
        if (option == "-colorspace") return " -colorspace " + value;
        const bool is_hint = option == "-type" || option.starts_with("-blend") || option == "-boost" ||
                             option == "-cc" || option == "-texres";
        if (!is_hint) leave_unread(fmt::format("{} {}", in_.keyword(), option));
        return {};
    }

    void normalize_map(std::string_view keyword) {
        const std::string arguments = with_options_first(in_.name());
        std::string_view rest = arguments;
        std::string options = " -imfchan ?";  // Without it, tinyobjloader reports a channel that nobody chose.
        while (rest.starts_with('-') && rest.find_first_of(" \t") != std::string::npos) options += take_option(rest);
        if (rest.empty()) return;  // Exporters write empty slots.
        add(keyword, fmt::format("{} {}", options, rest));
        files_.mention(std::string(rest), in_.location());
    }

    const Statements& in_;
    ModelFiles& files_;
    std::string normalized_;
    MtlEntry entry_;
};

}  // namespace

MtlLibrary read_mtl(const std::filesystem::path& path, ModelFiles& files) {
    const std::string text = words::with_plain_spaces(read_text_file(path, IfEmpty::Accept));
    Statements in(words::without_padding(text), path.string());
    EntryReader reader(in, files);
    MtlLibrary library;
    std::string name;
    while (in.next()) {
        if (words::is_keyword(in.keyword(), "newmtl")) {
            library.try_emplace(std::exchange(name, to_utf8(in.name())), reader.finish());
        } else {
            reader.take_statement();
        }
    }
    library.try_emplace(name, reader.finish());
    library.erase("");  // What comes before the first name belongs to no material.
    for (auto& entry : library) entry.second.is_from_blender = text.starts_with("# Blender");
    return library;
}

}  // namespace glimt::obj
