#include <glimt/base/files.h>
#include <glimt/base/process.h>
#include <glimt/io/unit_meshes.h>
#include <glimt/io/vdb/vdb.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace glimt {
namespace {

/// Beside the library or the program that this code is in, or in their installation's libexec.
std::string find_reader(const Location& file) {
    static const char within_this_code = 0;
    Dl_info library{};
    dladdr(&within_this_code, &library);
    std::error_code unknown;
    for (const std::filesystem::path own : {library.dli_fname != nullptr ? library.dli_fname : "", "/proc/self/exe"}) {
        if (!own.is_absolute()) continue;
        const std::filesystem::path folder = std::filesystem::canonical(own, unknown).parent_path();
        const bool is_multiarch = folder.parent_path().filename() == "lib";
        for (const char* place : {".", is_multiarch ? "../../libexec/glimt" : "../libexec/glimt"}) {
            if (exists(folder / place / "glimt-vdb", unknown)) return folder / place / "glimt-vdb";
        }
    }
    throw Error(file, "volume files need the program glimt-vdb, which is not beside this glimt",
                "build glimt with libopenvdb-dev and libnanovdb-dev, and keep the two together");
}

/// One run of glimt-vdb.
class ReaderProcess {
  public:
    ReaderProcess(const std::filesystem::path& path, std::span<const GridRequest> requests) : file_{path.string()} {
        std::vector<std::string> words{find_reader(file_), path.string()};
        for (const GridRequest& request : requests) words.push_back(request.name);
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) throw cannot_start({errno, std::generic_category()});
        output_.reset(fdopen(ends[0], "rb"));
        process_ = std::make_unique<ChildProcess>(std::move(words), ChildProcess::Setup{.output = ends[1]});
        close(ends[1]);
        if (process_->start_error()) throw cannot_start(process_->start_error());
    }

    ReaderProcess(const ReaderProcess&) = delete;
    ReaderProcess& operator=(const ReaderProcess&) = delete;

    ~ReaderProcess() { process_->kill(); }

    [[nodiscard]] std::FILE* output() const { return output_.get(); }

  private:
    [[nodiscard]] Error cannot_start(std::error_code why) const {
        return {file_, "cannot start glimt-vdb: " + why.message()};
    }

    Location file_;
    std::unique_ptr<FILE, int (*)(FILE*)> output_{nullptr, std::fclose};
    std::unique_ptr<ChildProcess> process_;
};

/// Those that the file has.
std::vector<Voxels> read_grids(const std::filesystem::path& path, std::span<const GridRequest> requests) {
    // This gives the usual errors for a file that is missing, empty or a Git LFS pointer.
    constexpr size_t small = 1024;
    if (first_bytes(path, small).size() < small) (void)read_file(path);
    const ReaderProcess reader(path, requests);
    return read_grid_records(reader.output(), requests, {path.string()});
}

}  // namespace

std::optional<Error> load_grid(Medium& medium, const GridFile& file, const Warn& warn) {
    try {
        std::vector<Voxels> grids = read_grids(file.path, file.requests);
        EmissionField emission;
        if (file.source && grids.size() > 1)
            emission = {{std::make_move_iterator(grids.begin() + 1), std::make_move_iterator(grids.end())},
                        file.source};
        set_grid(medium, grids.front(), std::move(emission));
    } catch (const Error& error) {
        medium.grid = std::make_shared<const DensityGrid>();
        return error;
    }
    if (medium.grid->nodes.size() == 1) {  // Every grid has the empty node.
        warn({file.at, "the volume's grid has no value above 0, so nothing of it is seen",
              "check the frame of the simulation, and which of the file's grids is named"});
    }
    return std::nullopt;
}

Mesh box_around(const Medium& medium) {
    const Box<double>& bounds = medium.grid->bounds;
    const Frame<double> placement = medium.placement * Frame<double>{center(bounds), scaling(diagonal(bounds) / 2.0)};
    Mesh box = unit_box();
    box.offset = as<Vector>(placement.origin);
    box.normals.clear();
    for (Point<float>& p : box.positions)
        p = as<Point>(cast<float>(to_world(placement.axes, as<Vector>(cast<double>(p)))));
    if (mirrors(placement.axes)) {
        for (auto& [a, b, c] : box.triangles) std::swap(b, c);
    }
    return box;
}

Part add_volume(Medium medium, SceneBuilder& builder) {
    medium.follows_objects = true;
    const uint32_t shape = builder.add_shape(box_around(medium));
    std::string name = medium.name;
    return {shape, builder.add_material({.name = std::move(name),
                                         .surface = InterfaceSurface{},
                                         .filling = builder.add_medium(std::move(medium))})};
}

Model read_vdb_model(const std::filesystem::path& path, std::string bytes, const ModelOptions& /*options*/,
                     SceneBuilder& builder, const Warn& warn) {
    if (without_gz(path) != path)
        throw Error({path.string()}, "this format cannot be read gzipped", "unpack it with gunzip");
    std::exchange(bytes, {}).clear();
    Medium medium{.name = path.stem().string(), .absorption = smoke_absorption, .scattering = smoke_scattering};
    if (const auto error = load_grid(medium, {path, {path.string()}}, warn)) throw Error(*error);
    return {.objects = {{.name = medium.name, .parts = {add_volume(medium, builder)}}}};
}

}  // namespace glimt
