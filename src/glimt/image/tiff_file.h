#pragma once

#include <glimt/base/error.h>

#include <tiffio.h>

#include <memory>
#include <string_view>

namespace glimt {

/// libtiff's handle on a file in memory.
class TiffFile {
  public:
    /// For reading `bytes`, which must outlive it.
    TiffFile(std::string_view bytes, Location file) : TiffFile(bytes, std::move(file), "rm") {}
    /// For writing a new file.
    TiffFile() : TiffFile({}, {}, "wm") {}
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile() = default;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }
    [[nodiscard]] const Location& location() const { return file_; }

    /// A tag's one number, of the type that libtiff gives it, or else the standard's default, or 0.
    template <class T>
    [[nodiscard]] T field(uint32_t tag) const {
        T value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    /// Throws an `Error` with libtiff's reason unless a call has succeeded.
    void check(bool has_succeeded) const;

    /// Closes a new file and gives its bytes.
    [[nodiscard]] std::string finish() &&;

  private:
    TiffFile(std::string_view bytes, Location file, const char* mode);

    std::string written_;
    /// The whole file. For a new one, it is a view of `written_`.
    std::string_view bytes_;
    uint64_t position_ = 0;
    Location file_;
    std::string reason_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace glimt
