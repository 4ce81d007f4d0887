#pragma once

// Our values as GLM's, always in double, and GLM's matrices as ours.

#include <glimt/math/matrix.h>
#include <glimt/math/quaternion.h>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_projection.hpp>
#include <glm/gtc/quaternion.hpp>

namespace glimt::test {

template <template <class> class V, class F>
    requires Triple<V>
glm::dvec3 to_glm(V<F> v) {
    return {v.x, v.y, v.z};
}
template <class F>
glm::dquat to_glm(Quaternion<F> q) {
    return {q.w, q.x, q.y, q.z};
}
template <class F>
glm::dmat4 to_glm(const Matrix4<F>& m) {
    glm::dmat4 result{};
    for (int i = 0; i < 16; ++i) result[i / 4][i % 4] = m.columns[i / 4][i % 4];
    return result;
}
inline Matrix4<double> from_glm(const glm::dmat4& m) {
    Matrix4<double> result;
    for (int i = 0; i < 16; ++i) result.columns[i / 4][i % 4] = m[i / 4][i % 4];
    return result;
}

}  // namespace glimt::test
