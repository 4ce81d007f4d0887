#include <cli/program.h>
#include <glimt/session/cluster.h>

#include "bindings.h"
#include "convert.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/unique_ptr.h>

namespace glimt::python {
namespace {

/// From a camera's name and a frame's number, either of which may be None.
BatchItem item_of(nb::handle pair) {
    const nb::object camera = pair[0];
    return {camera.is_none() ? std::nullopt : std::optional(text_of(camera)), nb::cast<std::optional<int>>(pair[1])};
}

std::unique_ptr<Coordinator> coordinator_of(Session& scene, const Options& options, const nb::list& pairs) {
    std::vector<BatchItem> batch;
    for (const nb::handle pair : pairs) batch.push_back(item_of(pair));
    return without_gil([&] { return std::make_unique<Coordinator>(scene, options, std::move(batch)); });
}

nb::list batch_of(const Coordinator& coordinator) {
    nb::list pairs;
    for (const auto& [camera, frame] : coordinator.batch()) {
        pairs.append(nb::make_tuple(camera ? nb::object(to_python(*camera)) : nb::none(), frame));
    }
    return pairs;
}

Rendering merge(const Coordinator& coordinator, const nb::list& results, const Warn& warn) {
    std::vector<std::vector<std::string_view>> shards;
    for (const nb::handle result : results) shards.push_back(view_of(nb::cast<nb::list>(result)));
    return without_gil([&] { return coordinator.merge(shards, warn); });
}

/// The command's way to `glimt._cluster.render_for_command`.
cli::ClusterBackend backend_through(nb::handle backend) {
    return [backend](Coordinator& coordinator, const cli::Cluster& cluster, const Warn& warn, const auto& deliver) {
        const nb::gil_scoped_acquire gil;
        const auto finish = [&](size_t item, const nb::list& results) {
            const Rendering rendering = merge(coordinator, results, warn);
            without_gil([&] { deliver(item, rendering); });
        };
        try {
            backend(nb::cast(&coordinator, nb::rv_policy::reference), to_python(cluster.scheduler), cluster.workers,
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
    nb::class_<Coordinator>(core, "Coordinator")
        .def_static("of", coordinator_of)
        .def("take_scene", [](Coordinator& coordinator) { return to_python(std::move(coordinator.scene)); })
        .def("take_options", [](Coordinator& coordinator) { return to_python(std::move(coordinator.options)); })
        .def("batch", batch_of)
        .def("has_checkpoint", &Coordinator::has_checkpoint)
        .def("close", &Coordinator::close)
        .def("shards",
             [](const Coordinator& coordinator, int wanted) {
                 nb::list pairs;
                 for (const auto [number, count] : coordinator.shards(wanted))
                     pairs.append(nb::make_tuple(number, count));
                 return pairs;
             })
        .def("keep",
             [](Coordinator& coordinator, const nb::list& result, nb::handle warn) {
                 const std::vector<std::string_view> chunks = view_of(result);
                 const Warn tell = warn_through(warn);
                 without_gil([&] { coordinator.keep(chunks, tell); });
             })
        .def("merge", [](const Coordinator& coordinator, const nb::list& results, nb::handle warn) {
            return merge(coordinator, results, warn_through(warn));
        });
    nb::class_<Worker>(core, "Worker")
        .def_static("of",
                    [](const nb::list& scene) {
                        const std::vector<std::string_view> pieces = view_of(scene);
                        return without_gil([&] { return std::make_unique<Worker>(pieces); });
                    })
        .def("set_options", [](Worker& worker, const nb::list& options,
                               int threads) { worker.set_options(view_of(options), threads); })
        .def("light_paths_per_sample",
             [](Worker& worker, nb::handle pair) {
                 const BatchItem item = item_of(pair);
                 return without_gil([&] { return worker.light_paths_per_sample(item); });
             })
        .def("render_shard", [](Worker& worker, nb::handle pair, int number, int count) {
            const BatchItem item = item_of(pair);
            return to_python(without_gil([&] { return worker.render_shard(item, {number, count}); }));
        });
    core.def("run_program", [](const nb::list& arguments, nb::handle backend) {
        std::vector<std::string> words;
        for (const nb::handle argument : arguments) words.push_back(text_of(argument));
        return without_gil([&] { return cli::run_program(words, backend_through(backend)); });
    });
}

}  // namespace glimt::python
