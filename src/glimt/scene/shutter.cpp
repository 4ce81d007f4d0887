#include <glimt/scene/shutter.h>

#include <algorithm>

namespace glimt {
namespace {

/// Whether every other key is close to the interpolation of its neighbours.
bool is_finer_than_needed(const Sweep& sweep) {
    constexpr double tolerance = 2e-3;
    double way = 0;
    for (size_t i = 1; i < sweep.size(); ++i) way += length(sweep[i].origin - sweep[i - 1].origin);
    for (size_t i = 1; i < sweep.size(); i += 2) {
        const auto [origin, axes] = mix(sweep[i - 1], sweep[i + 1], 0.5);
        const Basis<double>& exact = sweep[i].axes;
        const auto is_near = [](Vector<double> a, Vector<double> b) { return length(a - b) <= tolerance * length(b); };
        if (length(origin - sweep[i].origin) > tolerance * way) return false;
        if (!is_near(axes.x, exact.x) || !is_near(axes.y, exact.y) || !is_near(axes.z, exact.z)) return false;
    }
    return true;
}

}  // namespace

const Moment& Shutter::moment(size_t step, size_t steps) {
    const double time =
        scene_.image.time.value_or(0) + scene_.image.shutter * static_cast<double>(step) / static_cast<double>(steps);
    return moments_.try_emplace(step * (most_steps / steps), scene_.animation, time).first->second;
}

Sweep Shutter::sweep_of(const std::function<Frame<double>(const Moment&)>& frame_in) {
    Sweep sweep;
    for (size_t steps = fewest_steps; steps <= most_steps; steps *= 2) {
        sweep.clear();
        for (size_t step = 0; step <= steps; ++step) {
            Frame<double>& frame = sweep.emplace_back(frame_in(moment(step, steps)));
            frame.origin = as<Point>(frame.origin - anchor_);
        }
        if (is_finer_than_needed(sweep)) break;
    }
    const auto is_as_opened = [&](const Frame<double>& frame) { return frame == sweep.front(); };
    return std::ranges::all_of(sweep, is_as_opened) ? Sweep{} : sweep;
}

std::shared_ptr<const std::vector<Mesh>> Shutter::meshes_of(const Deformer& deformer) {
    auto meshes = std::make_shared<std::vector<Mesh>>();
    bool deforms = false;
    for (size_t step = 0; step <= fewest_steps; ++step) {
        const Mesh& mesh = meshes->emplace_back(moment(step, fewest_steps).deformed(deformer));
        deforms = deforms || mesh.offset != meshes->front().offset || mesh.positions != meshes->front().positions;
    }
    return deforms ? meshes : nullptr;
}

std::vector<Placed> Shutter::with_motion(std::vector<Placed> parts) {
    if (!is_open()) return parts;
    std::map<uint32_t, std::shared_ptr<const std::vector<Mesh>>> deforming;
    for (const Deformer& deformer : scene_.animation.deformers) {
        if (auto meshes = meshes_of(deformer)) deforming[deformer.shape] = std::move(meshes);
    }
    for (Placed& part : parts) {
        const Object& object = scene_.objects[part.object];
        PartMotion motion;
        if (deforming.contains(part.shape)) {
            motion.meshes = deforming[part.shape];
            for (size_t step = 0; step <= fewest_steps; ++step) {
                Frame<double>& frame =
                    motion.sweep.emplace_back(moment(step, fewest_steps).placement_of(object) *
                                              Frame<double>{as<Point>((*motion.meshes)[step].offset)});
                frame.origin = as<Point>(frame.origin - anchor_);
            }
        } else if (!object.mount.empty()) {
            const Frame<double> own = own_frame(scene_.shapes[part.shape]);
            motion.sweep = sweep_of([&](const Moment& at) { return at.placement_of(object) * own; });
        }
        if (!motion.sweep.empty()) part.motion = std::make_shared<const PartMotion>(std::move(motion));
    }
    return parts;
}

Sweep Shutter::shifts_of(const Mount& mount) {
    if (!is_open() || mount.empty()) return {};
    return glimt::shifts_of(sweep_of([&](const Moment& at) { return at.rigid_frame_of(mount); }));
}

Sweep shifts_of(Sweep sweep) {
    if (sweep.empty()) return sweep;
    const Frame<double> back = inverse(sweep.front()).value_or(Frame<double>{});
    for (Frame<double>& frame : sweep) frame = frame * back;
    return sweep;
}

}  // namespace glimt
