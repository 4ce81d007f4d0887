#pragma once

#include <glimt/render/probe.h>

#include <fmt/format.h>

namespace glimt::cli {

/// Makes a JSON line for each ray, without building a tree for each.
class ContactLines {
  public:
    explicit ContactLines(const Scene& scene) : scene_(scene), names_(scene.objects.size()) {}

    /// It holds until the next call.
    [[nodiscard]] std::string_view text_of(const Probe::Contacts& contacts);

  private:
    void add(const Contact& hit);
    void add_numbers(std::string_view before, std::initializer_list<double> numbers);

    const Scene& scene_;
    /// As JSON, once they have been needed.
    std::vector<std::string> names_;
    fmt::memory_buffer text_;
};

}  // namespace glimt::cli
