#include <glimt/scene/light_groups.h>
#include <glimt/scene/scene.h>

#include <algorithm>
#include <set>

namespace glimt {

LightGroups light_groups_of(const Scene& scene) {
    std::set<std::string> names;
    for (const Light& light : scene.lights) names.insert(light.light_group);
    for (const Material& material : scene.materials) names.insert(material.light_group);
    LightGroups groups{"other"};
    names.erase("");
    names.erase(groups.front());
    groups.insert(groups.end(), names.begin(), names.end());
    return groups;
}

uint32_t index_of(const LightGroups& groups, const std::string& name) {
    if (groups.empty()) return 0;
    const auto found = std::lower_bound(groups.begin() + 1, groups.end(), name);
    return found != groups.end() && *found == name ? static_cast<uint32_t>(found - groups.begin()) : 0;
}

}  // namespace glimt
