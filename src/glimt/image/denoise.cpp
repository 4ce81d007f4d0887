#include <glimt/base/error.h>
#include <glimt/image/denoise.h>

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace glimt {
namespace {

std::filesystem::path denoiser_folder() {
    const char* named = std::getenv("GLIMT_DENOISER");
    if (named != nullptr && *named != '\0') return std::filesystem::path(named) / "lib";
    std::error_code unknown;
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", unknown);
    return unknown ? "/usr/local/lib" : program.parent_path() / "denoiser/lib";
}

}  // namespace

/// The little of the C interface of version 2 that we need.
class Denoiser::Library {
  public:
    Library(const std::filesystem::path& folder, int threads) {
        constexpr auto file = "libOpenImageDenoise.so.2";
        constexpr int cpu = 1;
        std::error_code absent;
        handle_ = dlopen(exists(folder / file, absent) ? (folder / file).c_str() : file, RTLD_NOW | RTLD_LOCAL);
        if (handle_ == nullptr) throw unavailable(dlerror());
        device_ = {call<void*>("oidnNewDevice", cpu), find<void, void*>("oidnReleaseDevice")};
        check();
        call("oidnSetDeviceInt", device_.get(), "numThreads", threads);
        call("oidnSetDeviceBool", device_.get(), "setAffinity", false);
        call("oidnCommitDevice", device_.get());
        check();
    }

    /// Filters the first three channels in place.
    void filter(Image& color, const Image& albedo, const Image& normal, bool is_hdr) const {
        void* filter = call<void*>("oidnNewFilter", device_.get(), "RT");
        const auto share = [&](const char* role, const Image& image) {
            constexpr int three_floats = 3;
            call("oidnSetSharedFilterImage", filter, role, floats_of(image).data(), three_floats,
                 static_cast<size_t>(image.width), static_cast<size_t>(image.height), size_t{0},
                 image.channels * sizeof(float), size_t{0});
        };
        share("color", color);
        share("albedo", albedo);
        share("normal", normal);
        share("output", color);
        call("oidnSetFilterBool", filter, "hdr", is_hdr);
        call("oidnCommitFilter", filter);
        call("oidnExecuteFilter", filter);
        call("oidnReleaseFilter", filter);
        check();
    }

  private:
    static Error unavailable(const char* reason) {
        return {{"--denoise"},
                fmt::format("Open Image Denoise 2 cannot be loaded: {}", reason),
                "put micromamba on the PATH and run scripts/build, or unpack it from openimagedenoise.org and set "
                "GLIMT_DENOISER to its folder"};
    }

    template <class Result, class... Arguments>
    auto find(const char* name) const -> Result (*)(Arguments...) {
        void* function = dlsym(handle_, name);
        if (function == nullptr) throw unavailable(dlerror());
        return reinterpret_cast<Result (*)(Arguments...)>(function);
    }

    template <class Result = void, class... Arguments>
    Result call(const char* name, Arguments... arguments) const {
        return find<Result, Arguments...>(name)(arguments...);
    }

    void check() const {
        const char* reason = nullptr;
        if (call<int>("oidnGetDeviceError", device_.get(), &reason) == 0) return;
        throw Error({"--denoise"},
                    fmt::format("Open Image Denoise failed: {}", reason != nullptr ? reason : "unknown"));
    }

    /// It is never closed, since worker threads may still be in its code.
    void* handle_ = nullptr;
    std::unique_ptr<void, void (*)(void*)> device_{nullptr, nullptr};
};

Denoiser::Denoiser(int threads) : library_(std::make_unique<Library>(denoiser_folder(), threads)) {}

Denoiser::~Denoiser() = default;

void Denoiser::apply(Picture& picture) const {
    const Image &albedo = picture.passes.at(Pass::GuideAlbedo), &normal = picture.passes.at(Pass::GuideNormal);
    const std::vector<float> noisy = floats_of(picture.color);
    library_->filter(picture.color, albedo, normal, true);
    if (picture.color.channels != 4) return;

    // The shadow is a picture of its own: white, and dark where it or the model covers the ground.
    Image open = blank_pass(Pass::Albedo, albedo.width, albedo.height);
    for (size_t i = 0; i < floats_of(open).size(); ++i) floats_of(open)[i] = 1 - noisy[i / 3 * 4 + 3];
    if (picture.has_caught_shadows) {
        Image cover = open;
        for (size_t i = 0; i < floats_of(cover).size(); ++i) {
            const float* n = &floats_of(normal)[i / 3 * 3];
            floats_of(cover)[i] = 1 - min(length(Vector<float>{n[0], n[1], n[2]}), 1.0f);
        }
        library_->filter(open, cover, normal, false);
    }
    // What was wholly covered or wholly empty stays so.
    for (size_t pixel = 0; pixel < pixel_count(open); ++pixel) {
        const float* before = &noisy[4 * pixel];
        float* after = &floats_of(picture.color)[4 * pixel];
        const bool is_bare = floats_of(normal)[3 * pixel] == 0 && floats_of(normal)[3 * pixel + 1] == 0 &&
                             floats_of(normal)[3 * pixel + 2] == 0;
        if (picture.has_caught_shadows && (is_bare || before[3] < 1)) {
            const float alpha = 1 - floats_of(open)[3 * pixel + 1];
            after[3] = before[3] == 0 && alpha < 0.004f ? 0 : clamp(alpha, 0.0f, 1.0f);
        }
        if (is_bare && before[0] + before[1] + before[2] == 0) std::fill_n(after, 3, 0.0f);
    }
}

void finish_picture(Picture& picture, const Denoiser* denoiser) {
    if (denoiser != nullptr) denoiser->apply(picture);
    std::erase_if(picture.passes, [](const auto& entry) { return is_guide(entry.first); });
}

}  // namespace glimt
