#include <glimt/integrator/medium_stack.h>

namespace glimt {

bool prevails(const Solids& solids, uint32_t first, uint32_t second) {
    const auto rank = [&](uint32_t instance) {
        const Solid& solid = solids.of_instance[instance];
        return std::tuple(solid.interior.priority, -solid.volume, instance);
    };
    return rank(first) > rank(second);
}

// These are here so that no kernel has a copy of the containers' code.
MediumStacks::MediumStacks(const Solids& solids, size_t medium_count)
    : solids_(solids), first_(static_cast<uint32_t>(medium_count)) {}
MediumStacks::~MediumStacks() = default;

uint32_t MediumStacks::push(uint32_t rest, uint32_t instance) {
    const auto [entry, is_new] =
        numbers_.try_emplace(uint64_t{rest} << 32 | instance, first_ + static_cast<uint32_t>(nodes_.size()));
    if (is_new) {
        const Interior& interior = solids_.of_instance[instance].interior;
        nodes_.push_back({instance, rest, rest < first_ ? 1 : nodes_[rest - first_].size + 1, interior.medium,
                          solids_.of_instance[instance].is_additive ? rest : 0,
                          interior.ior > 0 ? interior.ior : ior_of(rest),
                          interior.ior > 0 ? interior.dispersion : dispersion_of(rest)});
    }
    return entry->second;
}

uint32_t MediumStacks::with(uint32_t stack, uint32_t instance) {
    if (stack < first_) return push(stack, instance);
    const Node top = nodes_[stack - first_];
    return prevails(solids_, top.instance, instance) ? push(with(top.rest, instance), top.instance)
                                                     : push(stack, instance);
}

uint32_t MediumStacks::without(uint32_t stack, const auto& matches) {
    if (stack < first_) return stack;
    const Node top = nodes_[stack - first_];
    if (matches(top.instance)) return top.rest;
    const uint32_t rest = without(top.rest, matches);
    return rest == top.rest ? stack : push(rest, top.instance);
}

uint32_t MediumStacks::without_hidden(uint32_t stack) {
    const uint32_t rest =
        without(stack, [&](uint32_t each) { return solids_.of_instance[each].is_hidden_from_camera; });
    return rest == stack ? stack : without_hidden(rest);
}

uint32_t MediumStacks::without_atmosphere(uint32_t stack) {
    if (stack < first_) return 0;
    const Node top = nodes_[stack - first_];
    return push(without_atmosphere(top.rest), top.instance);
}

uint32_t MediumStacks::crossed(uint32_t stack, uint32_t instance, bool from_behind) {
    // Only a path among open surfaces, which it enters and never leaves, gets so deep.
    constexpr uint32_t size_limit = 1024;
    const Solid& solid = solids_.of_instance[instance];
    const auto is_itself = [&](uint32_t other) { return other == instance; };
    const auto is_alike = [&](uint32_t other) { return solids_.of_instance[other].interior == solid.interior; };
    const auto is_sibling = [&](uint32_t other) { return solids_.of_instance[other].object == solid.object; };

    uint32_t left = from_behind || solid.is_inside_out ? without(stack, is_itself) : stack;
    if (left == stack && from_behind) left = without(stack, is_alike);
    if (left == stack && from_behind) left = without(stack, is_sibling);
    if (left != stack || (from_behind && !solid.is_inside_out)) return left;
    return stack < first_ || nodes_[stack - first_].size < size_limit ? with(stack, instance) : stack;
}

std::vector<uint32_t> MediumStacks::instances_in(uint32_t stack) const {
    std::vector<uint32_t> instances;
    for (; stack >= first_; stack = nodes_[stack - first_].rest) instances.push_back(nodes_[stack - first_].instance);
    return instances;
}

void MediumStacks::clear() {
    nodes_.clear();
    numbers_.clear();
}

}  // namespace glimt
