// The language's directives: where each may stand, what follows it, and what carries it out.

#include <glimt/base/text.h>
#include <glimt/io/pbrt/film.h>
#include <glimt/io/pbrt/interpreter.h>
#include <glimt/io/pbrt/settings.h>

#include <algorithm>

namespace glimt::pbrt {
namespace {

/// For a directive that cannot change the picture.
void skip(Draft& /*draft*/, Statement& statement) { statement.parameters.ignore_all(); }

}  // namespace

const Interpreter::Directive& Interpreter::find_directive(const Tokenizer& tokens) {
    using enum Section;
    using enum Pass;
    using Self = Interpreter;
    constexpr Syntax bare{}, name{.strings = 1}, entity{.strings = 1, .tail = Syntax::Tail::Parameters};
    static constexpr auto directives = std::to_array<Directive>({
        {"Accelerator", Options, Contents, entity, &Self::forward<skip>},
        {"ActiveTransform", Any, Every, {.tail = Syntax::Tail::Word}, &Self::set_active_transform},
        {"AreaLightSource", World, Contents, entity, &Self::area_light, "light"},
        {"Attribute", Any, Every, entity, &Self::set_attribute},
        {"AttributeBegin", World, Every, bare, &Self::begin_attributes},
        {"AttributeEnd", World, Every, bare, &Self::end_attributes},
        {"Camera", Options, Every, entity, &Self::camera},
        {"ColorSpace", Any, Every, name, &Self::set_color_space},
        {"ConcatTransform", Any, Every, {.numbers = 16}, &Self::transform},
        {"CoordSysTransform", Any, Every, name, &Self::use_named_transform},
        {"CoordinateSystem", Any, Every, name, &Self::name_transform},
        {"Film", Options, Contents, entity, &Self::forward<read_film>},
        {"Identity", Any, Every, bare, &Self::transform},
        {"Import", World, Every, name, &Self::import_file},
        {"Include", Any, Every, name, &Self::include},
        {"Integrator", Options, Contents, entity, &Self::forward<read_integrator>},
        {"LightSource", World, Contents, entity, &Self::light, "light"},
        {"LookAt", Any, Every, {.numbers = 9}, &Self::transform},
        {"MakeNamedMaterial", World, Materials, entity, &Self::name_material, "material"},
        {"MakeNamedMedium", Any, Resources, entity, &Self::name_medium, "medium"},
        {"Material", World, Contents, entity, &Self::material, "material"},
        {"MediumInterface", Any, Contents, {.strings = 1, .tail = Syntax::Tail::OptionalString}, &Self::use_media},
        {"NamedMaterial", World, Contents, name, &Self::use_named_material},
        {"ObjectBegin", World, Every, name, &Self::begin_object},
        {"ObjectEnd", World, Every, bare, &Self::end_object},
        {"ObjectInstance", World, Contents, name, &Self::instance},
        {"Option", Any, Contents, {.tail = Syntax::Tail::Option}, &Self::forward<read_option>},
        {"PixelFilter", Options, Contents, entity, &Self::forward<read_pixel_filter>},
        {"ReverseOrientation", World, Every, bare, &Self::reverse_orientation},
        {"Rotate", Any, Every, {.numbers = 4}, &Self::transform},
        {"Sampler", Options, Contents, entity, &Self::forward<read_sampler>},
        {"Scale", Any, Every, {.numbers = 3}, &Self::transform},
        {"Shape", World, Contents, entity, &Self::shape, "shape"},
        {"Texture", World, Resources, {.strings = 3, .tail = Syntax::Tail::Parameters}, &Self::texture, "texture"},
        {"Transform", Any, Every, {.numbers = 16}, &Self::transform},
        {"TransformBegin", World, Every, bare, &Self::begin_attributes},
        {"TransformEnd", World, Every, bare, &Self::end_attributes},
        {"TransformTimes", Options, Every, {.numbers = 2}, &Self::forward<read_transform_times>},
        {"Translate", Any, Every, {.numbers = 3}, &Self::transform},
        {"WorldBegin", Options, Every, bare, &Self::begin_world},
    });

    const Token& token = tokens.peek();
    for (const Directive& directive : directives) {
        if (directive.keyword == token.text) return directive;
    }
    if (token.text == "WorldEnd") throw Error(tokens.locate(token), "pbrt-v4 has no WorldEnd", upgrade_advice);
    if (token.kind != Token::Kind::Word || token.text.front() < 'A') throw tokens.expected("a directive", token);
    if (token.text.find('\0') != std::string_view::npos) throw words::zero_byte(tokens.locate(token));
    throw Error(tokens.locate(token), "unknown directive " + quote(token.text),
                suggest(token.text, names_in(directives, &Directive::keyword)));
}

}  // namespace glimt::pbrt
