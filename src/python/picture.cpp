#include <glimt/image/write.h>
#include <glimt/session/rendering.h>

#include "bindings.h"
#include "convert.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

namespace glimt::python {
namespace {

/// A view that keeps `owner` alive. An image of one channel has no axis for it.
nb::object array_of(Image& image, nb::handle owner) {
    const std::array<size_t, 3> shape{static_cast<size_t>(image.height), static_cast<size_t>(image.width),
                                      static_cast<size_t>(image.channels)};
    const auto view = [&]<class T>(std::vector<T>& values) {
        return nb::cast(nb::ndarray<nb::numpy, T>(values.data(), image.channels == 1 ? 2 : 3, shape.data(), owner));
    };
    return std::visit(view, image.values);
}

nb::object color_of(nb::pointer_and_handle<Rendering> self) {
    Picture& picture = self.p->picture;
    if (picture.color.channels == 3 || picture.finish.keeps_alpha) return array_of(picture.color, self.h);
    // A background must stay out of the picture until the tone map has been applied.
    auto* flat = new Image(over(picture.color, picture.finish.background));
    return array_of(*flat, nb::capsule(flat, [](void* image) noexcept { delete static_cast<Image*>(image); }));
}

nb::dict arrays_of_passes(nb::pointer_and_handle<Rendering> self) {
    nb::dict passes;
    for (auto& [pass, image] : self.p->picture.passes) passes[to_python(pass.name)] = array_of(image, self.h);
    return passes;
}

}  // namespace

void bind_picture(nb::module_& core) {
    nb::class_<Rendering>(core, "Picture")
        .def("color", color_of)
        .def("passes", arrays_of_passes)
        .def("exposure", [](const Rendering& rendering) { return rendering.picture.finish.exposure; })
        .def("note",
             [](const Rendering& rendering, const std::string& name) {
                 const auto found = rendering.picture.notes.find(name);
                 return to_python(found != rendering.picture.notes.end() ? found->second : "{}");
             })
        .def("check_denoised",
             [](const Rendering& rendering) {
                 if (rendering.denoiser_failure) throw Error(*rendering.denoiser_failure);
             })
        .def("save",
             [](const Rendering& rendering, nb::handle file, nb::handle warn) {
                 const std::filesystem::path path = path_of(file);
                 without_gil([&] { save(rendering, path, warn_through(warn)); });
             })
        .def("png",
             [](const Rendering& rendering) {
                 const std::string bytes = without_gil([&] { return encode_picture("image.png", rendering.picture); });
                 return nb::bytes(bytes.data(), bytes.size());
             })
        .def("pack", [](const Rendering& rendering) { return to_python(pack_rendering(rendering)); })
        .def_static("unpack", [](const nb::list& chunks) { return unpack_rendering(view_of(chunks)); });
}

}  // namespace glimt::python
