#include <glimt/image/exr_write.h>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfMatrixAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <fmt/core.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <mutex>

namespace glimt {
namespace {

using ChannelNames = std::vector<std::string>;

void add_slices(Imf::FrameBuffer& buffer, const Image& image, const ChannelNames& names, const Imath::Box2i& window) {
    const auto* ids = std::get_if<std::vector<uint32_t>>(&image.values);
    for (int c = 0; c < image.channels; ++c) {
        const size_t stride = image.channels * sizeof(float);
        buffer.insert(names[c], ids != nullptr ? Imf::Slice::Make(Imf::UINT, &(*ids)[c], window, stride)
                                               : Imf::Slice::Make(Imf::FLOAT, &floats_of(image)[c], window, stride));
    }
}

/// Imath's matrices are for row vectors, so its rows are our columns.
Imath::M44f to_imath(const Matrix4<double>& matrix) {
    Imath::M44f result;
    std::ranges::transform(to_columns(matrix), result.getValue(), [](double x) { return static_cast<float>(x); });
    return result;
}

/// Lends OpenEXR threads while files are written. Its pool belongs to the whole process: one that the host has set is
/// left alone, and ours does not stay, because a forked child would wait for its threads for ever.
class BorrowedPool {
  public:
    BorrowedPool() {
        const size_t threads = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
        const std::scoped_lock lock(mutex);
        if (users == 0) {
            is_ours = threads > 1 && Imf::globalThreadCount() == 0;
            if (is_ours) Imf::setGlobalThreadCount(static_cast<int>(threads));
        }
        ++users;
    }
    BorrowedPool(const BorrowedPool&) = delete;
    BorrowedPool& operator=(const BorrowedPool&) = delete;
    ~BorrowedPool() {
        const std::scoped_lock lock(mutex);
        if (--users == 0 && is_ours) Imf::setGlobalThreadCount(0);
    }

  private:
    static inline std::mutex mutex;
    static inline int users = 0;
    static inline bool is_ours = false;
};

}  // namespace

std::string encode_exr(const Image& color, const Picture& rest) {
    const Crop crop = crop_of(rest).value_or(Crop{0, 0, color.width, color.height});
    const Imath::V2i corner(crop.x, crop.y);
    Imf::Header header(crop.frame_width, crop.frame_height,
                       {corner, corner + Imath::V2i(color.width - 1, color.height - 1)});
    header.compression() = Imf::ZIP_COMPRESSION;
    header.zipCompressionLevel() = 1;  // The low bits of floats are noise, which no effort packs.
    header.insert("Software", Imf::StringAttribute(mark_text(mark_of(rest))));  // Capitals come first in the file.
    for (const auto& [name, text] : rest.notes) header.insert(name, Imf::StringAttribute(text));
    for (const auto& [name, matrix] : rest.matrices) header.insert(name, Imf::M44fAttribute(to_imath(matrix)));

    Imf::FrameBuffer buffer;
    add_slices(buffer, color, {"R", "G", "B", "A"}, header.dataWindow());
    for (const auto& [pass, image] : rest.passes) {
        ChannelNames names;
        for (const std::string_view channel : pass_kinds[static_cast<size_t>(pass)].channels) {
            names.push_back(fmt::format("{}.{}", name_of(pass), channel));
        }
        add_slices(buffer, image, names, header.dataWindow());
        // OpenEXR's own name for depth. Without it, readers take the Z of the first layer that has one.
        if (pass == Pass::Depth) add_slices(buffer, image, {"Z"}, header.dataWindow());
    }
    for (auto slice = buffer.begin(); slice != buffer.end(); ++slice) {
        header.channels().insert(slice.name(), Imf::Channel(slice.slice().type));
    }
    const BorrowedPool pool;
    Imf::StdOSStream stream;
    {  // The file is complete only once `output` is gone.
        Imf::OutputFile output(stream, header);
        output.setFrameBuffer(buffer);
        output.writePixels(color.height);
    }
    std::string bytes = stream.str();
    seal(bytes);
    return bytes;
}

}  // namespace glimt
