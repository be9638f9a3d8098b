include(methods/registry.cmake)

add_library(stepbench_integrators_objects OBJECT
    accelerate.c advance.c base.c explicit.c particles.c registry.c stepper.c
    formula/parse.c implicit/methods.c kernels/dispatch.c
    walls/contact.c walls/correct.c walls/events.c walls/locate.c walls/snap.c walls/walls.c)
# These pass a few numbers along. Vectorised, they load two at once just after storing them apart, and the CPU stalls.
set_source_files_properties(accelerate.c advance.c explicit.c walls/contact.c walls/events.c walls/walls.c
    PROPERTIES COMPILE_OPTIONS "${SB_NO_VECTORISER}")
set(objects stepbench_integrators_objects)
sb_configure_target(${objects})
set(SB_GENERATED_DIR "${CMAKE_CURRENT_BINARY_DIR}/generated")
set(SB_GENERATED_DIR "${SB_GENERATED_DIR}" PARENT_SCOPE)
target_include_directories(${objects} PRIVATE include "${SB_GENERATED_DIR}")

list(TRANSFORM SB_EXPLICIT_METHODS REPLACE "(.+)" "#include \"integrators/methods/\\1.h\"\n" OUTPUT_VARIABLE includes)
list(JOIN includes "" includes)
sb_list_macro(methods EXPLICIT_METHODS ${SB_EXPLICIT_METHODS})
file(CONFIGURE OUTPUT "${SB_GENERATED_DIR}/explicit_methods.h" CONTENT "${includes}${methods}" @ONLY)

# GCC mixes independent chains of arithmetic well only when it schedules before it allocates registers.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set(early -fschedule-insns -fsched-pressure)
    foreach(kind strict_0 fast_0)
        set(tuning_avx2_linear_drag_${kind} ${early} --param=sched-pressure-algorithm=2)
        foreach(pipelined avx2_quadratic_drag avx2_central avx512_quadratic_drag avx512_central)
            set(tuning_${pipelined}_${kind} ${early})
        endforeach()
    endforeach()
endif()
foreach(bits 64 32)
    sb_add_variant(${objects} integrators/implicit/newton.c sb_implicit_step_f${bits} scalar ${bits} strict)
    foreach(isa IN LISTS SB_ISAS)
        set(options -fno-trapping-math)
        if(isa STREQUAL "scalar")
            set(options ${SB_NO_VECTORISER})
        endif()
        sb_add_variant(${objects} integrators/kernels/array_code.c sb_arrays_${isa}_f${bits} ${isa} ${bits} strict
            OPTIONS ${options})
        list(APPEND array_codes sb_arrays_${isa}_f${bits})

        # Each kind is a math and whether parameters vary.
        set(kinds strict_0 strict_1)
        if(isa IN_LIST SB_FAST_ISAS)
            list(APPEND kinds fast_0)
        endif()
        foreach(force IN LISTS SB_FORCES)
            foreach(kind IN LISTS kinds)
                string(REGEX MATCH "(.+)_(.)" _ ${kind})
                set(symbol sb_kernels_${force}_${isa}_f${bits}_${kind})
                sb_add_variant(${objects} integrators/kernels/fused.c ${symbol} ${isa} ${bits} ${CMAKE_MATCH_1}
                    DEFINES "VARYING ${CMAKE_MATCH_2}" "SANITIZED ${SB_SANITIZED}" "FORCE_FILE \"integrators/forces/${force}.h\""
                    OPTIONS ${SB_NO_VECTORISER} ${tuning_${isa}_${force}_${kind}} ${SB_KERNEL_FLAGS})
                list(APPEND kernel_sets ${symbol})
            endforeach()
        endforeach()
    endforeach()
endforeach()
sb_list_macro(sets KERNEL_SETS ${kernel_sets})
sb_list_macro(codes ARRAY_CODES ${array_codes})
file(CONFIGURE OUTPUT "${SB_GENERATED_DIR}/kernel_variants.h" CONTENT "${sets}${codes}" @ONLY)

set(libraries m)
if(SB_HAS_OPENMP)
    target_link_libraries(${objects} PRIVATE OpenMP::OpenMP_C)
    # By name or path, so that a program which links the static library need not have OpenMP in its own compiler.
    if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
        list(APPEND libraries ${OpenMP_C_LIB_NAMES})
    else()
        list(APPEND libraries ${OpenMP_C_LIBRARIES})
    endif()
endif()
set(SB_SYSTEM_LIBRARIES ${libraries} PARENT_SCOPE)
sb_add_library(integrators OBJECTS ${objects} PRIVATE ${libraries})
