#include <glimt/accel/bvh/level.h>
#include <glimt/accel/bvh/refit.h>
#include <glimt/accel/bvh/split.h>

#include <tbb/parallel_for.h>

namespace glimt::bvh {
namespace {

struct Refit {
    const Tree& tree;
    const Primitives& primitives;
    /// What is added to the index of a line and of a face, modulo 2^32.
    uint32_t line_shift, face_shift;

    [[nodiscard]] Bounds of_leaf(NodeRef ref) const {
        const size_t count = detail_of(ref) + 1;
        std::array<uint32_t, fan_out> faces{};
        std::memcpy(faces.data(), line_of(tree, ref) + (leaf_rows - 1) * count * sizeof(float), count * sizeof(float));
        Bounds bounds;
        for (uint32_t& face : std::span(faces.data(), count)) {
            face += face_shift;
            bounds = merge(bounds, bounds_of_face(primitives, face));
        }
        write_leaf(primitives, {faces.data(), count}, line_of(tree, ref));
        return bounds;
    }

    // NOLINTNEXTLINE(modernize-use-nodiscard): nothing needs the root's bounds.
    Bounds of_node(NodeRef ref, bool in_parallel) const {
        Node& node = *reinterpret_cast<Node*>(line_of(tree, ref));
        std::array<Bounds, fan_out> children;
        const auto refit_child = [&](size_t i) {
            if (is_empty(bounds_at(node, i))) return;
            NodeRef& child = node.children[i];
            child = make_ref(static_cast<NodeKind>(kind_of(child)), detail_of(child), index_of(child) + line_shift);
            children[i] = is_kind(child, NodeKind::Leaf) ? of_leaf(child) : of_node(child, false);
        };
        if (in_parallel) {
            tbb::parallel_for(size_t{0}, children.size(), refit_child);
        } else {
            for (size_t i = 0; i < children.size(); ++i) refit_child(i);
        }
        Bounds bounds;
        for (size_t i = 0; i < children.size(); ++i) {
            set_bounds(node, i, children[i]);
            bounds = merge(bounds, children[i]);
        }
        set_order(node, children);
        return bounds;
    }
};

}  // namespace

void refit(Tree& tree, const Primitives& primitives, const Subtree& before, const Subtree& now) {
    const Refit refit{tree, primitives, static_cast<uint32_t>(now.line - before.line),
                      now.faces.first - before.faces.first};
    refit.of_node(make_ref(NodeKind::Node, 0, now.line), now.faces.count > 4096);
}

}  // namespace glimt::bvh
