#pragma once

#include <glimt/io/model.h>

namespace glimt::json {

/// A model file's contents as one object of a scene file has placed them.
struct ModelCopy {
    std::shared_ptr<const Model> model{};
    /// From the model's convention to the scene's.
    Frame<double> conversion{};
    bool has_lights = true;
};

/// A node of a scene file's hierarchy. It is kept so that moving an object gives what editing the file would.
struct Handle {
    std::string name{};
    /// Its parent's placement in the world, and its own in the parent.
    Frame<double> outer{}, local{};
    /// `local.axes`, decomposed.
    Basis<double> rotation{};
    Vector<double> scale{1, 1, 1};
    /// Whether keyframes animate it.
    bool is_keyed = false;
    /// Indices into the outline.
    std::vector<uint32_t> children{};

    /// Where its shape, or its model's objects and lights, begin in the scene.
    uint32_t first_object = 0, first_light = 0;
    bool has_shape = false;
    std::optional<ModelCopy> copy{};
    /// The medium that it bounds, and that medium's placement in it.
    std::optional<uint32_t> medium{};
    Frame<double> medium_placement{};
};

/// The named objects and their descendants.
using Outline = std::vector<Handle>;

}  // namespace glimt::json
