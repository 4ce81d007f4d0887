#include "arrays.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace glimt::python {
namespace {

/// NumPy is imported when it is first needed.
nb::handle from_numpy(nb::handle& kept, const char* name) {
    return kept ? kept : kept = nb::object(nb::module_::import_("numpy").attr(name)).release();
}

nb::object as_doubles(nb::handle values) {
    static nb::handle asarray, float64;
    if (!float64) float64 = numpy_type('f', sizeof(double));
    return from_numpy(asarray, "asarray")(values, float64);
}

std::span<const Py_ssize_t> shape_of_items(const Buffer& buffer, Py_ssize_t width) {
    return buffer.shape().first(buffer.shape().size() - (width > 0 ? 1 : 0));
}

}  // namespace

size_t count_of(const ArrayShape& shape) {
    return std::reduce(shape.begin(), shape.end(), size_t{1}, std::multiplies{});
}

Buffer::Buffer(nb::handle array) {
    if (PyObject_GetBuffer(array.ptr(), &view_, PyBUF_STRIDES) != 0) throw nb::python_error();
}

InputArrays::InputArrays(std::initializer_list<Input> inputs) {
    rows_.reserve(inputs.size());
    for (const auto& [name, values, width] : inputs) {
        const Buffer& buffer = rows_.emplace_back(Rows{Buffer(as_doubles(values))}).buffer;
        if (width > 0 && (buffer.shape().empty() || buffer.shape().back() != width)) {
            throw nb::value_error(fmt::format("{} must have {} numbers along its last axis, but its shape is {}", name,
                                              width, text_of(nb::repr(tuple_of(buffer.shape()))))
                                      .c_str());
        }
        const std::span own = shape_of_items(buffer, width);
        if (shape_.empty()) shape_.assign(own.begin(), own.end());
        if (own.empty() || std::ranges::equal(own, shape_)) continue;
        const nb::object both = nb::module_::import_("numpy").attr("broadcast_shapes")(tuple_of(shape_), tuple_of(own));
        shape_.clear();
        for (const nb::handle side : both) shape_.push_back(nb::cast<Py_ssize_t>(side));
    }
    for (size_t i = 0; i < rows_.size(); ++i) {
        auto& [buffer, item_stride, number_stride] = rows_[i];
        const Py_ssize_t width = std::data(inputs)[i].width;
        const std::span own = shape_of_items(buffer, width);
        const bool is_repeated = own.empty();
        if (!is_repeated && (own.size() > 1 || !std::ranges::equal(own, shape_))) {
            const nb::object whole =
                nb::module_::import_("numpy").attr("broadcast_to")(buffer.array(), tuple_of(shape_, width));
            buffer =
                Buffer(whole.attr("reshape")(tuple_of(std::array{static_cast<Py_ssize_t>(count_of(shape_))}, width)));
        }
        item_stride = is_repeated ? 0 : buffer.stride(0);
        number_stride = width > 0 ? buffer.stride(buffer.shape().size() - 1) : 0;
    }
}

nb::tuple tuple_of(std::span<const Py_ssize_t> shape, Py_ssize_t width) {
    const auto axes = static_cast<Py_ssize_t>(shape.size());
    auto sides = nb::steal<nb::tuple>(PyTuple_New(axes + (width > 0 ? 1 : 0)));
    if (!sides.is_valid()) throw nb::python_error();
    for (Py_ssize_t i = 0; i < axes + (width > 0 ? 1 : 0); ++i)
        PyTuple_SetItem(sides.ptr(), i, nb::int_(i < axes ? shape[i] : width).release().ptr());
    return sides;
}

nb::object empty_array(nb::handle shape, nb::handle type) {
    static nb::handle empty;
    return from_numpy(empty, "empty")(shape, type);
}

nb::handle numpy_type(char kind, size_t bytes) {
    return nb::module_::import_("numpy").attr("dtype")(to_python(fmt::format("{}{}", kind, bytes))).release();
}

}  // namespace glimt::python
