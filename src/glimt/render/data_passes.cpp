#include <glimt/render/arena.h>
#include <glimt/render/data_passes.h>
#include <glimt/render/flow.h>

#include <tbb/parallel_for.h>

namespace glimt {
namespace {

/// What a pixel's centre shows.
struct Seen {
    const Contact& contact;
    Vector<double> shading_normal;
    const StagedView& view;
    const Flow* flow;
};

Vector<double> value_of(Pass pass, const Seen& seen) {
    const Contact& contact = seen.contact;
    switch (pass) {
        case Pass::Depth:
            return {to_local(seen.view.exact.start, contact.position).z, 0, 0};
        case Pass::Range:
            return {contact.t, 0, 0};
        case Pass::Position:
            return as<Vector>(contact.position);
        case Pass::Normal:
            return seen.shading_normal;
        case Pass::CameraNormal:
            return to_local(seen.view.exact.start.axes, seen.shading_normal);
        case Pass::Uv:
            return {contact.uv.x, contact.uv.y, 0};
        case Pass::Motion: {
            const auto [x, y] = seen.flow->of(contact, seen.view);
            return {x, y, 0};
        }
        default:
            return {};
    }
}

std::vector<Vector<float>> normals_at(const Renderer& renderer, const Probe::Contacts& contacts) {
    std::vector<Query<float>> queries;
    std::vector<Hit<float>> hits;
    for (const std::optional<Contact>& contact : contacts) {
        if (!contact) continue;
        queries.push_back(contact->query);
        hits.push_back(contact->hit);
    }
    return shading_normals(renderer.world(), queries, hits);
}

void fill_pixels(std::map<PassLayer, Image>& passes, const Renderer& renderer, const Flow* flow,
                 std::span<const size_t> pixels) {
    const Region region = region_of(renderer.scene().image);
    std::vector<Vector2<double>> points;
    for (const size_t pixel : pixels) {
        const int row = static_cast<int>(pixel) / region.width, column = static_cast<int>(pixel) % region.width;
        points.push_back({region.x + column + 0.5, region.y + row + 0.5});
    }
    const Probe probe = renderer.probe();
    const Probe::Contacts contacts = probe.pick(points);
    const bool needs_normals = passes.contains(Pass::Normal) || passes.contains(Pass::CameraNormal);
    const std::vector<Vector<float>> normals =
        needs_normals ? normals_at(renderer, contacts) : std::vector<Vector<float>>(points.size());

    for (size_t i = 0, hits = 0; i < points.size(); ++i) {
        const std::optional<Contact>& contact = contacts[i];
        if (!contact) continue;
        const Seen seen{*contact, cast<double>(normals[hits++]), *probe.view_at(points[i]), flow};
        for (auto& [layer, image] : passes) {
            if (layer.pass == Pass::Id) {
                std::get<std::vector<uint32_t>>(image.values)[pixels[i]] = id_of(renderer.scene(), contact->object);
                continue;
            }
            const Vector<double> value = value_of(layer.pass, seen);
            for (int c = 0; c < image.channels; ++c) {
                floats_of(image)[pixels[i] * image.channels + c] = static_cast<float>(component(value, c) + 0.0);
            }
        }
    }
}

}  // namespace

std::map<PassLayer, Image> data_passes(const Renderer& renderer, const Request& request) {
    constexpr size_t span = 256;
    const Region region = region_of(renderer.scene().image);
    std::map<PassLayer, Image> passes;
    for (const Pass pass : request.passes) {
        if (is_data(pass)) passes[pass] = blank_pass(pass, region.width, region.height);
    }
    const auto flow =
        passes.contains(Pass::Motion) ? std::make_unique<Flow>(renderer.scene(), renderer.stage()) : nullptr;
    const size_t count = passes.empty() ? 0 : static_cast<size_t>(region.width) * region.height;
    arena_for(renderer.execution()).execute([&] {
        tbb::parallel_for(size_t{0}, count, span, [&](size_t first) {
            std::vector<size_t> ours;
            for (size_t pixel = first; pixel < min(first + span, count); ++pixel) {
                if (holds(request.shard, pixel, region.width)) ours.push_back(pixel);
            }
            fill_pixels(passes, renderer, flow.get(), ours);
        });
    });
    return passes;
}

}  // namespace glimt
