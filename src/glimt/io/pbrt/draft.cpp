#include <glimt/base/files.h>
#include <glimt/base/text.h>
#include <glimt/image/read.h>
#include <glimt/io/pbrt/draft.h>

#include <fmt/core.h>

namespace glimt::pbrt {

std::filesystem::path existing_file(const Draft& draft, const std::string& name, const Location& at) {
    std::error_code error;
    std::filesystem::path path = std::filesystem::canonical(draft.folder / name, error);
    if (!error && !std::filesystem::is_regular_file(path, error)) throw Error(at, quote(name) + " is not a file");
    if (error)
        throw Error(at, fmt::format("cannot read {}: {}", quote((draft.folder / name).string()), error.message()));
    return path;
}

std::filesystem::path named_file(Draft& draft, Statement& statement) {
    const std::string name = statement.parameters.text("filename");
    if (name.empty()) throw Error(statement.location, statement.keyword + " needs a \"string filename\" here");
    return existing_file(draft, name, locate(statement, "filename"));
}

std::vector<double> read_number_file(Draft& draft, const std::filesystem::path& path) {
    const std::string text = read_text_file(path);
    draft.scene.sources.push_back(path.string());
    std::vector<double> numbers;
    for (Tokenizer tokens(text, path.string()); tokens.peek().kind != Token::Kind::End;) {
        numbers.push_back(tokens.next_number());
    }
    return numbers;
}

std::shared_ptr<const Image> request_image(Draft& draft, const std::filesystem::path& path) {
    std::shared_ptr<const Image>& known = draft.images[path];
    if (known) return known;
    draft.scene.sources.push_back(path.string());
    const auto image = std::make_shared<Image>();
    draft.backlog.start([image, path] {
        *image = read_image(path);
        return [](const Warn&) {};
    });
    return known = image;
}

}  // namespace glimt::pbrt
