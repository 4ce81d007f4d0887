#include <glimt/accel/bvh/level.h>
#include <glimt/accel/bvh/split.h>
#include <glimt/base/error.h>
#include <glimt/geometry/woop.h>

#include <fmt/core.h>
#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdlib>

namespace glimt::bvh {
namespace {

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
            wide.refs[i] = level.items.others[item - level.items.faces.count].ref;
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

/// Of equal depths, the earlier counts as farther.
size_t count_farther(const std::array<float, fan_out>& depths, uint32_t child) {
    size_t farther = 0;
    for (uint32_t k = 0; k < fan_out; ++k) {
        if (k < child ? depths[k] >= depths[child] : depths[k] > depths[child]) ++farther;
    }
    return farther;
}

Bounds to_bounds(const Box<float>& box) { return {quad_of(box.min), quad_of(box.max)}; }

void write_node(const Level& level, const WideNode& wide, const Tree& tree) {
    Node& node = *new (tree.lines.get() + wide.line * line_size) Node{{}, wide.refs, wide.order};
    for (int i = 0; i < fan_out; ++i) set_bounds(node, i, i < wide.count ? to_bounds(wide.members[i]->box) : Bounds{});
    const FaceRange own = level.items.faces;
    for (int i = 0; i < wide.count; ++i) {
        const BinaryNode& member = *wide.members[i];
        const std::span items(level.binary.items.data() + member.first_item, member.item_count);
        if (items.empty() || items.front() >= own.count) continue;
        std::array<uint32_t, fan_out> faces{};
        std::ranges::transform(items, faces.begin(), [&](uint32_t item) { return own.first + item; });
        write_leaf(level.items.primitives, {faces.data(), items.size()}, line_of(tree, wide.refs[i]));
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

std::vector<Child> special_items(const Primitives& primitives) {
    check_limit(primitives.faces.size() + primitives.instances.size());
    std::vector<Child> items;
    items.reserve(primitives.mesh_instances.size() + shape_count(primitives));
    for (const MeshInstance& inst : primitives.mesh_instances)
        items.push_back({to_bounds(inst.bounds), make_ref(NodeKind::Special, Special::EnterBlas, items.size())});
    for (uint32_t i = 0; i < shape_count(primitives); ++i)
        items.push_back({to_bounds(bounds_of_shape(primitives, i)), make_ref(NodeKind::Special, Special::Shape, i)});
    return items;
}

void build_binaries(std::span<Level> levels) {
    tbb::parallel_for(size_t{0}, levels.size(), [&](size_t i) { levels[i].binary = build_binary(levels[i].items); });
}

uint32_t lay_out(Level& level, size_t& end) {
    return lay_out_node(level, level.binary.nodes.empty() ? nullptr : &level.binary.nodes.front(), end);
}

void reserve(Tree& tree, size_t lines, size_t spare, size_t kept) {
    check_limit(lines);
    if (tree.bytes <= lines * line_size) {
        if (kept == 0) tree.lines.reset();  // Free it first, to keep peak memory down.
        tree.bytes = (lines + spare + 1) * line_size;
        decltype(tree.lines) larger(allocate(tree.bytes));
        std::copy_n(tree.lines.get(), kept * line_size, larger.get());
        tree.lines = std::move(larger);
    }
    std::memset(tree.lines.get() + lines * line_size, 0, line_size);  // A vector load may read it.
}

void write_levels(std::span<const Level> levels, Tree& tree) {
    tbb::parallel_for(size_t{0}, levels.size(), [&](size_t k) {
        const Level& level = levels[k];
        tbb::parallel_for(size_t{0}, level.wide_nodes.size(),
                          [&](size_t i) { write_node(level, level.wide_nodes[i], tree); });
    });
}

void write_leaf(const Primitives& primitives, std::span<const uint32_t> faces, std::byte* to) {
    std::array<float, leaf_rows * fan_out> rows{};
    const size_t count = faces.size();
    for (size_t i = 0; i < count; ++i) {
        const auto [a, b, c] = triangle_of(primitives, faces[i]);
        const std::array column{a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z, std::bit_cast<float>(faces[i])};
        for (size_t row = 0; row < leaf_rows; ++row) rows[row * count + i] = column[row];
    }
    std::memcpy(to, rows.data(), lines_for(leaf_rows * count * sizeof(float)) * line_size);
}

void set_bounds(Node& node, size_t slot, const Bounds& bounds) {
    for (size_t axis = 0; axis < 3; ++axis) {
        node.sides[2 * axis][slot] = bounds.low[axis];
        node.sides[2 * axis + 1][slot] = bounds.high[axis];
    }
}

void set_order(Node& node, const std::array<Bounds, fan_out>& children) {
    node.order = {};
    for (uint32_t octant = 0; octant < 8; ++octant) {
        std::array<float, fan_out> depths{};
        for (size_t i = 0; i < fan_out; ++i) {
            const Quad center = is_empty(children[i]) ? Quad{} : center_of(children[i]);
            for (int axis = 0; axis < 3; ++axis) depths[i] += (octant >> axis & 1) != 0 ? -center[axis] : center[axis];
        }
        for (uint32_t i = 0; i < fan_out; ++i) {
            node.order[count_farther(depths, i)] |= i << (3 * octant);
        }
    }
}

Bounds bounds_at(const Node& node, size_t slot) {
    const auto& sides = node.sides;
    return {Quad{sides[0][slot], sides[2][slot], sides[4][slot], 0},
            Quad{sides[1][slot], sides[3][slot], sides[5][slot], 0}};
}

}  // namespace glimt::bvh
