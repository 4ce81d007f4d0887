#include <glimt/io/obj/smoothing_groups.h>
#include <glimt/io/smooth.h>

#include <algorithm>

namespace glimt::obj {

void apply_smoothing_groups(Contents& contents) {
    std::vector<Run> runs = contents.runs;
    std::erase_if(runs, [](const Run& run) { return run.smoothing == 0; });
    if (runs.empty()) return;
    std::ranges::stable_sort(runs, {}, &Run::smoothing);

    std::vector<Normal<float>>& normals = contents.normals;
    const size_t given = normals.size();
    std::vector<uint32_t> normal_at(contents.positions.size() + 1);
    size_t before_group = given;
    const auto add_face = [&](std::span<Corner> corners) {
        if (std::ranges::all_of(corners, [](const Corner& corner) { return corner.normal > 0; })) return;
        const size_t count = corners.size();
        const auto at = [&](size_t i) { return contents.positions[corners[i < count ? i : i - count].position - 1]; };
        Vector<double> area;
        for (size_t i = 2; i < count; ++i) area = area + cross(at(i - 1) - at(0), at(i) - at(0));
        const Normal<float> facing = as<Normal>(cast<float>(direction_of(area)));
        for (size_t i = 0; i < count; ++i) {
            if (corners[i].normal > 0) continue;
            uint32_t& normal = normal_at[corners[i].position];
            if (normal <= before_group) {
                normals.emplace_back();
                normal = static_cast<uint32_t>(normals.size());
            }
            normals[normal - 1] = normals[normal - 1] + facing * corner_weight(at(i + count - 1), at(i), at(i + 1));
            corners[i].normal = normal;
        }
    };
    for (size_t i = 0; i < runs.size(); ++i) {
        if (i > 0 && runs[i].smoothing != runs[i - 1].smoothing) before_group = normals.size();
        for_each_face(contents, runs[i], add_face);
    }
    for (Normal<float>& normal : std::span(normals).subspan(given)) normal = normalize(normal);
}

}  // namespace glimt::obj
