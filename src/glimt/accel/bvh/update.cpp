// A tree that is edited. World-space meshes stay in world space, so rays get the bits that a new tree would give.

#include <glimt/accel/bvh/level.h>
#include <glimt/accel/bvh/refit.h>

#include <tbb/parallel_for_each.h>

#include <map>
#include <queue>

namespace glimt::bvh {
namespace {

/// For each of the tree's subtrees, the mesh that takes it over, or null. Any copy of its shape can. The meshes that
/// get none are left in `meshes`.
std::vector<const StoredMesh*> match_subtrees(const Tree& tree, std::vector<const StoredMesh*>& meshes) {
    std::multimap<uint32_t, size_t> unused;
    for (size_t i = 0; i < tree.subtrees.size(); ++i) unused.emplace(tree.subtrees[i].shape, i);
    std::vector<const StoredMesh*> owners(tree.subtrees.size());
    std::erase_if(meshes, [&](const StoredMesh* mesh) {
        const auto found = unused.lower_bound(mesh->shape);
        if (found == unused.end() || found->first != mesh->shape) return false;
        owners[found->second] = mesh;
        unused.erase(found);
        return true;
    });
    return owners;
}

/// Closes the gaps that subtrees without an owner leave, and refits those that have changed. Returns the lines in use.
size_t keep_subtrees(Tree& tree, const Primitives& primitives, std::vector<const StoredMesh*>& owners) {
    std::vector<std::array<Subtree, 2>> changed;
    const std::vector<Subtree> earlier = std::exchange(tree.subtrees, {});
    size_t end = 0;
    for (size_t i = 0; i < earlier.size(); ++i) {
        if (owners[i] == nullptr) continue;
        const Subtree& before = earlier[i];
        const Subtree now{before.shape, owners[i]->faces, end, before.line_count, before.stack_depth};
        std::byte* lines = tree.lines.get();
        if (now.line != before.line)
            std::memmove(lines + now.line * line_size, lines + before.line * line_size, now.line_count * line_size);
        if (owners[i]->is_dirty || now.line != before.line || now.faces != before.faces)
            changed.push_back({before, now});
        tree.subtrees.push_back(now);
        end += now.line_count;
    }
    std::erase(owners, nullptr);
    tbb::parallel_for_each(changed, [&](const auto& pair) { refit(tree, primitives, pair[0], pair[1]); });
    return end;
}

void add_subtrees(Tree& tree, const Primitives& primitives, std::span<const StoredMesh* const> meshes, size_t& end) {
    std::vector<Level> levels;
    for (const StoredMesh* mesh : meshes) levels.push_back({{primitives, mesh->faces}});
    build_binaries(levels);
    const size_t kept = end;
    for (size_t i = 0; i < meshes.size(); ++i) {
        const size_t line = end;
        const uint32_t depth = lay_out(levels[i], end);
        tree.subtrees.push_back({meshes[i]->shape, meshes[i]->faces, line, end - line, depth});
    }
    reserve(tree, end, end / 8, kept);
    write_levels(levels, tree);
}

/// Replaces the largest nodes by their children, so that the TLAS can separate meshes that overlap (Benthin et al.
/// 2017, "Improved Two-Level BVHs using Partial Re-Braiding").
void add_opened(std::vector<Child>& items, const Tree& tree, std::span<const NodeRef> roots, size_t openings) {
    const auto is_smaller = [](const Child& a, const Child& b) {
        return half_area(a.bounds, 1) < half_area(b.bounds, 1);
    };
    std::priority_queue<Child, std::vector<Child>, decltype(is_smaller)> nodes;
    const auto open = [&](NodeRef ref) {
        const Node& node = *reinterpret_cast<const Node*>(line_of(tree, ref));
        for (size_t i = 0; i < fan_out; ++i) {
            const Child child{bounds_at(node, i), node.children[i]};
            if (is_empty(child.bounds)) continue;
            is_kind(child.ref, NodeKind::Node) ? nodes.push(child) : items.push_back(child);
        }
    };
    std::ranges::for_each(roots, open);
    for (size_t opened = 0; !nodes.empty(); ++opened) {
        const Child largest = nodes.top();
        nodes.pop();
        opened < openings ? open(largest.ref) : items.push_back(largest);
    }
}

}  // namespace

void update_tree(Tree& tree, const Primitives& primitives) {
    constexpr size_t faces_per_opening = 4096, most_openings = 512;
    std::vector<Child> items = special_items(primitives);
    std::vector<const StoredMesh*> added;
    for (const StoredMesh& mesh : primitives.meshes) {
        if (mesh.shape != none) added.push_back(&mesh);
    }
    std::vector<const StoredMesh*> owners = match_subtrees(tree, added);
    size_t end = keep_subtrees(tree, primitives, owners);
    add_subtrees(tree, primitives, added, end);
    owners.insert(owners.end(), added.begin(), added.end());

    std::vector<NodeRef> world_roots;
    std::map<const StoredMesh*, NodeRef> blas_roots;  // In the order of `Primitives::shared_meshes`.
    uint32_t subtree_depth = 0;
    for (size_t i = 0; i < owners.size(); ++i) {
        (owners[i]->instance != none ? world_roots.emplace_back() : blas_roots[owners[i]]) =
            make_ref(NodeKind::Node, 0, tree.subtrees[i].line);
        subtree_depth = max(subtree_depth, tree.subtrees[i].stack_depth);
    }
    tree.blas_roots.clear();
    for (const auto& [mesh, root] : blas_roots) tree.blas_roots.push_back(root);
    add_opened(items, tree, world_roots, min(primitives.world_faces.count / faces_per_opening, most_openings));

    Level top{{primitives, {}, items}};
    build_binaries({&top, 1});
    const size_t kept = end;
    tree.tlas_root = make_ref(NodeKind::Node, 0, end);
    tree.stack_depth = lay_out(top, end) + subtree_depth + 1;
    reserve(tree, end, end / 8, kept);
    write_levels({&top, 1}, tree);
}

}  // namespace glimt::bvh
