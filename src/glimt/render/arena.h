#pragma once

#include <glimt/render/execution.h>

#include <tbb/task_arena.h>

namespace glimt {

/// The workers that an execution may use.
inline tbb::task_arena arena_for(const Execution& execution) {
    return {execution.threads > 0 ? execution.threads : int{tbb::task_arena::automatic}};
}

}  // namespace glimt
