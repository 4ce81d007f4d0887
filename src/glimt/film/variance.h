#pragma once

#include <glimt/film/film.h>
#include <glimt/image/image.h>

namespace glimt {

/// Estimates the variance of each pixel's mean by the method of batch means. A batch of samples is stratified much as
/// the whole is, which single samples are not. Batches end at fixed counts, so the estimate does not depend on how the
/// work is split.
struct VarianceEstimator {
    struct Moments {
        /// Over the batches that have ended: their sums, those squared, and those times their sizes.
        Rgb<double> sum, squares, weighted;
    };

    /// In rows from the top.
    std::vector<Moments> pixels;
};

/// The least count above `samples` at which a batch ends: 1 to 8, and from there four times in each doubling.
[[nodiscard]] int next_batch_end(int samples);

/// Of the batch that holds that sample. It is a power of two, and divides the batch's first sample.
[[nodiscard]] int batch_size_of(int sample);

[[nodiscard]] inline bool ends_batch(int samples) { return samples > 0 && next_batch_end(samples - 1) == samples; }

/// Notes the batch that has just brought the film to `samples`.
void end_batch(VarianceEstimator& estimator, const Film& film, int samples);

/// RGB. It is 0 where there is only one sample.
[[nodiscard]] Image resolve_variance(const VarianceEstimator& estimator, const Film& film, int samples);

/// The smallest part of a frame in which the pixels of `region` stop as they do in the whole. A pixel's neighbours are
/// those of its own block of the frame, so that is the blocks that the region touches.
[[nodiscard]] Region with_whole_blocks(Region region, int frame_width, int frame_height);

/// Adaptive sampling. At the end of a batch, stops the pixels whose standard error is within `noise` of their value, as
/// is the mean of their neighbours'. Asking those too keeps a pixel from stopping just because it has missed its rare
/// bright paths (Kirk and Arvo 1991, "Unbiased Sampling Techniques for Image Synthesis"). Values below `darkest` count
/// as that.
void stop_converged_pixels(Film& film, const VarianceEstimator& estimator, int samples, double noise, double darkest);

}  // namespace glimt
