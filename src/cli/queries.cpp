#include <glimt/render/cameras.h>
#include <glimt/render/probe.h>

#include "commands.h"
#include "input.h"
#include "json.h"
#include "ray_lines.h"

#include <fmt/compile.h>

#include <cstdio>

namespace glimt::cli {
namespace {

struct Staged {
    explicit Staged(const Arguments& arguments)
        : scene(load_input(arguments)),
          stage(set_stage(scene, arguments.execution)),
          probe(scene, *stage, arguments.execution) {}

    Scene scene;
    std::unique_ptr<Stage> stage;
    Probe probe;
};

/// Writes a JSON line for each ray, without building a tree for each.
class ContactPrinter {
  public:
    explicit ContactPrinter(const Scene& scene) : scene_(scene), names_(scene.objects.size()) {}

    void print(const Probe::Contacts& contacts) {
        text_.clear();
        for (const std::optional<Contact>& contact : contacts) {
            if (contact) {
                add(*contact);
            } else {
                text_.append(std::string_view("{\"hit\":false}\n"));
            }
        }
        if (std::fwrite(text_.data(), 1, text_.size(), stdout) != text_.size() || std::fflush(stdout) != 0) {
            throw Error({"standard output"}, "cannot write");
        }
    }

  private:
    void add(const Contact& hit) {
        std::string& name = names_[hit.object];
        if (name.empty()) name = to_text(scene_.objects[hit.object].name);
        add_numbers(R"({"hit":true,"t":)", {hit.t});
        add_numbers(R"(,"position":[)", {hit.position.x, hit.position.y, hit.position.z});
        add_numbers(R"(],"normal":[)", {hit.normal.x, hit.normal.y, hit.normal.z});
        add_numbers(hit.front ? R"(],"front":true,"barycentric":[)" : R"(],"front":false,"barycentric":[)",
                    {hit.weights.w0, hit.weights.w1, hit.weights.w2});
        add_numbers(R"(],"uv":[)", {hit.uv.x, hit.uv.y});
        fmt::format_to(fmt::appender(text_), FMT_COMPILE("],\"object\":{},\"id\":{},\"primitive\":{}}}\n"), name,
                       id_of(scene_, hit.object), hit.primitive);
    }

    void add_numbers(std::string_view before, std::initializer_list<double> numbers) {
        for (const double number : numbers) {
            text_.append(std::exchange(before, ","));
            fmt::format_to(fmt::appender(text_), FMT_COMPILE("{}"), number + 0.0);  // Adding zero turns -0 into 0.
        }
    }

    const Scene& scene_;
    /// As JSON, once they have been needed.
    std::vector<std::string> names_;
    fmt::memory_buffer text_;
};

}  // namespace

ExitStatus trace(const Arguments& arguments) {
    const Staged input(arguments);
    ContactPrinter printer(input.scene);
    std::vector<RayRange> rays;
    const auto answer = [&] {
        printer.print(input.probe.trace(rays, arguments.cull_backfaces));
        rays.clear();
    };
    for (RayLines lines; lines.wait(); answer()) {
        try {
            while (const std::optional<RayRange> ray = lines.next()) {
                if (const auto cause = input.probe.objection(*ray)) throw Error(lines.location(), *cause);
                rays.push_back(*ray);
            }
        } catch (const Error&) {
            answer();
            throw;
        }
    }
    return ExitStatus::Done;
}

ExitStatus pick(const Arguments& arguments) {
    const Staged input(arguments);
    const Vector2<double> point{arguments.point.x, arguments.point.y};
    ContactPrinter(input.scene).print(input.probe.pick({&point, 1}, arguments.cull_backfaces));
    return ExitStatus::Done;
}

ExitStatus project(const Arguments& arguments) {
    const Staged input(arguments);
    const Sighting seen = input.probe.project({&arguments.point, 1}).front();
    fmt::print("{}", to_line({{"pixel", seen.pixel ? Json{seen.pixel->x, seen.pixel->y} : Json()},
                              {"depth", seen.depth + 0.0},
                              {"in_frame", seen.in_frame},
                              {"visible", seen.visible},
                              {"camera", cameras_drawn(input.scene).front().name}}));
    return ExitStatus::Done;
}

}  // namespace glimt::cli
