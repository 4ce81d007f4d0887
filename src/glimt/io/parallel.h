#pragma once

#include <tbb/parallel_for.h>

#include <exception>
#include <vector>

namespace glimt {

/// Calls `work` with each number below `count`. If several throw, the first one's error is passed on, so that a file
/// always gets the same message.
void in_parallel(size_t count, const auto& work) {
    std::vector<std::exception_ptr> errors(count);
    tbb::parallel_for(size_t{0}, count, [&](size_t i) {
        try {
            work(i);
        } catch (...) {
            errors[i] = std::current_exception();
        }
    });
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

}  // namespace glimt
