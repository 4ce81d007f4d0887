#pragma once

// The solids that a path is inside (Schmidt and Budge 2002, "Simple Nested Dielectrics in Ray Traced Images"). Which of
// them fills a place does not depend on the way there, so paths agree on its index and its medium.

#include <glimt/bsdf/materials.h>

#include <unordered_map>

namespace glimt {

/// An instance whose material has an `Interior`.
struct Solid {
    Interior interior{};
    uint32_t object = 0;
    /// Of all its object's parts that have this interior. Infinite for an open surface, such as that of a pond.
    float volume = 0;
    /// Whether its fronts face in. It is then a cavity in a solid of its kind, and elsewhere a solid.
    bool is_inside_out = false;
    /// Whether its medium adds to the one that it lies in, as a grid's does, and does not take its place.
    bool is_additive = false;
    bool is_hidden_from_camera = false;
};

struct Solids {
    /// Empty if no instance is flagged `solid`. The entries of the others mean nothing.
    std::vector<Solid> of_instance;
    /// The way out of a solid whose surface is open.
    Vector<float> up{};
    /// Whether any `is_hidden_from_camera`.
    bool has_hidden = false;
};

/// Whether the first instance fills a place that both hold: the higher priority does, and then the lesser volume. So a
/// solid that lies within another always does.
[[nodiscard]] bool prevails(const Solids& solids, uint32_t first, uint32_t second);

/// Gives each stack that a worker's paths have a number, so that a path needs one word for any depth. A stack that
/// holds no solid has the number of its `medium_id`.
class MediumStacks {
  public:
    MediumStacks(const Solids& solids, size_t medium_count);
    MediumStacks(const MediumStacks&) = delete;
    MediumStacks& operator=(const MediumStacks&) = delete;
    ~MediumStacks();

    /// The stack beyond a solid's surface. To leave a solid that was never entered changes nothing, so a hole in a mesh
    /// makes no light.
    [[nodiscard]] uint32_t crossed(uint32_t stack, uint32_t instance, bool from_behind);

    [[nodiscard]] std::vector<uint32_t> instances_in(uint32_t stack) const;
    [[nodiscard]] uint32_t with(uint32_t stack, uint32_t instance);
    [[nodiscard]] uint32_t without_hidden(uint32_t stack);
    /// The same solids, in a vacuum.
    [[nodiscard]] uint32_t without_atmosphere(uint32_t stack);

    [[nodiscard, gnu::always_inline]] uint32_t medium_of(uint32_t stack) const {
        return stack < first_ ? stack : nodes_[stack - first_].medium;
    }
    /// The stack whose medium adds to this one's. If none does it is 0, which is a vacuum.
    [[nodiscard, gnu::always_inline]] uint32_t beneath(uint32_t stack) const {
        return stack < first_ ? 0 : nodes_[stack - first_].beneath;
    }
    [[nodiscard, gnu::always_inline]] float ior_of(uint32_t stack) const {
        return stack < first_ ? 1 : nodes_[stack - first_].ior;
    }

    [[nodiscard, gnu::always_inline]] float dispersion_of(uint32_t stack) const {
        return stack < first_ ? 0 : nodes_[stack - first_].dispersion;
    }

    /// Whether it is time to let the paths end, and `clear`.
    [[nodiscard, gnu::always_inline]] bool is_full() const { return nodes_.size() > 1 << 18; }
    void clear();

  private:
    /// The solid that prevails, on the stack of the others.
    struct Node {
        uint32_t instance, rest, size, medium, beneath;
        float ior, dispersion;
    };

    [[nodiscard]] uint32_t push(uint32_t rest, uint32_t instance);
    /// Less the first solid that `matches`. The same stack if none does.
    [[nodiscard]] uint32_t without(uint32_t stack, const auto& matches);

    const Solids& solids_;
    uint32_t first_;
    std::vector<Node> nodes_;
    std::unordered_map<uint64_t, uint32_t> numbers_;
};

}  // namespace glimt
