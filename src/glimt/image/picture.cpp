#include <glimt/image/picture.h>

#include <algorithm>
#include <charconv>

namespace glimt {

std::optional<Pass> pass_named(std::string_view name) {
    const auto* kind = std::ranges::find(pass_kinds, name, &PassKind::name);
    return kind == pass_kinds.end() ? std::nullopt : std::optional(static_cast<Pass>(kind - pass_kinds.begin()));
}

Image blank_pass(Pass pass, int width, int height) {
    const auto& channels = pass_kinds[static_cast<size_t>(pass)].channels;
    Image image{width, height, static_cast<int>(std::ranges::find(channels, "") - channels.begin())};
    if (pass == Pass::Id) {
        image.values = std::vector<uint32_t>(pixel_count(image));
    } else {
        image.values = std::vector<float>(pixel_count(image) * image.channels);
    }
    return image;
}

Mark mark_of(const Picture& picture) {
    Mark mark{.is_stopped = picture.notes.contains("glimt/stopped")};
    if (const auto note = picture.notes.find("glimt/samples"); note != picture.notes.end()) {
        std::from_chars(note->second.data(), note->second.data() + note->second.size(), mark.samples);
    }
    return mark;
}

void note_stop(Picture& picture) { picture.notes["glimt/stopped"] = "true"; }

}  // namespace glimt
