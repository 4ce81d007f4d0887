#pragma once

#include <glimt/integrator/light_sources.h>
#include <glimt/render/renderer.h>

namespace glimt {

/// Whether any surface has a lobe that is not diffuse.
[[nodiscard]] bool may_have_caustics(const Renderer& renderer);

/// Whether a smooth lobe may turn a light that no ray can hit. Only light paths find that.
[[nodiscard]] bool has_unreachable_light(const Renderer& renderer);

/// On the workers of the calling thread's arena.
[[nodiscard]] LightSources find_light_sources(const Renderer& renderer);

/// Whether things may show sharply in it or through it.
[[nodiscard]] bool has_smooth_lobe(const Material& material);

}  // namespace glimt
