#include <glimt/base/text.h>
#include <glimt/io/udim.h>

#include <charconv>

namespace glimt {

bool is_udim(const std::filesystem::path& path) {
    return path.filename().string().find(udim_marker) != std::string::npos;
}

std::map<int, std::filesystem::path> find_tiles(const std::filesystem::path& pattern) {
    constexpr size_t digits = 4;
    const std::string name = pattern.filename().string();
    const size_t place = name.find(udim_marker);
    std::map<int, std::filesystem::path> tiles;
    std::error_code unknown;
    for (const auto& entry :
         std::filesystem::directory_iterator(pattern.has_parent_path() ? pattern.parent_path() : ".", unknown)) {
        std::string other = entry.path().filename().string();
        int number = 0;
        if (other.size() < place + digits) continue;
        std::from_chars(&other[place], &other[place + digits], number);
        if (number > 1000 && other.replace(place, digits, udim_marker) == name)
            tiles[number] = pattern.parent_path() / entry.path().filename();
    }
    return tiles;
}

Message no_tiles(const std::filesystem::path& pattern, const Location& at) {
    return {
        at, "the texture " + quote(pattern.string()) + " is missing: there is no tile 1001, nor any other", {}, ENOENT};
}

UdimTexture add_tiles(const std::map<int, ImageTexture>& tiles, SceneBuilder& builder) {
    UdimTexture udim{.mapping = tiles.begin()->second.mapping};
    for (auto [number, tile] : tiles) {
        const auto [row, column] = std::div(number - 1001, 10);
        tile.wrap_u = tile.wrap_v = ImageTexture::Wrap::Clamp;
        tile.mapping.offset = tile.mapping.offset - Vector2<float>{static_cast<float>(column), static_cast<float>(row)};
        udim.tiles.push_back({number, builder.add_texture(std::move(tile))});
    }
    return udim;
}

}  // namespace glimt
