#pragma once

// The members of an aggregate, without naming them: C++20 has no reflection, but it has structured bindings.

#include <cstddef>
#include <exception>
#include <tuple>
#include <type_traits>

namespace glimt {

struct AnyField {
    template <class T>
    operator T() const {
        std::terminate();  // It is only named, but clang wants a body for a type in an anonymous namespace.
    }
};

/// The most initialisers that it takes.
template <class T, class... Fields>
consteval size_t member_count() {
    if constexpr (requires { T{Fields{}..., AnyField{}}; }) {
        return member_count<T, Fields..., AnyField>();
    } else {
        return sizeof...(Fields);
    }
}

#define GLIMT_TIE(number, ...)         \
    if constexpr (count == (number)) { \
        auto& [__VA_ARGS__] = value;   \
        return std::tie(__VA_ARGS__);  \
    }

/// A tuple of references to them.
template <class T>
auto fields_of(T& value) {
    constexpr size_t count = member_count<std::remove_const_t<T>>();
    static_assert(count <= 24, "add a line below");
    if constexpr (count == 0) return std::tuple();
    GLIMT_TIE(1, a)
    GLIMT_TIE(2, a, b)
    GLIMT_TIE(3, a, b, c)
    GLIMT_TIE(4, a, b, c, d)
    GLIMT_TIE(5, a, b, c, d, e)
    GLIMT_TIE(6, a, b, c, d, e, f)
    GLIMT_TIE(7, a, b, c, d, e, f, g)
    GLIMT_TIE(8, a, b, c, d, e, f, g, h)
    GLIMT_TIE(9, a, b, c, d, e, f, g, h, i)
    GLIMT_TIE(10, a, b, c, d, e, f, g, h, i, j)
    GLIMT_TIE(11, a, b, c, d, e, f, g, h, i, j, k)
    GLIMT_TIE(12, a, b, c, d, e, f, g, h, i, j, k, l)
    GLIMT_TIE(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    GLIMT_TIE(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    GLIMT_TIE(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    GLIMT_TIE(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    GLIMT_TIE(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    GLIMT_TIE(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    GLIMT_TIE(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    GLIMT_TIE(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    GLIMT_TIE(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    GLIMT_TIE(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
    GLIMT_TIE(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
    GLIMT_TIE(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
}

#undef GLIMT_TIE

}  // namespace glimt
