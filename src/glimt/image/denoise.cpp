#include <glimt/base/error.h>
#include <glimt/base/process.h>
#include <glimt/base/python.h>
#include <glimt/image/denoise.h>
#include <glimt/image/partial_alpha.h>

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace glimt {
namespace {

namespace fs = std::filesystem;

constexpr auto library_name = "libOpenImageDenoise.so.2";

void* open_library(const fs::path& name) { return dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL); }

Error unavailable(const std::string& reason) {
    std::string fix = "install it, and set GLIMT_DENOISER to the folder that has its lib";
#if defined(__x86_64__)
    fix = "run: " + pip_install_command() + " pyoidn; or " + fix;
#endif
    return {{"--denoise"}, "Open Image Denoise 2 cannot be loaded: " + reason, fix};
}

/// PyPI's pyoidn holds Intel's own build. Only its place is asked for, so none of its Python runs.
fs::path folder_from_pip() {
    constexpr auto script =
        "import importlib.util, os, sys; "
        "sys.stdout.buffer.write(os.fsencode(importlib.util.find_spec('pyoidn').origin))";
    // -P keeps the working folder off the path of modules.
    const std::optional<ProcessResult> found = run_process({find_python(), "-P", "-c", script});
    return found && found->has_succeeded ? fs::path(found->output).parent_path() / "oidn" : fs::path();
}

/// See "Denoising" in docs/passes.md.
void* find_library() {
    std::error_code absent;
    const auto is_in = [&](const fs::path& folder) {
        return !folder.empty() && exists(folder / "lib" / library_name, absent);
    };
    fs::path folder = environment_variable("GLIMT_DENOISER");
    if (const fs::path program = fs::read_symlink("/proc/self/exe", absent); folder.empty() && !absent)
        folder = program.parent_path() / "denoiser";
    if (!is_in(folder)) {
        if (void* systems = open_library(library_name)) return systems;
        const std::string reason = dlerror();
        folder = folder_from_pip();
        if (!is_in(folder)) throw unavailable(reason);
    }
    if (void* library = open_library(folder / "lib" / library_name)) return library;
    throw unavailable(dlerror());
}

/// The network pads with zeros, which leaves errors of tens of percent in an image's corners. So it gets a margin.
constexpr int margin = 8;

/// The first three channels, mirrored into the margin.
Image with_margin(const Image& image) {
    const auto mirrored = [](int i, int size) {
        return static_cast<size_t>(std::clamp(std::min(std::abs(i), 2 * (size - 1) - i), 0, size - 1));
    };
    Image padded = blank_pass(Pass::Albedo, image.width + 2 * margin, image.height + 2 * margin);
    float* next = floats_of(padded).data();
    for (int y = -margin; y < image.height + margin; ++y) {
        for (int x = -margin; x < image.width + margin; ++x) {
            const size_t pixel = mirrored(y, image.height) * image.width + mirrored(x, image.width);
            next = std::copy_n(&floats_of(image)[pixel * image.channels], 3, next);
        }
    }
    return padded;
}

/// The reverse, into `image`.
void copy_without_margin(const Image& padded, Image& image) {
    for (size_t i = 0; i < pixel_count(image); ++i) {
        const size_t pixel = (i / image.width + margin) * padded.width + i % image.width + margin;
        std::copy_n(&floats_of(padded)[3 * pixel], 3, &floats_of(image)[i * image.channels]);
    }
}

}  // namespace

/// The part of Open Image Denoise 2's C API that we call, loaded with dlopen.
class Denoiser::Library {
  public:
    explicit Library(int threads) {
        constexpr int cpu = 1;
        device_ = {call<void*>("oidnNewDevice", cpu), find<void, void*>("oidnReleaseDevice")};
        check();
        call("oidnSetDeviceInt", device_.get(), "numThreads", threads);
        call("oidnSetDeviceBool", device_.get(), "setAffinity", false);
        call("oidnCommitDevice", device_.get());
        check();
    }

    /// Denoises the first three channels in place. They are passed as HDR, because the LDR filter mistakes
    /// noise in alpha for detail. The guides have their margins.
    void filter(Image& image, const Image& albedo, const Image& normal) const {
        Image padded = with_margin(image);
        void* filter = call<void*>("oidnNewFilter", device_.get(), "RT");
        const auto share = [&](const char* role, auto& shared) {
            constexpr int three_floats = 3;
            call("oidnSetSharedFilterImage", filter, role, floats_of(shared).data(), three_floats,
                 static_cast<size_t>(shared.width), static_cast<size_t>(shared.height), size_t{0}, size_t{0},
                 size_t{0});
        };
        share("color", padded);
        share("output", padded);
        share("albedo", albedo);
        share("normal", normal);
        call("oidnSetFilterBool", filter, "hdr", true);
        constexpr int most_megabytes = 300;  // It then works in overlapping tiles.
        call("oidnSetFilterInt", filter, "maxMemoryMB", most_megabytes);
        call("oidnCommitFilter", filter);
        call("oidnExecuteFilter", filter);
        call("oidnReleaseFilter", filter);
        check();
        copy_without_margin(padded, image);
    }

  private:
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
    void* handle_ = find_library();
    std::unique_ptr<void, void (*)(void*)> device_{nullptr, nullptr};
};

Denoiser::Denoiser(int threads) : library_(std::make_unique<Library>(threads)) {}

Denoiser::~Denoiser() = default;

void Denoiser::apply(Picture& picture) const {
    const Image albedo = with_margin(picture.passes.at(Pass::GuideAlbedo)),
                normal = with_margin(picture.passes.at(Pass::GuideNormal));
    const Image noisy = picture.color.channels == 4 ? picture.color : Image{};
    library_->filter(picture.color, albedo, normal);
    if (picture.color.channels != 4) return;

    // The alpha is denoised as a grey picture. With the same guides, it stays in step with the colour.
    Image grey = blank_pass(Pass::Albedo, noisy.width, noisy.height);
    for (size_t i = 0; i < floats_of(grey).size(); ++i) floats_of(grey)[i] = floats_of(noisy)[i / 3 * 4 + 3];
    library_->filter(grey, albedo, normal);
    Image alpha = blank_pass(Pass::Alpha, noisy.width, noisy.height);
    for (size_t i = 0; i < pixel_count(alpha); ++i) floats_of(alpha)[i] = clamp(floats_of(grey)[3 * i + 1], 0.0f, 1.0f);
    take_alpha(picture, noisy, alpha);
}

void finish_picture(Picture& picture, const Denoiser* denoiser) {
    if (denoiser != nullptr) denoiser->apply(picture);
    std::erase_if(picture.passes, [](const auto& entry) { return is_guide(entry.first.pass); });
}

}  // namespace glimt
