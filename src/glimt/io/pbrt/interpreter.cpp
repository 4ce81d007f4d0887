#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/pbrt/camera.h>
#include <glimt/io/pbrt/interpreter.h>
#include <glimt/io/pbrt/materials.h>
#include <glimt/io/pbrt/settings.h>
#include <glimt/io/pbrt/transforms.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt::pbrt {
namespace {

/// For a directive that cannot change the picture.
void skip(Draft& /*draft*/, Statement& statement) { statement.parameters.ignore_all(); }

/// For a directive of which nothing is supported, so that each parameter is reported.
void report_parameters(Draft& /*draft*/, Statement& /*statement*/) {}

void check_color_space(Draft& draft, Statement& statement) {
    if (const std::string& name = statement.strings[0]; name != "srgb") {
        substitute(draft, statement, name, {"aces2065-1", "dci-p3", "rec2020"}, R"("srgb" is used)");
    }
}

}  // namespace

const Interpreter::Directive& Interpreter::find_directive(const Tokenizer& tokens) {
    using enum Section;
    using Self = Interpreter;
    constexpr Syntax bare{}, name{.strings = 1}, entity{.strings = 1, .tail = Syntax::Tail::Parameters};
    static constexpr auto directives = std::to_array<Directive>({
        {"Accelerator", Options, entity, &Self::forward<skip>},
        {"ActiveTransform", Any, {.tail = Syntax::Tail::Word}, &Self::set_active_transform},
        {"AreaLightSource", World, entity, &Self::area_light, "light"},
        {"Attribute", Any, entity, &Self::set_attribute},
        {"AttributeBegin", World, bare, &Self::begin_attributes},
        {"AttributeEnd", World, bare, &Self::end_attributes},
        {"Camera", Options, entity, &Self::camera},
        {"ColorSpace", Any, name, &Self::forward<check_color_space>},
        {"ConcatTransform", Any, {.numbers = 16}, &Self::transform},
        {"CoordSysTransform", Any, name, &Self::use_named_transform},
        {"CoordinateSystem", Any, name, &Self::name_transform},
        {"Film", Options, entity, &Self::forward<read_film>},
        {"Identity", Any, bare, &Self::transform},
        {"Import", World, name, &Self::import_file},
        {"Include", Any, name, &Self::include},
        {"Integrator", Options, entity, &Self::forward<read_integrator>},
        {"LightSource", World, entity, &Self::light, "light"},
        {"LookAt", Any, {.numbers = 9}, &Self::transform},
        {"MakeNamedMaterial", World, entity, &Self::name_material, "material"},
        {"MakeNamedMedium", Any, entity, &Self::name_medium, "medium"},
        {"Material", World, entity, &Self::material, "material"},
        {"MediumInterface", Any, {.strings = 1, .tail = Syntax::Tail::OptionalString}, &Self::use_media},
        {"NamedMaterial", World, name, &Self::use_named_material},
        {"ObjectBegin", World, name, &Self::begin_object},
        {"ObjectEnd", World, bare, &Self::end_object},
        {"ObjectInstance", World, name, &Self::instance},
        {"Option", Any, {.tail = Syntax::Tail::Parameters}, &Self::forward<report_parameters>},
        {"PixelFilter", Options, entity, &Self::forward<read_pixel_filter>},
        {"ReverseOrientation", World, bare, &Self::reverse_orientation},
        {"Rotate", Any, {.numbers = 4}, &Self::transform},
        {"Sampler", Options, entity, &Self::forward<read_sampler>},
        {"Scale", Any, {.numbers = 3}, &Self::transform},
        {"Shape", World, entity, &Self::shape, "shape"},
        {"Texture", World, {.strings = 3, .tail = Syntax::Tail::Parameters}, &Self::texture, "texture"},
        {"Transform", Any, {.numbers = 16}, &Self::transform},
        {"TransformBegin", World, bare, &Self::begin_attributes},
        {"TransformEnd", World, bare, &Self::end_attributes},
        {"TransformTimes", Options, {.numbers = 2}, &Self::forward<skip>},
        {"Translate", Any, {.numbers = 3}, &Self::transform},
        {"WorldBegin", Options, bare, &Self::begin_world},
    });

    const Token& token = tokens.peek();
    for (const Directive& directive : directives) {
        if (directive.keyword == token.text) return directive;
    }
    if (token.text == "WorldEnd") throw Error(tokens.locate(token), "pbrt-v4 has no WorldEnd", upgrade_advice);
    if (token.kind != Token::Kind::Word || token.text.front() < 'A') throw tokens.expected("a directive", token);
    std::vector<std::string> keywords(directives.size());
    std::ranges::transform(directives, keywords.begin(), &Directive::keyword);
    throw Error(tokens.locate(token), "unknown directive " + quote(token.text),
                "the nearest is " + nearest_word(token.text.substr(0, 100), keywords).value_or(""));
}

Interpreter::Interpreter(Draft& draft) : draft_(draft), objects_(draft) {
    draft.scene.image = default_settings;
    Statement defaults;
    defaults.strings = {"perspective"};
    set_camera(draft, defaults, {});
    state_->material = std::make_shared<Material>(read_material(draft, defaults, "diffuse", materials_));
}

void Interpreter::run(const std::filesystem::path& path) {
    read(path);
    state_.check_closed(0);
    if (section_ != Section::World) throw Error({path.string(), 1}, "the file has no WorldBegin");
}

void Interpreter::read(const std::filesystem::path& path) {
    const std::string text = read_text_file(path, open_files_.empty() ? IfEmpty::Refuse : IfEmpty::Accept);
    draft_.scene.sources.push_back(path.string());
    Tokenizer tokens(text, path.string());
    open_files_.push_back(std::filesystem::weakly_canonical(path));
    while (tokens.peek().kind != Token::Kind::End) {
        const Directive& directive = find_directive(tokens);
        Statement statement = parse_statement(tokens, directive.syntax);
        execute(directive, statement);
    }
    open_files_.pop_back();
}

void Interpreter::execute(const Directive& directive, Statement& statement) {
    if (directive.section != Section::Any && directive.section != section_) {
        throw Error(statement.location, fmt::format("{} is not allowed {} WorldBegin", statement.keyword,
                                                    section_ == Section::World ? "after" : "before"));
    }
    if (directive.attributes != nullptr) statement.parameters.add_defaults(state_->attributes[directive.attributes]);
    (this->*directive.action)(statement);
    for (const Parameter& parameter : statement.parameters.all()) {
        if (parameter.used) continue;
        const bool repeated = statement.parameters.find(parameter.name) != &parameter;
        draft_.backlog.warn(parameter.location,
                            fmt::format("{} of {} is {}; it is ignored", describe(parameter), statement.keyword,
                                        repeated ? "given again" : "unknown or not supported"));
    }
}

void Interpreter::include(Statement& statement) {
    constexpr size_t depth_limit = 64;
    constexpr size_t count_limit = 1 << 20;  // Files that each include the next one twice would never end.
    const std::filesystem::path path = find_file(draft_, statement.strings[0], statement.location);
    if (std::ranges::find(open_files_, path) != open_files_.end()) {
        throw Error(statement.location, quote(statement.strings[0]) + " includes itself");
    }
    if (open_files_.size() > depth_limit || ++include_count_ > count_limit) {
        throw Error(statement.location,
                    fmt::format("the includes are above the limit of {} deep or {} in all", depth_limit, count_limit));
    }
    read(path);
}

void Interpreter::import_file(Statement& statement) {
    state_.open(statement);
    const size_t depth = state_.depth();
    include(statement);
    state_.check_closed(depth);
    state_.close(statement);
}

void Interpreter::begin_world(Statement& /*statement*/) {
    section_ = Section::World;
    state_->transform = transforms_["world"] = {};
    state_->transform_is_active = true;
    if (!media_.settle()) state_->media = {};
}

void Interpreter::set_attribute(Statement& statement) {
    const std::string& target = statement.strings[0];
    if (target != "shape" && target != "light" && target != "material" && target != "medium" && target != "texture") {
        throw Error(statement.location, "unknown target " + quote(target),
                    "use shape, light, material, medium or texture");
    }
    statement.parameters.ignore_all();
    statement.parameters.add_defaults(state_->attributes[target]);
    state_->attributes[target] = statement.parameters;
}

void Interpreter::transform(Statement& statement) {
    if (state_->transform_is_active) state_->transform = apply_transform(state_->transform, statement);
}

void Interpreter::use_named_transform(Statement& statement) {
    if (const auto entry = transforms_.find(statement.strings[0]); entry != transforms_.end()) {
        state_->transform = entry->second;
    } else {
        draft_.backlog.warn(statement.location,
                            "unknown coordinate system " + quote(statement.strings[0]) + "; the transform is kept");
    }
}

void Interpreter::set_active_transform(Statement& statement) {
    const std::string& time = statement.strings[0];
    if (time != "All" && time != "StartTime" && time != "EndTime") {
        throw Error(statement.location, "expected All, StartTime or EndTime, not " + quote(time));
    }
    if (time != "All") draft_.backlog.warn(statement.location, "motion is not supported; the start time is shown");
    state_->transform_is_active = time != "EndTime";
}

void Interpreter::camera(Statement& statement) {
    set_camera(draft_, statement, transforms_["camera"] = checked_inverse(state_->transform, statement.location));
    draft_.scene.atmosphere = state_->media.outside;
}

void Interpreter::area_light(Statement& statement) {
    state_->area_light = std::make_shared<AreaLight>(read_area_light(draft_, statement));
}

void Interpreter::material(Statement& statement) {
    state_->material = std::make_shared<Material>(read_material(draft_, statement, statement.strings[0], materials_));
}

void Interpreter::name_material(Statement& statement) {
    const std::string& name = statement.strings[0];
    if (materials_.contains(name)) throw Error(statement.location, "material " + quote(name) + " is already defined");
    if (statement.parameters.find("type") == nullptr) {
        throw Error(statement.location, "MakeNamedMaterial needs a \"string type\"");
    }
    Material named = read_material(draft_, statement, statement.parameters.text("type"), materials_);
    named.name = name;
    materials_[name] = std::make_shared<Material>(std::move(named));
}

void Interpreter::use_named_material(Statement& statement) {
    const auto entry = materials_.find(statement.strings[0]);
    if (entry == materials_.end()) {
        throw Error(statement.location, "unknown material " + quote(statement.strings[0]),
                    "define it with MakeNamedMaterial above this line");
    }
    state_->material = entry->second;
}

void Interpreter::begin_object(Statement& statement) {
    objects_.begin_definition(statement);
    state_.open(statement);
}

void Interpreter::end_object(Statement& statement) {
    state_.close(statement);
    objects_.end_definition();
}

}  // namespace glimt::pbrt
