#include <glimt/accel/accelerator.h>
#include <glimt/accel/brute.h>
#include <glimt/accel/embree.h>

namespace glimt {

std::string_view name_of(AcceleratorKind kind) { return kind == AcceleratorKind::Embree ? "embree" : "brute"; }

std::unique_ptr<Accelerator> make_accelerator(AcceleratorKind kind, const Primitives& primitives) {
    return kind == AcceleratorKind::Embree ? make_embree(primitives) : make_brute(primitives);
}

}  // namespace glimt
