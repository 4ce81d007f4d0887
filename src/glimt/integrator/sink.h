#pragma once

#include <glimt/integrator/kernel.h>
#include <glimt/integrator/queues.h>

namespace glimt::inline GLIMT_ISA {

/// The group "other", for the emission of media and the background.
inline constexpr uint32_t default_light_group = 0;

/// Light for three sums of a film.
template <class F>
struct Contribution {
    Spectrum<F> light;
    UintOf<F> first_sum;
};

/// Takes what a worker's paths find to the channels of its film: the picture's, the sample clamp's, or that of training
/// paths. The passes that split the colour (AOVs) are made here, from what each path says of itself.
class Sink {
  public:
    /// One for the colour, two for the lobe passes and one for a light group.
    static constexpr uint32_t max_contributions = 4;

    /// With `splats`, light is listed there and the film is left alone.
    Sink(Film& film, TraceCounts& counts, std::vector<Splat>* splats = nullptr)
        : film_(film), counts_(counts), splats_(splats) {}

    [[nodiscard]] const FilmFormat& format() const { return film_.format; }
    [[nodiscard]] const ChannelOffsets& offsets() const { return film_.offsets; }
    [[nodiscard]] bool has_lobe_passes() const { return film_.offsets.lobes != none; }
    [[nodiscard]] bool has_light_groups() const { return film_.offsets.light_groups != none; }
    [[nodiscard]] uint32_t contributions_per_light() const {
        return 1 + (has_lobe_passes() ? 2 : 0) + (has_light_groups() ? 1 : 0);
    }

    /// Calls `visit(k, contribution)` for each that light from one group makes. The first is to the path's own channel.
    void for_each_contribution(const Path<Float>& path, Spectrum<Float> light, Uint light_group, auto visit) const {
        light = with_wavelength_weight(light, path.flags);
        visit(0, Contribution<Float>{light, first_sum_of(path)});
        if (has_lobe_passes()) [[unlikely]] {
            for (uint32_t k = 1; const Contribution<Float>& part : by_lobes(path, light)) visit(k++, part);
        }
        if (has_light_groups()) [[unlikely]] {
            visit(contributions_per_light() - 1, in_group(path, light, light_group));
        }
    }

    [[gnu::noinline]] void add(const Path<Float>& path, Spectrum<Float> light, Uint light_group, Bool keep) const {
        for_each_contribution(path, light, light_group, [&](uint32_t k, const auto& part) { add(k, part, keep); });
    }

    /// For the sum of several lights, each of which must also be given to `add_to_group`.
    void add_ungrouped(const Path<Float>& path, Spectrum<Float> light, Bool keep) const {
        light = with_wavelength_weight(light, path.flags);
        add(0, {light, first_sum_of(path)}, keep);
        if (has_lobe_passes()) [[unlikely]] {
            for (const Contribution<Float>& part : by_lobes(path, light)) add(1, part, keep);
        }
    }

    void add_to_group(const Path<Float>& path, Spectrum<Float> light, Uint light_group, Bool keep) const {
        if (has_light_groups()) add(1, in_group(path, with_wavelength_weight(light, path.flags), light_group), keep);
    }

    /// For light that will be added to the emission pass when the picture is resolved, but belongs to the path's lobe.
    [[gnu::noinline]] void move_from_emission(const Path<Float>& path, Spectrum<Float> light, Bool keep) const {
        for (const Contribution<Float>& part : by_lobes(path, light)) add(1, part, keep);
        add(1, in_pass(path, light * -1.0f, offsets().lobes), keep);
    }

    /// `k` is as in `for_each_contribution`.
    [[gnu::always_inline]] void add(uint32_t k, const Contribution<float>& part) const {
        if (splats_ != nullptr) [[unlikely]] {
            add_to(*splats_, {part.first_sum, part.light});
        } else {
            counts_.discarded += add_light(film_, part.first_sum, part.light) || k > 0 ? 0 : 1;
        }
    }

    /// Adds to a channel that counts in sample weights, if the film has it.
    void add_weight(Uint pixel, uint32_t offset, Float weight, Bool keep) const {
        if (offset == none) return;
        const Uint sum = pixel * film_.sums_per_pixel + offset;
        for_each_lane(keep, [&](int i) { glimt::add_weight(film_, lane(sum, i), lane(weight, i)); });
    }

    void add_weight(Uint pixel, uint32_t offset, Rgb<Float> weight, Bool keep) const {
        add_weight(pixel, offset, weight.r, keep);
        add_weight(pixel, offset + 1, weight.g, keep);
        add_weight(pixel, offset + 2, weight.b, keep);
    }

    /// The lanes of `among` in which what the material gave is finite. The others are counted, to be left out.
    [[nodiscard]] Bool finite_lanes(Spectrum<Float> given, Uint material, Bool among) const {
        const Bool is_finite = abs(given.r + given.g + given.b) < infinity<Float>;
        if (const Bool is_faulty = among && !is_finite; any(is_faulty)) [[unlikely]] {
            for_each_lane(is_faulty, [&](int i) {
                ++counts_.discarded;
                counts_.culprit = min(counts_.culprit, lane(material, i));
            });
        }
        return among && is_finite;
    }

  private:
    [[nodiscard]] Uint first_sum_of(const Path<Float>& path) const {
        return path.pixel * film_.sums_per_pixel + path.channel;
    }

    /// The light on a shadow catcher is not in the colour, and has no passes. That of training paths has.
    [[nodiscard]] Contribution<Float> in_pass(const Path<Float>& path, Spectrum<Float> light, Uint offset) const {
        const Bool is_seen = !has(path, offsets().catcher_lit != none ? path_flag::measures_catcher : 0);
        return {select(is_seen, light, Spectrum<Float>{}), first_sum_of(path) + select(is_seen, offset, 0U)};
    }

    [[nodiscard, gnu::noinline]] std::array<Contribution<Float>, 2> by_lobes(const Path<Float>& path,
                                                                             Spectrum<Float> light) const {
        const auto offset_of = [&](FirstLobe lobe) { return Uint(offsets().lobes + 3 * static_cast<uint32_t>(lobe)); };
        Uint rest = offset_of(FirstLobe::Emission);
        rest = select(has(path, path_flag::first_reflection), offset_of(FirstLobe::Specular), rest);
        rest = select(has(path, path_flag::first_transmission), offset_of(FirstLobe::Transmission), rest);
        rest = select(has(path, path_flag::first_volume), offset_of(FirstLobe::Volume), rest);
        const Spectrum<Float> diffuse = light * path.diffuse_share;
        return {in_pass(path, diffuse, offset_of(FirstLobe::Diffuse)), in_pass(path, light - diffuse, rest)};
    }

    [[nodiscard, gnu::noinline]] Contribution<Float> in_group(const Path<Float>& path, Spectrum<Float> light,
                                                              Uint light_group) const {
        return in_pass(path, light, light_group * offsets().light_group_stride + offsets().light_groups);
    }

    void add(uint32_t k, const Contribution<Float>& parts, Bool keep) const {
        std::array<Contribution<float>, lane_count + 1> each;
        append(each.data(), parts, keep);
        for (int i = 0; i < __builtin_popcount(bits(keep)); ++i) add(k, each[i]);
    }

    Film& film_;
    TraceCounts& counts_;
    std::vector<Splat>* splats_;
};

/// For the lobe passes: notes a scattering of that kind, if it is the path's first. `diffuse` is a part of `whole`.
[[gnu::noinline]] inline void note_first_lobe(Path<Float>& path, Uint kind, Spectrum<Float> diffuse = {},
                                              Spectrum<Float> whole = {}) {
    const auto share = [](Float part, Float all) { return select(all > 0.0f, min(part / all, 1.0f), 0.0f); };
    const Bool is_first = !has(path, path_flag::first_lobe);
    path.flags = select(is_first, path.flags | kind, path.flags);
    path.diffuse_share = select(
        is_first, Spectrum<Float>{share(diffuse.r, whole.r), share(diffuse.g, whole.g), share(diffuse.b, whole.b)},
        path.diffuse_share);
}

inline Uint first_lobe_at_surface(Bool transmits) {
    return select(transmits, Uint(path_flag::first_transmission), path_flag::first_reflection);
}

}  // namespace glimt::inline GLIMT_ISA
