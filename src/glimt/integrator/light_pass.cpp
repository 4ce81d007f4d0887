#include <glimt/integrator/light_pass.h>

namespace glimt {

template <class Item>
void add_to(std::vector<Item>& list, const Item* more, size_t count) {
    list.insert(list.end(), more, more + count);
}

template void add_to(std::vector<Photon<float>>&, const Photon<float>*, size_t);
template void add_to(std::vector<CameraConnection<float>>&, const CameraConnection<float>*, size_t);
template void add_to(std::vector<PilotSample<float>>&, const PilotSample<float>*, size_t);

void add_to(std::vector<Splat>& list, const Splat& splat) { list.push_back(splat); }

}  // namespace glimt
