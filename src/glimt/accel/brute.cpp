#include <glimt/accel/brute.h>
#include <glimt/accel/candidates.h>
#include <glimt/geometry/woop.h>

namespace glimt {
namespace {

class Brute final : public Accelerator {
  public:
    explicit Brute(const Primitives& primitives) : primitives_(primitives) {}

    void intersect(std::span<const Query<float>> queries, HitRules rules, Hit<float>* hits) const override {
        for (size_t i = 0; i < queries.size(); ++i) hits[i] = nearest_hit(queries[i], for_ray(rules, i));
    }

    void occlude(std::span<const Query<float>> queries, HitRules rules, bool* blocked) const override {
        for (const Query<float>& query : queries) *blocked++ = nearest_hit(query, rules).instance != none;
    }

    [[nodiscard]] size_t bytes() const override { return 0; }

  private:
    [[nodiscard]] Hit<float> nearest_hit(const Query<float>& query, HitRules rules) const {
        Hit<float> nearest = nearest_plane(primitives_, query, rules);
        const auto try_faces = [&](FaceRange faces, const Ray<float>& ray, uint32_t instance) {
            for (uint32_t face = faces.first; face < faces.first + faces.count; ++face) {
                const TriangleHit<float> hit = intersect_woop(ray, triangle_of(primitives_, face));
                const Hit<float> candidate{hit.t, instance == none ? primitives_.faces[face].instance : instance, face,
                                           0};
                if (hit.found && is_nearer(candidate, nearest) && accepts_hit(primitives_, query, candidate, rules)) {
                    nearest = candidate;
                }
            }
        };
        try_faces(primitives_.world_faces, query.ray, none);
        for (const MeshInstance& inst : primitives_.mesh_instances) {
            try_faces(primitives_.shared_meshes[inst.mesh], to_object_space(primitives_, inst, query), inst.instance);
        }
        try_curves(primitives_, query, rules, nearest);
        for (uint32_t i = 0; i < shape_count(primitives_); ++i) try_shape(primitives_, i, query, rules, nearest);
        return nearest;
    }

    const Primitives& primitives_;
};

}  // namespace

std::unique_ptr<Accelerator> make_brute(const Primitives& primitives) { return std::make_unique<Brute>(primitives); }

}  // namespace glimt
