#include <cli/commands/commands.h>
#include <cli/hit_lines.h>
#include <cli/input.h>
#include <cli/ray_lines.h>
#include <glimt/base/json.h>
#include <glimt/render/cameras.h>
#include <glimt/render/query/ray_caster.h>

#include <cstdio>

namespace glimt::cli {
namespace {

struct QueryInput {
    explicit QueryInput(const Arguments& arguments)
        : scene(load_input(arguments)),
          compiled(compile_scene(scene, arguments.execution)),
          caster(scene, *compiled, arguments.execution) {}

    Scene scene;
    std::unique_ptr<CompiledScene> compiled;
    RayCaster caster;
};

void print_at_once(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
        throw Error({"standard output"}, "cannot write");
    }
}

}  // namespace

ExitStatus trace(const Arguments& arguments) {
    const QueryInput input(arguments);
    HitLines answers(input.scene);
    std::vector<RayRange> rays;
    const auto answer = [&] {
        print_at_once(arguments.all_hits ? answers.text_of(input.caster.trace_all(rays, arguments.cull_backfaces))
                                         : answers.text_of(input.caster.trace(rays, arguments.cull_backfaces)));
        rays.clear();
    };
    for (RayLines lines; lines.wait(); answer()) {
        try {
            while (const std::optional<RayRange> ray = lines.next()) {
                if (const auto cause = input.caster.why_invalid(*ray)) throw Error(lines.location(), *cause);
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
    const QueryInput input(arguments);
    const Vector2<double> point{arguments.point.x, arguments.point.y};
    print_at_once(HitLines(input.scene).text_of(input.caster.pick({&point, 1}, arguments.cull_backfaces)));
    return ExitStatus::Done;
}

ExitStatus project(const Arguments& arguments) {
    const QueryInput input(arguments);
    const Sighting seen = input.caster.project({&arguments.point, 1}).front();
    fmt::print("{}", to_line({{"pixel", seen.pixel ? Json{seen.pixel->x, seen.pixel->y} : Json()},
                              {"depth", seen.depth + 0.0},
                              {"in_frame", seen.in_frame},
                              {"visible", seen.visible},
                              {"camera", cameras_drawn(input.scene).front().name}}));
    return ExitStatus::Done;
}

}  // namespace glimt::cli
