#pragma once

// The solids that a camera's rays start in.

#include <glimt/accel/accelerator.h>
#include <glimt/camera/view.h>
#include <glimt/integrator/medium_stack.h>

namespace glimt {

struct World;

struct CameraMedium {
    /// Whether its rays differ: a surface crosses the plane that they start in, or passes the camera as things move.
    bool varies = false;
    /// Around all its rays, if they do not.
    std::vector<uint32_t> solids{};
};

[[nodiscard]] CameraMedium camera_medium(const World& world, const View<float>& view, const MotionKeys& motion_keys);

/// Gives the stack at the origin of each ray, from the surfaces that lie above it.
void find_stacks(const World& world, MediumStacks& stacks, std::span<const Query<float>> rays, uint32_t* found);

/// The stack of a camera ray that has come as far as `t`, with the solids around it there that it does not see.
[[nodiscard]] uint32_t with_hidden_solids(const World& world, MediumStacks& stacks, uint32_t stack,
                                          const Query<float>& query, float t);

}  // namespace glimt
