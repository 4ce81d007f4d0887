#pragma once

#include <glimt/io/pbrt/state.h>

#include <optional>
#include <tuple>

namespace glimt::pbrt {

/// Turns shapes into the scene's objects and their materials, at once or by way of an `ObjectBegin` block.
class Objects {
  public:
    explicit Objects(Draft& draft) : draft_(draft) {}

    void add_shape(Statement& statement, const GraphicsState& state);

    void begin_definition(const Statement& statement);
    void end_definition() { definition_ = nullptr; }
    /// Whether an instance has to wait for its definition.
    [[nodiscard]] bool awaits(const std::string& name) const {
        return definition_ == nullptr && !definitions_.contains(name);
    }
    void add_instance(const Statement& statement, const Frame<double>& placement);

  private:
    /// pbrt gives a shape its material, light, alpha and media apart; each combination is one of our materials.
    using Look = std::tuple<std::shared_ptr<const Material>, std::shared_ptr<const AreaLight>, float,
                            std::optional<uint32_t>, std::optional<MediumBoundary>>;

    std::shared_ptr<const AreaLight> light_for(const Statement& shape, const GraphicsState& state, const Paint& alpha);
    uint32_t material_for(const Look& look);

    Draft& draft_;
    std::map<Look, uint32_t> materials_;
    std::map<std::string, std::vector<Object>> definitions_;
    std::vector<Object>* definition_ = nullptr;
};

}  // namespace glimt::pbrt
