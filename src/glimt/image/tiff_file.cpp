#include <glimt/base/text.h>
#include <glimt/image/size.h>
#include <glimt/image/tiff_file.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace glimt {

TiffFile::TiffFile(std::string_view bytes, Location file, const char* mode) : bytes_(bytes), file_(std::move(file)) {
    const auto read = [](thandle_t handle, void* out, tmsize_t count) {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        const size_t copied =
            self.bytes_.copy(static_cast<char*>(out), count, std::min<uint64_t>(self.position_, self.bytes_.size()));
        self.position_ += copied;
        return static_cast<tmsize_t>(copied);
    };
    const auto write = [](thandle_t handle, void* data, tmsize_t count) -> tmsize_t {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        try {
            self.written_.resize(std::max<size_t>(self.written_.size(), self.position_ + count));
        } catch (const std::bad_alloc&) {
            return 0;
        }
        self.bytes_ = self.written_.replace(self.position_, count, static_cast<const char*>(data), count);
        self.position_ += count;
        return count;
    };
    const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        if (from == SEEK_END) offset += self.bytes_.size();
        return self.position_ = from == SEEK_CUR ? self.position_ + offset : offset;
    };
    const auto size = [](thandle_t handle) -> toff_t { return static_cast<TiffFile*>(handle)->bytes_.size(); };
    const auto keep_reason = [](TIFF*, void* handle, const char*, const char* format, va_list arguments) {
        std::array<char, 200> reason{};
        (void)std::vsnprintf(reason.data(), reason.size(), format, arguments);
        static_cast<TiffFile*>(handle)->reason_ = printable(reason.data());
        return 1;
    };
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_reason, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr, options.get()));
    check(tiff_ != nullptr);
}

void TiffFile::check(bool has_succeeded) const {
    if (!has_succeeded) throw damaged_image(file_, reason_.empty() ? "it cannot be decoded" : reason_);
}

std::string TiffFile::finish() && {
    tiff_.reset();
    return std::move(written_);
}

}  // namespace glimt
