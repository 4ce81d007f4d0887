#pragma once

#include <glimt/image/colorimetry.h>
#include <glimt/io/pbrt/lights.h>
#include <glimt/io/pbrt/motion.h>

namespace glimt::pbrt {

/// What earlier directives have set for later ones, and `AttributeEnd` restores.
struct GraphicsState {
    Transforms transform{};
    /// Which of the two the directives change.
    bool start_is_active = true, end_is_active = true;
    bool reversed = false;
    const ColorSpace* color_space = &rec709;
    std::shared_ptr<const Material> material{};
    std::shared_ptr<const AreaLight> area_light{};
    MediumBoundary media{};
    /// Default parameters from `Attribute`, by their target.
    std::map<std::string, Parameters> attributes{};
};

/// The current state, and those that the open blocks will restore.
class StateStack {
  public:
    GraphicsState* operator->() { return &current_; }
    const GraphicsState& operator*() const { return current_; }

    void open(const Statement& begin);
    /// Throws `Error` unless `end` belongs to the innermost open block.
    void close(const Statement& end);

    /// Whether the main file, or the innermost that is imported, has no open block.
    [[nodiscard]] bool is_at_top() const { return blocks_.empty() || blocks_.back().keyword == "Import"; }
    [[nodiscard]] size_t depth() const { return blocks_.size(); }
    /// Throws `Error` if more blocks than `depth` are open.
    void check_closed(size_t depth) const;

  private:
    struct Block {
        std::string keyword;
        Location location;
        GraphicsState outer;
    };

    GraphicsState current_;
    std::vector<Block> blocks_;
};

}  // namespace glimt::pbrt
