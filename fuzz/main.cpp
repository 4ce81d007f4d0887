// libFuzzer's way in. GLIMT_TARGET names the target.

#include <glimt/base/error.h>

#include "targets.h"

#include <tbb/global_control.h>

#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int LLVMFuzzerTestOneInput(const char* bytes, size_t size) {
    static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    static const char* const name = std::getenv("GLIMT_TARGET");
    static const glimt::fuzz::Target target = glimt::fuzz::make_targets(4).at(name != nullptr ? name : "json");
    try {
        target({bytes, size});
    } catch (const glimt::Error&) {
        return 0;  // A refusal is a right answer.
    }
    return 0;
}
