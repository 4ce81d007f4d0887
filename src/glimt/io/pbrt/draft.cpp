#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/image/color_space.h>
#include <glimt/io/pbrt/draft.h>

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace glimt::pbrt {

namespace {

/// Loads an image, on any thread. The step that it returns reports any warning or failure.
TaskQueue::Step load_into(const std::shared_ptr<Image>& image, const std::filesystem::path& path, const Location& at,
                          Rgb<float> color, Draft& draft, const std::function<Image(const Warn&)>& decode = {}) {
    Scene& scene = draft.scene;
    try {
        std::optional<Message> warning;
        const Warn keep = [&](const Message& message) { warning = message; };
        Image stored = decode ? decode(keep) : draft.decoder.decode_whole({.path = path}, keep);
        stored.icc_profile.clear();  // pbrt-v4 heeds an EXR's chromaticities alone.
        *image = in_rec709(std::move(stored));
        return [warning](const Warn& warn) {
            if (warning) warn(*warning);
        };
    } catch (const Error& error) {
        *image = image_of_color(color);
        return
            [&scene, file = MissingFile{failure_of(error, at), image}](const Warn&) { scene.missing.push_back(file); };
    }
}

}  // namespace

void ReadBudget::spend(const std::string& file, size_t size, const Location& at) {
    if (files_.insert(file).second) distinct_bytes_ += size;
    bytes_ += size;
    if (const size_t limit = expansion_limit(distinct_bytes_); bytes_ > limit) {
        throw Error(at, fmt::format("the scene reads its files again and again, past the limit of {} MiB", limit >> 20),
                    "name a file once within ObjectBegin, and repeat it with ObjectInstance");
    }
}

const std::filesystem::path& path_of(Draft& draft, const std::string& name) {
    const auto [entry, is_new] = draft.paths.try_emplace(name);
    if (is_new) {
        entry->second = identity_of(draft.folder / name);
        draft.scene.unread.push_back(entry->second.string());
    }
    return entry->second;
}

void mention_files(Draft& draft, const Statement& statement) {
    constexpr std::array names{"filename", "normalmap",        "lensfile",
                               "aperture", "emissionfilename", "msereferenceimage"};
    if (statement.keyword == "Film") return;  // Its file is the output.
    for (const Parameter& parameter : statement.parameters.all()) {
        if (parameter.type != Type::String || std::ranges::count(names, parameter.name) == 0) continue;
        for (const std::string& name : parameter.strings) {
            if (!name.empty()) path_of(draft, name);
        }
    }
}

const std::filesystem::path& existing_file(Draft& draft, const std::string& name, const Location& at) {
    const std::filesystem::path& path = path_of(draft, name);
    std::error_code error;
    if (is_regular_file(path, error)) return path;
    if (!error) throw Error(at, quote(name) + " is not a file");
    throw Error(at, fmt::format("cannot read {}: {}", quote(path.string()), error.message()));
}

std::string file_name(Statement& statement) {
    std::string name = statement.parameters.text("filename");
    if (name.empty()) throw Error(statement.location, statement.keyword + " needs a \"string filename\" here");
    return name;
}

std::optional<Message> check_file(Draft& draft, const std::string& name, const Location& at) {
    constexpr size_t largest_pointer = 1024;  // Larger files are no Git LFS pointers, and are not read.
    if (name.empty()) return std::nullopt;
    const std::filesystem::path& path = path_of(draft, name);
    std::error_code error;
    if (file_size(path, error) > largest_pointer && !error && std::ifstream(path)) return std::nullopt;
    try {
        (void)read_file(path, IfEmpty::Accept);
    } catch (const Error& why) {
        return failure_of(why, at);
    }
    return std::nullopt;
}

ShaderParam placeholder_param(Draft& draft, Statement& statement, Rgb<float> color) {
    const auto failure = check_file(draft, statement.parameters.text("filename"), locate(statement, "filename"));
    if (!failure) return {color};
    return {color, draft.add_texture(ImageTexture{.image = draft.add_placeholder(*failure, grey(1.0f))})};
}

std::optional<std::vector<double>> read_number_file(Draft& draft, const std::filesystem::path& path,
                                                    const Location& at) {
    draft.add_source(path);
    std::string text;
    try {
        text = read_text_file(path);
    } catch (const Error& error) {
        draft.scene.missing.push_back({failure_of(error, at)});
        return std::nullopt;
    }
    std::vector<double> numbers;
    for (Tokenizer tokens(text, path.string()); tokens.peek().kind != Token::Kind::End;) {
        numbers.push_back(tokens.next_number());
    }
    return numbers;
}

std::shared_ptr<const Image> request_image(Draft& draft, const std::filesystem::path& path, const Location& at,
                                           Rgb<float> color) {
    std::shared_ptr<const Image>& known = draft.images[path];
    if (known) return known;
    draft.add_source(path);
    const auto image = std::make_shared<Image>();
    draft.tasks.start([&draft, image, path, at, color] { return load_into(image, path, at, color, draft); });
    return known = image;
}

ImageTexture request_texture(Draft& draft, const std::filesystem::path& path, const Location& at, Rgb<float> color,
                             bool is_srgb) {
    std::shared_ptr<const Image>& known = draft.textures[path];
    if (!known) {
        draft.add_source(path);
        const auto image = std::make_shared<Image>();
        draft.tasks.start([&draft, image, path, at, color, is_srgb] {
            return load_into(image, path, at, color, draft, [&](const Warn& warn) {
                return draft.decoder.decode({.path = path, .heeds_profile = false, .heeds_premultiplication = false},
                                            is_srgb, warn);
            });
        });
        known = image;
    }
    return {.image = known, .srgb = is_srgb, .is_converted_as_color = true};
}

std::shared_ptr<Image> load_image(Draft& draft, const std::filesystem::path& path, const Location& at,
                                  Rgb<float> color) {
    draft.add_source(path);
    const auto image = std::make_shared<Image>();
    draft.tasks.defer(load_into(image, path, at, color, draft));
    return image;
}

}  // namespace glimt::pbrt
