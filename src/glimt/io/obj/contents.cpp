// A file is parsed in chunks on all threads. They are merged in order, since names and negative indices refer to
// earlier lines.

#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/mesh_builder.h>
#include <glimt/io/obj/chunk.h>
#include <glimt/io/obj/contents.h>
#include <glimt/io/obj/statements.h>
#include <glimt/io/obj/warning_list.h>
#include <glimt/io/words.h>

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <map>
#include <ranges>
#include <utility>

namespace glimt::obj {
namespace {

/// The file names on an `mtllib` line, which may hold blanks: each ends with ".mtl" or with the line.
std::vector<std::string> library_names(std::string_view text) {
    std::vector<std::string> names;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string word = lower_case(words::take_word(rest));
        if (!rest.empty() && !word.ends_with(".mtl") && !word.ends_with(".mtl\"")) continue;
        names.emplace_back(words::trim(text.substr(0, text.size() - rest.size())));
        text = rest;
    }
    return names;
}

/// The highest index of one kind, checked last, since a face may come before its vertices.
struct HighestIndex {
    std::string_view noun;
    uint32_t index = 0;
    int line = 0;
};

/// Leaves out the faces that have a corner that is not finite.
void drop_non_finite_faces(Contents& contents) {
    const auto is_usable = [&](const Corner& corner) { return is_finite(contents.positions[corner.position - 1]); };
    std::vector<Corner> corners;
    std::vector<uint32_t> counts;
    for (Run& run : contents.runs) {
        const size_t first_face = counts.size(), first_corner = corners.size();
        for_each_face(contents, run, [&](std::span<const Corner> face) {
            if (!std::ranges::all_of(face, is_usable)) return;
            corners.insert(corners.end(), face.begin(), face.end());
            counts.push_back(static_cast<uint32_t>(face.size()));
        });
        run = {first_face, counts.size() - first_face, first_corner, run.group, run.material, run.smoothing};
    }
    std::erase_if(contents.runs, [](const Run& run) { return run.face_count == 0; });
    contents.corners = std::move(corners);
    contents.corner_counts = std::move(counts);
}

class Merger {
  public:
    explicit Merger(std::string file) : file_(std::move(file)) {}

    void merge(const Chunk& chunk) {
        auto statement = chunk.statements.begin();
        std::span corners(chunk.corners);
        for (size_t i = 0; i <= chunk.faces.size(); ++i) {
            for (; statement != chunk.statements.end() && statement->earlier_faces == i; ++statement) apply(*statement);
            if (i == chunk.faces.size()) break;
            add_face(chunk.faces[i], corners.first(chunk.faces[i].corner_count));
            corners = corners.subspan(chunk.faces[i].corner_count);
        }
        if (chunk.error) throw Error(at(chunk.error->location.line), chunk.error->cause, chunk.error->fix);
        if (chunk.bad_normal && !bad_normal_) bad_normal_ = at(*chunk.bad_normal);
        if (chunk.bad_position && !bad_position_) bad_position_ = at(*chunk.bad_position);
        if (chunk.spare_value && !spare_value_) spare_value_ = at(*chunk.spare_value);
        if (chunk.bad_uv && !bad_uv_) bad_uv_ = at(*chunk.bad_uv);
        if (chunk.bad_color && !bad_color_) bad_color_ = at(*chunk.bad_color);

        const auto append = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
        if (!chunk.colors.empty()) contents_.colors.resize(contents_.positions.size());
        append(contents_.colors, chunk.colors);
        append(contents_.positions, chunk.positions);
        append(contents_.uvs, chunk.uvs);
        append(contents_.normals, chunk.normals);
        earlier_lines_ += chunk.line_count;
    }

    Contents finish(const Warn& warn) && {
        if (contents_.runs.empty()) throw no_faces();
        check(highest_[0], contents_.positions.size());
        check_attribute(highest_[1], contents_.uvs.size(), &Corner::uv, warn);
        check_attribute(highest_[2], contents_.normals.size(), &Corner::normal, warn);
        if (bad_position_) {
            drop_non_finite_faces(contents_);
            if (contents_.runs.empty()) throw no_finite_faces(*bad_position_);
            warn(bad_vertex(*bad_position_));
        }
        gather_unused(contents_.positions, contents_.corners | std::views::transform([](const Corner& corner) {
                                               return corner.position - 1;
                                           }));
        unsupported_.report("left out, as not supported", warn);
        if (spare_value_) warn({*spare_value_, "the statement has more numbers than it takes; those are skipped"});
        if (bad_normal_) warn({*bad_normal_, "a vertex normal is zero or not finite; the face's own is used there"});
        if (bad_uv_) warn({*bad_uv_, "a texture coordinate is not finite; 0 is used"});
        if (bad_color_) warn({*bad_color_, "a vertex colour is not finite, and is left out"});
        if (!contents_.colors.empty()) contents_.colors.resize(contents_.positions.size());
        decode_colors(contents_.colors, ColorCoding::SrgbFractions);
        return std::move(contents_);
    }

  private:
    [[nodiscard]] Location at(int line_in_chunk) const { return {file_, earlier_lines_ + line_in_chunk}; }

    [[nodiscard]] Error no_faces() const {
        if (contents_.positions.empty())
            return {{file_, 1}, "the file has no faces and no vertices: it is not OBJ, or is cut short"};
        return {
            {file_, 1},
            fmt::format("the file has no faces, only {} points: it is a point cloud, holds only lines or curves, or "
                        "is cut short",
                        contents_.positions.size()),
            "export it as a mesh"};
    }

    void apply(const Chunk::Statement& statement) {
        const std::string keyword = lower_case(statement.keyword);
        const std::string& name = statement.name;
        if (keyword == "o" || keyword == "g") {
            if (keyword == "o") object_name_ = to_utf8(name);
            group_name_ = keyword == "g" && name != "default" ? to_utf8(name) : "";
        } else if (keyword == "usemtl") {
            material_name_ = {to_utf8(name), at(statement.line)};
        } else if (keyword == "s") {
            smoothing_ = smoothing_group(name);
        } else if (keyword == "mtllib") {
            for (const std::string& file : library_names(name))
                contents_.libraries.push_back({to_utf8(file), at(statement.line)});
        } else {
            if (keyword == "maplib" || keyword == "call" || keyword == "shadow_obj" || keyword == "trace_obj") {
                for (std::string_view rest = name; !rest.empty();)
                    contents_.other_files.push_back({to_utf8(words::take_word(rest)), at(statement.line)});
            }
            unsupported_.add(at(statement.line), keyword == "f" ? "faces of fewer than 3 corners"
                                                                : quote(statement.keyword) + " statements");
            return;
        }
        is_run_open_ = false;
    }

    uint32_t smoothing_group(std::string_view arguments) {
        const std::string name = lower_case(words::take_word(arguments));
        if (name.empty() || name == "off" || words::to_number(name) == 0.0) return 0;
        return smoothing_groups_.try_emplace(name, smoothing_groups_.size() + 1).first->second;
    }

    void open_run() {
        const auto [group, is_new_group] = groups_.try_emplace({object_name_, group_name_}, contents_.groups.size());
        if (is_new_group) contents_.groups.push_back(group_name_.empty() ? object_name_ : group_name_);
        const auto [material, is_new] = materials_.try_emplace(material_name_.name, contents_.materials.size());
        if (is_new) contents_.materials.push_back(material_name_);
        contents_.runs.push_back(
            {contents_.corner_counts.size(), 0, contents_.corners.size(), group->second, material->second, smoothing_});
        is_run_open_ = true;
    }

    void add_face(const Chunk::Face& face, std::span<const std::array<int, 3>> corners) {
        if (!is_run_open_) open_run();
        ++contents_.runs.back().face_count;
        contents_.corner_counts.push_back(face.corner_count);
        for (const auto& [position, uv, normal] : corners) {
            contents_.corners.push_back(
                {resolve(position, contents_.positions.size() + face.earlier[0], face.line, highest_[0]),
                 resolve(uv, contents_.uvs.size() + face.earlier[1], face.line, highest_[1]),
                 resolve(normal, contents_.normals.size() + face.earlier[2], face.line, highest_[2])});
        }
    }

    /// A negative index counts back from the last of the `count` so far.
    uint32_t resolve(int index, size_t count, int line, HighestIndex& highest) const {
        const int64_t absolute = index < 0 ? static_cast<int64_t>(count) + index + 1 : index;
        if (index < 0 && absolute < 1) fail_on_index(index, count, line, highest.noun);
        if (absolute > highest.index) highest = {highest.noun, static_cast<uint32_t>(absolute), earlier_lines_ + line};
        return static_cast<uint32_t>(absolute);
    }

    [[noreturn]] void fail_on_index(int index, size_t count, int line, std::string_view noun) const {
        throw Error(at(line), fmt::format("the {} index {} is out of range: {} come before it", noun, index, count));
    }

    void check(const HighestIndex& highest, size_t count) const {
        if (highest.index <= count) return;
        throw Error({file_, highest.line}, fmt::format("the {} index {} is out of range: the file has {}", highest.noun,
                                                       highest.index, count));
    }

    /// Some exporters write all three indices whatever the mesh has.
    void check_attribute(const HighestIndex& highest, size_t count, uint32_t Corner::* index, const Warn& warn) {
        if (count > 0 || highest.index == 0) {
            check(highest, count);
            return;
        }
        warn({{file_, highest.line},
              fmt::format("each {} index is ignored: the file has none to point to", highest.noun)});
        for (Corner& corner : contents_.corners) corner.*index = 0;
    }

    std::string file_;
    int earlier_lines_ = 0;
    Contents contents_;

    std::string object_name_, group_name_;
    Reference material_name_;
    uint32_t smoothing_ = 0;
    bool is_run_open_ = false;
    std::map<std::pair<std::string, std::string>, uint32_t> groups_;
    std::map<std::string, uint32_t> materials_, smoothing_groups_;

    std::array<HighestIndex, 3> highest_{{{"vertex"}, {"texture coordinate"}, {"normal"}}};
    WarningList unsupported_;
    std::optional<Location> bad_position_, bad_normal_, bad_uv_, bad_color_, spare_value_;
};

}  // namespace

Contents read_contents(const std::filesystem::path& path, std::string bytes, const Warn& warn) {
    constexpr size_t chunk_size = size_t{1} << 17;  // A parsed chunk stays in cache until it is merged.
    const std::string file = path.string(), text = words::with_plain_spaces(as_text(std::move(bytes), path));
    std::string_view rest = words::without_padding(text);
    Merger merger(file);
    const auto cut = [&](tbb::flow_control& control) {
        if (rest.empty()) control.stop();
        return take_statements(rest, chunk_size);
    };
    const auto parse = [&](std::string_view statements) { return parse_chunk(statements, file); };
    const auto merge = [&](const Chunk& chunk) { merger.merge(chunk); };
    tbb::parallel_pipeline(4 * static_cast<size_t>(tbb::this_task_arena::max_concurrency()),
                           tbb::make_filter<void, std::string_view>(tbb::filter_mode::serial_in_order, cut) &
                               tbb::make_filter<std::string_view, Chunk>(tbb::filter_mode::parallel, parse) &
                               tbb::make_filter<Chunk, void>(tbb::filter_mode::serial_in_order, merge));
    return std::move(merger).finish(warn);
}

}  // namespace glimt::obj
