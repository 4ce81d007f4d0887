// tinyobjloader reads a wrong number as 0, checks no index and knows no line numbers. So it is fed one checked and
// tidied statement at a time, and whatever it reports belongs to the statement that it was last given.

#include <glimt/base/text.h>
#include <glimt/io/obj/contents.h>
#include <glimt/io/obj/digest.h>
#include <glimt/io/obj/statements.h>

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <charconv>
#include <istream>
#include <map>
#include <utility>

namespace glimt::obj {
namespace {

/// Whether `word` is v, v/vt, v//vn or v/vt/vn, in whole numbers other than 0.
bool is_corner(std::string_view word) {
    if (word.starts_with('/') || std::ranges::count(word, '/') > 2) return false;
    while (!word.empty()) {
        std::string_view field = word.substr(0, word.find('/'));
        word.remove_prefix(min(field.size() + 1, word.size()));
        if (field.empty()) continue;
        if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
        const char* const last = std::to_address(field.end());
        int index = 0;
        if (std::from_chars(std::to_address(field.begin()), last, index).ptr != last || index == 0) return false;
    }
    return true;
}

/// The file names on an `mtllib` line, which may hold blanks: each ends with ".mtl" or with the line.
std::vector<std::string> library_names(std::string_view text) {
    std::vector<std::string> names;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view word = take_word(rest);
        if (!rest.empty() && !lower_case(word).ends_with(".mtl")) continue;
        names.emplace_back(text.data(), word.data() + word.size());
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

class Reader : public std::streambuf {
  public:
    explicit Reader(const std::filesystem::path& path) : in_(path) {}

    Contents read(const Warn& warn) {
        tinyobj::callback_t callbacks;
        callbacks.vertex_cb = [](void* self, double x, double y, double z, double /*weight*/) {
            static_cast<Reader*>(self)->contents_.positions.push_back({x, y, z});
        };
        callbacks.texcoord_cb = [](void* self, double u, double v, double /*w*/) {
            static_cast<Reader*>(self)->contents_.uvs.push_back({static_cast<float>(u), static_cast<float>(v)});
        };
        callbacks.normal_cb = [](void* self, double x, double y, double z) {
            static_cast<Reader*>(self)->add_normal({x, y, z});
        };
        callbacks.index_cb = [](void* self, tinyobj::index_t* corners, int count) {
            static_cast<Reader*>(self)->add_face({corners, static_cast<size_t>(count)});
        };
        std::istream stream(this);
        stream.exceptions(std::ios::badbit);  // Lets our errors through.
        tinyobj::LoadObjWithCallback(stream, callbacks, this);

        if (contents_.faces.empty()) throw Error({in_.location().file, 1}, "the file has no faces");
        check(highest_position_, contents_.positions.size());
        check(highest_uv_, contents_.uvs.size());
        check(highest_normal_, contents_.normals.size());
        unsupported_.report("left out, as not supported", warn);
        if (zero_normal_) warn({*zero_normal_, "a vertex normal is zero or not finite; the face's own is used there"});
        return std::move(contents_);
    }

  protected:
    int_type underflow() override {
        tidy_.clear();
        while (tidy_.empty() && in_.next()) take_statement();
        setg(tidy_.data(), tidy_.data(), tidy_.data() + tidy_.size());
        return tidy_.empty() ? traits_type::eof() : traits_type::to_int_type(tidy_.front());
    }

  private:
    void take_statement() {
        const std::string_view keyword = in_.keyword();
        if (keyword == "v") {
            tidy_position();
        } else if (keyword == "vt") {
            tidy_numbers(1, 3);
        } else if (keyword == "vn") {
            tidy_normal();
        } else if (keyword == "f") {
            tidy_face();
        } else if (keyword == "o" || keyword == "g") {
            if (keyword == "o") object_name_ = in_.name();
            group_name_ = keyword == "g" && in_.name() != "default" ? in_.name() : "";
            group_.reset();
        } else if (keyword == "usemtl") {
            material_name_ = {std::string(in_.name()), in_.location()};
            material_.reset();
        } else if (keyword == "mtllib") {
            for (const std::string& name : library_names(in_.name()))
                contents_.libraries.push_back({name, in_.location()});
        } else if (keyword == "s") {
            smoothing_ =
                !in_.arguments().empty() && in_.arguments()[0] != "0" && lower_case(in_.arguments()[0]) != "off";
        } else {
            unsupported_.add(in_.location(), quote(in_.keyword_as_written()) + " statements");
        }
    }

    void tidy_numbers(size_t fewest, size_t most) {
        tidy_ += in_.keyword();
        for (const std::string_view word : in_.arguments()) tidy_.append(1, ' ').append(in_.checked_number(word));
        tidy_ += '\n';
        const size_t count = in_.arguments().size();
        if (count < fewest || count > most) {
            in_.fail(fmt::format("{} takes {} {} numbers, not {}", quote(in_.keyword()),
                                 count < fewest ? "at least" : "at most", count < fewest ? fewest : most, count));
        }
    }

    void tidy_position() {
        tidy_numbers(3, 7);  // x y z, then a weight that only curves use, or a colour.
        if (in_.arguments().size() > 4) unsupported_.add(in_.location(), "vertex colours");
    }

    void tidy_normal() {
        // Exporters write "nan" as the normal of a face without area.
        const auto is_lost = [](std::string_view word) { return !std::isfinite(to_number(word).value_or(0)); };
        if (std::ranges::any_of(in_.arguments(), is_lost)) {
            add_normal({});
        } else {
            tidy_numbers(3, 3);
        }
    }

    void tidy_face() {
        tidy_ += 'f';
        for (const std::string_view word : in_.arguments()) {
            if (!is_corner(word)) {
                in_.fail(quote(word) + " is not a valid index", "write v, v/vt, v//vn or v/vt/vn, counting from 1");
            }
            // After a last slash, tinyobjloader would read on into the next corner.
            tidy_.append(1, ' ').append(word.substr(0, word.find_last_not_of('/') + 1));
        }
        tidy_ += '\n';
        if (in_.arguments().size() >= 3) return;
        unsupported_.add(in_.location(), "faces of fewer than 3 corners");
        tidy_.clear();
    }

    void add_normal(Vector<double> normal) {
        contents_.normals.push_back(as<Normal>(cast<float>(direction_of(normal))));
        if (normal == Vector<double>{} && !zero_normal_) zero_normal_ = in_.location();
    }

    void add_face(std::span<const tinyobj::index_t> corners) {
        contents_.faces.push_back(
            {contents_.corners.size(), static_cast<uint32_t>(corners.size()), group(), material()});
        for (const tinyobj::index_t& corner : corners) {
            contents_.corners.push_back({resolve(corner.vertex_index, contents_.positions.size(), highest_position_),
                                         resolve(corner.texcoord_index, contents_.uvs.size(), highest_uv_),
                                         resolve(corner.normal_index, contents_.normals.size(), highest_normal_)});
        }
        if (smoothing_ && corners.front().normal_index == 0) {
            unsupported_.add(in_.location(), "smoothing groups (faces without normals are flat)");
            smoothing_ = false;
        }
    }

    /// A negative index counts back from the last of the `count` so far.
    uint32_t resolve(int index, size_t count, HighestIndex& highest) const {
        const int64_t absolute = index < 0 ? static_cast<int64_t>(count) + index + 1 : index;
        if (index < 0 && absolute < 1) {
            in_.fail(fmt::format("the {} index {} is out of range: {} come before it", highest.noun, index, count));
        }
        if (absolute > highest.index) highest = {highest.noun, static_cast<uint32_t>(absolute), in_.line()};
        return static_cast<uint32_t>(absolute);
    }

    void check(const HighestIndex& highest, size_t count) const {
        if (highest.index <= count) return;
        throw Error({in_.location().file, highest.line}, fmt::format("the {} index {} is out of range: the file has {}",
                                                                     highest.noun, highest.index, count));
    }

    uint32_t group() {
        if (group_) return *group_;
        const auto [entry, is_new] = groups_.try_emplace({object_name_, group_name_}, contents_.groups.size());
        if (is_new) contents_.groups.push_back(group_name_.empty() ? object_name_ : group_name_);
        return group_.emplace(entry->second);
    }

    uint32_t material() {
        if (material_) return *material_;
        const auto [entry, is_new] = materials_.try_emplace(material_name_.name, contents_.materials.size());
        if (is_new) contents_.materials.push_back(material_name_);
        return material_.emplace(entry->second);
    }

    Statements in_;
    std::string tidy_;
    Contents contents_;

    std::string object_name_, group_name_;
    Mention material_name_;
    /// The indices of the names above, once a face has needed them.
    std::optional<uint32_t> group_, material_;
    std::map<std::pair<std::string, std::string>, uint32_t> groups_;
    std::map<std::string, uint32_t> materials_;
    bool smoothing_ = false;

    HighestIndex highest_position_{"vertex"}, highest_uv_{"texture coordinate"}, highest_normal_{"normal"};
    Digest unsupported_;
    std::optional<Location> zero_normal_;
};

}  // namespace

Contents read_contents(const std::filesystem::path& path, const Warn& warn) { return Reader(path).read(warn); }

}  // namespace glimt::obj
