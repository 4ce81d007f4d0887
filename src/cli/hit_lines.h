#pragma once

#include <glimt/render/query/ray_caster.h>

#include <fmt/format.h>

namespace glimt::cli {

/// Makes a JSON line for each ray, without building a tree for each.
class HitLines {
  public:
    explicit HitLines(const Scene& scene) : scene_(scene), names_(scene.objects.size()) {}

    /// It holds until the next call.
    [[nodiscard]] std::string_view text_of(const RayCaster::ExactHits& exact_hits);
    /// The same for all the hits of each ray.
    [[nodiscard]] std::string_view text_of(std::span<const std::vector<ExactHit>> lists);

  private:
    void add(const ExactHit& hit);
    void add_numbers(std::string_view before, std::initializer_list<double> numbers);

    const Scene& scene_;
    /// As JSON, once they have been needed.
    std::vector<std::string> names_;
    fmt::memory_buffer text_;
};

}  // namespace glimt::cli
