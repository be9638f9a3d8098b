# What timing.h offers goes into the analysis library.
file(GLOB timing CONFIGURE_DEPENDS machine/counters.c sampling/*.c timing/*.c)
target_sources(stepbench_analysis_objects PRIVATE ${timing})
target_include_directories(stepbench_analysis_objects PRIVATE include)
foreach(library stepbench_analysis stepbench_analysis_shared)
    if(TARGET ${library})
        target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
    endif()
endforeach()
if(STEPBENCH_INSTALL)
    install(DIRECTORY include/stepbench TYPE INCLUDE)
endif()

# The rest is the program's alone.
set(target stepbench_bench)
add_library(${target} STATIC checking/end_states.c layouts/aos.c layouts/aos_job.c machine/machine.c roofline/roofline.c)
sb_configure_target(${target})
target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(${target} PUBLIC stepbench::analysis GSL::gsl m)
if(SB_HAS_OPENMP)
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C)
endif()
sb_add_kernels(${target} aos_kernels structs)

foreach(bits 64 32)
    foreach(isa IN LISTS SB_ISAS)
        set(maths strict)
        if(isa IN_LIST SB_FAST_ISAS)
            list(APPEND maths fast)
        endif()
        foreach(math IN LISTS maths)
            set(variant ${isa}_f${bits}_${math})
            # The probes measure the machine, so they are at their best in every type of build.
            sb_add_variant(${target} bench/roofline/probes.c probes_${variant} ${isa} ${bits} ${math}
                OPTIONS ${SB_NO_VECTORISER} -O3 -fno-sanitize=all)
            list(APPEND probe_codes probes_${variant})
        endforeach()
    endforeach()
endforeach()

sb_add_list(${target} probe_codes probe_code bench/roofline/probes.h ${probe_codes})

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${SB_MATH_FLAGS} ${STEPBENCH_KERNEL_FLAGS})
# A packager's flags may name the folder of the build, which says nothing about speed.
string(REGEX REPLACE "-f[a-z]+-prefix-map=[^ ]* *|[\\\"]" "" flags "${flags}")
file(CONFIGURE OUTPUT bench_variants.h @ONLY CONTENT "\
#define BUILD_COMPILER \"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\"
#define BUILD_FLAGS \"${flags}\"\n")

option(STEPBENCH_PEERS "Build stepbench-peers, which needs a C++ compiler and Boost" OFF)
if(STEPBENCH_PEERS)
    add_subdirectory(peers)
endif()
