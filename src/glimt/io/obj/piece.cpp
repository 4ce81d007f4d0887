// tinyobjloader reads a malformed number as 0, checks no index and reports no lines. So a first pass checks each
// statement and writes the geometry out in a normal form, which tinyobjloader then parses.

#include <glimt/base/text.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/obj/piece.h>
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

/// Exporters write "nan" for what they work out from a face without area.
bool has_lost_number(std::span<const std::string_view> numbers) {
    return std::ranges::any_of(numbers, [](std::string_view word) {
        const bool has_letter = std::ranges::any_of(word, [](char letter) { return letter > '9'; });
        return has_letter && !std::isfinite(words::to_number(word).value_or(0));
    });
}

class PieceParser {
  public:
    PieceParser(std::string_view text, const std::string& file) : in_(text, file) { tidy_.reserve(text.size()); }

    Piece parse() && {
        size_t checked = 0;
        try {
            for (; in_.next(); checked = tidy_.size()) take_statement();
        } catch (const Error& error) {
            piece_.error = error.message();
            tidy_.resize(checked);
        }
        piece_.line_count = in_.lines_ended();
        read_geometry();
        for (const uint32_t index : lost_positions_) piece_.positions[index].x = infinity<double>;
        return std::move(piece_);
    }

  private:
    void read_geometry() {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, double x, double y, double z, double /*weight*/) {
            static_cast<PieceParser*>(self)->piece_.positions.push_back({x, y, z});
        };
        callbacks.texcoord_cb = [](void* self, double u, double v, double /*w*/) {
            static_cast<PieceParser*>(self)->piece_.uvs.push_back({static_cast<float>(u), static_cast<float>(v)});
        };
        callbacks.normal_cb = [](void* self, double x, double y, double z) {
            static_cast<PieceParser*>(self)->add_normal({x, y, z});
        };
        callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            for (const tinyobj::index_t& corner : std::span(corners, count)) {
                static_cast<PieceParser*>(self)->piece_.corners.push_back(
                    {corner.vertex_index, corner.texcoord_index, corner.normal_index});
            }
        };
        std::istringstream stream(std::move(tidy_));
        tinyobj::LoadObjWithCallback(stream, callbacks, this);
    }

    void take_statement() {
        const std::string_view keyword = in_.keyword();
        if (is_keyword(keyword, "v")) {
            tidy_position();
            ++position_count_;
        } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
            tidy_face();
        } else if (is_keyword(keyword, "vt")) {
            tidy_uv();
            ++uv_count_;
        } else if (is_keyword(keyword, "vn")) {
            tidy_normal();
            normal_lines_.push_back(in_.line());
        } else {
            keep_statement(keyword);
        }
    }

    void keep_statement(std::string_view keyword) {
        piece_.statements.push_back(
            {in_.line(), piece_.faces.size(), std::string(keyword), std::string(in_.name())});
    }

    /// Passes on the first three.
    void tidy_numbers(std::string_view keyword, size_t fewest, size_t most) {
        const std::span numbers = in_.arguments();
        tidy_ += keyword;
        for (const std::string_view word : numbers.first(min(numbers.size(), size_t{3})))
            in_.append_number(word, tidy_);
        tidy_ += '\n';
        if (numbers.size() < fewest) {
            in_.fail_as_incomplete(
                fmt::format("{} takes at least {} numbers, not {}", quote(keyword), fewest, numbers.size()));
        }
        if (numbers.size() > most) skip_spare(numbers.subspan(most));
    }

    /// Anything but a number may be another statement, whose line has lost its end.
    void skip_spare(std::span<const std::string_view> numbers) {
        for (const std::string_view word : numbers) (void)in_.number(word);
        if (!piece_.spare_value) piece_.spare_value = in_.line();
    }

    /// x, y and z are followed by a weight that only curves use, or by a colour with or without alpha.
    void tidy_position() {
        if (in_.arguments().size() >= 3 && has_lost_number(in_.arguments().first(3))) {
            tidy_ += "v 0 0 0\n";
            lost_positions_.push_back(position_count_);
            if (!piece_.lost_position) piece_.lost_position = in_.line();
            return;
        }
        tidy_numbers("v", 3, 7);
        const std::span more = in_.arguments().subspan(3, min(in_.arguments().size() - 3, size_t{4}));
        if (has_lost_number(more)) {
            if (!piece_.lost_color) piece_.lost_color = in_.line();
            return;
        }
        VertexColor color{};
        for (size_t i = 0; i < more.size(); ++i) color.at(i) = static_cast<float>(in_.number(more[i]));
        if (more.size() == 2 && in_.is_unfinished()) in_.fail_as_incomplete("a vertex's colour takes 3 numbers, not 2");
        if (more.size() == 2) skip_spare(more);
        if (more.size() < 3) return;
        color[3] = 1;
        piece_.colors.resize(position_count_);
        piece_.colors.push_back(color);
    }

    void tidy_uv() {
        if (has_lost_number(in_.arguments())) {
            tidy_ += "vt 0 0\n";
            if (!piece_.lost_uv) piece_.lost_uv = in_.line();
        } else {
            tidy_numbers("vt", 1, 3);
        }
    }

    void tidy_normal() {
        if (has_lost_number(in_.arguments())) {
            tidy_ += "vn 0 0 0\n";
        } else {
            tidy_numbers("vn", 3, 3);
        }
    }

    void tidy_face() {
        if (in_.arguments().size() > corner_limit) throw too_many_corners(in_.location());
        const size_t start = tidy_.size();
        tidy_ += 'f';
        int fields_before = 0, fields = 0;
        for (std::string_view word : in_.arguments()) {
            const std::string_view written = word;
            while (word.ends_with('/')) word.remove_suffix(1);  // tinyobjloader would read on into the next corner.
            fields_before = std::exchange(fields, count_fields(word));
            if (fields == 0) {
                in_.fail(quote(written) + " is not a valid index", "write v, v/vt, v//vn or v/vt/vn, counting from 1");
            }
            tidy_ += ' ';
            tidy_ += word;
        }
        const bool is_short = in_.arguments().size() < 3;
        if (in_.is_unfinished() && (is_short || fields < fields_before))
            in_.fail_as_incomplete("the face is incomplete");
        if (is_short) {
            keep_statement("f");
            tidy_.resize(start);
            return;
        }
        tidy_ += '\n';
        piece_.faces.push_back({in_.line(),
                                static_cast<uint32_t>(in_.arguments().size()),
                                {position_count_, uv_count_, static_cast<uint32_t>(normal_lines_.size())}});
    }

    void add_normal(Vector<double> normal) {
        if (normal == Vector<double>{} && !piece_.lost_normal) piece_.lost_normal = normal_lines_[piece_.normals.size()];
        piece_.normals.push_back(as<Normal>(cast<float>(direction_of(normal))));
    }

    Statements in_;
    /// The geometry in its normal form, and what it holds so far.
    std::string tidy_;
    uint32_t position_count_ = 0, uv_count_ = 0;
    std::vector<int> normal_lines_;
    std::vector<uint32_t> lost_positions_;
    Piece piece_;
};

}  // namespace

Piece parse_piece(std::string_view text, const std::string& file) { return PieceParser(text, file).parse(); }

}  // namespace glimt::obj
