#pragma once

#include <cli/arguments.h>

namespace glimt::cli {

/// Renders while a page shows it, and again each time that a file of the scene is saved, until it is interrupted.
ExitStatus preview(Arguments arguments);

}  // namespace glimt::cli
