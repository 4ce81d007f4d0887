#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/io/pbrt/interpreter.h>
#include <glimt/io/pbrt/materials.h>
#include <glimt/io/pbrt/settings.h>
#include <glimt/io/pbrt/spectra.h>
#include <glimt/io/pbrt/transforms.h>

#include <fmt/core.h>

#include <algorithm>

namespace glimt::pbrt {

Interpreter::Interpreter(Draft& draft) : draft_(draft), objects_(draft) {
    draft.scene.image = default_settings;
    Statement defaults{.strings = {"perspective"}};
    camera_ = read_camera(draft, defaults, {});
}

void Interpreter::run(const File& root, Order order) {
    if (order == Order::AsWritten) {
        run_pass(root, Pass::Every);
    } else {
        run_pass(root, Pass::Resources);
        define_early_textures();
        run_pass(root, Pass::Materials);
        run_pass(root, Pass::Contents);
    }
    for (const auto& [statement, placement] : early_instances_) objects_.add_instance(statement, placement);
    media_.report_missing();
}

void Interpreter::run_pass(const File& root, Pass pass) {
    pass_ = pass;
    section_ = Section::Options;
    state_ = {};
    transforms_.clear();
    reading_ = {};
    draft_.budget = {};
    Statement defaults{.strings = {"diffuse"}};
    material(defaults);

    read(reading_.files[identity_of(root.name).string()] = root);
    state_.check_closed(0);
    if (section_ != Section::World) throw Error({root.name, 1, 1}, "the file has no WorldBegin");
}

Interpreter::File& Interpreter::included_file(const Statement& statement) {
    const std::string& name = statement.strings[0];
    const std::string& path = path_of(draft_, name).native();
    const auto [entry, is_new] = reading_.files.try_emplace(path);
    if (is_new) entry->second.name = existing_file(draft_, name, statement.location).string();
    return entry->second;
}

void Interpreter::read(File& file) {
    const auto text =
        file.text ? file.text : std::make_shared<const std::string>(read_text_file(file.name, IfEmpty::Accept));
    if (std::exchange(file.is_read, true)) {
        file.text = text;
    } else if (takes_part(Pass::Contents)) {
        draft_.add_source(file.name);
    }
    draft_.budget.spend(file.name, text->size(), {file.name});
    Tokenizer tokens(*text, file.name);
    open_files_.push_back({&file, &tokens});
    while (tokens.peek().kind != Token::Kind::End) {
        const Directive& directive = find_directive(tokens);
        Statement statement = parse_statement(tokens, directive.syntax);
        if (directive.syntax.tail == Syntax::Tail::Parameters) continue_in_outer_files(statement);
        execute(directive, statement);
    }
    open_files_.pop_back();
}

/// pbrt reads includes as one stream, so a file's last statement takes the parameters that follow its `Include`.
void Interpreter::continue_in_outer_files(Statement& statement) {
    for (size_t i = open_files_.size() - 1; i > 0 && open_files_[i].tokens->peek().kind == Token::Kind::End; --i) {
        parse_parameters(*open_files_[i - 1].tokens, statement.parameters);
    }
}

bool Interpreter::refers_forward(const Statement& statement) const {
    const auto is_material = [&](const std::string& name) { return materials_.contains(name); };
    const auto is_medium = [&](const std::string& name) { return media_.has(name); };
    const auto is_texture = [&](const std::string& name) {
        return draft_.float_textures.contains(name) || draft_.spectrum_textures.contains(name);
    };
    if (statement.keyword == "NamedMaterial") return !is_material(statement.strings[0]);
    if (statement.keyword == "MediumInterface") return !std::ranges::all_of(statement.strings, is_medium);
    return std::ranges::any_of(statement.parameters.all(), [&](const Parameter& parameter) {
        if (parameter.type == Type::Texture) return !std::ranges::all_of(parameter.strings, is_texture);
        return parameter.name == "materials" && !std::ranges::all_of(parameter.strings, is_material);
    });
}

void Interpreter::execute(const Directive& directive, Statement& statement) {
    if (directive.section != Section::Any && directive.section != section_) {
        throw Error(statement.location, fmt::format("{} is not allowed {} WorldBegin", statement.keyword,
                                                    section_ == Section::World ? "after" : "before"));
    }
    if (!takes_part(directive.pass)) return;
    if (pass_ == Pass::Every && refers_forward(statement)) throw ForwardReference();
    mention_files(draft_, statement);
    prepare_colors(draft_, statement.parameters, *state_->color_space);
    if (directive.attributes != nullptr) statement.parameters.add_defaults(state_->attributes[directive.attributes]);
    (this->*directive.action)(statement);
    warn_of_unused(statement);
}

void Interpreter::warn_of_unused(Statement& statement) {
    for (const Parameter& parameter : statement.parameters.all()) {
        if (parameter.used) continue;
        const bool repeated = statement.parameters.find(parameter.name) != &parameter;
        const std::string cause = fmt::format("{} of {} is {}; it is never used", describe(parameter),
                                              statement.keyword, repeated ? "given again" : "unknown or not supported");
        if (draft_.tasks.has_warned(cause)) continue;  // Hair repeats a statement a million times.
        draft_.tasks.warn(parameter.location, cause,
                          repeated ? "" : suggest(parameter.name, statement.parameters.missed()));
    }
}

void Interpreter::include(Statement& statement) {
    constexpr size_t depth_limit = 64;
    constexpr size_t count_limit = 1 << 20;  // Files that each include the next one twice would never end.
    File& included = included_file(statement);
    if (std::ranges::find(open_files_, &included, &OpenFile::file) != open_files_.end()) {
        throw Error(statement.location, quote(statement.strings[0]) + " includes itself");
    }
    if (open_files_.size() > depth_limit || ++reading_.includes > count_limit) {
        throw Error(statement.location,
                    fmt::format("the includes are above the limit of {} deep or {} in all", depth_limit, count_limit));
    }
    try {
        read(included);
    } catch (const Error& error) {
        Message message = error.message();
        const auto& [file, line, column] = statement.location;
        message.cause += fmt::format(" (included from {}:{}:{})", file, line, column);
        throw Error(std::move(message));
    }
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
    state_->start_is_active = state_->end_is_active = true;
    if (!takes_part(Pass::Contents)) return;
    if (!media_.settle()) state_->media = {};
    add_camera(draft_, camera_, camera_transforms_);
}

void Interpreter::end_attributes(Statement& statement) {
    if (state_.is_at_top()) {
        draft_.tasks.warn(statement.location, statement.keyword + " ends no block; it is ignored, as in pbrt-v4");
    } else {
        state_.close(statement);
    }
}

void Interpreter::set_attribute(Statement& statement) {
    const std::string& target = statement.strings[0];
    if (target != "shape" && target != "light" && target != "material" && target != "medium" && target != "texture") {
        throw Error(statement.location, "unknown target " + quote(target),
                    suggest(target, {"shape", "light", "material", "medium", "texture"}));
    }
    constexpr size_t size_limit = 2048;  // Each later statement gets a copy.
    for (const Parameter& parameter : statement.parameters.all()) {
        size_t size = parameter.numbers.size() + parameter.name.size();
        for (const std::string& text : parameter.strings) size += text.size() + 1;
        if (size <= size_limit) continue;
        throw Error(parameter.location,
                    fmt::format("a parameter of Attribute is above the limit of {} numbers or letters", size_limit));
    }
    statement.parameters.ignore_all();
    statement.parameters.add_defaults(state_->attributes[target]);
    state_->attributes[target] = statement.parameters;
}

void Interpreter::set_color_space(Statement& statement) { state_->color_space = &find_color_space(statement); }

void Interpreter::transform(Statement& statement) {
    if (is_projective(statement)) {
        draft_.tasks.warn(statement.location,
                          "a projective matrix is not supported; its 4th, 8th and 12th numbers are taken as 0 (a "
                          "translation belongs in the 13th to 15th)");
    }
    auto& [start, end] = state_->transform;
    if (state_->start_is_active) start = apply_transform(start, statement);
    if (state_->end_is_active) end = apply_transform(end, statement);
}

void Interpreter::use_named_transform(Statement& statement) {
    if (const auto entry = transforms_.find(statement.strings[0]); entry != transforms_.end()) {
        state_->transform = entry->second;
    } else {
        draft_.tasks.warn(statement.location,
                          "unknown coordinate system " + quote(statement.strings[0]) + "; the transform is kept",
                          words::suggest_key(statement.strings[0], transforms_));
    }
}

void Interpreter::set_active_transform(Statement& statement) {
    const std::string& time = statement.strings[0];
    if (time != "All" && time != "StartTime" && time != "EndTime") {
        throw Error(statement.location, "expected All, StartTime or EndTime, not " + quote(time));
    }
    state_->start_is_active = time != "EndTime";
    state_->end_is_active = time != "StartTime";
}

void Interpreter::camera(Statement& statement) {
    camera_transforms_ = transforms_["camera"] = {checked_inverse(state_->transform.start, statement.location),
                                                  checked_inverse(state_->transform.end, statement.location)};
    camera_ = read_camera(draft_, statement, camera_transforms_.start);
    draft_.scene.atmosphere = state_->media.outside;
}

void Interpreter::area_light(Statement& statement) {
    state_->area_light = std::make_shared<AreaLight>(read_area_light(draft_, statement));
}

void Interpreter::texture(Statement& statement) {
    if (refers_forward(statement)) {
        early_textures_.emplace_back(statement, state_->transform);
        statement.parameters.ignore_all();
    } else {
        define_texture(draft_, statement, unmoved(draft_, state_->transform, statement));
    }
}

/// pbrt makes the images first, then the other float textures, and then the rest.
void Interpreter::define_early_textures() {
    std::ranges::stable_partition(early_textures_, [](const auto& early) { return early.first.strings[1] == "float"; });
    for (auto& [statement, transform] : early_textures_) {
        define_texture(draft_, statement, unmoved(draft_, transform, statement));
        warn_of_unused(statement);
    }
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
                    words::suggest_key(statement.strings[0], materials_, "define it with MakeNamedMaterial"));
    }
    state_->material = entry->second;
}

void Interpreter::begin_object(Statement& statement) {
    if (takes_part(Pass::Contents)) objects_.begin_definition(statement);
    state_.open(statement);
}

void Interpreter::end_object(Statement& statement) {
    state_.close(statement);
    objects_.end_definition();
}

void Interpreter::instance(Statement& statement) {
    if (objects_.awaits(statement.strings[0])) {
        early_instances_.emplace_back(statement, state_->transform);
    } else {
        objects_.add_instance(statement, state_->transform);
    }
}

}  // namespace glimt::pbrt
