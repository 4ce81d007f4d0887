#include <glimt/image/png.h>
#include <glimt/image/read.h>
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
    if (picture.color.channels == 0)
        throw Error({"glimt"}, "the image has no colour, only data passes", "render it without no_color");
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

nb::bytes bytes_of(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

template <class T>
nb::bytes grey_png(const nb::ndarray<const T, nb::ndim<2>, nb::c_contig, nb::device::cpu>& rows) {
    const Image image{static_cast<int>(rows.shape(1)), static_cast<int>(rows.shape(0)), 1,
                      std::vector<T>(rows.data(), rows.data() + rows.size())};
    return bytes_of(without_gil([&] { return encode_data_png(image); }));
}

}  // namespace

void bind_picture(nb::module_& core) {
    core.def("grey_png", grey_png<uint8_t>).def("grey_png", grey_png<uint16_t>);
    core.def("image_size", [](nb::handle path) {
        const Image image = read_image(path_of(path));
        return nb::make_tuple(image.width, image.height);
    });
    nb::class_<Rendering>(core, "Picture")
        .def("color", color_of)
        .def("passes", arrays_of_passes)
        .def("exposure", [](const Rendering& rendering) { return rendering.picture.finish.exposure; })
        .def("notes",
             [](const Rendering& rendering) {
                 nb::dict notes;
                 for (const auto& [name, text] : rendering.picture.notes) notes[to_python(name)] = to_python(text);
                 return notes;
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
             [](const Rendering& rendering, float exposure) {
                 Picture picture{.color = rendering.picture.color,
                                 .finish = rendering.picture.finish,
                                 .notes = rendering.picture.notes};
                 picture.finish.exposure = exposure;
                 return bytes_of(without_gil([&] { return encode_picture("image.png", picture); }));
             })
        .def("shape",
             [](const Rendering& rendering) {
                 const Image& color = rendering.picture.color;
                 return nb::make_tuple(color.height, color.width, color.channels);
             })
        .def("pack", [](const Rendering& rendering) { return to_python(pack_rendering(rendering)); })
        .def_static("unpack", [](const nb::list& chunks) { return unpack_rendering(view_of(chunks)); });
}

}  // namespace glimt::python
