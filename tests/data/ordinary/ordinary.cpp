// What ordinary programs do with the C++ library. Prints each check that fails, then "done".
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <future>
#include <random>

namespace fs = std::filesystem;

static void check(const char *name, bool (*test)()) {
    try {
        if (!test()) std::printf("%s\n", name);
    } catch (const std::exception &error) {
        std::printf("%s: %s\n", name, error.what());
    }
}

int main() {
    check("write", [] { return fs::create_directories("a/b") && std::ofstream("a/b/file") << "words"; });
    check("copy a file", [] { return fs::copy_file("a/b/file", "copy") && fs::file_size("copy") == 5; });
    check("copy a tree", [] { return fs::copy("a", "c", fs::copy_options::recursive), fs::exists("c/b/file"); });
    check("resize", [] { return fs::resize_file("copy", 2), fs::file_size("copy") == 2; });
    check("permissions", [] {
        fs::permissions("copy", fs::perms::owner_read);
        return fs::status("copy").permissions() == fs::perms::owner_read;
    });
    check("times", [] {
        auto earlier = fs::last_write_time("copy") - std::chrono::hours(1);
        return fs::last_write_time("copy", earlier), fs::last_write_time("copy") == earlier;
    });
    check("move and remove", [] { return fs::rename("copy", "a/copy"), fs::remove_all("a") == 4; });
    check("temporary", [] { return std::tmpfile() && std::ofstream(fs::temp_directory_path() / "temporary"); });
    check("space", [] { return fs::space(".").available > 0; });
    check("threads", [] { return std::async(std::launch::async, std::thread::hardware_concurrency).get() > 0; });
    check("random", [] { return std::random_device()() || std::random_device("/dev/urandom")(); });
    std::puts("done");
}
