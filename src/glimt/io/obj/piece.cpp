// tinyobjloader reads a wrong number as 0, checks no index and knows no line numbers. So it is fed one checked and
// tidied statement at a time, and whatever it reports belongs to the statement that it was last given.

#include <glimt/base/text.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/obj/piece.h>
#include <glimt/io/obj/statements.h>
#include <glimt/io/words.h>

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <istream>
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

class PieceParser : public std::streambuf {
  public:
    PieceParser(std::string_view text, const std::string& file) : in_(text, file) {}

    Piece parse() && {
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
            static_cast<PieceParser*>(self)->add_face({corners, static_cast<size_t>(count)});
        };
        std::istream stream(this);
        stream.exceptions(std::ios::badbit);  // Lets our errors through.
        try {
            tinyobj::LoadObjWithCallback(stream, callbacks, this);
        } catch (const Error& error) {
            piece_.error = error.message();
        }
        piece_.line_count = in_.lines_ended();
        return std::move(piece_);
    }

  protected:
    int_type underflow() override {
        tidy_.clear();
        while (tidy_.empty() && in_.next()) take_statement();
        if (tidy_.empty()) return traits_type::eof();
        tidy_ += '\n';
        setg(tidy_.data(), tidy_.data(), tidy_.data() + tidy_.size());
        return traits_type::to_int_type(tidy_.front());
    }

  private:
    void take_statement() {
        const std::string_view keyword = in_.keyword();
        if (is_keyword(keyword, "v")) {
            tidy_position();
        } else if (is_keyword(keyword, "f") || is_keyword(keyword, "fo")) {
            tidy_face();
        } else if (is_keyword(keyword, "vt")) {
            tidy_uv();
        } else if (is_keyword(keyword, "vn")) {
            tidy_normal();
        } else {
            keep_statement(keyword);
        }
    }

    void keep_statement(std::string_view keyword) {
        piece_.statements.push_back(
            {in_.line(), piece_.faces.size(), std::string(keyword), words::to_utf8(in_.name())});
    }

    /// Passes on the first three.
    void tidy_numbers(std::string_view keyword, size_t fewest, size_t most) {
        const std::span numbers = in_.arguments();
        tidy_ += keyword;
        for (const std::string_view word : numbers.first(min(numbers.size(), size_t{3})))
            in_.append_number(word, tidy_);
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
            piece_.positions.push_back({infinity<double>, 0, 0});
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
        piece_.colors.resize(piece_.positions.size());
        piece_.colors.push_back(color);
    }

    void tidy_uv() {
        if (has_lost_number(in_.arguments())) {
            piece_.uvs.emplace_back();
            if (!piece_.lost_uv) piece_.lost_uv = in_.line();
        } else {
            tidy_numbers("vt", 1, 3);
        }
    }

    void tidy_normal() {
        if (has_lost_number(in_.arguments())) {
            add_normal({});
        } else {
            tidy_numbers("vn", 3, 3);
        }
    }

    void tidy_face() {
        if (in_.arguments().size() > corner_limit) throw too_many_corners(in_.location());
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
        if (!is_short) return;
        keep_statement("f");
        tidy_.clear();
    }

    void add_normal(Vector<double> normal) {
        piece_.normals.push_back(as<Normal>(cast<float>(direction_of(normal))));
        if (normal == Vector<double>{} && !piece_.lost_normal) piece_.lost_normal = in_.line();
    }

    void add_face(std::span<const tinyobj::index_t> corners) {
        const auto count = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
        piece_.faces.push_back(
            {in_.line(), count(corners), {count(piece_.positions), count(piece_.uvs), count(piece_.normals)}});
        for (const tinyobj::index_t& corner : corners)
            piece_.corners.push_back({corner.vertex_index, corner.texcoord_index, corner.normal_index});
    }

    Statements in_;
    std::string tidy_;
    Piece piece_;
};

}  // namespace

Piece parse_piece(std::string_view text, const std::string& file) { return PieceParser(text, file).parse(); }

}  // namespace glimt::obj
