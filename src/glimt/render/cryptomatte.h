#pragma once

#include <glimt/render/accumulation.h>

namespace glimt {

/// Adds the layers and manifests of Cryptomatte 1.2 (Friedman and Jones 2015, "Fully Automatic ID Mattes with Support
/// for Motion Blur and Transparency"). It traces the camera rays of each pixel's first samples again, so that the film
/// need not keep them.
void add_cryptomatte(Picture& picture, const Accumulation& accumulation, const Renderer& renderer);

}  // namespace glimt
