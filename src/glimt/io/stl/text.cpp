#include <glimt/base/text.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/scene_builder.h>
#include <glimt/io/stl/solids.h>
#include <glimt/io/words.h>

#include <fmt/core.h>

namespace glimt::stl {
namespace {

using words::is_keyword;

/// Line breaks are ordinary white space, except that they end a solid's name.
class Parser {
  public:
    Parser(std::string_view text, const std::string& file) : rest_(words::without_padding(text)), at_{file} {
        advance();
    }

    std::vector<Solid> solids(const Warn& warn) {
        std::vector<Solid> solids;
        while (!word_.empty()) {
            if (!is_keyword(word_, "solid")) fail("\"solid\"");
            Solid solid{.name = take_name("facet")};
            points_.clear();
            PolygonSplitter polygons(solid.mesh);
            while (accept("facet")) read_facet(polygons);
            if (is_keyword(word_, "end")) advance();
            if (!is_keyword(word_, "endsolid") && !is_keyword(word_, "solid")) fail(R"("facet" or "endsolid")");
            (void)take_name("solid");
            if (points_.empty()) continue;
            set_positions(solid.mesh, points_);
            solids.push_back(std::move(solid));
        }
        if (bad_vertex_ && solids.empty()) throw no_finite_faces(*bad_vertex_);
        if (bad_vertex_) warn(bad_vertex(*bad_vertex_));
        if (spare_value_) warn({*spare_value_, "a vertex has more than 3 numbers; those are skipped"});
        return solids;
    }

  private:
    void advance() {
        while (line_.empty() && !rest_.empty()) {
            line_ = words::trim(words::take_line(rest_));
            ++at_.line;
        }
        word_ = words::take_word(line_);
    }

    bool accept(std::string_view keyword) {
        if (!is_keyword(word_, keyword)) return false;
        advance();
        return true;
    }

    void expect(std::string_view keyword) {
        if (!accept(keyword)) fail(quote(keyword));
    }

    /// "endloop" or "end loop".
    void expect_end(std::string_view keyword) { expect(accept("end") ? keyword.substr(3) : keyword); }

    [[nodiscard]] bool is_last_word() const {
        return line_.empty() && rest_.find_first_not_of(" \t\r\n") == std::string_view::npos;
    }

    [[noreturn]] void fail(std::string_view expected) const {
        if (is_last_word()) throw Error(at_, fmt::format("the file is cut short: it ends before {}", expected));
        throw Error(at_, fmt::format("expected {}, not {}", expected, quote(word_)));
    }

    /// The rest of the line. In a file that is all one line, it ends at the keyword `next`.
    std::string take_name(std::string_view next) {
        const std::string_view whole = line_;
        const bool is_one_line = at_.line == 1 && rest_.find_first_not_of(" \t\r\n") == std::string_view::npos;
        for (std::string_view after = line_; !line_.empty(); line_ = after) {
            if (is_keyword(words::take_word(after), next) && is_one_line) break;
        }
        std::string name = to_utf8(words::trim(whole.substr(0, whole.size() - line_.size())));
        advance();
        return name;
    }

    double take_coordinate() {
        const std::optional<double> value = words::to_number(word_);
        if (!value && is_last_word()) fail("a number");
        if (!value || (std::isfinite(*value) && abs(*value) > magnitude_limit)) throw words::bad_number(at_, word_);
        if (!std::isfinite(*value) && !bad_vertex_) bad_vertex_ = at_;
        advance();
        return *value;
    }

    void read_facet(PolygonSplitter& polygons) {
        if (accept("normal")) {
            for (int i = 0; i < 3 && !is_keyword(word_, "outer"); ++i) advance();
        }
        expect("outer");
        expect("loop");
        const size_t first = points_.size();
        for (size_t corners = 0; corners < 3 || is_keyword(word_, "vertex"); ++corners) {
            if (corners == corner_limit) throw too_many_corners(at_);
            const int line = at_.line;
            expect("vertex");
            points_.push_back({take_coordinate(), take_coordinate(), take_coordinate()});
            for (; at_.line == line && words::to_number(word_); advance()) {
                if (!spare_value_) spare_value_ = at_;
            }
        }
        if (std::ranges::all_of(std::span(points_).subspan(first), [](Point<double> p) { return is_finite(p); })) {
            for (size_t i = first; i < points_.size(); ++i) polygons.add_corner(static_cast<uint32_t>(i), points_[i]);
            polygons.close();
        } else {
            points_.resize(first);
        }
        expect_end("endloop");
        expect_end("endfacet");
    }

    std::string_view rest_, line_, word_;
    Location at_;
    std::vector<Point<double>> points_;
    /// The first of each.
    std::optional<Location> bad_vertex_, spare_value_;
};

}  // namespace

std::vector<Solid> parse_text(std::string_view text, const std::string& file, const Warn& warn) {
    return Parser(text, file).solids(warn);
}

}  // namespace glimt::stl
