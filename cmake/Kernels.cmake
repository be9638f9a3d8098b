# Builds the generator, and has it turn the files of integrators/methods and integrators/forces into C.

set(sb_integrators "${stepbench_SOURCE_DIR}/integrators")
include("${sb_integrators}/catalogue.cmake")
list(TRANSFORM SB_METHODS REPLACE "(.+)" "${sb_integrators}/methods/\\1.ini" OUTPUT_VARIABLE SB_MAIN_METHOD_FILES)
list(TRANSFORM SB_FURTHER_METHODS REPLACE "(.+)" "${sb_integrators}/methods/\\1.ini" OUTPUT_VARIABLE SB_METHOD_FILES)
list(PREPEND SB_METHOD_FILES ${SB_MAIN_METHOD_FILES})
set(SB_FORCE_FILES ${SB_FORCES} ${SB_UNFUSED_FORCES})
list(TRANSFORM SB_FORCE_FILES REPLACE "(.+)" "${sb_integrators}/forces/\\1.ini")

# From a text to its graph, and on to C. The library and the generator both have these.
file(GLOB SB_COMPILER_SOURCES CONFIGURE_DEPENDS
    "${sb_integrators}/language/*.c" "${sb_integrators}/graph/*.c" "${sb_integrators}/passes/*.c"
    "${sb_integrators}/codegen/*.c")
set(SB_GENERATOR "${stepbench_BINARY_DIR}/integrators/generate")

# Aligned, identical loops are equally fast wherever they are linked.
set(SB_KERNEL_FLAGS -falign-functions=64 -falign-loops=32 -Wno-unused-variable -Wno-shadow)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # With -g, following their inlined variables would double the time to compile them.
    list(APPEND SB_KERNEL_FLAGS -fno-var-tracking-assignments)
endif()
if(SB_SANITIZED)
    # Their loads and stores are still checked. Checking every temporary too takes eight times as long to compile.
    list(APPEND SB_KERNEL_FLAGS -O1 -g0 -fno-sanitize=undefined)
    if(CMAKE_C_FLAGS MATCHES "-fsanitize=[a-z,]*address")
        list(APPEND SB_KERNEL_FLAGS -fno-sanitize-address-use-after-scope)
    endif()
endif()
list(APPEND SB_KERNEL_FLAGS ${STEPBENCH_KERNEL_FLAGS})

# The generator runs on the machine that builds, so it takes none of the flags or the tools for the target.
function(sb_build_generator)
    set(compiler "${CMAKE_C_COMPILER}" ${CMAKE_C_COMPILER_ARG1})
    if(CMAKE_CROSSCOMPILING OR STEPBENCH_HOST_CC)
        find_program(STEPBENCH_HOST_CC NAMES cc gcc clang REQUIRED NO_CMAKE_FIND_ROOT_PATH
            DOC "A C compiler for the machine that builds")
        set(compiler "${STEPBENCH_HOST_CC}")
    endif()
    file(GLOB own CONFIGURE_DEPENDS "${sb_integrators}/generator/*.c")
    set(folders language graph passes codegen generator)
    list(TRANSFORM folders REPLACE "(.+)" "${sb_integrators}/\\1/*.h")
    file(GLOB headers ${folders} "${sb_integrators}/internal/*.h" "${sb_integrators}/include/stepbench/*.h")
    add_custom_command(OUTPUT "${SB_GENERATOR}"
        COMMAND ${compiler} -std=c11 -ffp-contract=off -I "${stepbench_SOURCE_DIR}" -I "${sb_integrators}/include"
            ${own} ${SB_COMPILER_SOURCES} -lm -o "${SB_GENERATOR}"
        DEPENDS ${own} ${SB_COMPILER_SOURCES} ${headers} COMMENT "Building the generator of kernels" VERBATIM)
    add_custom_target(stepbench_generator DEPENDS "${SB_GENERATOR}")
endfunction()

# sb_generate(TARGET FILE ARGUMENTS arguments... DEPENDS files...)
function(sb_generate target file)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "ARGUMENTS;DEPENDS")
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/generated")
    set(file "${CMAKE_CURRENT_BINARY_DIR}/generated/${file}")
    add_custom_command(OUTPUT "${file}" COMMAND "${SB_GENERATOR}" "${file}" ${arg_ARGUMENTS}
        DEPENDS "${SB_GENERATOR}" ${arg_DEPENDS} COMMENT "" VERBATIM)
    target_sources(${target} PRIVATE "${file}")
    add_dependencies(${target} stepbench_generator)
endfunction()

# sb_add_kernels(TARGET LIST LAYOUT...): every method under every force, for each ISA, precision and math. A LAYOUT is
# shared, varying or structs. LIST becomes the name of the list of the kernel sets.
function(sb_add_kernels target list)
    foreach(layout IN LISTS ARGN)
        set(methods ${SB_MAIN_METHOD_FILES})
        if(layout STREQUAL "shared")
            set(methods ${SB_METHOD_FILES})
        endif()
        foreach(isa IN LISTS SB_ISAS)
            set(maths strict)
            if(isa IN_LIST SB_FAST_ISAS AND NOT layout STREQUAL "varying")
                list(APPEND maths fast)
            endif()
            foreach(force IN LISTS SB_FORCES)
                set(options ${SB_FLAGS_${isa}} ${SB_NO_VECTORISER} -Wdouble-promotion)
                if(layout STREQUAL "structs" AND NOT isa STREQUAL "scalar")
                    set(options ${SB_FLAGS_${isa}} -fno-trapping-math)
                elseif(layout STREQUAL "shared" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
                    list(APPEND options ${SB_TUNING_${isa}_${force}})
                endif()
                foreach(math IN LISTS maths)
                    foreach(bits 64 32)
                        string(MAKE_C_IDENTIFIER "sb_${force}_${isa}_f${bits}_${math}_${layout}" symbol)
                        set(files "${sb_integrators}/forces/${force}.ini" ${methods})
                        sb_generate(${target} ${symbol}.c
                            ARGUMENTS kernels ${symbol} ${isa} ${bits} ${math} ${layout} ${files} DEPENDS ${files})
                        set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/generated/${symbol}.c" PROPERTIES
                            COMPILE_OPTIONS "${options};${SB_FLAGS_${math}};${SB_KERNEL_FLAGS}")
                        list(APPEND symbols ${symbol})
                    endforeach()
                endforeach()
            endforeach()
        endforeach()
    endforeach()
    sb_add_list(${target} ${list} kernel_set integrators/internal/kernel_set.h ${symbols})
endfunction()

set(SB_FLAGS_fast -ffp-contract=fast)
# GCC mixes independent chains of arithmetic well only when it schedules before it allocates registers.
set(SB_TUNING_avx2_linear-drag -fschedule-insns -fsched-pressure --param=sched-pressure-algorithm=2)
foreach(kernels avx2_quadratic-drag avx2_central avx512_quadratic-drag avx512_central
        sse2_linear-drag sse2_quadratic-drag sse2_central scalar_linear-drag scalar_quadratic-drag)
    set(SB_TUNING_${kernels} -fschedule-insns -fsched-pressure)
endforeach()
