#include <glimt/image/size.h>
#include <glimt/image/webp.h>

#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

namespace glimt {
namespace {

void check_webp(VP8StatusCode status, const Location& file) {
    if (status == VP8_STATUS_NOT_ENOUGH_DATA) throw cut_image(file);
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status != VP8_STATUS_OK) throw damaged_image(file, "it cannot be decoded");
}

std::string webp_profile(const WebPData& data) {
    const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data), WebPDemuxDelete);
    WebPChunkIterator found{};
    if (WebPDemuxGetChunk(chunks.get(), "ICCP", 1, &found) == 0) return {};
    return {found.chunk.bytes, found.chunk.bytes + found.chunk.size};
}

}  // namespace

bool is_webp(std::string_view bytes) {
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

Image decode_webp(std::string_view bytes, const Location& file) {
    const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
    WebPDecoderConfig config;
    if (WebPInitDecoderConfig(&config) == 0) throw Error(file, "libwebp is not the version that glimt was built with");
    const WebPBitstreamFeatures& header = config.input;
    check_webp(WebPGetFeatures(data, bytes.size(), &config.input), file);
    if (header.has_animation != 0) throw Error(file, "the image is an animation", "save one frame of it");

    const int channels = header.has_alpha != 0 ? 4 : 3;
    std::vector<uint8_t> values(checked_pixel_count(header.width, header.height, file) * channels);
    config.output.colorspace = channels == 4 ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {.rgba = values.data(), .stride = header.width * channels, .size = values.size()};
    check_webp(WebPDecode(data, bytes.size(), &config), file);
    return {.width = header.width,
            .height = header.height,
            .channels = channels,
            .values = std::move(values),
            .icc_profile = webp_profile({data, bytes.size()})};
}

}  // namespace glimt
