#pragma once

#include <glimt/io/model.h>

#include <map>

namespace glimt {

/// By the index of a material of solid glass: the colour that its medium gives to light that crosses a thin wall of it.
using PaneTints = std::map<uint32_t, Rgb<float>>;

/// Makes thin panes of the model's solid glass where it encloses nothing, since a path that entered it would never
/// leave. A mesh that is both becomes two parts, the solid first. The model's materials must be its own.
void make_panes(Model& model, SceneBuilder& builder, const PaneTints& tints = {});

}  // namespace glimt
