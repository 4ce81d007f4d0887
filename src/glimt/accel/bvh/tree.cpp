#include <glimt/accel/bvh/level.h>

namespace glimt::bvh {

Tree build_tree(const Primitives& primitives) {
    const std::vector<Child> specials = special_items(primitives);
    std::vector<Level> levels;
    levels.push_back({{primitives, primitives.world_faces, specials}});
    for (const FaceRange faces : primitives.shared_meshes) levels.push_back({{primitives, faces}});
    build_binaries(levels);

    Tree tree;
    size_t end = 0;
    const uint32_t top_depth = lay_out(levels.front(), end);
    uint32_t blas_depth = 0;
    for (Level& level : std::span(levels).subspan(1)) {
        tree.blas_roots.push_back(make_ref(NodeKind::Node, 0, end));
        blas_depth = max(blas_depth, lay_out(level, end));
    }
    tree.stack_depth = top_depth + blas_depth + 1;
    reserve(tree, end, 0, 0);
    write_levels(levels, tree);
    return tree;
}

}  // namespace glimt::bvh
