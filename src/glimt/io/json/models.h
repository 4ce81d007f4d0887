#pragma once

#include <glimt/io/json/sections.h>
#include <glimt/io/model.h>

#include <tuple>

namespace glimt::json {

/// The keys that an object has for naming a file.
inline const Words model_keys{"convention", "materials", "lights", "smooth", "scene", "variant", "animation"};

/// Places the model files that objects name. Each is read once, and its copies share its shapes and materials.
class ModelReader {
  public:
    explicit ModelReader(Context& context) : context_(context) {}

    /// The objects and lights of an object's "file", in the world. Its cameras are left out.
    [[nodiscard]] Model read(const Value& object, const Place& place);

  private:
    const Model& loaded(const Value& object, const Value& file);
    uint32_t scaled(uint32_t index, float scale);

    using Source = std::tuple<std::filesystem::path, std::optional<double>, std::optional<std::string>,
                              std::optional<std::string>, std::optional<std::string>>;

    Context& context_;
    std::map<Source, Model> models_;
    std::map<std::pair<uint32_t, float>, uint32_t> scaled_materials_;
};

}  // namespace glimt::json
