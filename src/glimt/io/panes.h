#pragma once

#include <glimt/io/model.h>

#include <map>

namespace glimt {

/// For each volumetric glass material, by index: the transmittance of its medium across a thin wall.
using PaneTints = std::map<uint32_t, Rgb<float>>;

/// Makes glass thin-walled where it encloses no volume, since a path that refracted into it would never leave. A mesh
/// that is partly both becomes two parts, the solid first. No other model may share the materials.
void make_panes(Model& model, SceneBuilder& builder, const PaneTints& tints = {});

}  // namespace glimt
