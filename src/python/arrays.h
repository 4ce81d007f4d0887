#pragma once

// NumPy arrays through the buffer protocol. A query of one ray would spend most of its time in nanobind's conversions.

#include "convert.h"

#include <cstring>
#include <span>
#include <utility>

namespace glimt::python {

using ArrayShape = std::vector<Py_ssize_t>;

[[nodiscard]] size_t count_of(const ArrayShape& shape);

/// An array and its memory. Only making and destroying it needs the GIL.
class Buffer {
  public:
    explicit Buffer(nb::handle array);
    Buffer(Buffer&& other) noexcept : view_(std::exchange(other.view_, {})) {}
    Buffer& operator=(Buffer&& other) noexcept {
        std::swap(view_, other.view_);
        return *this;
    }
    ~Buffer() { PyBuffer_Release(&view_); }

    [[nodiscard]] nb::handle array() const { return view_.obj; }
    [[nodiscard]] std::span<const Py_ssize_t> shape() const { return {view_.shape, static_cast<size_t>(view_.ndim)}; }
    [[nodiscard]] Py_ssize_t stride(size_t axis) const { return view_.strides[axis]; }
    [[nodiscard]] std::byte* bytes() const { return static_cast<std::byte*>(view_.buf); }

  private:
    Py_buffer view_{};
};

/// Arrays of numbers, or of items of several numbers, broadcast to one shape.
class InputArrays {
  public:
    struct Input {
        const char* name;
        nb::handle values;
        /// The length of its last axis; 0 if its items are single numbers.
        Py_ssize_t width;
    };

    /// Raises `ValueError` if their shapes do not fit.
    InputArrays(std::initializer_list<Input> inputs);

    [[nodiscard]] const ArrayShape& shape() const { return shape_; }

    /// Number `k` of an item of one of the inputs. Items are numbered in C order.
    [[nodiscard]] double number(size_t input, size_t item, Py_ssize_t k = 0) const {
        const Rows& rows = rows_[input];
        double value = 0;
        std::memcpy(&value,
                    rows.buffer.bytes() + static_cast<Py_ssize_t>(item) * rows.item_stride + k * rows.number_stride,
                    sizeof(value));
        return value;
    }
    template <class Triple>
    [[nodiscard]] Triple triple(size_t input, size_t item) const {
        return {number(input, item, 0), number(input, item, 1), number(input, item, 2)};
    }

  private:
    struct Rows {
        Buffer buffer;
        Py_ssize_t item_stride = 0, number_stride = 0;
    };

    ArrayShape shape_;
    std::vector<Rows> rows_;
};

[[nodiscard]] nb::tuple tuple_of(std::span<const Py_ssize_t> shape, Py_ssize_t width = 0);
[[nodiscard]] nb::object empty_array(nb::handle shape, nb::handle type);
/// NumPy's type of that kind, such as 'f', and size. It is never freed.
[[nodiscard]] nb::handle numpy_type(char kind, size_t bytes);

/// A new array of items that each have `width` numbers of the type, along a last axis if there are several.
template <class T, Py_ssize_t width = 1>
class OutputArray {
  public:
    explicit OutputArray(const ArrayShape& shape)
        : buffer_(empty_array(tuple_of(shape, width > 1 ? width : 0), type())) {}

    template <class Item>
        requires(sizeof(Item) == width * sizeof(T) && (width > 1 || std::is_same_v<Item, T>))
    void put(size_t index, const Item& item) const {
        std::memcpy(buffer_.bytes() + index * sizeof(Item), &item, sizeof(Item));
    }

    [[nodiscard]] nb::handle array() const { return buffer_.array(); }

  private:
    static nb::handle type() {
        constexpr char whole = std::is_signed_v<T> ? 'i' : 'u', number = std::is_floating_point_v<T> ? 'f' : whole;
        static nb::handle kept;  // The GIL guards it.
        return kept ? kept : kept = numpy_type(std::is_same_v<T, bool> ? 'b' : number, sizeof(T));
    }

    Buffer buffer_;
};

template <class T, Py_ssize_t width = 1>
[[nodiscard]] nb::object copy_to_array(const auto& items) {
    const OutputArray<T, width> array({static_cast<Py_ssize_t>(items.size())});
    for (size_t i = 0; i < items.size(); ++i) array.put(i, items[i]);
    return nb::borrow(array.array());
}

}  // namespace glimt::python
