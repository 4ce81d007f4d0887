#include <glimt/scene/shutter.h>

#include <algorithm>

namespace glimt {
namespace {

/// A grid stays where it is at shutter open, so its boundary must too.
bool holds_grid(const Scene& scene, const Part& part) {
    const std::optional<uint32_t> filling = scene.materials[part.material].filling;
    return filling && scene.media[*filling].follows_objects;
}

/// Whether every other key is close to the interpolation of its neighbours.
bool is_finer_than_needed(const MotionKeys& keys) {
    constexpr double tolerance = 2e-3;
    double way = 0;
    for (size_t i = 1; i < keys.size(); ++i) way += length(keys[i].origin - keys[i - 1].origin);
    for (size_t i = 1; i < keys.size(); i += 2) {
        const auto [origin, axes] = mix(keys[i - 1], keys[i + 1], 0.5);
        const Basis<double>& exact = keys[i].axes;
        const auto is_near = [](Vector<double> a, Vector<double> b) { return length(a - b) <= tolerance * length(b); };
        if (length(origin - keys[i].origin) > tolerance * way) return false;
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

MotionKeys Shutter::sample_keys(const std::function<Frame<double>(const Moment&)>& frame_in) {
    MotionKeys keys;
    for (size_t steps = fewest_steps; steps <= most_steps; steps *= 2) {
        keys.clear();
        for (size_t step = 0; step <= steps; ++step) {
            Frame<double>& frame = keys.emplace_back(frame_in(moment(step, steps)));
            frame.origin = as<Point>(frame.origin - world_origin_);
        }
        if (is_finer_than_needed(keys)) break;
    }
    const auto is_as_opened = [&](const Frame<double>& frame) { return frame == keys.front(); };
    return std::ranges::all_of(keys, is_as_opened) ? MotionKeys{} : keys;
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

std::vector<PartInstance> Shutter::with_motion(std::vector<PartInstance> parts) {
    if (!is_open()) return parts;
    std::map<uint32_t, std::shared_ptr<const std::vector<Mesh>>> deforming;
    for (const Deformer& deformer : scene_.animation.deformers) {
        if (auto meshes = meshes_of(deformer)) deforming[deformer.shape] = std::move(meshes);
    }
    for (PartInstance& part : parts) {
        const Object& object = scene_.objects[part.object];
        PartMotion motion;
        if (deforming.contains(part.shape)) {
            motion.meshes = deforming[part.shape];
            for (size_t step = 0; step <= fewest_steps; ++step) {
                Frame<double>& frame =
                    motion.keys.emplace_back(moment(step, fewest_steps).placement_of(object) *
                                             Frame<double>{as<Point>((*motion.meshes)[step].offset)});
                frame.origin = as<Point>(frame.origin - world_origin_);
            }
        } else if (!object.chain.empty() && !holds_grid(scene_, part)) {
            const Frame<double> own = own_frame(scene_.shapes[part.shape]);
            motion.keys = sample_keys([&](const Moment& at) { return at.placement_of(object) * own; });
        }
        if (!motion.keys.empty()) part.motion = std::make_shared<const PartMotion>(std::move(motion));
    }
    return parts;
}

MotionKeys Shutter::relative_keys(const TransformChain& chain) {
    if (!is_open() || chain.empty()) return {};
    return glimt::relative_keys(sample_keys([&](const Moment& at) { return at.rigid_frame_of(chain); }));
}

MotionKeys relative_keys(MotionKeys keys) {
    if (keys.empty()) return keys;
    const Frame<double> back = inverse(keys.front()).value_or(Frame<double>{});
    for (Frame<double>& frame : keys) frame = frame * back;
    return keys;
}

}  // namespace glimt
