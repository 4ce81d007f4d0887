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

Trs<double> parts_of(const Field& node) {
    const auto t = node["translation"].numbers_or<3>({0, 0, 0}), s = node["scale"].numbers_or<3>({1, 1, 1});
    const auto q = node["rotation"].numbers_or<4>({0, 0, 0, 1});
    return {{t[0], t[1], t[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}};
}

Frame<double> local_placement(const Field& node) {
    if (const Field matrix = node["matrix"]) {
        const auto numbers = matrix.numbers_or<16>({});
        return frame_of_columns([&](size_t i) { return numbers[i]; });
    }
    return compose(parts_of(node));
}

Frame<double> checked(const Frame<double>& frame, const Field& owner) {
    if (!is_within_limit(frame))
        owner.fail(fmt::format("moves or stretches things beyond the limit of {}", magnitude_limit));
    return frame;
}

}  // namespace

Nodes::Nodes(const Field& root)
    : fields_(root["nodes"].items()),
      children_(fields_.size()),
      parents_(fields_.size()),
      placements_(fields_.size()),
      chains_(fields_.size()),
      is_visible_(fields_.size()) {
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
        is_visible_[node] = (!parent || is_visible_[*parent]) &&
                            fields_[node].extension("KHR_node_visibility")["visible"].flag_or(true);
        is_placed[node] = true;
        parents_first_.push_back(node);
        waiting.insert(waiting.end(), children_[node].begin(), children_[node].end());
    }
    // A node that no root reaches descends from a cycle. Following parents far enough lands on the cycle.
    auto node = static_cast<size_t>(std::ranges::find(is_placed, false) - is_placed.begin());
    if (node == fields_.size()) return;
    for (size_t step = 0; step < fields_.size(); ++step) node = parents_[node].value_or(node);
    fields_[node].fail("is its own ancestor: the nodes form a cycle");
}

void Nodes::animate(const std::map<size_t, NodeTracks>& tracks, SceneBuilder& builder) {
    for (const size_t node : parents_first_) {
        const std::optional<size_t> parent = parents_[node];
        const Field& field = fields_[node];
        const auto found = tracks.find(node);
        if (found == tracks.end()) {
            if (parent) chains_[node] = chain(*parent, local_placement(field));
            continue;
        }
        chains_[node] =
            builder.add_node({.parent = parent ? chain_or(chains_[*parent], placements_[*parent]) : TransformChain{},
                              .rest = field["matrix"] ? decompose(local_placement(field)).parts : parts_of(field),
                              .translation = found->second.translation,
                              .rotation = found->second.rotation,
                              .scale = found->second.scale});
    }
}

TransformChain Nodes::chain(size_t node, const Frame<double>& local) const {
    const TransformChain& own = chains_[node];
    if (own.empty()) return {};
    return {own.front(), own.size() > 1 ? std::get<Frame<double>>(own.back()) * local : local};
}

std::vector<size_t> Nodes::nodes_in(const Field& scene) const {
    std::vector<size_t> waiting = scene ? std::vector<size_t>{} : roots_, found;
    for (const Field& reference : scene["nodes"].items())
        waiting.push_back(reference.index_into(scene.root()["nodes"]));
    std::ranges::reverse(waiting);
    std::vector<bool> is_seen(fields_.size());  // Some exporters list children among a scene's roots.
    while (!waiting.empty()) {
        const size_t node = waiting.back();
        waiting.pop_back();
        if (is_seen[node]) continue;
        is_seen[node] = true;
        found.push_back(node);
        waiting.insert(waiting.end(), children_[node].rbegin(), children_[node].rend());
    }
    return found;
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
    if (!count) return {Frame<double>{}};

    budget.spend(*count, sizeof(Frame<double>), attributes);
    std::vector<Frame<double>> frames(*count);
    for (size_t i = 0; i < frames.size(); ++i) {
        Trs<double> parts;
        if (translations != nullptr) parts.translation = translations->vector(i);
        if (rotations != nullptr) parts.rotation = std::bit_cast<Quaternion<double>>(rotations->at(i));
        if (scales != nullptr) parts.scale = scales->vector(i);
        frames[i] = compose(parts);
        checked(placements_[node] * frames[i], attributes);
    }
    return frames;
}

std::vector<TransformChain> Nodes::joints(const Field& skin, Accessors& accessors) const {
    const std::vector<Field> references = skin["joints"].items();
    if (references.empty()) skin.fail("has no joints");
    const Accessor* matrices = skin["inverseBindMatrices"] ? &accessors.read(skin["inverseBindMatrices"]) : nullptr;
    if (matrices != nullptr) matrices->check_shape(references.size(), 16, 16);
    std::vector<TransformChain> chains;
    for (const Field& reference : references) {
        const size_t node = reference.index_into(skin.root()["nodes"]);
        const auto number = [&](size_t i) { return matrices->number(chains.size(), i); };
        const Frame<double> unbind = matrices != nullptr ? frame_of_columns(number) : Frame<double>{};
        chains.push_back(chain_or(chain(node, unbind), checked(placements_[node] * unbind, skin)));
    }
    return chains;
}

}  // namespace glimt::gltf
