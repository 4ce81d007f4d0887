#include <glimt/image/colorimetry.h>
#include <glimt/io/vdb/black_body.h>

namespace glimt {
namespace {

constexpr double kelvin_step = 10, hottest = 1e5;

}  // namespace

Rgb<float> BlackBodyTable::color(double kelvin) {
    const double place = clamp(kelvin, 0.0, hottest) / kelvin_step;
    const auto below = static_cast<size_t>(place);
    return mix(entry(below), entry(below + 1), static_cast<float>(place - floor(place)));
}

Rgb<float> BlackBodyTable::entry(size_t index) {
    entries_.resize(max(entries_.size(), index + 1));
    std::optional<Rgb<float>>& known = entries_[index];
    if (known) return *known;
    const Xyz xyz = xyz_of(blackbody(static_cast<double>(index) * kelvin_step));
    return known.emplace(
        cast<float>(at_least_black(to_rec709(scale_ == Scale::Luminance && xyz.y > 0 ? xyz / xyz.y : xyz))));
}

}  // namespace glimt
