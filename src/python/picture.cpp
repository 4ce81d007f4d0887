#include <glimt/image/write.h>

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

nb::object color_of(nb::pointer_and_handle<Picture> self) {
    Picture& picture = *self.p;
    if (picture.color.channels == 3 || picture.finish.keeps_alpha) return array_of(picture.color, self.h);
    // A background must stay out of the picture until the tone map has been applied.
    auto* flat = new Image(over(picture.color, picture.finish.background));
    return array_of(*flat, nb::capsule(flat, [](void* image) noexcept { delete static_cast<Image*>(image); }));
}

nb::dict passes_of(nb::pointer_and_handle<Picture> self) {
    nb::dict passes;
    for (auto& [pass, image] : self.p->passes) passes[to_python(name_of(pass))] = array_of(image, self.h);
    return passes;
}

}  // namespace

void bind_picture(nb::module_& core) {
    nb::class_<Picture>(core, "Picture")
        .def("color", color_of)
        .def("passes", passes_of)
        .def("note",
             [](const Picture& picture, const std::string& name) {
                 const auto found = picture.notes.find(name);
                 return to_python(found != picture.notes.end() ? found->second : "{}");
             })
        .def("save",
             [](const Picture& picture, nb::handle file, nb::handle warn) {
                 const std::filesystem::path path = path_of(file);
                 without_gil([&] {
                     warn_of_lost_alpha(path, picture.finish, warn_through(warn));
                     write_picture(path, picture);
                 });
             })
        .def("png",
             [](const Picture& picture) {
                 const std::string bytes = without_gil([&] { return encode_picture("image.png", picture); });
                 return nb::bytes(bytes.data(), bytes.size());
             })
        .def("pack", [](const Picture& picture) { return to_python(pack(picture)); })
        .def_static("unpack", [](const nb::list& parcel) {
            Picture picture;
            unpack(view_of(parcel), picture);
            return picture;
        });
}

}  // namespace glimt::python
