#pragma once

// The sRGB curve of IEC 61966-2-1, for values from 0 to 1.

#include <glimt/math/elementary.h>

namespace glimt::inline GLIMT_ISA {

inline double srgb_decode(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : power((encoded + 0.055) / 1.055, 2.4);
}

}  // namespace glimt::inline GLIMT_ISA
