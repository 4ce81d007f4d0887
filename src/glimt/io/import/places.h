#pragma once

#include <glimt/io/import/process.h>
#include <glimt/scene/moment.h>

namespace glimt::importer {

struct Place {
    /// To the world, at rest.
    Frame<double> frame{};
    /// Empty unless it moves.
    TransformChain chain{};
};

/// The reply's animated nodes, and the places within them.
class Places {
  public:
    /// Adds the nodes to the scene.
    Places(const Reply& reply, const Location& file, SceneBuilder& builder);

    /// One for each of its instances.
    [[nodiscard]] std::vector<Place> of(const Json& place) const;

  private:
    [[nodiscard]] std::vector<Frame<double>> frames_of(const Json& block) const;

    const Reply& reply_;
    Location file_;
    std::vector<Place> nodes_;
};

/// The times must rise, and have as many values each.
[[nodiscard]] Track track_of(const Reply& reply, const Json& times, const Json& values, const Location& file);

}  // namespace glimt::importer
