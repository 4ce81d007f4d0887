#include "targets.h"

#include <cli/files/test_kit_files.h>
#include <cli/ray_lines.h>
#include <glimt/base/files.h>
#include <glimt/base/gzip.h>
#include <glimt/image/read.h>
#include <glimt/image/write.h>
#include <glimt/inspect/description.h>
#include <glimt/inspect/summary.h>
#include <glimt/io/ies.h>
#include <glimt/io/vdb/read_records.h>
#include <glimt/render/resolve.h>
#include <glimt/session/session.h>
#include <glimt/store/checkpoint.h>
#include <glimt/store/container.h>
#include <glimt/store/shards.h>

#include <unistd.h>

#include <bit>
#include <cstdio>
#include <fstream>

namespace glimt::fuzz {
namespace {

namespace fs = std::filesystem;

const Execution one_thread{.threads = 1};

void ignore(const Message& /*message*/) {}

fs::path fixture(const char* name) { return fs::path(GLIMT_SOURCE_DIR) / "tests/cli/format-1" / name; }

/// The folder in which inputs lie, until the program ends.
class Folder {
  public:
    Folder() {
        std::string pattern = (fs::temp_directory_path() / "glimt-fuzz-XXXXXX").string();
        path_ = mkdtemp(pattern.data());
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] fs::path operator/(const std::string& name) const { return path_ / name; }

  private:
    fs::path path_;
};

fs::path saved(const std::string& name, std::string_view bytes) {
    static const Folder folder;
    fs::remove(folder / name);  // Some file systems flush a file that is cut to nothing and written again.
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
}

void try_scene(const fs::path& path, bool renders) {
    constexpr size_t most_parts = 1000, most_triangles = 20'000;
    Input input = read_input(path, {}, ignore);
    if (!renders || input.scene.objects.size() > most_parts || summarize(input.scene).total.triangles > most_triangles)
        return;
    (void)to_text(describe(input.scene));
    // The studio's own sky takes longer to set up than thousands of files take to read.
    const auto sky =
        input.scene.wants_studio ? std::make_shared<const Image>(2, 1, 1, std::vector{1.0f, 3.0f}) : nullptr;
    const Options tiny{.overrides = {.size = {{4, 3}}, .environment = {.image = sky}, .moment = 0.5, .shutter = 0.25},
                       .spp = 2,
                       .max_depth = 4,
                       .passes = {Pass::Uv, Pass::Motion, Pass::Albedo},
                       .execution = one_thread};
    (void)encode_picture("x.png", Session(std::move(input), {}, {}).render(tiny, {}).picture);
}

/// With the checksum put right, which no fuzzer would guess.
std::string resealed(std::string_view bytes) {
    std::string contents(bytes.substr(0, bytes.size() - min(bytes.size(), sizeof(uint32_t))));
    const auto seal = std::bit_cast<std::array<char, sizeof(uint32_t)>>(checksum(contents));
    return contents.append(seal.data(), seal.size());
}

const Renderer& card() {
    static const Scene scene = read_input(fixture("card.json"), {}, ignore).scene;
    static const Renderer renderer(scene, one_thread);
    return renderer;
}

void try_checkpoint(std::string_view bytes) {
    static const auto job = Container(fixture("card.checkpoint"), "checkpoint").field<Fingerprint>("job");
    Accumulation resumed =
        load_checkpoint(saved("x.checkpoint", resealed(bytes)), card(), {.method = {.learns = false}}, job, ignore);
    accumulate(resumed, card(), {.samples = resumed.samples + 1});
    (void)encode_picture("x.png", resolve(resumed, card(), resumed.request));
}

/// As the first of the stored job's two, and else as the only one.
void try_shard(std::string_view bytes) {
    static const std::string second = read_file(fixture("card.2.shard"));
    std::vector shards{resealed(bytes)};
    if (bytes.find(R"("shards":2)") != std::string_view::npos) shards.push_back(second);
    const Picture picture = merge_shards(std::move(shards), ignore);
    (void)encode_picture("x.png", picture);
    write_picture(saved("x.exr", ""), picture);
}

void try_rays(std::string_view bytes) {
    if (std::freopen(saved("x.rays", bytes).c_str(), "rb", stdin) == nullptr) std::abort();
    for (cli::RayLines lines; lines.wait();) {
        while (const std::optional<RayRange> ray = lines.next()) (void)card().caster().trace({&*ray, 1});
    }
}

/// What glimt-vdb writes for a density, and for a grid of emission that the file may lack.
void try_grid_records(std::string_view bytes) {
    constexpr size_t most_blocks = 64;
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> records(std::fopen(saved("x.grids", bytes).c_str(), "rb"),
                                                                  std::fclose);
    const std::array requests{GridRequest{}, GridRequest{"flames", false}};
    const std::vector<Voxels> grids = read_grid_records(records.get(), requests, {"x.vdb"});
    for (const Voxels& grid : grids) {
        Medium medium;
        if (grid.blocks().size() <= most_blocks) set_grid(medium, grid);
    }
}

}  // namespace

std::map<std::string, Target> make_targets(unsigned render_every) {
    const auto renders = [=](std::string_view bytes) { return checksum(bytes) % render_every == 0; };
    std::map<std::string, Target> targets{{"checkpoint", try_checkpoint}, {"shard", try_shard}, {"rays", try_rays}};
    for (const std::string kind : {"json", "pbrt", "gltf", "glb", "obj", "ply", "stl", "usda", "dae"}) {
        targets[kind] = [=](std::string_view bytes) { try_scene(saved("x." + kind, bytes), renders(bytes)); };
    }
    targets["mtl"] = [=](std::string_view bytes) {
        (void)saved("x.mtl", "newmtl a\n" + std::string(bytes));
        try_scene(saved("x.obj", "mtllib x.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), renders(bytes));
    };
    targets["grids"] = try_grid_records;
    targets["answers"] = [](std::string_view bytes) { (void)cli::read_answers(saved("x.answers", bytes), 3); };
    targets["ies"] = [](std::string_view bytes) { (void)parse_ies(bytes, "x.ies"); };
    targets["image"] = [](std::string_view bytes) { (void)decode_image(std::string(bytes), {"x.image"}); };
    return targets;
}

}  // namespace glimt::fuzz
