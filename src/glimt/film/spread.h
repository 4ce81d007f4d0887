#pragma once

#include <glimt/film/film.h>
#include <glimt/image/image.h>

namespace glimt {

/// Estimates the variance of each pixel's mean from how the sums of batches of its samples differ. A batch is
/// stratified much as the whole is, which single samples are not, and it costs paths nothing. Batches end at fixed
/// counts, so the estimate does not depend on how the work is split.
struct Spread {
    struct Moments {
        /// Over the batches that have ended: their sums, those squared, and those times their sizes.
        Rgb<double> sum, squares, weighted;
    };

    /// In rows from the top.
    std::vector<Moments> pixels;
};

/// The least count above `samples` at which a batch ends: 1 to 8, and from there four times in each doubling.
[[nodiscard]] int next_batch_end(int samples);

[[nodiscard]] inline bool ends_batch(int samples) { return samples > 0 && next_batch_end(samples - 1) == samples; }

/// Notes the batch that has just brought the film to `samples`.
void end_batch(Spread& spread, const Film& film, int samples);

/// RGB. It is 0 where there is only one sample.
[[nodiscard]] Image develop_variance(const Spread& spread, const Film& film, int samples);

/// The smallest part of a frame in which the pixels of `region` stop as they do in the whole. A pixel's neighbours are
/// those of its own block of the frame, so that is the blocks that the region touches.
[[nodiscard]] Region with_whole_blocks(Region region, int frame_width, int frame_height);

/// At the end of a batch, stops the pixels whose standard error is within `noise` of their value, and whose neighbours'
/// is on the whole. Asking those too keeps a pixel from stopping just because it has missed its rare bright paths
/// (Kirk and Arvo 1991, "Unbiased Sampling Techniques for Image Synthesis"). Values below `darkest` count as that.
void stop_quiet_pixels(Film& film, const Spread& spread, int samples, double noise, double darkest);

}  // namespace glimt
