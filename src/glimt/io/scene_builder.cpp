#include <glimt/base/files.h>
#include <glimt/image/color_space.h>
#include <glimt/io/parallel.h>
#include <glimt/io/scene_builder.h>

#include <fmt/core.h>

#include <cerrno>
#include <set>
#include <utility>

namespace glimt {
namespace {

template <class T>
uint32_t append(std::vector<T>& list, T item) {
    list.push_back(std::move(item));
    return static_cast<uint32_t>(list.size() - 1);
}

}  // namespace

void CountLimit::check(size_t count, const Location& at) const {
    if (count > limit) throw Error(at, fmt::format("the scene is above the limit of {} {}", limit, nouns));
}

uint32_t SceneBuilder::add_shape(Shape shape) { return append(scene.shapes, std::move(shape)); }
uint32_t SceneBuilder::add_texture(Texture texture) { return append(scene.textures, std::move(texture)); }
uint32_t SceneBuilder::add_material(Material material) { return append(scene.materials, std::move(material)); }

uint32_t SceneBuilder::add_medium(Medium medium) { return append(scene.media, std::move(medium)); }

TransformChain SceneBuilder::add_node(MovingNode node) { return {append(scene.animation.nodes, std::move(node))}; }

void SceneBuilder::add_object(Object object) {
    if (object.name.empty()) object.name = "object" + std::to_string(scene.objects.size() + 1);
    scene.objects.push_back(std::move(object));
}

uint32_t SceneBuilder::default_material() {
    if (!default_index) default_index = add_material({.name = "default"});
    return *default_index;
}

LoadedImage SceneBuilder::image(const std::filesystem::path& path, const Location& at) {
    LoadedImage& loaded = images_[*images_used.insert(identity_of(path)).first];
    if (loaded.image || loaded.failure) return loaded;
    add_source(path);
    try {
        loaded.image = std::make_shared<const Image>(
            decoder.decode_whole({.path = path}, [&](const Message& message) { warnings_.push_back(message); }));
    } catch (const Error& error) {
        loaded.failure = failure_of(error, at);
    }
    return loaded;
}

std::vector<LoadedImage> SceneBuilder::decode_textures(std::vector<TextureFile> files) {
    std::vector<LoadedImage> loaded(files.size());
    std::vector<Image> images(files.size());
    std::vector<std::optional<Message>> warnings(files.size());
    in_parallel(files.size(), [&](size_t i) {
        ImageSource& source = files[i].source;
        try {
            if (archive && source.bytes.empty()) source.bytes = read_file(source.path);
            const Warn keep = [&](const Message& message) { warnings[i] = message; };
            images[i] = decoder.decode(std::move(source), files[i].is_srgb, keep);
        } catch (const Error& error) {
            loaded[i].failure = failure_of(error, files[i].at);
        }
    });
    in_parallel(files.size(), [&](size_t i) {
        if (loaded[i].failure) return;
        Image& image = images[i];
        // Which of them came before the limit was passed depends on the threads.
        if (decoder.is_above_limit() && image.level < coarsest_level(image))
            image = reduced(image, coarsest_level(image), files[i].is_srgb);
        if (image.level == 0 && image.source && !image.source->has_color_space) image.source.reset();
        loaded[i].image = std::make_shared<const Image>(std::move(image));
    });
    for (const std::optional<Message>& warning : warnings) {
        if (warning) warnings_.push_back(*warning);
    }
    return loaded;
}

std::vector<LoadedImage> SceneBuilder::load_textures(std::span<const TextureFile> files) {
    std::vector<const LoadedImage*> entries;
    std::vector<LoadedImage*> new_entries;
    std::vector<TextureFile> new_files;
    for (const TextureFile& file : files) {
        const auto [entry, is_new] = textures_.try_emplace(*images_used.insert(identity_of(file.source.path)).first);
        entries.push_back(&entry->second);
        if (!is_new) continue;
        add_source(file.source.path);
        new_entries.push_back(&entry->second);
        new_files.push_back(file);
    }
    for (size_t i = 0; LoadedImage & image : decode_textures(std::move(new_files)))
        *new_entries[i++] = std::move(image);
    std::vector<LoadedImage> loaded(entries.size());
    std::ranges::transform(entries, loaded.begin(), [](const LoadedImage* entry) { return *entry; });
    return loaded;
}

void SceneBuilder::convert_image(ImageTexture& texture, bool is_color) {
    if (texture.channel == ImageTexture::Channel::Alpha) return;
    texture.is_converted_as_color = is_color;
    const std::pair key(texture.image, is_color);
    const auto known = converted_.find(key);
    texture.image = known != converted_.end() ? known->second : for_texture(key.first, is_color);
    if (texture.image != key.first) converted_.emplace(key, texture.image);
}

void SceneBuilder::report_warnings(const Warn& warn) {
    for (const Message& message : std::exchange(warnings_, {})) warn(message);
}

std::shared_ptr<const Image> SceneBuilder::add_placeholder(Message failure, Rgb<float> color) {
    scene.missing.push_back({std::move(failure), std::make_shared<const Image>(image_of_color(color))});
    return scene.missing.back().stand_in;
}

size_t SceneBuilder::add_source(const std::filesystem::path& path) {
    std::error_code error;
    const size_t size = file_size(path, error);
    (error ? scene.unread : scene.sources).push_back(path.string());
    // What comes out of an archive has been counted with it.
    if (!error && !archive && counted_files_.insert(identity_of(path)).second) decoder.allow_for_file(size);
    return error ? 0 : size;
}

void SceneBuilder::forget_sources_in(const std::string& folder) {
    for (auto* paths : {&scene.sources, &scene.unread})
        std::erase_if(*paths, [&](const std::string& path) { return path.starts_with(folder); });
}

Scene SceneBuilder::finish(const Warn& warn) {
    report_warnings(warn);
    if (!scene.unread.empty()) {
        std::set<std::string> listed(scene.sources.begin(), scene.sources.end());
        std::erase_if(scene.unread, [&](const std::string& path) { return !listed.insert(path).second; });
    }
    return std::move(scene);
}

Message failure_of(const Error& error, const Location& at) {
    const Message& why = error.message();
    if (why.system_error == ENOMEM) throw Error(why);
    return {at, why.location.file + ": " + why.cause, why.fix, why.system_error};
}

Image image_of_color(Rgb<float> color) { return {1, 1, 3, std::vector{color.r, color.g, color.b}}; }

std::filesystem::path identity_of(const std::filesystem::path& path) {
    std::error_code error;  // Whoever reads the file reports it.
    const std::filesystem::path canonical = std::filesystem::canonical(path, error);
    return error ? path : canonical;
}

void SceneBuilder::check_mix_depth(const MixSurface& mix, const Location& at) {
    if (depth_of(mix, 1) > mix_depth_limit)
        throw Error(at, fmt::format("mixes nest deeper than the limit of {}", mix_depth_limit));
}

int SceneBuilder::depth_of(const MixSurface& mix, int level) {
    int deepest = 0;
    for (const uint32_t part : {mix.first, mix.second}) {
        const auto* inner = std::get_if<MixSurface>(&scene.materials[part].surface);
        if (inner == nullptr || level > mix_depth_limit) continue;
        if (!mix_depths_.contains(part)) mix_depths_[part] = depth_of(*inner, level + 1);
        deepest = max(deepest, mix_depths_[part]);
    }
    return deepest + 1;
}

std::shared_ptr<const Image> whole_image(const ImageTexture& texture) {
    return at_level(texture.image, 0, texture.srgb, texture.is_converted_as_color);
}

ImageTexture as_mask(ImageTexture texture) {
    texture.srgb = false;
    if (texture.image->channels % 2 == 0) texture.channel = ImageTexture::Channel::Alpha;
    return texture;
}

}  // namespace glimt
