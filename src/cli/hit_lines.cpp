#include <cli/hit_lines.h>
#include <glimt/base/json.h>

#include <fmt/compile.h>

namespace glimt::cli {

std::string_view HitLines::text_of(const RayCaster::ExactHits& exact_hits) {
    text_.clear();
    for (const std::optional<ExactHit>& exact_hit : exact_hits) {
        if (exact_hit) {
            add(*exact_hit);
            text_.push_back('\n');
        } else {
            text_.append(std::string_view("{\"hit\":false}\n"));
        }
    }
    return {text_.data(), text_.size()};
}

std::string_view HitLines::text_of(std::span<const std::vector<ExactHit>> lists) {
    text_.clear();
    for (const std::vector<ExactHit>& hits : lists) {
        text_.append(std::string_view(R"({"hits":[)"));
        for (const ExactHit& hit : hits) {
            if (&hit != hits.data()) text_.push_back(',');
            add(hit);
        }
        text_.append(std::string_view("]}\n"));
    }
    return {text_.data(), text_.size()};
}

void HitLines::add(const ExactHit& hit) {
    std::string& name = names_[hit.object];
    if (name.empty()) name = to_text(scene_.objects[hit.object].name);
    add_numbers(R"({"hit":true,"t":)", {hit.t});
    add_numbers(R"(,"position":[)", {hit.position.x, hit.position.y, hit.position.z});
    add_numbers(R"(],"normal":[)", {hit.normal.x, hit.normal.y, hit.normal.z});
    add_numbers(hit.front ? R"(],"front":true,"barycentric":[)" : R"(],"front":false,"barycentric":[)",
                {hit.weights.w0, hit.weights.w1, hit.weights.w2});
    add_numbers(R"(],"uv":[)", {hit.uv.x, hit.uv.y});
    fmt::format_to(fmt::appender(text_), FMT_COMPILE("],\"object\":{},\"id\":{},\"primitive\":{}}}"), name,
                   id_of(scene_, hit.object), hit.primitive);
}

void HitLines::add_numbers(std::string_view before, std::initializer_list<double> numbers) {
    for (const double number : numbers) {
        text_.append(std::exchange(before, ","));
        fmt::format_to(fmt::appender(text_), FMT_COMPILE("{}"), number + 0.0);  // Adding zero turns -0 into 0.
    }
}

}  // namespace glimt::cli
