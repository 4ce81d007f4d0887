#include <glimt/io/json/keyframes.h>

#include <fmt/core.h>

namespace glimt::json {
namespace {

/// The angle of the keyframe's rotation, if it is given as one.
std::optional<double> degrees_in(const Value& keyframe) {
    std::optional<Value> angle = keyframe.find("rotate") ? keyframe.find("rotate") : keyframe.find("yaw");
    if (angle && angle->is_object()) angle = angle->find("degrees");
    return angle && angle->is_number() ? std::optional(angle->number()) : std::nullopt;
}

}  // namespace

double time_of(const Value& keyframe) {
    const std::optional<Value> time = keyframe.find("time");
    if (!time) throw Error(keyframe.location(), R"(a keyframe needs a "time", in seconds)");
    return time->number();
}

Keyframes::Keyframes(const Value& owner, const Words& allowed)
    : frames_(owner.items_of("keyframes")),
      interpolation_(owner.choice_of<Track::Interpolation>("interpolation", {"linear", "step"})) {
    double before = -infinity<double>;
    for (const Value& frame : frames_) {
        frame.allow_keys("a keyframe", {"time"}, allowed);
        if (const double time = time_of(frame); time <= before) {
            throw Error(frame.location(),
                        fmt::format("the keyframe's time, {}, is not after the one before, {}", time, before),
                        "list keyframes in the order of their times");
        }
        before = time_of(frame);
    }
}

bool Keyframes::sets(const Words& keys) const {
    return std::ranges::any_of(frames_, [&](const Value& frame) { return frame.has_any(keys); });
}

Track Keyframes::track(const Words& keys, const std::function<std::vector<double>(const Value&)>& read) const {
    Track result{.interpolation = interpolation_};
    for (const Value& frame : frames_) {
        if (!frame.has_any(keys)) continue;
        const std::vector<double> values = read(frame);
        result.times.push_back(time_of(frame));
        result.values.insert(result.values.end(), values.begin(), values.end());
    }
    return result;
}

Track Keyframes::numbers(const std::string& key, Range range) const {
    return track({key}, [&](const Value& frame) { return std::vector{frame.number_or(key, 0, range)}; });
}

Track Keyframes::triples(const std::string& key) const {
    return track({key}, [&](const Value& frame) {
        const Value value = frame.find(key).value_or(frame);
        const auto [x, y, z] = key == "scale" ? value.number_or_triple() : value.triple();
        return std::vector{x, y, z};
    });
}

Track Keyframes::rotations(const Words& keys, const std::function<Basis<double>(const Value&)>& read,
                           const Warn& warn) const {
    std::optional<double> before;
    return track(keys, [&](const Value& frame) {
        const std::optional<double> degrees = degrees_in(frame);
        if (degrees && before && abs(*degrees - *before) >= 360) {
            warn({frame.location(), "keyframes turn the short way, so whole turns between two are lost",
                  "add keyframes that are less than 180 degrees apart"});
        }
        before = degrees;
        const auto [x, y, z, w] = to_quaternion(read(frame));
        return std::vector{x, y, z, w};
    });
}

}  // namespace glimt::json
