#pragma once

#include <glimt/io/pbrt/camera.h>
#include <glimt/io/pbrt/media.h>
#include <glimt/io/pbrt/objects.h>
#include <glimt/io/pbrt/textures.h>

namespace glimt::pbrt {

/// pbrt lets a name be used above its definition. Few scenes do that, and only they are read more than once.
enum class Order : bool { AsWritten, DefinitionsFirst };

/// Thrown where a scene that is read as written uses a name that it has not yet defined.
struct ForwardReference : std::exception {};

/// Carries out the directives of a file and of those that it includes.
class Interpreter {
  public:
    struct File {
        std::string name;
        /// An included file keeps it from its second reading on, since it may be included a million times.
        std::shared_ptr<const std::string> text{};
        bool is_read = false;
    };

    explicit Interpreter(Draft& draft);

    /// The draft is complete once its task queue is finished too. Throws `Error` or `ForwardReference`.
    void run(const File& root, Order order);

  private:
    /// Before `WorldBegin`, after it, or either.
    enum class Section : uint8_t { Options, World, Any };
    /// The readings of `Order::DefinitionsFirst`. Directives that only keep the state take part in every one.
    enum class Pass : uint8_t { Every, Resources, Materials, Contents };

    struct Directive {
        std::string_view keyword;
        Section section;
        Pass pass;
        Syntax syntax;
        void (Interpreter::*action)(Statement&);
        /// The target of the `Attribute` statements that give it default parameters.
        const char* attributes = nullptr;
    };

    struct OpenFile {
        const File* file;
        Tokenizer* tokens;
    };

    /// How much a pass has read so far.
    struct Reading {
        /// By canonical path.
        std::map<std::string, File> files{};
        size_t includes = 0;
    };

    static const Directive& find_directive(const Tokenizer& tokens);
    void run_pass(const File& root, Pass pass);
    [[nodiscard]] bool takes_part(Pass pass) const {
        return pass_ == Pass::Every || pass == Pass::Every || pass == pass_;
    }
    /// Throws `Error` if there is no such file.
    File& included_file(const Statement& statement);
    void read(File& file);
    void continue_in_outer_files(Statement& statement);
    [[nodiscard]] bool refers_forward(const Statement& statement) const;
    void execute(const Directive& directive, Statement& statement);
    void warn_of_unused(Statement& statement);

    template <void (*Reader)(Draft&, Statement&)>
    void forward(Statement& statement) {
        Reader(draft_, statement);
    }

    void include(Statement& statement);
    void import_file(Statement& statement);
    void begin_world(Statement& statement);
    void begin_attributes(Statement& statement) { state_.open(statement); }
    void end_attributes(Statement& statement);
    void set_attribute(Statement& statement);
    void set_color_space(Statement& statement);

    void transform(Statement& statement);
    void name_transform(Statement& statement) { transforms_[statement.strings[0]] = state_->transform; }
    void use_named_transform(Statement& statement);
    void set_active_transform(Statement& statement);
    void reverse_orientation(Statement& /*statement*/) { state_->reversed = !state_->reversed; }

    void camera(Statement& statement);
    void light(Statement& statement) { add_light(draft_, statement, unmoved(draft_, state_->transform, statement)); }
    void area_light(Statement& statement);
    void texture(Statement& statement);
    void define_early_textures();
    void material(Statement& statement);
    void name_material(Statement& statement);
    void use_named_material(Statement& statement);

    void name_medium(Statement& statement) { media_.define(statement, unmoved(draft_, state_->transform, statement)); }
    void use_media(Statement& statement) { state_->media = media_.boundary(statement); }

    void shape(Statement& statement) { objects_.add_shape(statement, *state_); }
    void begin_object(Statement& statement);
    void end_object(Statement& statement);
    void instance(Statement& statement);

    Draft& draft_;
    Pass pass_ = Pass::Every;
    Section section_ = Section::Options;
    StateStack state_;
    Objects objects_;
    Media media_{draft_};
    CameraDraft camera_;
    Transforms camera_transforms_;
    /// Statements that came before the definitions that they need.
    std::vector<std::pair<Statement, Transforms>> early_instances_, early_textures_;
    std::map<std::string, Transforms> transforms_;
    std::map<std::string, std::shared_ptr<const Material>> materials_;
    std::vector<OpenFile> open_files_;
    Reading reading_;
};

}  // namespace glimt::pbrt
