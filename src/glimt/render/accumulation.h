#pragma once

#include <glimt/film/variance.h>
#include <glimt/render/request.h>
#include <glimt/render/trainer.h>

namespace glimt {

/// All that a render has gathered so far.
struct Accumulation {
    Request request;
    /// The part of the frame that the picture shows. To stop by noise, the film may hold a margin around it.
    Region region;
    Film film;
    /// Empty unless the variance is needed.
    VarianceEstimator variance{};
    /// In each pixel that has not stopped.
    int samples = 0;
    TraceCounts counts{};
    /// The version of glimt that made its first samples, unless that is this one.
    std::optional<std::string> begun_by{};
    /// It follows from the scene and the count of samples, so it need not be stored.
    Trainer trainer{};
    /// Of the last round.
    Techniques techniques{};
};

/// Says how much a picture needs.
class PictureTooLarge : public std::bad_alloc {
  public:
    explicit PictureTooLarge(size_t bytes);

    [[nodiscard]] const char* what() const noexcept override { return text_->c_str(); }

  private:
    /// Unlike a string, it is copied without throwing.
    std::shared_ptr<const std::string> text_;
};

/// Whether the film of a crop holds the neighbours that its pixels need to stop by noise as in the whole frame.
enum class Margin : bool { Without, With };

/// With the request's passes, and no margin.
[[nodiscard]] FilmFormat film_format_for(const Renderer& renderer, const Request& request);

/// One with no samples yet. Throws `Error` if the image is too large, and `PictureTooLarge` if there is not the memory
/// to gather and resolve it.
[[nodiscard]] Accumulation start_accumulation(const Renderer& renderer, const Request& request,
                                              Margin margin = Margin::With);

/// That of the film of a denoiser's guides.
[[nodiscard]] FilmFormat guide_format(const FilmFormat& format);

/// When to stop, and whom to tell meanwhile. Samples are added in rounds that reach every pixel; their sizes follow the
/// clock and do not change the picture.
struct Schedule {
    int samples = 0;
    /// It takes at least one sample, however little time there is.
    double seconds = infinity<double>;
    /// Longer rounds are a little faster, and slower to answer.
    double round_seconds = 1;
    Progress progress{};
    /// Called on the calling thread. It says whether to go on.
    std::function<bool()> after_round{};
    /// Ends the render. A round that has taken `grace_seconds`, with its training, is then left unfinished, so some
    /// pixels may have more samples than others: see `Film`.
    Cancellation is_cancelled{};
    double grace_seconds = 1.25;
};

/// Adds samples until the schedule ends it, or no pixel is noisy.
void accumulate(Accumulation& accumulation, const Renderer& renderer, const Schedule& schedule);

/// The share of the pixels that are still too noisy: 1 if no noise level is asked for.
[[nodiscard]] double share_still_noisy(const Accumulation& accumulation);

[[nodiscard]] double mean_samples(const Accumulation& accumulation);

}  // namespace glimt
