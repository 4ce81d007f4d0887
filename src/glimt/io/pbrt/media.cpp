#include <glimt/base/text.h>
#include <glimt/io/pbrt/media.h>
#include <glimt/io/pbrt/medium.h>

namespace glimt::pbrt {

void Media::define(Statement& statement, const Frame<double>& placement) {
    const std::string& name = statement.strings[0];
    if (named_.contains(name)) throw Error(statement.location, "medium " + quote(name) + " is already defined");
    Named named{};
    named.medium = read_medium(draft_, statement, placement, named.failure);
    named_.emplace(name, std::move(named));
}

MediumBoundary Media::boundary(const Statement& statement) {
    return {index_of(statement.strings.front(), statement.location),
            index_of(statement.strings.back(), statement.location)};
}

bool Media::settle() {
    if (draft_.renders_media) return true;
    if (first_use_) warn_of_integrator(*first_use_);
    ignored_ = true;
    draft_.scene.media.clear();
    draft_.scene.atmosphere.reset();
    return false;
}

void Media::report_missing() const {
    for (const auto& [name, named] : named_) {
        if (named.failure && named.index && !ignored_) draft_.scene.missing.push_back({*named.failure});
    }
}

std::optional<uint32_t> Media::index_of(const std::string& name, const Location& at) {
    if (name.empty()) return std::nullopt;
    const auto entry = named_.find(name);
    if (entry == named_.end()) {
        throw Error(at, "unknown medium " + quote(name),
                    words::suggest_key(name, named_, "define it with MakeNamedMedium"));
    }
    if (ignored_) {
        warn_of_integrator(at);
        return std::nullopt;
    }
    auto& [medium, failure, index] = entry->second;
    if (index) return index;
    CountLimit{"media", medium_limit}.check(draft_.scene.media.size() + 1, at);
    if (!first_use_) first_use_ = at;
    return index = draft_.add_medium(medium);
}

void Media::warn_of_integrator(const Location& at) {
    draft_.tasks.warn(at, R"(the scene's Integrator leaves media out, as in pbrt-v4; "volpath" renders them)");
}

}  // namespace glimt::pbrt
