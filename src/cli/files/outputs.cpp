#include <cli/files/destination.h>
#include <cli/files/outputs.h>
#include <cli/input.h>
#include <cli/log.h>
#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/image/read.h>
#include <glimt/image/write.h>
#include <glimt/scene/light_groups.h>
#include <glimt/store/shards.h>

#include <algorithm>

namespace glimt::cli {
namespace {

namespace fs = std::filesystem;

/// The file whose mark speaks for `file`: a pass in PFM has none, and goes by its picture's.
const fs::path& marked_file(const fs::path& file, const fs::path& output) {
    return extension_of(file) == ".pfm" ? output : file;
}

std::set<PassLayer> layers_to_write(const Arguments& arguments, const Scene& scene) {
    std::set<PassLayer> all;
    if (arguments.shard) return all;
    for (const Pass pass : arguments.passes) {
        for (const PassLayer& layer : layers_of(pass, light_groups_of(scene))) all.insert(layer);
    }
    return all;
}

size_t pixels_in(const fs::path& file) try { return pixel_count(read_image(file)); } catch (const std::exception&) {
    return SIZE_MAX;  // What cannot be judged is kept.
}

Message name_is_taken(const fs::path& usual, const fs::path& other) {
    return {{usual.string()},
            fmt::format("this name, or that of one of its passes, is taken by a file that is not glimt's own, so the "
                        "render goes to {}",
                        other.string()),
            "name the output with -o"};
}

}  // namespace

void check_checkpoint_path(const fs::path& path, const Arguments& arguments) {
    if (path.empty() || arguments.cluster) return;
    if (std::error_code unknown; is_directory(path, unknown)) {
        throw Error({path.string()}, "cannot write the checkpoint: it is a folder",
                    "name a file; or, if it is a cluster's checkpoint, go on from it on a cluster");
    }
    check_writable(path);
}

Outputs::Outputs(const Arguments& arguments, const Batch& batch)
    : arguments_(arguments),
      passes_(layers_to_write(arguments, batch.session->scene())),
      inputs_(batch.session->input_files(batch.options)),
      default_(default_output(arguments, batch.session->scene())) {
    const std::vector<BatchItem>& items = batch.items;
    // All the pictures of a batch get the same name. Only `for_finished` reads the files whole.
    const auto is_taken = [&](const BatchItem& item) {
        const fs::path output = outputs_of(item).front();
        // A frame that is skipped is not replaced, and may be from a release that left no mark.
        if (arguments.skip_existing && item.frame && are_finished(item) && !inputs_.contains(output)) return false;
        return !is_free(output, peek_mark);
    };
    if (arguments.outputs.empty()) {
        const auto first_taken = std::ranges::find_if(items, is_taken);
        while (std::ranges::any_of(items, is_taken)) ++choice_;
        if (first_taken != items.end())
            renaming_ = name_is_taken(named_for(*first_taken, default_, arguments), outputs_of(*first_taken).front());
    }
    const auto check = [&](const fs::path& file) {
        inputs_.check(file);
        check_writable(file);
    };
    if (!arguments.stats.empty()) {
        check(arguments.stats);
        claims_.add(arguments.stats, "the statistics");
    }
    for (size_t i = 0; i < items.size(); ++i) {
        if (const fs::path checkpoint = checkpoint_of(items[i]); !checkpoint.empty()) {
            inputs_.check(checkpoint);
            check_checkpoint_path(checkpoint, arguments);
            claims_.add(checkpoint, "the checkpoint", i);
        }
        for (const fs::path& output : outputs_of(items[i])) {
            if (!arguments.shard) check_image_path(output);
            if (arguments.no_color) check_holds_passes_alone(output);
            std::ranges::for_each(files_of(output), check);
            claims_.add_picture(output, passes_, i);
        }
    }
}

void Outputs::announce() const {
    if (renaming_) warning_handler(arguments_)(*renaming_);
}

fs::path Outputs::checkpoint_of(const BatchItem& item) const {
    return named_for(item, arguments_.checkpoint, arguments_);
}

Outputs::Paths Outputs::outputs_of(const BatchItem& item) const {
    Paths outputs = arguments_.outputs.empty() ? Paths{default_name(choice_)} : arguments_.outputs;
    for (fs::path& output : outputs) output = named_for(item, output, arguments_);
    return outputs;
}

Outputs::Paths Outputs::files_of(const fs::path& output) const { return glimt::files_of(output, passes_); }

bool Outputs::are_finished(const BatchItem& item) const {
    const auto is_finished = [](const fs::path& file) {
        return is_regular_file(file) && file_size(file) > 0 && !peek_mark(file).value_or(Mark{}).is_stopped;
    };
    return std::ranges::all_of(
        outputs_of(item), [&](const fs::path& output) { return std::ranges::all_of(files_of(output), is_finished); });
}

void Outputs::check_passes(const BatchItem& item) const {
    if (arguments_.outputs.empty()) return;
    for (const fs::path& output : outputs_of(item)) check_pass_files(output, passes_);
}

Outputs::Paths Outputs::for_finished(const BatchItem& item) const {
    Paths outputs = outputs_of(item);
    if (!arguments_.outputs.empty()) return outputs;
    fs::path output = outputs.front();
    for (int choice = choice_; !is_free(output, read_mark);)
        output = named_for(item, default_name(++choice), arguments_);
    // Not even --strict is worth the render.
    if (output != outputs.front()) log_line("{}", to_string(name_is_taken(outputs.front(), output), "warning"));
    return {output};
}

Outputs::Paths Outputs::for_stopped(const BatchItem& item, Quality quality) const {
    Paths outputs = outputs_of(item);
    for (fs::path& output : outputs) {
        if (!is_batch(item) && gives_way(output, quality, !arguments_.outputs.empty())) continue;
        const fs::path whole = output;
        int number = 0;
        do {
            output = with_tag(whole, "partial", ++number);
        } while (claims_.contains(output) || !gives_way(output, quality, false));
        if (is_batch(item)) continue;
        log_line("{} is left as it is, and the picture so far goes to {}", printable(whole.string()),
                 printable(output.string()));
    }
    return outputs;
}

void Outputs::remove_partials(const BatchItem& item, Quality quality) const {
    if (is_batch(item)) quality = {ImageSettings::spp_limit, SIZE_MAX};
    for (const fs::path& output : outputs_of(item)) {
        for (int number = 1; is_present(with_tag(output, "partial", number)); ++number) {
            const fs::path partial = with_tag(output, "partial", number);
            if (!gives_way(partial, quality, false)) continue;
            std::error_code ignored;
            for (const fs::path& file : files_of(partial)) remove(file, ignored);
        }
    }
}

fs::path Outputs::default_name(int choice) const {
    return choice == 0 ? default_ : with_tag(default_, "glimt", choice);
}

bool Outputs::is_free(const fs::path& output, MarkReader mark_in) const {
    return std::ranges::all_of(files_of(output), [&](const fs::path& file) {
        if (!is_present(file)) return !inputs_.contains(file);  // The scene would read it next time.
        return arguments_.shard ? is_shard_file(file) : mark_in(marked_file(file, output)).has_value();
    });
}

bool Outputs::gives_way(const fs::path& output, Quality quality, bool is_named) const {
    return std::ranges::all_of(files_of(output), [&](const fs::path& file) {
        if (!is_named && inputs_.contains(file)) return false;
        if (!is_present(file)) return true;
        const std::optional<Mark> mark = read_mark(marked_file(file, output));
        if (!mark) return is_named && !is_image_file(file);
        return mark->is_stopped && mark->samples <= quality.samples && pixels_in(file) <= quality.pixels;
    });
}

bool Outputs::is_batch(const BatchItem& item) const {
    return item.frame || arguments_.all_cameras || arguments_.skip_existing;
}

}  // namespace glimt::cli
