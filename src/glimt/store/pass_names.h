#pragma once

#include <glimt/base/text.h>
#include <glimt/image/picture.h>
#include <glimt/store/container.h>

#include <algorithm>
#include <set>

namespace glimt {

[[nodiscard]] inline std::vector<std::string_view> names_of(const auto& passes) {
    std::vector<std::string_view> names;
    names.reserve(std::size(passes));
    for (const Pass pass : passes) names.push_back(name_of(pass));
    return names;
}

/// Those that the header lists, in its order.
[[nodiscard]] inline std::vector<Pass> passes_in(const Container& file) {
    std::vector<Pass> passes;
    for (const std::string& name : file.field<std::vector<std::string>>("passes")) {
        const std::optional<Pass> pass = pass_named(name);
        if (!pass) throw Error(file.location(), "the file has a pass that this glimt lacks: " + quote(name));
        if (std::ranges::count(passes, *pass) > 0) throw file.improper("passes");
        passes.push_back(*pass);
    }
    if (std::ranges::count_if(passes, is_guide) == 1) throw file.damaged("it has one of the denoiser's two guides");
    return passes;
}

}  // namespace glimt
