# What every target of ours is compiled with. Fused multiply-adds would make the bits depend on the CPU.
add_library(glimt_options INTERFACE)
target_compile_options(glimt_options INTERFACE
    -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wshadow -Wnon-virtual-dtor $<$<BOOL:${GLIMT_WERROR}>:-Werror>)

# glimt_layer(NAME [SOURCES file...] [USES layer...] [LINKS library...])
# Defines glimt::NAME. USES are the layers that it may include; LINKS are libraries that its headers do not show.
function(glimt_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES;LINKS")
    if(layer_SOURCES)
        add_library(glimt_${name} STATIC ${layer_SOURCES})
        target_link_libraries(glimt_${name} PRIVATE glimt_options ${layer_LINKS})
        set(scope PUBLIC)
    else()
        add_library(glimt_${name} INTERFACE)
        set(scope INTERFACE)
    endif()
    add_library(glimt::${name} ALIAS glimt_${name})
    target_include_directories(glimt_${name} ${scope} ${PROJECT_SOURCE_DIR}/src)
    target_compile_features(glimt_${name} ${scope} cxx_std_20)
    target_compile_options(glimt_${name} ${scope} -ffp-contract=off)
    target_link_libraries(glimt_${name} ${scope} ${layer_USES})
endfunction()
