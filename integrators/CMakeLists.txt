set(objects stepbench_integrators_objects)
add_library(${objects} OBJECT base.c particles.c ${SB_COMPILER_SOURCES}
    events/event_watch.c events/gap_meter.c events/search.c
    export/functions.c export/statements.c
    implicit/iteration.c implicit/lanes.c n_body/n_body.c
    adaptive/attempt.c adaptive/evolve.c adaptive/jumps.c adaptive/solver.c adaptive/stiffness.c adaptive/switches.c
    adaptive/watched.c
    runtime/compile.c runtime/interpreter.c runtime/isa.c runtime/kernel_table.c
    stepping/advance.c stepping/checks.c stepping/explicit.c stepping/force_object.c stepping/foreign.c stepping/methods.c
    stepping/stepper.c stepping/team.c
    walls/contact.c walls/correct.c walls/events.c walls/locate.c walls/snap.c walls/tile.c walls/walls.c)
# These pass a few numbers along. Vectorised, they load two at once just after storing them apart, and the CPU stalls.
set_source_files_properties(runtime/kernel_table.c stepping/advance.c stepping/force_object.c stepping/foreign.c
    walls/events.c walls/tile.c walls/walls.c PROPERTIES COMPILE_OPTIONS "${SB_NO_VECTORISER}")
sb_configure_target(${objects})
target_include_directories(${objects} PRIVATE include)

sb_build_generator()
set(headers job.h real.h simd.h vector_libm.h intrinsics.h)
list(TRANSFORM headers PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/internal/")
sb_generate(${objects} catalogue.c ARGUMENTS catalogue ${SB_METHOD_FILES} -- ${SB_FORCE_FILES} -- ${headers}
    DEPENDS ${SB_METHOD_FILES} ${SB_FORCE_FILES} ${headers})
if(STEPBENCH_KERNELS)
    set(layouts shared varying)
endif()
sb_add_kernels(${objects} sb_built_in_kernels ${layouts})

foreach(bits 64 32)
    sb_add_variant(${objects} integrators/implicit/stages.c sb_create_careful_f${bits} scalar ${bits} strict
        OPTIONS ${SB_NO_VECTORISER})
    sb_add_variant(${objects} integrators/implicit/estimator.c sb_create_estimator_f${bits} scalar ${bits} strict)
    foreach(isa IN LISTS SB_ISAS)
        sb_add_variant(${objects} integrators/runtime/isa_code.c sb_code_${isa}_f${bits} ${isa} ${bits} strict
            OPTIONS ${SB_NO_VECTORISER} -O2)
        list(APPEND isa_codes sb_code_${isa}_f${bits})
    endforeach()
endforeach()
sb_add_list(${objects} sb_isa_codes isa_code integrators/runtime/isa.h ${isa_codes})

foreach(bits 64 32)
    foreach(isa IN LISTS SB_ISAS)
        foreach(math strict fast)
            if(math STREQUAL "strict" OR isa IN_LIST SB_FAST_ISAS)
                set(symbol sb_all_pairs_${isa}_f${bits}_${math})
                sb_add_variant(${objects} integrators/n_body/all_pairs.c ${symbol} ${isa} ${bits} ${math}
                    OPTIONS ${SB_NO_VECTORISER})
                list(APPEND all_pairs_codes ${symbol})
            endif()
        endforeach()
    endforeach()
endforeach()
sb_add_list(${objects} sb_all_pairs_codes all_pairs_code integrators/n_body/all_pairs.h ${all_pairs_codes})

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
