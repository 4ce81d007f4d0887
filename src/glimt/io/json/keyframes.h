#pragma once

#include <glimt/io/json/sections.h>

#include <functional>

namespace glimt::json {

/// The "keyframes" of an object or a camera. Each sets some of its owner's keys at a "time".
class Keyframes {
  public:
    /// Throws `Error` unless the times rise, and the keyframes have no keys but the `allowed` ones.
    Keyframes(const Value& owner, const Words& allowed);

    [[nodiscard]] const std::vector<Value>& all() const { return frames_; }
    [[nodiscard]] bool sets(const Words& keys) const;
    [[nodiscard]] Track::Interpolation interpolation() const { return interpolation_; }

    /// From the keyframes that have any of `keys`, whose numbers `read` gives.
    [[nodiscard]] Track track(const Words& keys, const std::function<std::vector<double>(const Value&)>& read) const;
    [[nodiscard]] Track numbers(const std::string& key, Range range) const;
    [[nodiscard]] Track triples(const std::string& key) const;
    [[nodiscard]] Track rotations(const Words& keys, const std::function<Basis<double>(const Value&)>& read,
                                  const Warn& warn) const;

  private:
    std::vector<Value> frames_;
    Track::Interpolation interpolation_;
};

[[nodiscard]] double time_of(const Value& keyframe);

/// The keys that an object or a camera has for them.
inline const Words keyframe_keys{"keyframes", "interpolation"};

}  // namespace glimt::json
