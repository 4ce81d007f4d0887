#pragma once

#include <glimt/io/pbrt/state.h>

#include <optional>

namespace glimt::pbrt {

/// Turns shapes into the scene's objects and their materials, at once or by way of an `ObjectBegin` block.
class Objects {
  public:
    explicit Objects(Draft& draft) : draft_(draft) {}

    void add_shape(Statement& statement, const GraphicsState& state);

    void begin_definition(const Statement& statement);
    void end_definition();
    /// Whether an instance has to wait for its definition.
    [[nodiscard]] bool awaits(const std::string& name) const {
        return definition_ == nullptr && !definitions_.contains(name);
    }
    void add_instance(const Statement& statement, const Transforms& transforms);

  private:
    /// pbrt sets a shape's material, area light, alpha and media separately. Each combination becomes one material
    /// here.
    struct MaterialKey {
        std::shared_ptr<const Material> base;
        std::shared_ptr<const AreaLight> light;
        /// Scalar factors, each with any texture. `strength` scales the emission.
        std::pair<float, std::optional<uint32_t>> strength, alpha;
        std::optional<MediumBoundary> boundary;

        auto operator<=>(const MaterialKey&) const = default;
    };

    std::shared_ptr<const AreaLight> light_for(const Statement& shape, const GraphicsState& state);
    uint32_t material_for(const MaterialKey& key);
    /// Whether this object's curve can be appended to the last object's shape.
    [[nodiscard]] bool continues_curves(const Object& object) const;

    Draft& draft_;
    std::map<MaterialKey, uint32_t> materials_;
    std::map<std::string, std::vector<Object>> definitions_;
    std::vector<Object>* definition_ = nullptr;
    /// The shape of the latest curves. Hair has a statement for each strand, so strands are merged into one object.
    std::optional<uint32_t> curves_;
};

}  // namespace glimt::pbrt
