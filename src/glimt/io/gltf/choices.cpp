#include <glimt/base/text.h>
#include <glimt/io/gltf/choices.h>

#include <fmt/core.h>

namespace glimt::gltf {

Field choose(const Field& list, const std::string& requested, std::string_view noun) {
    constexpr size_t most_listed = 20;
    const std::vector<Field> items = list.items();
    for (const Field& item : items) {
        if (item["name"] && item["name"].text() == requested) return item;
    }
    std::string choices;
    for (size_t i = 0; i < items.size(); ++i) {
        if (requested == std::to_string(i)) return items[i];
        if (i >= most_listed) continue;
        const Field name = items[i]["name"];
        choices += (i == 0 ? "choose from " : ", ") + (name ? quote(name.text()) : std::to_string(i));
    }
    if (items.size() > most_listed) choices += fmt::format(" and {} more", items.size() - most_listed);
    throw Error({list.location().file}, fmt::format("the file has no {} {}", noun, quote(requested)),
                items.empty() ? fmt::format("it has no {}s at all", noun) : choices);
}

}  // namespace glimt::gltf
