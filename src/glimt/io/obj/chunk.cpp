// tinyobjloader reads a malformed number as 0, checks no index and reports no lines. So a first pass checks each
// statement and writes the geometry out in a normal form, which tinyobjloader then parses.

#include <glimt/base/text.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/obj/chunk.h>
#include <glimt/io/obj/statements.h>
#include <glimt/io/words.h>

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace glimt::obj {
namespace {

using words::is_keyword;

/// How many fields a corner v, v/vt, v//vn or v/vt/vn has; 0 unless they are whole numbers that an int holds, and v is
/// not 0. Some exporters write 0 for the others where they have none.
int count_fields(std::string_view word) {
    int fields = 0;
    for (size_t at = 0; at < word.size(); ++at) {
        if (++fields == 2 && word[at] == '/') continue;
        if (word[at] == '-' || word[at] == '+') ++at;
        const size_t first = at;
        int64_t index = 0;
        for (; at < word.size() && word[at] != '/'; ++at) {
            index = index * 10 + (word[at] - '0');
            if (word[at] < '0' || word[at] > '9' || index > std::numeric_limits<int>::max()) return 0;
        }
        if (at == first || fields > 3 || (fields == 1 && index == 0)) return 0;
    }
    return fields;
}

/// Whether a number is NaN or infinite. Exporters write "nan" for attributes of degenerate faces.
bool has_non_finite(std::span<const std::string_view> numbers) {
    return std::ranges::any_of(numbers, [](std::string_view word) {
        const bool has_letter = std::ranges::any_of(word, [](char letter) { return letter > '9'; });
        return has_letter && !std::isfinite(words::to_number(word).value_or(0));
    });
}

class ChunkParser {
  public:
    ChunkParser(std::string_view text, const std::string& file) : in_(text, file) { normalized_.reserve(text.size()); }

    Chunk parse() && {
        size_t checked = 0;
        try {
            for (; in_.next(); checked = normalized_.size()) take_statement();
        } catch (const Error& error) {
            chunk_.error = error.message();
            normalized_.resize(checked);
        }
        chunk_.line_count = in_.lines_ended();
        read_geometry();
        for (const uint32_t index : bad_positions_) chunk_.positions[index].x = infinity<double>;
        return std::move(chunk_);
    }

  private:
    void read_geometry() {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, double x, double y, double z, double /*weight*/) {
            static_cast<ChunkParser*>(self)->chunk_.positions.push_back({x, y, z});
        };
        callbacks.texcoord_cb = [](void* self, double u, double v, double /*w*/) {
            static_cast<ChunkParser*>(self)->chunk_.uvs.push_back({static_cast<float>(u), static_cast<float>(v)});
        };
        callbacks.normal_cb = [](void* self, double x, double y, double z) {
            static_cast<ChunkParser*>(self)->add_normal({x, y, z});
        };
        callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            for (const tinyobj::index_t& corner : std::span(corners, count)) {
                static_cast<ChunkParser*>(self)->chunk_.corners.push_back(
                    {corner.vertex_index, corner.texcoord_index, corner.normal_index});
            }
        };
        std::istringstream stream(std::move(normalized_));
        tinyobj::LoadObjWithCallback(stream, callbacks, this);
    }

    void take_statement() {
        const std::string_view keyword = in_.keyword();
        if (is_keyword(keyword, "v")) {
            normalize_position();
            ++position_count_;
        } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
            normalize_face();
        } else if (is_keyword(keyword, "vt")) {
            normalize_uv();
            ++uv_count_;
        } else if (is_keyword(keyword, "vn")) {
            normalize_normal();
            normal_lines_.push_back(in_.line());
        } else {
            keep_statement(keyword);
        }
    }

    void keep_statement(std::string_view keyword) {
        chunk_.statements.push_back({in_.line(), chunk_.faces.size(), std::string(keyword), std::string(in_.name())});
    }

    /// Checks the count of numbers, and writes out the first three.
    void normalize_numbers(std::string_view keyword, size_t fewest, size_t most) {
        const std::span numbers = in_.arguments();
        normalized_ += keyword;
        for (const std::string_view word : numbers.first(min(numbers.size(), size_t{3})))
            in_.append_number(word, normalized_);
        normalized_ += '\n';
        if (numbers.size() < fewest) {
            in_.fail_as_incomplete(
                fmt::format("{} takes at least {} numbers, not {}", quote(keyword), fewest, numbers.size()));
        }
        if (numbers.size() > most) skip_spare(numbers.subspan(most));
    }

    /// Skips extra numbers. Other words are an error, since a line break may be missing.
    void skip_spare(std::span<const std::string_view> numbers) {
        for (const std::string_view word : numbers) (void)in_.number(word);
        if (!chunk_.spare_value) chunk_.spare_value = in_.line();
    }

    /// x, y and z are followed by a weight that only curves use, or by a colour with or without alpha.
    void normalize_position() {
        if (in_.arguments().size() >= 3 && has_non_finite(in_.arguments().first(3))) {
            normalized_ += "v 0 0 0\n";
            bad_positions_.push_back(position_count_);
            if (!chunk_.bad_position) chunk_.bad_position = in_.line();
            return;
        }
        normalize_numbers("v", 3, 7);
        const std::span more = in_.arguments().subspan(3, min(in_.arguments().size() - 3, size_t{4}));
        if (has_non_finite(more)) {
            if (!chunk_.bad_color) chunk_.bad_color = in_.line();
            return;
        }
        VertexColor color{};
        for (size_t i = 0; i < more.size(); ++i) color.at(i) = static_cast<float>(in_.number(more[i]));
        if (more.size() == 2 && in_.is_unfinished()) in_.fail_as_incomplete("a vertex's colour takes 3 numbers, not 2");
        if (more.size() == 2) skip_spare(more);
        if (more.size() < 3) return;
        color[3] = 1;
        chunk_.colors.resize(position_count_);
        chunk_.colors.push_back(color);
    }

    void normalize_uv() {
        if (has_non_finite(in_.arguments())) {
            normalized_ += "vt 0 0\n";
            if (!chunk_.bad_uv) chunk_.bad_uv = in_.line();
        } else {
            normalize_numbers("vt", 1, 3);
        }
    }

    void normalize_normal() {
        if (has_non_finite(in_.arguments())) {
            normalized_ += "vn 0 0 0\n";
        } else {
            normalize_numbers("vn", 3, 3);
        }
    }

    void normalize_face() {
        if (in_.arguments().size() > corner_limit) throw too_many_corners(in_.location());
        const size_t start = normalized_.size();
        normalized_ += 'f';
        int fields_before = 0, fields = 0;
        for (std::string_view word : in_.arguments()) {
            const std::string_view written = word;
            while (word.ends_with('/')) word.remove_suffix(1);  // tinyobjloader would read on into the next corner.
            fields_before = std::exchange(fields, count_fields(word));
            if (fields == 0) {
                in_.fail(quote(written) + " is not a valid index", "write v, v/vt, v//vn or v/vt/vn, counting from 1");
            }
            normalized_ += ' ';
            normalized_ += word;
        }
        const bool is_short = in_.arguments().size() < 3;
        if (in_.is_unfinished() && (is_short || fields < fields_before))
            in_.fail_as_incomplete("the face is incomplete");
        if (is_short) {
            keep_statement("f");
            normalized_.resize(start);
            return;
        }
        normalized_ += '\n';
        chunk_.faces.push_back({in_.line(),
                                static_cast<uint32_t>(in_.arguments().size()),
                                {position_count_, uv_count_, static_cast<uint32_t>(normal_lines_.size())}});
    }

    void add_normal(Vector<double> normal) {
        if (normal == Vector<double>{} && !chunk_.bad_normal) chunk_.bad_normal = normal_lines_[chunk_.normals.size()];
        chunk_.normals.push_back(as<Normal>(cast<float>(direction_of(normal))));
    }

    Statements in_;
    /// The geometry in its normal form, and what it holds so far.
    std::string normalized_;
    uint32_t position_count_ = 0, uv_count_ = 0;
    std::vector<int> normal_lines_;
    std::vector<uint32_t> bad_positions_;
    Chunk chunk_;
};

}  // namespace

Chunk parse_chunk(std::string_view text, const std::string& file) { return ChunkParser(text, file).parse(); }

}  // namespace glimt::obj
