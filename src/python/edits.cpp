#include <glimt/session/session.h>

#include "bindings.h"
#include "convert.h"

namespace glimt::python {
namespace {

/// A method that takes keys, and hands them to `edit` as a document. It gives the name that `edit` does, if any.
template <class Result>
auto with_keys(const char* caller, Result (Session::*edit)(const json::Document&, const Warn&)) {
    return [=](Session& scene, const nb::dict& keys, nb::handle warn) {
        const json::Document document = document_of(keys, caller);
        const auto apply = [&] { return (scene.*edit)(document, warn_through(warn)); };
        if constexpr (std::is_void_v<Result>) {
            without_gil(apply);
        } else {
            return to_python(without_gil(apply));
        }
    };
}

/// The same with a name before the keys.
auto with_keys(const char* caller, void (Session::*edit)(const std::string&, const json::Document&, const Warn&)) {
    return [=](Session& scene, nb::handle name, const nb::dict& keys, nb::handle warn) {
        const std::string text = text_of(name);
        const json::Document document = document_of(keys, caller);
        without_gil([&] { (scene.*edit)(text, document, warn_through(warn)); });
    };
}

}  // namespace

void bind_edits(nb::class_<Session>& scenes) {
    scenes.def("set_camera", with_keys("set_camera()", &Session::set_camera))
        .def("move_camera", with_keys("move_camera()", &Session::move_camera))
        .def("add_object", with_keys("add_object()", &Session::add_object))
        .def("set_object", with_keys("set_object()", &Session::set_object))
        .def("move_object",
             [](Session& scene, nb::handle name, const nb::dict& keys) {
                 scene.move_object(text_of(name), document_of(keys, "move_object()"));
             })
        .def("remove_object", [](Session& scene, nb::handle name) { scene.remove_object(text_of(name)); })
        .def("add_light", with_keys("add_light()", &Session::add_light))
        .def("set_light", with_keys("set_light()", &Session::set_light))
        .def("remove_light", [](Session& scene, nb::handle name) { scene.remove_light(text_of(name)); })
        .def("add_material", with_keys("add_material()", &Session::add_material))
        .def("set_material", with_keys("set_material()", &Session::set_material));
}

}  // namespace glimt::python
