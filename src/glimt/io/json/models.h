#pragma once

#include <glimt/io/json/sections.h>
#include <glimt/io/model.h>

namespace glimt::json {

/// The keys that an object has for naming a file.
inline const Words model_keys{"convention", "materials", "lights", "smooth", "scene", "variant", "animation"};

/// The copy's objects and lights, in the world.
[[nodiscard]] Model place_model(const ModelCopy& copy, const Place& place);

/// What an object's "file" holds. Each file is read once, and its copies share its shapes and materials.
[[nodiscard]] ModelCopy read_model_copy(const Value& object, Context& context);

/// The model's objects and lights in the world, with media scaled to its size. Its cameras are left out.
[[nodiscard]] Model fit_model(const ModelCopy& copy, const Value& object, const Place& place, Context& context);

}  // namespace glimt::json
