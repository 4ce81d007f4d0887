#pragma once

// The parts of glimt._core, on which the package in glimt/ is written. glimt/_core.pyi has their types.

#include <nanobind/nanobind.h>

namespace glimt {
class Session;
}

namespace glimt::python {

void bind_picture(nanobind::module_& core);
void bind_scene(nanobind::module_& core);
void bind_queries(nanobind::class_<Session>& scenes);
void bind_edits(nanobind::class_<Session>& scenes);
void bind_cluster(nanobind::module_& core);

}  // namespace glimt::python
