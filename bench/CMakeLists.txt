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
add_library(${target} STATIC aos.c operations.c layouts/aos_job.c machine/machine.c roofline/roofline.c)
sb_configure_target(${target})
target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
target_include_directories(${target} PRIVATE "${SB_GENERATED_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(${target} PUBLIC stepbench::analysis GSL::gsl m)
if(SB_HAS_OPENMP)
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C)
endif()
set_source_files_properties(operations.c PROPERTIES COMPILE_OPTIONS -O1)

foreach(bits 64 32)
    foreach(isa IN LISTS SB_ISAS)
        string(TOUPPER ${isa} upper_isa)
        set(maths strict)
        if(isa IN_LIST SB_FAST_ISAS)
            list(APPEND maths fast)
        endif()
        set(aos_options -fno-trapping-math)
        if(isa STREQUAL "scalar")
            set(aos_options ${SB_NO_VECTORISER})
        endif()
        foreach(math IN LISTS maths)
            set(variant ${isa}_f${bits}_${math})
            # The probes measure the machine, so they are at their best in every type of build.
            sb_add_variant(${target} bench/roofline/probes.c probes_${variant} ${isa} ${bits} ${math}
                OPTIONS ${SB_NO_VECTORISER} -O3 -fno-sanitize=all)
            list(APPEND probe_codes probes_${variant})
            foreach(force IN LISTS SB_FORCES)
                sb_add_variant(${target} bench/aos_kernels.c aos_${force}_${variant} ${isa} ${bits} ${math}
                    DEFINES "AOS_ISA SB_ISA_${upper_isa}" "FORCE_FILE \"integrators/forces/${force}.h\""
                    OPTIONS ${aos_options} ${SB_KERNEL_FLAGS})
                list(APPEND aos_sets aos_${force}_${variant})
            endforeach()
        endforeach()
    endforeach()
endforeach()

sb_list_macro(sets AOS_SETS ${aos_sets})
sb_list_macro(codes PROBE_CODES ${probe_codes})
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(JOIN " " flags ${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}} ${SB_MATH_FLAGS} ${STEPBENCH_KERNEL_FLAGS})
# A packager's flags may name the folder of the build, which says nothing about speed.
string(REGEX REPLACE "-f[a-z]+-prefix-map=[^ ]* *|[\\\"]" "" flags "${flags}")
file(CONFIGURE OUTPUT bench_variants.h @ONLY CONTENT "${sets}${codes}\
#define BUILD_COMPILER \"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\"
#define BUILD_FLAGS \"${flags}\"\n")

option(STEPBENCH_PEERS "Build stepbench-peers, which needs a C++ compiler and Boost" OFF)
if(STEPBENCH_PEERS)
    add_subdirectory(peers)
endif()
