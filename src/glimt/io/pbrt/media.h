#pragma once

#include <glimt/io/pbrt/draft.h>

namespace glimt::pbrt {

/// The named media. One joins the scene when a `MediumInterface` first names it.
class Media {
  public:
    explicit Media(Draft& draft) : draft_(draft) {}

    void define(Statement& statement, const Frame<double>& placement);
    [[nodiscard]] bool has(const std::string& name) const { return name.empty() || named_.contains(name); }

    /// What a `MediumInterface` statement names.
    [[nodiscard]] MediumBoundary boundary(const Statement& statement);

    /// Called at `WorldBegin`, when the integrator is known. If it ignores media, they are removed and this returns
    /// false.
    [[nodiscard]] bool settle();

    /// Adds the missing files of the media that are in the scene to it.
    void report_missing() const;

  private:
    struct Named {
        Medium medium;
        /// Why the file of its grid cannot be read.
        std::optional<Message> failure{};
        std::optional<uint32_t> index{};
    };

    std::optional<uint32_t> index_of(const std::string& name, const Location& at);
    void warn_of_integrator(const Location& at);

    Draft& draft_;
    std::map<std::string, Named> named_;
    std::optional<Location> first_use_;
    bool ignored_ = false;
};

}  // namespace glimt::pbrt
