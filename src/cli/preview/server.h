#pragma once

#include <glimt/image/picture.h>
#include <glimt/render/renderer.h>

#include <mutex>
#include <thread>

namespace httplib {
class Server;
}

namespace glimt::cli {

/// What the preview's page shows.
struct PreviewState {
    std::string title{};
    /// "loading", "rendering", "done" or "failed".
    std::string phase{};
    /// Counts the loads, and the pictures.
    int load = 0, version = 0;
    int samples = 0;
    double done = 0, seconds = 0;
    std::vector<std::string> messages{};
    /// The last picture stays while the scene is loaded again; its renderer does not.
    std::shared_ptr<const Picture> picture{};
    std::shared_ptr<const Renderer> renderer{};
};

/// Serves the page to those on this machine who know its address, on threads of its own.
class PreviewServer {
  public:
    /// Port 0 is any that is free. Throws `Error` if the port cannot be had.
    explicit PreviewServer(int port);
    PreviewServer(const PreviewServer&) = delete;
    PreviewServer& operator=(const PreviewServer&) = delete;
    ~PreviewServer();

    [[nodiscard]] const std::string& address() const { return address_; }

    void change(const std::function<void(PreviewState&)>& change);

  private:
    [[nodiscard]] PreviewState state() const;

    mutable std::mutex mutex_;
    PreviewState state_;
    std::unique_ptr<httplib::Server> server_;
    std::string address_;
    std::thread listener_;
};

}  // namespace glimt::cli
