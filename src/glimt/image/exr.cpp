#include <glimt/image/exr.h>
#include <glimt/image/size.h>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

namespace glimt {
namespace {

using ChannelNames = std::vector<std::string>;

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

Imf::FrameBuffer interleaved(const std::vector<float>& values, const ChannelNames& names, const Imath::Box2i& window) {
    Imf::FrameBuffer buffer;
    for (size_t c = 0; c < names.size(); ++c) {
        buffer.insert(names[c], Imf::Slice::Make(Imf::FLOAT, &values[c], window, names.size() * sizeof(float)));
    }
    return buffer;
}

}  // namespace

bool is_exr(std::string_view bytes) { return bytes.starts_with("v/1\x01"); }

Image decode_exr(const std::string& bytes, const Location& file) try {
    Imf::StdISStream stream;
    stream.str(bytes);
    Imf::InputFile input(stream, 0);
    const Imath::Box2i window = input.header().dataWindow();
    const int64_t width = int64_t{window.max.x} - window.min.x + 1;
    const int64_t height = int64_t{window.max.y} - window.min.y + 1;
    const ChannelNames names = colour_channels(input.header().channels(), file);
    std::vector<float> values(checked_pixel_count(width, height, file) * names.size());
    input.setFrameBuffer(interleaved(values, names, window));
    input.readPixels(window.min.y, window.max.y);
    return {static_cast<int>(width), static_cast<int>(height), static_cast<int>(names.size()), std::move(values)};
} catch (const Error&) {
    throw;
} catch (const std::exception& error) {
    throw Error(file, std::string("the EXR image is damaged: ") + error.what());
}

std::string encode_exr(const Image& image) {
    ChannelNames names{"R", "G", "B", "A"};
    names.resize(image.channels);
    Imf::Header header(image.width, image.height);
    header.compression() = Imf::ZIP_COMPRESSION;
    for (const std::string& name : names) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    Imf::StdOSStream stream;
    {  // The file is complete only once `output` is gone.
        Imf::OutputFile output(stream, header, 0);
        output.setFrameBuffer(interleaved(std::get<std::vector<float>>(image.values), names, header.dataWindow()));
        output.writePixels(image.height);
    }
    return stream.str();
}

}  // namespace glimt
