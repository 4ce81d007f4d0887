foreach(layer base math simd geometry image sampling scene io texture accel bsdf light medium camera film learn integrator render job inspect)
    add_subdirectory(glimt/${layer})
endforeach()
add_subdirectory(cli)
