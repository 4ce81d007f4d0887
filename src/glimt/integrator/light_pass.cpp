#include <glimt/integrator/light_pass.h>

namespace glimt {

void add_to(std::vector<Photon<float>>& list, std::span<const Photon<float>> more) {
    list.insert(list.end(), more.begin(), more.end());
}

void add_to(std::vector<CameraConnection<float>>& list, std::span<const CameraConnection<float>> more) {
    list.insert(list.end(), more.begin(), more.end());
}

void add_to(std::vector<PilotSample<float>>& list, std::span<const PilotSample<float>> more) {
    list.insert(list.end(), more.begin(), more.end());
}

void add_to(std::vector<Splat>& list, const Splat& splat) { list.push_back(splat); }

}  // namespace glimt
