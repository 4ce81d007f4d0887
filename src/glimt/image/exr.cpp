#include <glimt/image/exr.h>
#include <glimt/image/size.h>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfMatrixAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <ImfVersion.h>
#include <ImfXdr.h>
#include <fmt/core.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <mutex>
#include <utility>

namespace glimt {
namespace {

using ChannelNames = std::vector<std::string>;

Error damaged_exr(const Location& file, const std::string& how) { return {file, "the EXR image is damaged: " + how}; }

/// OpenEXR makes room for attributes and for the data window as it opens a file, before we can ask for their sizes.
void check_headers(std::string_view rest, const Location& file) {
    const auto take = [&](size_t count) {
        if (count > rest.size()) throw damaged_exr(file, "its header is cut short");
        return std::exchange(rest, rest.substr(count)).substr(0, count);
    };
    const auto take_name = [&] {
        const std::string_view name = take(rest.find('\0'));
        take(1);
        return name;
    };
    const auto integer = [](std::string_view bytes, size_t index) {
        int value = 0;
        const char* start = &bytes[4 * index];
        Imf::Xdr::read<Imf::CharPtrIO>(start, value);
        return value;
    };
    const int version = integer(take(8), 1);
    if (Imf::isNonImage(version)) throw Error(file, "the EXR image is deep", "flatten it");
    do {
        for (std::string_view name = take_name(); !name.empty(); name = take_name()) {
            take_name();
            const std::string_view value = take(static_cast<uint32_t>(integer(take(4), 0)));
            if (name != "dataWindow") continue;
            if (value.size() != 16) throw damaged_exr(file, "its data window is not a box");
            const auto side = [&](size_t axis) { return int64_t{integer(value, axis + 2)} - integer(value, axis) + 1; };
            checked_pixel_count(side(0), side(1), file);
        }
    } while (Imf::isMultiPart(version) && !rest.starts_with('\0'));
}

ChannelNames colour_channels(const Imf::ChannelList& channels, const Location& file) {
    const auto has = [&](const char* name) { return channels.findChannel(name) != nullptr; };
    ChannelNames names;
    if (has("R") && has("G") && has("B")) {
        names = {"R", "G", "B"};
    } else if (has("Y") && !has("RY")) {
        names = {"Y"};
    } else {
        for (auto channel = channels.begin(); channel != channels.end(); ++channel) names.emplace_back(channel.name());
        if (names.size() == 1) return names;
        throw Error(file, "the EXR image has no channels R, G and B", "save it as a single RGB layer");
    }
    if (has("A")) names.emplace_back("A");
    return names;
}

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

bool is_exr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }

Image decode_exr(const std::string& bytes, const Location& file) try {
    check_headers(bytes, file);
    Imf::StdISStream stream;
    stream.str(bytes);
    Imf::InputFile input(stream, 0);
    const Imath::Box2i window = input.header().dataWindow();
    const int64_t width = int64_t{window.max.x} - window.min.x + 1;
    const int64_t height = int64_t{window.max.y} - window.min.y + 1;
    const ChannelNames names = colour_channels(input.header().channels(), file);
    checked_pixel_count(width, height, file);  // Again: an attribute with a false size can hide a window from us.
    const auto rows_from = [&](int top, size_t channels) {
        Image image{static_cast<int>(width), window.max.y - top + 1, static_cast<int>(channels)};
        image.values = std::vector<float>(pixel_count(image) * channels);
        Imf::FrameBuffer buffer;
        add_slices(buffer, image, names, {{window.min.x, top}, window.max});
        input.setFrameBuffer(buffer);
        input.readPixels(top, window.max.y);
        return image;
    };
    (void)rows_from(window.max.y, 1);  // A file that lacks its last row gets no room for the rest.
    return rows_from(window.min.y, names.size());
} catch (const Error&) {
    throw;
} catch (const std::bad_alloc&) {
    throw;
} catch (const std::exception& error) {
    throw damaged_exr(file, error.what());
}

std::string encode_exr(const Image& color, const Picture& rest) {
    Imf::Header header(color.width, color.height);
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
