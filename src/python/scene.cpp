#include <glimt/session/library.h>

#include "bindings.h"
#include "convert.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/unique_ptr.h>

namespace glimt::python {
namespace {

template <class T>
using Column = nb::ndarray<T, nb::shape<-1>, nb::device::cpu>;
template <class T, int width>
using Rows = nb::ndarray<T, nb::shape<-1, width>, nb::device::cpu>;

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

void check_signals() {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

/// Calls `work(first, end)` without the GIL, in steps between which Ctrl-C is heard.
void in_steps(Session& scene, const Options& options, size_t count, const auto& work) {
    constexpr size_t step = size_t{1} << 19;
    for (size_t first = 0; first < count; first += step) {
        without_gil([&] {
            scene.query(options, [&](const RayCaster& caster) { work(caster, first, min(first + step, count)); });
        });
        check_signals();
    }
}

template <class Triple>
Triple triple_at(const Rows<const double, 3>& rows, size_t i) {
    return {rows(i, 0), rows(i, 1), rows(i, 2)};
}

void put_row(const auto& rows, size_t i, std::initializer_list<double> values) {
    for (size_t k = 0; k < values.size(); ++k) rows(i, k) = std::data(values)[k];
}

/// The arrays of a `glimt.Hits`, which is made empty and filled here.
struct HitArrays {
    explicit HitArrays(nb::handle hits) {
        const auto take = [&]<class Array>(Array& array, const char* name) {
            array = nb::cast<Array>(hits.attr(name), false);
        };
        take(hit, "hit");
        take(front, "front");
        take(t, "t");
        take(position, "position");
        take(normal, "normal");
        take(barycentric, "barycentric");
        take(uv, "uv");
        take(object, "object");
        take(id, "id");
        take(primitive, "primitive");
    }

    void put(size_t i, const std::optional<ExactHit>& exact_hit, const Scene& scene) const {
        static constexpr ExactHit miss{infinity<double>,
                                       {unknown, unknown, unknown},
                                       {unknown, unknown, unknown},
                                       false,
                                       {unknown, unknown, unknown},
                                       {unknown, unknown}};
        const ExactHit& c = exact_hit ? *exact_hit : miss;
        hit(i) = exact_hit.has_value();
        front(i) = c.front;
        t(i) = c.t;
        put_row(position, i, {c.position.x, c.position.y, c.position.z});
        put_row(normal, i, {c.normal.x, c.normal.y, c.normal.z});
        put_row(barycentric, i, {c.weights.w0, c.weights.w1, c.weights.w2});
        put_row(uv, i, {c.uv.x, c.uv.y});
        object(i) = exact_hit ? static_cast<int32_t>(c.object) : -1;
        id(i) = exact_hit ? id_of(scene, c.object) : 0;
        primitive(i) = exact_hit ? static_cast<int64_t>(c.primitive) : -1;
    }

    Column<bool> hit, front;
    Column<double> t;
    Rows<double, 3> position, normal, barycentric;
    Rows<double, 2> uv;
    Column<int32_t> object;
    Column<uint32_t> id;
    Column<int64_t> primitive;
};

/// `ray(caster, i)` gives each ray.
void fill_hits(Session& scene, const Options& options, bool cull_backfaces, nb::handle hits, const auto& ray) {
    const HitArrays arrays(hits);
    in_steps(scene, options, arrays.t.size(), [&](const RayCaster& caster, size_t first, size_t end) {
        caster.trace(
            first, end, [&](size_t i) { return ray(caster, i); }, cull_backfaces,
            [&](size_t i, const std::optional<ExactHit>& exact_hit) { arrays.put(i, exact_hit, scene.scene()); });
    });
}

void trace(Session& scene, const Options& options, const Rows<const double, 3>& origins,
           const Rows<const double, 3>& directions, const Column<const double>& t_min,
           const Column<const double>& t_max, bool cull_backfaces, nb::handle hits) {
    fill_hits(scene, options, cull_backfaces, hits, [&](const RayCaster&, size_t i) {
        return RayRange{
            {triple_at<Point<double>>(origins, i), triple_at<Vector<double>>(directions, i)}, t_min(i), t_max(i)};
    });
}

void pick(Session& scene, const Options& options, const Rows<const double, 2>& points, bool cull_backfaces,
          nb::handle hits) {
    fill_hits(scene, options, cull_backfaces, hits,
              [&](const RayCaster& caster, size_t i) { return caster.ray_through({points(i, 0), points(i, 1)}); });
}

void project(Session& scene, const Options& options, const Rows<const double, 3>& points, const Rows<double, 2>& pixel,
             const Column<double>& depth, const Column<bool>& in_frame, const Column<bool>& visible) {
    in_steps(scene, options, points.shape(0), [&](const RayCaster& caster, size_t first, size_t end) {
        std::vector<Point<double>> some(end - first);
        for (size_t i = first; i < end; ++i) some[i - first] = triple_at<Point<double>>(points, i);
        for (size_t i = first; const Sighting& seen : caster.project(some)) {
            const auto [x, y] = seen.pixel.value_or(Vector2<double>{unknown, unknown});
            put_row(pixel, i, {x, y});
            depth(i) = seen.depth;
            in_frame(i) = seen.in_frame;
            visible(i++) = seen.visible;
        }
    });
}

std::unique_ptr<Session> load(nb::handle source, const nb::dict& keys, nb::handle warn) {
    const json::Document keywords = document_of(keys, "load()");
    const Source what = nb::isinstance<nb::dict>(source) ? Source(document_of(source, "scene")) : path_of(source);
    return without_gil([&] { return library::load(what, keywords, warn_through(warn)); });
}

Rendering render(Session& scene, const Options& options, nb::handle warn, nb::handle progress, nb::handle preview) {
    const auto report = [&](double done) {
        const nb::gil_scoped_acquire gil;
        check_signals();
        progress(done);
    };
    std::function<void(Rendering)> show;
    if (!preview.is_none()) {
        show = [&](Rendering frame) {
            const nb::gil_scoped_acquire gil;
            preview(std::move(frame));
        };
    }
    return without_gil([&] { return library::render(scene, options, warn_through(warn), report, show); });
}

nb::list names_of(const auto& things) {
    nb::list names;
    for (const auto& thing : things) names.append(to_python(thing.name));
    return names;
}

/// A method that takes keys, and hands them to `edit` as a document.
auto with_keys(const char* name, void (Session::*edit)(const json::Document&, const Warn&)) {
    return [=](Session& scene, const nb::dict& keys, nb::handle warn) {
        (scene.*edit)(document_of(keys, name), warn_through(warn));
    };
}

}  // namespace

void bind_scene(nb::module_& core) {
    nb::class_<Options>(core, "Options");  // NOLINT(bugprone-unused-raii): it only passes through Python.
    nb::class_<Session>(core, "Scene")
        .def_static("load", load)
        .def_static("unpack", [](const nb::list& chunks) { return Session::unpack(view_of(chunks)); })
        .def("pack", [](Session& scene) { return to_python(without_gil([&] { return scene.pack(); })); })
        .def("options",
             [](Session& scene, nb::handle caller, const nb::dict& keys, nb::handle warn) {
                 const json::Document keywords = document_of(keys, text_of(caller));
                 return without_gil([&] { return library::read_options(scene, keywords, warn_through(warn)); });
             })
        .def("render", render, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
        .def("trace", trace)
        .def("pick", pick)
        .def("project", project)
        .def("set_camera", with_keys("set_camera()", &Session::set_camera))
        .def("move_camera", with_keys("move_camera()", &Session::move_camera))
        .def("move_object",
             [](Session& scene, nb::handle name, const nb::dict& keys) {
                 scene.move_object(text_of(name), document_of(keys, "move_object()"));
             })
        .def("set_material",
             [](Session& scene, nb::handle name, const nb::dict& keys, nb::handle warn) {
                 const std::string material = text_of(name);
                 const json::Document document = document_of(keys, "set_material()");
                 without_gil([&] { scene.set_material(material, document, warn_through(warn)); });
             })
        .def("objects", [](const Session& scene) { return names_of(scene.objects()); })
        .def("materials", [](Session& scene) { return names_of(scene.input().scene.materials); })
        .def("cameras", [](Session& scene) { return names_of(scene.input().scene.cameras); })
        .def("info", [](Session& scene, const Options& options) {
            return to_python(without_gil([&] { return scene.describe(options); }));
        });
}

}  // namespace glimt::python
