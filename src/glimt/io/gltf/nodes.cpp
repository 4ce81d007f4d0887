#include <glimt/io/gltf/nodes.h>
#include <glimt/math/trs.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace glimt::gltf {
namespace {

/// `number(i)` runs down the columns of a 4x4 matrix.
Frame<double> frame_of_columns(const auto& number) {
    const auto column = [&](size_t i) { return Vector<double>{number(4 * i), number(4 * i + 1), number(4 * i + 2)}; };
    return {as<Point>(column(3)), {column(0), column(1), column(2)}};
}

Frame<double> local_placement(const Field& node) {
    if (const Field matrix = node["matrix"]) {
        const auto numbers = matrix.numbers_or<16>({});
        return frame_of_columns([&](size_t i) { return numbers[i]; });
    }
    const auto t = node["translation"].numbers_or<3>({0, 0, 0}), s = node["scale"].numbers_or<3>({1, 1, 1});
    const auto q = node["rotation"].numbers_or<4>({0, 0, 0, 1});
    return compose(Trs<double>{{t[0], t[1], t[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}});
}

Frame<double> checked(const Frame<double>& frame, const Field& owner) {
    if (!is_within_limit(frame))
        owner.fail(fmt::format("moves or stretches things beyond the limit of {}", magnitude_limit));
    return frame;
}

}  // namespace

Nodes::Nodes(const Field& root)
    : fields_(root["nodes"].items()), children_(fields_.size()), parents_(fields_.size()), placements_(fields_.size()) {
    link(root["nodes"]);
    place();
}

void Nodes::link(const Field& list) {
    std::optional<Field> shared;
    for (size_t node = 0; node < fields_.size(); ++node) {
        for (const Field& reference : fields_[node]["children"].items()) {
            const size_t child = reference.index_into(list);
            if (parents_[child] == node) continue;
            if (parents_[child]) shared = reference;
            parents_[child] = node;
            children_[node].push_back(child);
        }
    }
    if (shared) {
        shared->fail(
            fmt::format("is {}, which has a parent already: nodes must form trees, with no cycle", shared->whole()));
    }
    for (size_t node = 0; node < fields_.size(); ++node) {
        if (!parents_[node]) roots_.push_back(node);
    }
}

void Nodes::place() {
    std::vector<bool> is_placed(fields_.size());
    for (std::vector<size_t> waiting = roots_; !waiting.empty();) {
        const size_t node = waiting.back();
        waiting.pop_back();
        const std::optional<size_t> parent = parents_[node];
        placements_[node] =
            checked((parent ? placements_[*parent] : Frame<double>{}) * local_placement(fields_[node]), fields_[node]);
        is_placed[node] = true;
        waiting.insert(waiting.end(), children_[node].begin(), children_[node].end());
    }
    // What no root leads to hangs from a cycle, and enough steps up end on it.
    auto node = static_cast<size_t>(std::ranges::find(is_placed, false) - is_placed.begin());
    if (node == fields_.size()) return;
    for (size_t step = 0; step < fields_.size(); ++step) node = parents_[node].value_or(node);
    fields_[node].fail("is its own ancestor: the nodes form a cycle");
}

std::vector<size_t> Nodes::shown_in(const Field& scene) const {
    std::vector<size_t> waiting = scene ? std::vector<size_t>{} : roots_, shown;
    for (const Field& reference : scene["nodes"].items())
        waiting.push_back(reference.index_into(scene.root()["nodes"]));
    std::ranges::reverse(waiting);
    std::vector<bool> is_seen(fields_.size());  // Some exporters list children among a scene's roots.
    while (!waiting.empty()) {
        const size_t node = waiting.back();
        waiting.pop_back();
        if (is_seen[node] || !fields_[node].extension("KHR_node_visibility")["visible"].flag_or(true)) continue;
        is_seen[node] = true;
        shown.push_back(node);
        waiting.insert(waiting.end(), children_[node].rbegin(), children_[node].rend());
    }
    return shown;
}

std::vector<Frame<double>> Nodes::instances(size_t node, Accessors& accessors, Budget& budget) const {
    const Field attributes = fields_[node].extension("EXT_mesh_gpu_instancing")["attributes"];
    std::optional<size_t> count;
    const auto read = [&](std::string_view name, size_t width) -> const Accessor* {
        if (!attributes[name]) return nullptr;
        const Accessor& accessor = accessors.read(attributes[name]);
        count = count.value_or(accessor.count);
        accessor.check_shape(*count, width, width);
        return &accessor;
    };
    const Accessor *translations = read("TRANSLATION", 3), *rotations = read("ROTATION", 4), *scales = read("SCALE", 3);
    if (!count) return {placements_[node]};

    budget.spend(*count, sizeof(Frame<double>), attributes);
    std::vector<Frame<double>> frames(*count);
    for (size_t i = 0; i < frames.size(); ++i) {
        Trs<double> parts;
        if (translations != nullptr) parts.translation = translations->vector(i);
        if (rotations != nullptr) parts.rotation = std::bit_cast<Quaternion<double>>(rotations->at(i));
        if (scales != nullptr) parts.scale = scales->vector(i);
        frames[i] = checked(placements_[node] * compose(parts), attributes);
    }
    return frames;
}

std::vector<Frame<double>> Nodes::pose(const Field& skin, Accessors& accessors) const {
    std::vector<Frame<double>> joints;
    for (const Field& joint : skin["joints"].items())
        joints.push_back(placements_[joint.index_into(skin.root()["nodes"])]);
    if (joints.empty()) skin.fail("has no joints");
    if (const Field reference = skin["inverseBindMatrices"]) {
        const Accessor& matrices = accessors.read(reference);
        matrices.check_shape(joints.size(), 16, 16);
        for (size_t joint = 0; joint < joints.size(); ++joint) {
            const auto number = [&](size_t i) { return matrices.number(joint, i); };
            joints[joint] = checked(joints[joint] * frame_of_columns(number), skin);
        }
    }
    return joints;
}

}  // namespace glimt::gltf
