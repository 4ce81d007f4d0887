#pragma once

// The whole library. See docs/geometry.md.

#include <glimt/geometry/box.h>
#include <glimt/geometry/distance.h>
#include <glimt/geometry/exact.h>
#include <glimt/geometry/frustum.h>
#include <glimt/geometry/oracle.h>
#include <glimt/geometry/overlap.h>
#include <glimt/geometry/plane.h>
#include <glimt/geometry/polygon.h>
#include <glimt/geometry/ray.h>
#include <glimt/geometry/screen.h>
#include <glimt/geometry/sphere.h>
#include <glimt/geometry/triangle.h>
#include <glimt/geometry/watertight.h>
#include <glimt/geometry/woop.h>
#include <glimt/math/angle.h>
#include <glimt/math/convention.h>
#include <glimt/math/elementary.h>
#include <glimt/math/frame.h>
#include <glimt/math/matrix.h>
#include <glimt/math/pcg32.h>
#include <glimt/math/projection.h>
#include <glimt/math/quaternion.h>
#include <glimt/math/scalar.h>
#include <glimt/math/trs.h>
#include <glimt/math/vector.h>
#include <glimt/math/yaw_pitch_roll.h>
