#pragma once

#include <glimt/io/json/sections.h>
#include <glimt/io/model.h>

#include <tuple>

namespace glimt::json {

/// The keys that an object has for naming a file.
inline const Words model_keys{"convention", "materials", "lights", "smooth", "scene", "variant", "animation"};

/// The copy's objects and lights, in the world.
[[nodiscard]] Model place_model(const ModelCopy& copy, const Place& place);

/// Places the model files that objects name. Each is read once, and its copies share its shapes and materials.
class ModelReader {
  public:
    explicit ModelReader(Context& context) : context_(context) {}

    /// What an object's "file" holds.
    [[nodiscard]] ModelCopy read(const Value& object);

    /// The model's objects and lights in the world, with media scaled to its size. Its cameras are left out.
    [[nodiscard]] Model fit(const ModelCopy& copy, const Value& object, const Place& place);

  private:
    std::shared_ptr<const Model> loaded(const Value& object, const Value& file);
    uint32_t scaled(uint32_t index, float scale);

    using Source = std::tuple<std::filesystem::path, std::optional<double>, std::optional<std::string>,
                              std::optional<std::string>, std::optional<std::string>>;

    Context& context_;
    /// Of all copies so far.
    size_t part_count_ = 0;
    std::map<Source, std::shared_ptr<const Model>> models_;
    std::map<std::pair<uint32_t, float>, uint32_t> scaled_materials_;
};

}  // namespace glimt::json
