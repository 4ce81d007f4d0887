#pragma once

#include <glimt/camera/specks.h>
#include <glimt/scene/placed.h>

#include <optional>
#include <vector>

namespace glimt {

/// Measures how far a scene's visible objects reach in any direction. Unbounded planes and specks are left out. If the
/// scene has a time, it takes in the whole of its animation, so that what is fitted to it holds still.
class Extent {
  public:
    /// The scene must outlive it.
    explicit Extent(const Scene& scene);

    /// The least and greatest dot product of a point with each of three vectors. It is exact, but for meshes that are
    /// copied so often that their boxes stand in for them.
    [[nodiscard]] Box<double> along(const Basis<double>& directions) const;

    /// The mean of the triangles' front normals, by area: 0 for a closed mesh or an animation, and of length 1 for a
    /// flat sheet.
    [[nodiscard]] Vector<double> mean_normal() const;

  private:
    void add_animation(std::array<double, 2> span);
    void leave_out_specks();
    /// With about `most` of a mesh's triangles, which then stand for the area of all.
    void for_each_piece(const Placed& part, size_t most, const std::function<void(const Piece&)>& visit) const;
    [[nodiscard]] Box<double> bounds_of(const Placed& part, const Frame<double>& measure) const;

    const Scene& scene_;
    std::vector<Placed> parts_;
    /// For each shape, the box that stands in for it, if any.
    std::vector<std::optional<Box<double>>> stand_ins_;
    /// What holds all but the specks, if there are any.
    std::optional<Sphere<double>> kept_;
    bool is_animated_ = false;
};

}  // namespace glimt
