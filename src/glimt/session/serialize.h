#pragma once

// Serialises plain data with cereal. Boost.PFR lists each struct's fields, so none can be forgotten. The layout follows
// the structs, so it is no file format.

#include <glimt/base/error.h>
#include <glimt/image/mip_level.h>
#include <glimt/image/picture.h>
#include <glimt/session/chunks.h>

#include <boost/pfr/core.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <ranges>

namespace glimt {

/// Whether it is nothing but numbers, with no padding between them, so that its bytes can be copied as they are.
template <class T>
consteval bool is_dense() {
    if constexpr (!std::is_aggregate_v<T>) {
        return std::is_arithmetic_v<T> || std::is_enum_v<T>;
    } else if constexpr (std::ranges::range<T>) {
        return is_dense<typename T::value_type>();
    } else {
        return []<size_t... i>(std::index_sequence<i...>) {
            return (is_dense<boost::pfr::tuple_element_t<i, T>>() && ...) &&
                   (sizeof(boost::pfr::tuple_element_t<i, T>) + ... + 0) == sizeof(T);
        }(std::make_index_sequence<boost::pfr::tuple_size_v<T>>());
    }
}

/// These two see each of cereal's blocks in one call, and keep the large ones apart.
class ChunkWriter : public std::streambuf {
  public:
    Chunks chunks{1};

  protected:
    std::streamsize xsputn(const char* bytes, std::streamsize size) override;
};

class ChunkReader : public std::streambuf {
  public:
    explicit ChunkReader(ChunksView chunks) : chunks_(chunks), first_(next_chunk()) {}

  protected:
    /// Throws `Error` if there are too few.
    std::streamsize xsgetn(char* bytes, std::streamsize size) override;

  private:
    std::string_view next_chunk();

    ChunksView chunks_;
    std::string_view first_;
};

/// Numbers, strings, standard containers, and aggregates of those.
[[nodiscard]] Chunks to_chunks(const auto&... values) {
    ChunkWriter writer;
    std::ostream stream(&writer);
    cereal::BinaryOutputArchive{stream}(values...);
    return std::move(writer.chunks);
}

/// The same, marked with glimt's version.
[[nodiscard]] Chunks pack(const auto&... values) { return to_chunks(std::string(version()), values...); }

/// Reads the version that `pack` wrote, and throws `Error` unless it is this one.
void check_version(cereal::BinaryInputArchive& archive);

/// Throws `Error` if another version packed them, or they are cut short.
void unpack(ChunksView chunks, auto&... values) {
    ChunkReader reader(chunks);
    std::istream stream(&reader);
    cereal::BinaryInputArchive archive(stream);
    check_version(archive);
    archive(values...);
}

}  // namespace glimt

namespace cereal {

template <class Archive, class T>
    requires(std::is_aggregate_v<T> && !std::ranges::range<T> && !std::is_same_v<T, std::monostate>)
void serialize(Archive& archive, T& value) {
    boost::pfr::for_each_field(value, [&](auto& field) { archive(field); });
}

template <class Archive>
void serialize(Archive& archive, glimt::PassLayer& layer) {
    archive(layer.pass, layer.name);
}

/// The other side may not have the file, so its bytes go along.
template <class Archive>
void serialize(Archive& archive, glimt::ImageSource& source) {
    if constexpr (Archive::is_saving::value) {
        archive(glimt::bytes_of(source));
    } else {
        archive(source.bytes);
    }
    archive(source.path, source.width, source.height, source.heeds_profile, source.heeds_premultiplication,
            source.has_color_space);
}

/// The one view in plain data is a convention's name, which is only for finding it.
template <class Archive>
void serialize(Archive& /*archive*/, std::string_view& /*name*/) {}

template <class T>
    requires(std::is_class_v<T> && glimt::is_dense<T>())
void save(BinaryOutputArchive& archive, const std::vector<T>& items) {
    archive(items.size(), binary_data(items.data(), items.size() * sizeof(T)));
}

template <class T>
    requires(std::is_class_v<T> && glimt::is_dense<T>())
void load(BinaryInputArchive& archive, std::vector<T>& items) {
    size_t count = 0;
    archive(count);
    items.resize(count);
    archive(binary_data(items.data(), count * sizeof(T)));
}

}  // namespace cereal
