// The C++ side of bench/python.py: `library_times SCENE RAYS` prints the seconds that one trace of those rays takes.
// RAYS is a file of six doubles for each ray.

#include <glimt/render.h>

#include <chrono>
#include <fstream>
#include <iostream>

int main(int count, char** words) try {
    if (count != 3) return 2;
    auto scene = glimt::render::Scene::load(words[1]);
    std::vector<glimt::Ray<double>> rays(std::filesystem::file_size(words[2]) / sizeof(glimt::Ray<double>));
    std::ifstream(words[2], std::ios::binary)
        .read(reinterpret_cast<char*>(rays.data()), static_cast<std::streamsize>(std::span(rays).size_bytes()));

    (void)scene.trace(rays);  // It builds the BVH and starts the threads.
    const auto start = std::chrono::steady_clock::now();
    const auto hits = scene.trace(rays);
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
