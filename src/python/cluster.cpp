#include <cli/program.h>
#include <glimt/session/cluster.h>

#include "bindings.h"
#include "convert.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/unique_ptr.h>

namespace glimt::python {
namespace {

/// From a camera's name and a frame's number, either of which may be None.
Shot shot_of(nb::handle pair) {
    const nb::object camera = pair[0];
    return {camera.is_none() ? std::nullopt : std::optional(text_of(camera)), nb::cast<std::optional<int>>(pair[1])};
}

std::unique_ptr<Commission> commission_of(LiveScene& scene, const Settings& settings, const nb::list& pairs) {
    std::vector<Shot> shots;
    for (const nb::handle pair : pairs) shots.push_back(shot_of(pair));
    return without_gil([&] {
        return std::make_unique<Commission>(scene.input(), settings, std::move(shots), scene.input_files(settings));
    });
}

nb::list shots_of(const Commission& commission) {
    nb::list pairs;
    for (const auto& [camera, frame] : commission.shots()) {
        pairs.append(nb::make_tuple(camera ? nb::object(to_python(*camera)) : nb::none(), frame));
    }
    return pairs;
}

Rendering assemble(const Commission& commission, const nb::list& results, const Warn& warn) {
    std::vector<std::vector<std::string_view>> parcels;
    for (const nb::handle result : results) parcels.push_back(view_of(nb::cast<nb::list>(result)));
    return without_gil([&] { return commission.assemble(parcels, warn); });
}

/// The command's way to `farm`, which is `glimt._cluster.farm`.
cli::Farm farm_through(nb::handle farm) {
    return [farm](Commission& commission, const cli::Cluster& cluster, const Warn& warn, const auto& deliver) {
        const nb::gil_scoped_acquire gil;
        const auto finish = [&](size_t shot, const nb::list& results) {
            const Rendering rendering = assemble(commission, results, warn);
            without_gil([&] { deliver(shot, rendering); });
        };
        try {
            farm(nb::cast(&commission, nb::rv_policy::reference), to_python(cluster.scheduler), cluster.workers,
                 cluster.threads, nb::cpp_function([&](double done) { cluster.progress(done); }),
                 nb::cpp_function(finish));
        } catch (const nb::python_error& exception) {
            if (exception.matches(PyExc_KeyboardInterrupt)) throw cli::Interrupted();
            throw error_of(exception);
        }
    };
}

}  // namespace

void bind_cluster(nb::module_& core) {
    nb::class_<Commission>(core, "Commission")
        .def_static("of", commission_of)
        .def("take_scene", [](Commission& commission) { return to_python(std::move(commission.scene)); })
        .def("take_settings", [](Commission& commission) { return to_python(std::move(commission.settings)); })
        .def("shots", shots_of)
        .def("most_shards", &Commission::most_shards)
        .def("assemble", [](const Commission& commission, const nb::list& results, nb::handle warn) {
            return assemble(commission, results, warn_through(warn));
        });
    nb::class_<Contractor>(core, "Contractor")
        .def_static("of",
                    [](const nb::list& scene) {
                        const std::vector<std::string_view> pieces = view_of(scene);
                        return without_gil([&] { return std::make_unique<Contractor>(pieces); });
                    })
        .def("take_settings", [](Contractor& contractor, const nb::list& settings,
                                 int threads) { contractor.take_settings(view_of(settings), threads); })
        .def("render_shard", [](Contractor& contractor, nb::handle pair, int number, int count) {
            const Shot shot = shot_of(pair);
            return to_python(without_gil([&] { return contractor.render_shard(shot, {number, count}); }));
        });
    core.def("run_program", [](const nb::list& arguments, nb::handle farm) {
        std::vector<std::string> words;
        for (const nb::handle argument : arguments) words.push_back(text_of(argument));
        return without_gil([&] { return cli::run_program(words, farm_through(farm)); });
    });
}

}  // namespace glimt::python
