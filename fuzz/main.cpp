// libFuzzer's way in. GLIMT_TARGET names the target.

#include <glimt/base/error.h>

#include "targets.h"

#include <tbb/global_control.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <random>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(char* bytes, size_t size, size_t most);

/// Half the time it swaps a number in the text for an awkward one. Changes to single bytes seldom get past the syntax.
extern "C" [[gnu::visibility("default")]] size_t LLVMFuzzerCustomMutator(char* bytes, size_t size, size_t most,
                                                                         unsigned seed) {
    constexpr std::array awkward{"0",          "-1",    "1",     "2",    "0.999999", "180",  "65536", "2147483647",
                                 "4294967295", "1e-45", "1e-20", "1e-7", "1e7",      "1e14", "1e18",  "-1e18"};
    std::mt19937 random(seed);
    std::string text(bytes, size);
    const size_t digit = text.find_first_of("0123456789", random() % (size + 1));
    if (random() % 2 == 0 || digit == std::string::npos) return LLVMFuzzerMutate(bytes, size, most);
    const size_t start = text.find_last_not_of("0123456789.-", digit) + 1;
    const size_t end = std::min(text.find_first_not_of("0123456789.-e", digit), size);
    return text.replace(start, end - start, awkward[random() % awkward.size()]).copy(bytes, most);
}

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
// NOLINTEND(readability-identifier-naming)
