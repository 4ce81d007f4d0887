#include <glimt/image/exr.h>
#include <glimt/image/exr_channels.h>
#include <glimt/image/size.h>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaYca.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

#include <algorithm>
#include <utility>

namespace glimt {
namespace {

Error damaged_exr(const Location& file, const std::string& how) { return {file, "the EXR image is damaged: " + how}; }

/// Checks the sizes in the headers first, because OpenEXR allocates for them as soon as it opens a file.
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
    if (Imf::isNonImage(version) && !Imf::isMultiPart(version))
        throw Error(file, "the EXR image is deep", "flatten it");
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

Window window_of(const Imath::Box2i& box) {
    return {box.min.x, box.min.y, int64_t{box.max.x} - box.min.x + 1, int64_t{box.max.y} - box.min.y + 1};
}

/// Interpolates a subsampled channel, whose samples have been read into the first pixel of each block.
void upsample(Image& image, int channel, const Imf::Channel& sampling) {
    const int across = sampling.xSampling, down = sampling.ySampling;
    if (across == 1 && down == 1) return;
    const auto at = [&](int x, int y) -> float& {
        return floats_of(image)[(static_cast<size_t>(y) * image.width + x) * image.channels + channel];
    };
    const auto blend = [](int place, int step, int end, auto value) {
        const int before = place - place % step, after = before + step < end ? before + step : before;
        const float share = static_cast<float>(place - before) / static_cast<float>(step);
        return place == before ? value(before) : value(before) * (1 - share) + value(after) * share;
    };
    for (int y = 0; y < image.height; y += down) {
        for (int x = 0; x < image.width; ++x) at(x, y) = blend(x, across, image.width, [&](int i) { return at(i, y); });
    }
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) at(x, y) = blend(y, down, image.height, [&](int i) { return at(x, i); });
    }
}

/// From Y, (R - Y) / Y and (B - Y) / Y.
void chroma_to_rgb(Image& image, const Imf::Chromaticities& primaries) {
    const Imath::V3f weights = Imf::RgbaYca::computeYw(primaries);
    std::vector<float>& values = floats_of(image);
    for (size_t i = 0; i < values.size(); i += image.channels) {
        const float luminance = values[i], red = values[i + 1] + 1, blue = values[i + 2] + 1;
        values[i] = red * luminance;
        values[i + 1] = (1 - red * weights.x - blue * weights.z) / weights.y * luminance;
        values[i + 2] = blue * luminance;
    }
}

class ExrReader {
  public:
    ExrReader(const std::string& bytes, Location file) : file_(std::move(file)) {
        check_headers(bytes, file_);
        stream_.str(bytes);
        input_ = std::make_unique<Imf::MultiPartInputFile>(stream_, 0, false);
        for (int index = 0; index < input_->parts(); ++index) {
            const Imf::Header& header = input_->header(index);
            ExrPart& part = parts_.emplace_back();
            if (input_->parts() > 1) part.name = header.name();
            if (header.hasType() && Imf::isDeepData(header.type())) continue;
            for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
                part.channels.emplace_back(channel.name());
            }
        }
        color_ = find_color(parts_, file_);
        display_ = window_of(input_->header(0).displayWindow());
        checked_pixel_count(display_.width, display_.height, file_);
    }

    /// Reads only the colour channels.
    Layers color() {
        Layers layers{static_cast<int>(display_.width), static_cast<int>(display_.height),
                      read<float>(color_.part, color_.channels)};
        Image& image = layers.color.image;
        const Imf::Header& header = input_->header(static_cast<int>(color_.part));
        // All parts share their chromaticities, so some writers give them once.
        const Imf::Header& shared = Imf::hasChromaticities(header) ? header : input_->header(0);
        Imf::Chromaticities primaries;
        if (Imf::hasChromaticities(shared)) {
            primaries = Imf::chromaticities(shared);
            const auto& [red, green, blue, white] = primaries;
            image.chromaticities = {red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y};
        }
        if (color_.has_chroma) chroma_to_rgb(image, primaries);
        image.is_premultiplied = image.channels % 2 == 0;
        return layers;
    }

    Layers all() {
        Layers layers = color();
        for (size_t index = 0; index < parts_.size(); ++index) {
            std::vector<std::string> floats, ids;
            for (const std::string& name : parts_[index].channels) {
                if (index == color_.part && std::ranges::count(color_.channels, name) > 0) continue;
                const Imf::Channel& channel = input_->header(static_cast<int>(index)).channels()[name];
                (channel.type == Imf::UINT && channel.xSampling == 1 && channel.ySampling == 1 ? ids : floats)
                    .push_back(name);
            }
            add_each<float>(layers, index, floats);
            add_each<uint32_t>(layers, index, ids);
        }
        return layers;
    }

  private:
    template <class T>
    Layers::Patch read(size_t index, const std::vector<std::string>& names) {
        Imf::InputPart part(*input_, static_cast<int>(index));
        const Imath::Box2i box = part.header().dataWindow();
        const Window data = window_of(box);
        // Checked again: a corrupt attribute size can hide it from `check_headers`.
        checked_pixel_count(data.width, data.height, file_);
        part.setFrameBuffer(one_row(part.header(), names.front()));
        part.readPixels(box.max.y);  // Fails on a truncated file before memory is allocated for it.

        Image image{static_cast<int>(data.width), static_cast<int>(data.height), static_cast<int>(names.size())};
        auto& values = image.values.emplace<std::vector<T>>(pixel_count(image) * names.size());
        const size_t stride = names.size() * sizeof(T);
        Imf::FrameBuffer buffer;
        for (size_t c = 0; c < names.size(); ++c) {
            const Imf::Channel& channel = part.header().channels()[names[c]];
            buffer.insert(names[c],
                          Imf::Slice::Make(std::is_integral_v<T> ? Imf::UINT : Imf::FLOAT, &values[c], box,
                                           stride * channel.xSampling, stride * image.width * channel.ySampling,
                                           channel.xSampling, channel.ySampling));
        }
        part.setFrameBuffer(buffer);
        part.readPixels(box.min.y, box.max.y);
        for (int c = 0; c < image.channels; ++c) upsample(image, c, part.header().channels()[names[c]]);
        return {std::move(image), data.x - display_.x, data.y - display_.y};
    }

    /// A frame buffer for the last row of one channel.
    Imf::FrameBuffer one_row(const Imf::Header& header, const std::string& name) {
        const Imath::Box2i& box = header.dataWindow();
        const Imf::Channel& channel = header.channels()[name];
        row_.resize(window_of(box).width);
        Imf::FrameBuffer buffer;
        buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, row_.data(), {{box.min.x, box.max.y}, box.max}, 0, 0,
                                             channel.xSampling, channel.ySampling));
        return buffer;
    }

    template <class T>
    void add_each(Layers& layers, size_t index, const std::vector<std::string>& names) {
        if (names.empty()) return;
        const auto [image, x, y] = read<T>(index, names);
        const auto& all = std::get<std::vector<T>>(image.values);
        for (size_t c = 0; c < names.size(); ++c) {
            std::vector<T> values(pixel_count(image));
            for (size_t i = 0; i < values.size(); ++i) values[i] = all[i * names.size() + c];
            const std::string& part = parts_[index].name;
            std::string name = names[c];
            if (!part.empty() && (name.find('.') == std::string::npos || layers.others.contains(name)))
                name.insert(0, part + '.');
            layers.others[name] = {{image.width, image.height, 1, std::move(values)}, x, y};
        }
    }

    Location file_;
    Imf::StdISStream stream_;
    std::unique_ptr<Imf::MultiPartInputFile> input_;
    std::vector<ExrPart> parts_;
    ExrColor color_;
    Window display_;
    std::vector<float> row_;
};

Layers decode_with(Layers (ExrReader::*read)(), const std::string& bytes, const Location& file) try {
    return (ExrReader(bytes, file).*read)();
} catch (const Error&) {
    throw;
} catch (const std::bad_alloc&) {
    throw;
} catch (const std::exception& error) {
    throw damaged_exr(file, error.what());
}

}  // namespace

bool is_exr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }

Image decode_exr(const std::string& bytes, const Location& file) {
    Layers layers = decode_with(&ExrReader::color, bytes, file);
    return within(std::move(layers.color), {0, 0, layers.width, layers.height});
}

Layers decode_exr_layers(const std::string& bytes, const Location& file) {
    return decode_with(&ExrReader::all, bytes, file);
}

}  // namespace glimt
