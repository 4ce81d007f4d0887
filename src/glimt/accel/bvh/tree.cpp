#include <glimt/accel/bvh/binary.h>
#include <glimt/base/error.h>
#include <glimt/geometry/woop.h>

#include <fmt/core.h>
#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdlib>

namespace glimt::bvh {
namespace {

/// A wide node before it is written: the binary nodes that are its children, and the references to them.
struct WideNode {
    size_t line = 0;
    int count = 0;
    std::array<const BinaryNode*, fan_out> members{};
    std::array<NodeRef, fan_out> refs{};
    std::array<uint32_t, fan_out> order{};
};

/// The TLAS or one BLAS, while it is built.
struct Level {
    Items items;
    BinaryTree binary{};
    std::vector<WideNode> wide_nodes{};
};

size_t lines_for(size_t bytes) { return (bytes + line_size - 1) / line_size; }

void check_limit(size_t count) {
    if (count >= index_limit) {
        throw Error({},
                    fmt::format("the scene's BVH is larger than the limit of {} GiB", index_limit * line_size >> 30),
                    "use --accel embree");
    }
}

/// Collapses a binary subtree into at most `places` child slots of a wide node, and orders them for each octant.
void collapse(WideNode& wide, const BinaryTree& binary, const BinaryNode& node, int places) {
    const bool stays_whole =
        node.children == 0 || places == 1 || (places < fan_out && node.costs[places - 1] == node.costs[0]);
    const int begin = wide.count;
    if (stays_whole) {
        wide.order[begin] = begin * 0x249249U;  // The same index in all eight octants.
        wide.members[wide.count++] = &node;
        return;
    }
    const BinaryNode &first = binary.nodes[node.children], &second = binary.nodes[node.children + 1];
    const int for_first = distribute(first, second, places).for_first;
    collapse(wide, binary, first, for_first);
    const int middle = wide.count;
    collapse(wide, binary, second, places - for_first);

    // Orders are far to near, so swap the two subtrees in the octants where the first is nearer.
    const Vector<float> apart = center(second.box) - center(first.box);
    const int axis = ray_space(apart == Vector<float>{} ? Vector<float>{1, 0, 0} : apart).axis_z;
    uint32_t swapped = 0;
    for (int octant = 0; octant < 8; ++octant) {
        if (((octant >> axis & 1) == 0) == (component(apart, axis) > 0)) swapped |= 7U << (3 * octant);
    }
    std::array<uint32_t, fan_out> rotated = wide.order;
    std::rotate(rotated.begin() + begin, rotated.begin() + middle, rotated.begin() + wide.count);
    for (int i = begin; i < wide.count; ++i) wide.order[i] = (rotated[i] & swapped) | (wide.order[i] & ~swapped);
}

NodeRef special_ref(const Items& items, uint32_t item) {
    const uint32_t other = item - items.faces.count;
    return other < items.mesh_instances ? make_ref(NodeKind::Special, Special::EnterBlas, other)
                                        : make_ref(NodeKind::Special, Special::Shape, other - items.mesh_instances);
}

/// Lays out a node at cache line `end`, then its leaves, then its subtrees. Returns the stack depth that it needs.
uint32_t lay_out_node(Level& level, const BinaryNode* top, size_t& end) {
    WideNode wide{.line = end};
    if (top != nullptr) collapse(wide, level.binary, *top, fan_out);
    for (int i = wide.count; i < fan_out; ++i) wide.order[i] = i * 0x249249U;
    end += lines_for(sizeof(Node));
    for (int i = 0; i < wide.count; ++i) {
        const BinaryNode& member = *wide.members[i];
        if (member.item_count == 0) continue;
        if (const uint32_t item = level.binary.items[member.first_item]; item >= level.items.faces.count) {
            wide.refs[i] = special_ref(level.items, item);
        } else {
            wide.refs[i] = make_ref(NodeKind::Leaf, member.item_count - 1, end);
            end += lines_for(leaf_rows * member.item_count * sizeof(float));
        }
    }
    uint32_t depth_below = 0;
    for (int i = 0; i < wide.count; ++i) {
        if (wide.members[i]->item_count > 0) continue;
        wide.refs[i] = make_ref(NodeKind::Node, 0, end);
        depth_below = max(depth_below, lay_out_node(level, wide.members[i], end));
    }
    level.wide_nodes.push_back(wide);
    return depth_below + wide.count;
}

void write_leaf(const Level& level, const BinaryNode& leaf, std::byte* to) {
    std::array<float, leaf_rows * fan_out> rows{};
    const size_t count = leaf.item_count;
    for (size_t i = 0; i < count; ++i) {
        const uint32_t face = level.items.faces.first + level.binary.items[leaf.first_item + i];
        const auto [a, b, c] = triangle_of(level.items.primitives, face);
        const std::array column{a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z, std::bit_cast<float>(face)};
        for (size_t row = 0; row < leaf_rows; ++row) rows[row * count + i] = column[row];
    }
    std::memcpy(to, rows.data(), lines_for(leaf_rows * count * sizeof(float)) * line_size);
}

void write_node(const Level& level, const WideNode& wide, std::byte* lines) {
    Node& node = *new (lines + wide.line * line_size) Node{{}, wide.refs, wide.order};
    for (int i = 0; i < fan_out; ++i) {
        const auto [low, high] = i < wide.count ? wide.members[i]->box : Box<float>{};
        const std::array sides{low.x, high.x, low.y, high.y, low.z, high.z};
        for (size_t side = 0; side < sides.size(); ++side) node.sides[side][i] = sides[side];
        if (kind_of(wide.refs[i]) == static_cast<uint32_t>(NodeKind::Leaf)) {
            write_leaf(level, *wide.members[i], lines + index_of(wide.refs[i]) * line_size);
        }
    }
}

/// A large tree asks for huge pages, since TLB misses would otherwise take much of the traversal time.
std::byte* allocate(size_t bytes) {
    constexpr size_t huge_page = size_t{2} << 20;
    const size_t alignment = bytes >= 4 * huge_page ? huge_page : line_size;
    void* memory = std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
    if (memory == nullptr) throw std::bad_alloc();
#if defined(MADV_HUGEPAGE)
    if (alignment == huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return static_cast<std::byte*>(memory);
}

}  // namespace

void FreeLines::operator()(std::byte* lines) const { std::free(lines); }

Tree build_tree(const Primitives& primitives) {
    check_limit(primitives.faces.size() + primitives.instances.size());
    std::vector<Level> levels;
    levels.push_back({{primitives, primitives.world_faces, static_cast<uint32_t>(primitives.mesh_instances.size()),
                       shape_count(primitives)}});
    for (const FaceRange faces : primitives.shared_meshes) levels.push_back({{primitives, faces}});
    tbb::parallel_for(size_t{0}, levels.size(), [&](size_t i) { levels[i].binary = build_binary(levels[i].items); });

    Tree tree;
    size_t end = 0;
    std::array<uint32_t, 2> depths{};
    for (Level& level : levels) {
        const bool is_mesh = end > 0;
        if (is_mesh) tree.blas_roots.push_back(make_ref(NodeKind::Node, 0, end));
        uint32_t& depth = depths[is_mesh ? 1 : 0];
        depth =
            max(depth, lay_out_node(level, level.binary.nodes.empty() ? nullptr : &level.binary.nodes.front(), end));
    }
    check_limit(end);
    tree.stack_depth = depths[0] + depths[1] + 1;

    tree.bytes = (end + 1) * line_size;  // A vector load may read past the last leaf.
    tree.lines.reset(allocate(tree.bytes));
    std::memset(tree.lines.get() + end * line_size, 0, line_size);
    for (const Level& level : levels) {
        tbb::parallel_for(size_t{0}, level.wide_nodes.size(),
                          [&](size_t i) { write_node(level, level.wide_nodes[i], tree.lines.get()); });
    }
    return tree;
}

}  // namespace glimt::bvh
