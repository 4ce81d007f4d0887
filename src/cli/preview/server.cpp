#include <cli/hit_lines.h>
#include <cli/preview/server.h>
#include <glimt/base/json.h>
#include <glimt/image/false_color.h>
#include <glimt/image/write.h>
#include <glimt/render/data_passes.h>
#include <glimt/store/output_files.h>

#include "page_files.h"

#include <httplib.h>

#include <numeric>
#include <random>
#include <regex>

namespace glimt::cli {
namespace {

/// An answer other than the one that was asked for.
struct Refusal : std::runtime_error {
    Refusal(int code, const std::string& cause) : std::runtime_error(cause), status(code) {}

    int status;
};

/// 128 random bits.
std::string new_token() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

/// Another site can have its own name resolve to this machine (DNS rebinding), but cannot forge this header. Any port
/// will do, for a tunnel.
bool is_for_loopback(const httplib::Request& request) {
    static const std::regex loopback(R"((localhost|127\.0\.0\.1|\[::1\])(:[0-9]{1,5})?)", std::regex::icase);
    return std::regex_match(request.get_header_value("Host"), loopback);
}

/// Its time does not tell how much of the prefix is right.
bool starts_with_secret(std::string_view path, std::string_view secret) {
    return path.size() >= secret.size() &&
           std::inner_product(secret.begin(), secret.end(), path.begin(), 0, std::bit_or(), std::bit_xor()) == 0;
}

double number_in(const httplib::Request& request, const char* name, double limit) {
    const Json number = Json::parse(request.get_param_value(name), nullptr, false);
    if (number.is_number() && abs(number.get<double>()) <= limit) return number;
    throw Refusal(400, fmt::format("{} must be a number from -{} to {}", name, limit, limit));
}

const Renderer& renderer_of(const PreviewState& state) {
    if (!state.renderer) throw Refusal(503, "no scene is loaded");
    return *state.renderer;
}

/// Those of `--pass all`, and any others that the picture has.
std::set<PassLayer> layers_on_show(const PreviewState& state) {
    std::set<PassLayer> layers = state.picture ? passes_of(*state.picture) : std::set<PassLayer>{};
    for (const Pass pass : public_passes()) {
        if (is_in_all(pass)) layers.insert(pass);
    }
    return layers;
}

void answer_status(const PreviewState& state, const httplib::Request& /*request*/, httplib::Response& response) {
    Json status{{"title", state.title},     {"state", state.phase},      {"load", state.load},
                {"version", state.version}, {"samples", state.samples},  {"done", state.done},
                {"seconds", state.seconds}, {"messages", state.messages}};
    for (const PassLayer& layer : layers_on_show(state)) {
        status["passes"].push_back({{"name", layer.name}, {"converges", !is_data(layer.pass)}});
    }
    if (state.renderer) {
        const Region region = region_of(state.renderer->scene().image);
        status["origin"] = {region.x, region.y};
    }
    response.set_content(to_line(status), "application/json");
}

Image values_of(const PreviewState& state, const PassLayer& layer) {
    return is_data(layer.pass) ? data_passes(renderer_of(state), {{layer.pass}}).at(layer)
                               : state.picture->passes.at(layer);
}

void answer_image(const PreviewState& state, const httplib::Request& request, httplib::Response& response) {
    if (!state.picture) throw Refusal(503, "there is no picture yet");
    Picture shown;
    if (const std::string name = request.get_param_value("pass"); name.empty()) {
        shown = {.color = state.picture->color, .finish = state.picture->finish};
        if (request.has_param("exposure")) {
            shown.finish.exposure += static_cast<float>(number_in(request, "exposure", Finish::exposure_limit));
        }
    } else if (const std::optional<PassLayer> layer = layer_named(name);
               layer && layers_on_show(state).contains(*layer)) {
        shown.color = viewable(layer->pass, values_of(state, *layer), state.picture->finish);
    } else {
        throw Refusal(400, "there is no such pass");
    }
    response.set_content(encode_picture("preview.png", shown), "image/png");
}

void answer_pick(const PreviewState& state, const httplib::Request& request, httplib::Response& response) {
    constexpr double far_outside = 1e9;
    const Vector2<double> point{number_in(request, "x", far_outside), number_in(request, "y", far_outside)};
    const Renderer& renderer = renderer_of(state);
    HitLines lines(renderer.scene());
    response.set_content(std::string(lines.text_of(renderer.caster().pick({&point, 1}))), "application/json");
}

}  // namespace

PreviewServer::PreviewServer(int port) : server_(std::make_unique<httplib::Server>()) {
    const std::string root = "/" + new_token();  // Every user of the machine can reach the port.
    server_->set_pre_routing_handler([root](const httplib::Request& request, httplib::Response& response) {
        if (is_for_loopback(request) && starts_with_secret(request.path, root + "/"))
            return httplib::Server::HandlerResponse::Unhandled;
        response.status = 403;
        response.set_content("The preview answers only at the whole address that glimt printed.\n", "text/plain");
        return httplib::Server::HandlerResponse::Handled;
    });
    server_->set_default_headers(
        {{"Content-Security-Policy", "default-src 'self'; img-src blob: data:; frame-ancestors 'none'"},
         {"Cross-Origin-Resource-Policy", "same-origin"},
         {"Referrer-Policy", "no-referrer"},
         {"X-Content-Type-Options", "nosniff"},
         {"Cache-Control", "no-store"}});
    server_->set_payload_max_length(0);
    server_->set_keep_alive_timeout(1);  // Stopping waits for idle connections.
    // The library's own SO_REUSEPORT would let two previews share a port, and answer in turn.
    server_->set_socket_options([](auto socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });

    for (const PageFile& file : page_files) {
        server_->Get(root + file.pattern, [&file](const httplib::Request& /*request*/, httplib::Response& response) {
            response.set_content(file.text, file.type);
        });
    }
    for (const auto& route :
         {std::pair{"/status", &answer_status}, {"/image[.]png", &answer_image}, {"/pick", &answer_pick}}) {
        server_->Get(root + route.first,
                     [this, answer = route.second](const httplib::Request& request, httplib::Response& response) {
                         try {
                             answer(state(), request, response);
                         } catch (const Refusal& refusal) {
                             response.status = refusal.status;
                             response.set_content(fmt::format("{}\n", refusal.what()), "text/plain");
                         }
                     });
    }

    const std::string host = "127.0.0.1";
    const int bound = port == 0 ? server_->bind_to_any_port(host) : port;
    if (bound < 0 || (port != 0 && !server_->bind_to_port(host, port))) {
        throw Error({fmt::format("{}:{}", host, port)},
                    "cannot listen there: " + std::generic_category().message(errno), "give another --port, or none");
    }
    address_ = fmt::format("http://{}:{}{}/", host, bound, root);
    listener_ = std::thread([this] { server_->listen_after_bind(); });
    while (!server_->is_running()) std::this_thread::yield();  // Until then, `stop` does nothing.
}

PreviewServer::~PreviewServer() {
    server_->stop();
    listener_.join();
}

void PreviewServer::change(const std::function<void(PreviewState&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(state_);
}

PreviewState PreviewServer::state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
}

}  // namespace glimt::cli
