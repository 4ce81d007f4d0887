#include <glimt/session/library.h>

#include "arrays.h"
#include "bindings.h"

namespace glimt::python {
namespace {

using Needs = Session::Needs;

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// Calls `work(caster, first, end)` without the GIL, in steps between which Ctrl-C is heard.
void in_steps(Session& scene, const Options& options, Needs needs, size_t count, size_t step, const auto& work) {
    const bool tries_everything = options.execution.accelerator == AcceleratorKind::Brute ||
                                  options.execution.accelerator == AcceleratorKind::Exact;
    if (tries_everything) step = 512;
    for (size_t first = 0; first < count; first += step) {
        const size_t end = min(first + step, count);
        const auto ask = [&](const RayCaster& caster) { work(caster, first, end); };
        without_gil([&] { scene.query(options, needs, std::ref(ask)); });
        check_signals();
    }
}

constexpr size_t rays_per_step = size_t{1} << 20, points_per_step = size_t{1} << 16;

/// The fields of a `glimt.Hits`.
struct HitArrays {
    explicit HitArrays(const ArrayShape& shape)
        : hit(shape),
          t(shape),
          position(shape),
          normal(shape),
          front(shape),
          barycentric(shape),
          uv(shape),
          object(shape),
          id(shape),
          primitive(shape) {}

    /// Null for a miss.
    void put(size_t i, const ExactHit* exact_hit, const Scene& scene) const {
        static constexpr ExactHit miss{infinity<double>,
                                       {unknown, unknown, unknown},
                                       {unknown, unknown, unknown},
                                       false,
                                       {unknown, unknown, unknown},
                                       {unknown, unknown}};
        const bool is_hit = exact_hit != nullptr;
        const ExactHit& c = is_hit ? *exact_hit : miss;
        hit.put(i, is_hit);
        t.put(i, c.t);
        position.put(i, c.position);
        normal.put(i, c.normal);
        front.put(i, c.front);
        barycentric.put(i, c.weights);
        uv.put(i, c.uv);
        object.put(i, is_hit ? static_cast<int32_t>(c.object) : -1);
        id.put(i, is_hit ? id_of(scene, c.object) : 0);
        primitive.put(i, is_hit ? static_cast<int64_t>(c.primitive) : -1);
    }

    [[nodiscard]] nb::tuple arrays(auto... more) const {
        return nb::make_tuple(hit.array(), t.array(), position.array(), normal.array(), front.array(),
                              barycentric.array(), uv.array(), object.array(), id.array(), primitive.array(), more...);
    }

    OutputArray<bool> hit;
    OutputArray<double> t;
    OutputArray<double, 3> position, normal;
    OutputArray<bool> front;
    OutputArray<double, 3> barycentric;
    OutputArray<double, 2> uv;
    OutputArray<int32_t> object;
    OutputArray<uint32_t> id;
    OutputArray<int64_t> primitive;
};

struct RayArrays : InputArrays {
    RayArrays(nb::handle origins, nb::handle directions, nb::handle t_min, nb::handle t_max)
        : InputArrays{
              {"origins", origins, 3}, {"directions", directions, 3}, {"t_min", t_min, 0}, {"t_max", t_max, 0}} {}

    [[nodiscard]] RayCaster::Rays from(size_t first, size_t end) const {
        return {first, end, [this](size_t i) {
                    return RayRange{
                        {triple<Point<double>>(0, i), triple<Vector<double>>(1, i)}, number(2, i), number(3, i)};
                }};
    }
};

struct PointArray : InputArrays {
    explicit PointArray(nb::handle points) : InputArrays{{"points", points, 3}} {}

    [[nodiscard]] RayCaster::Points from(size_t first, size_t end) const {
        return {first, end, [this](size_t i) { return triple<Point<double>>(0, i); }};
    }
};

/// `rays(caster, first, end)` gives the rays.
nb::tuple closest_hits(Session& scene, const Options& options, Needs needs, const ArrayShape& shape,
                       bool cull_backfaces, const auto& rays) {
    const HitArrays hits(shape);
    in_steps(
        scene, options, needs, count_of(shape), rays_per_step, [&](const RayCaster& caster, size_t first, size_t end) {
            caster.trace(rays(caster, first, end), cull_backfaces, [&](size_t i, const std::optional<ExactHit>& hit) {
                hits.put(i, hit ? &*hit : nullptr, caster.scene());
            });
        });
    return hits.arrays();
}

nb::tuple trace(Session& scene, const Options& options, nb::handle origins, nb::handle directions, nb::handle t_min,
                nb::handle t_max, bool cull_backfaces) {
    const RayArrays rays(origins, directions, t_min, t_max);
    return closest_hits(scene, options, Needs::Geometry, rays.shape(), cull_backfaces,
                        [&](const RayCaster&, size_t first, size_t end) { return rays.from(first, end); });
}

nb::tuple pick(Session& scene, const Options& options, nb::handle image_points, bool cull_backfaces) {
    const InputArrays points{{"points", image_points, 2}};
    return closest_hits(scene, options, Needs::Picture, points.shape(), cull_backfaces,
                        [&](const RayCaster& caster, size_t first, size_t end) {
                            return RayCaster::Rays{
                                first, end, [&](size_t i) {
                                    return caster.ray_through({points.number(0, i, 0), points.number(0, i, 1)});
                                }};
                        });
}

nb::tuple trace_all(Session& scene, const Options& options, nb::handle origins, nb::handle directions, nb::handle t_min,
                    nb::handle t_max, bool cull_backfaces) {
    const RayArrays rays(origins, directions, t_min, t_max);
    const size_t count = count_of(rays.shape());
    RayCaster::Crossings crossings;
    in_steps(scene, options, Needs::Geometry, count, rays_per_step,
             [&](const RayCaster& caster, size_t first, size_t end) {
                 caster.find_crossings(rays.from(first, end), cull_backfaces, crossings);
             });
    const ArrayShape shape{static_cast<Py_ssize_t>(crossings.count)};
    const HitArrays hits(shape);
    const OutputArray<int64_t> ray(shape);
    without_gil([&] {
        scene.query(options, Needs::Geometry, [&](const RayCaster& caster) {
            caster.describe(rays.from(0, count), crossings, [&](size_t place, size_t index, const ExactHit& hit) {
                hits.put(place, &hit, caster.scene());
                ray.put(place, static_cast<int64_t>(index));
            });
        });
    });
    return hits.arrays(ray.array());
}

nb::object occluded(Session& scene, const Options& options, nb::handle origins, nb::handle directions, nb::handle t_min,
                    nb::handle t_max, bool cull_backfaces) {
    const RayArrays rays(origins, directions, t_min, t_max);
    const OutputArray<bool> flags(rays.shape());
    in_steps(scene, options, Needs::Geometry, count_of(rays.shape()), rays_per_step,
             [&](const RayCaster& caster, size_t first, size_t end) {
                 caster.occlude(rays.from(first, end), cull_backfaces,
                                [&](size_t i, bool is_blocked) { flags.put(i, is_blocked); });
             });
    return nb::borrow(flags.array());
}

template <class Answer>
using PointQuery = void (RayCaster::*)(const RayCaster::Points&, const RayCaster::Sink<Answer>&) const;

template <class Answer>
void ask_points(Session& scene, const Options& options, const PointArray& points, PointQuery<Answer> query,
                const RayCaster::Sink<Answer>& take) {
    in_steps(
        scene, options, Needs::Geometry, count_of(points.shape()), points_per_step,
        [&](const RayCaster& caster, size_t first, size_t end) { (caster.*query)(points.from(first, end), take); });
}

/// A method that gives one number for each point.
template <class Answer>
auto for_each_point(PointQuery<Answer> query) {
    return [query](Session& scene, const Options& options, nb::handle values) {
        const PointArray points(values);
        const OutputArray<Answer> answers(points.shape());
        ask_points<Answer>(scene, options, points, query, [&](size_t i, Answer answer) { answers.put(i, answer); });
        return nb::borrow(answers.array());
    };
}

nb::tuple nearest(Session& scene, const Options& options, nb::handle values) {
    const PointArray points(values);
    const OutputArray<double> distance(points.shape());
    const OutputArray<double, 3> position(points.shape());
    const OutputArray<int32_t> object(points.shape());
    const OutputArray<int64_t> primitive(points.shape());
    ask_points<NearestPoint>(scene, options, points, &RayCaster::find_nearest,
                             [&](size_t i, const NearestPoint& found) {
                                 const bool exists = found.distance < infinity<double>;
                                 distance.put(i, found.distance);
                                 position.put(i, exists ? found.position : Point<double>{unknown, unknown, unknown});
                                 object.put(i, exists ? static_cast<int32_t>(found.object) : -1);
                                 primitive.put(i, exists ? static_cast<int64_t>(found.primitive) : -1);
                             });
    return nb::make_tuple(distance.array(), position.array(), object.array(), primitive.array());
}

nb::tuple project(Session& scene, const Options& options, nb::handle values) {
    const PointArray points(values);
    const OutputArray<double, 2> pixel(points.shape());
    const OutputArray<double> depth(points.shape());
    const OutputArray<bool> in_frame(points.shape()), visible(points.shape());
    in_steps(scene, options, Needs::Picture, count_of(points.shape()), rays_per_step,
             [&](const RayCaster& caster, size_t first, size_t end) {
                 std::vector<Point<double>> some(end - first);
                 for (size_t i = first; i < end; ++i) some[i - first] = points.triple<Point<double>>(0, i);
                 for (size_t i = first; const Sighting& seen : caster.project(some)) {
                     pixel.put(i, seen.pixel.value_or(Vector2<double>{unknown, unknown}));
                     depth.put(i, seen.depth);
                     in_frame.put(i, seen.in_frame);
                     visible.put(i++, seen.visible);
                 }
             });
    return nb::make_tuple(pixel.array(), depth.array(), in_frame.array(), visible.array());
}

/// NaN where the object is -1, or the scene has no such point.
nb::object locate_points(Session& scene, const Options& options, nb::handle objects, nb::handle primitives,
                         nb::handle weights, nb::handle uvs) {
    const InputArrays hits{
        {"objects", objects, 0}, {"primitives", primitives, 0}, {"weights", weights, 3}, {"uvs", uvs, 2}};
    const OutputArray<double, 3> positions(hits.shape());
    in_steps(scene, options, Needs::Picture, count_of(hits.shape()), rays_per_step,
             [&](const RayCaster& caster, size_t first, size_t end) {
                 for (size_t i = first; i < end; ++i) {
                     const std::optional<Point<double>> point =
                         hits.number(0, i) < 0
                             ? std::nullopt
                             : locate(caster.scene(), {.weights = hits.triple<Barycentric<double>>(2, i),
                                                       .uv = {hits.number(3, i, 0), hits.number(3, i, 1)},
                                                       .object = static_cast<uint32_t>(hits.number(0, i)),
                                                       .primitive = static_cast<size_t>(hits.number(1, i))});
                     positions.put(i, point.value_or(Point<double>{unknown, unknown, unknown}));
                 }
             });
    return nb::borrow(positions.array());
}

nb::object matrix_of(const Frame<double>& frame) {
    return copy_to_array<double>(to_rows(to_matrix(frame))).attr("reshape")(4, 4);
}

nb::tuple find_object(Session& scene, const Options& options, nb::handle name) {
    const auto [objects, pose] = scene.find_object(text_of(name), options);
    return nb::make_tuple(objects.first, objects.end, matrix_of(pose));
}

nb::tuple mesh_of(Session& scene, const Options& options, uint32_t first, uint32_t end) {
    const WorldMesh mesh = without_gil([&] { return scene.mesh_of({first, end}, options); });
    return nb::make_tuple(copy_to_array<double, 3>(mesh.positions),
                          copy_to_array<uint32_t, 3>(mesh.triangles).attr("astype")("int64"));
}

nb::object category_of(const Object& object) {
    if (const auto* number = std::get_if<uint32_t>(&object.category)) return nb::int_(*number);
    const auto* name = std::get_if<std::string>(&object.category);
    return name != nullptr ? nb::object(to_python(*name)) : nb::none();
}

/// The kind of each part's shape, and its number of triangles.
nb::list topology_of(const Scene& scene, const Object& object) {
    nb::list parts;
    for (const Part& part : object.parts) {
        const Shape& shape = scene.shapes[part.shape];
        const auto* mesh = std::get_if<Mesh>(&shape);
        parts.append(nb::make_tuple(shape.index(), mesh != nullptr ? mesh->triangles.size() : 0));
    }
    return parts;
}

nb::tuple annotate_objects(Session& scene, const Options& options) {
    const Annotations all = without_gil([&] { return scene.annotate(options); });
    nb::list objects;
    for (const auto& [named, pixels, visible_pixels] : all.objects) {
        const auto [first, end] = named.objects;
        const Object& object = scene.scene().objects[first];
        objects.append(nb::make_tuple(to_python(object.name), id_of(scene.scene(), first), category_of(object),
                                      nb::make_tuple(first, end), matrix_of(named.pose),
                                      copy_to_array<uint32_t>(pixels), copy_to_array<uint32_t>(visible_pixels)));
    }
    return nb::make_tuple(nb::make_tuple(all.region.height, all.region.width), matrix_of(all.camera), objects);
}

}  // namespace

void bind_queries(nb::class_<Session>& scenes) {
    scenes.def("trace", trace)
        .def("trace_all", trace_all)
        .def("occluded", occluded)
        .def("nearest", nearest)
        .def("contains", for_each_point<bool>(&RayCaster::contains))
        .def("signed_distance", for_each_point<double>(&RayCaster::find_signed_distances))
        .def("pick", pick)
        .def("project", project)
        .def("locate", locate_points)
        .def("find_object", find_object)
        .def("mesh", mesh_of)
        .def("annotate", annotate_objects)
        .def("size",
             [](Session& scene, const Options& options) {
                 without_gil([&] { scene.query(options, Needs::Picture, [](const RayCaster&) {}); });
                 return nb::make_tuple(scene.scene().image.width, scene.scene().image.height);
             })
        .def("topologies",
             [](const Session& scene) {
                 nb::list topologies;
                 for (const Object& object : scene.objects()) topologies.append(topology_of(scene.scene(), object));
                 return topologies;
             })
        .def("categories", [](const Session& scene) {
            nb::list categories;
            for (const Object& object : scene.objects()) categories.append(category_of(object));
            return categories;
        });
}

}  // namespace glimt::python
