#pragma once

// The differences between Embree 3 and Embree 4.

#if GLIMT_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace glimt::embree {

#if GLIMT_EMBREE_VERSION >= 4

using Context = RTCRayQueryContext;
inline constexpr RTCSceneFlags allow_filter = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

inline void initialize(Context& context) { rtcInitRayQueryContext(&context); }

inline void intersect(RTCScene scene, Context& context, RTCFilterFunctionN filter, RTCRayHit& ray) {
    RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    arguments.filter = filter;
    if (filter != nullptr) arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    rtcIntersect1(scene, &ray, &arguments);
}

inline void occlude(RTCScene scene, Context& context, RTCFilterFunctionN filter, RTCRay& ray) {
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &context;
    arguments.filter = filter;
    if (filter != nullptr) arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    rtcOccluded1(scene, &ray, &arguments);
}

#else

using Context = RTCIntersectContext;
inline constexpr RTCSceneFlags allow_filter = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

inline void initialize(Context& context) { rtcInitIntersectContext(&context); }

inline void intersect(RTCScene scene, Context& context, RTCFilterFunctionN filter, RTCRayHit& ray) {
    context.filter = filter;
    rtcIntersect1(scene, &context, &ray);
}

inline void occlude(RTCScene scene, Context& context, RTCFilterFunctionN filter, RTCRay& ray) {
    context.filter = filter;
    rtcOccluded1(scene, &context, &ray);
}

#endif

}  // namespace glimt::embree
