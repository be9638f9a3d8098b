# The playground's WebAssembly module. scripts/playground builds it, and puts it in the page.
cmake_minimum_required(VERSION 3.21)
project(stepbench_playground LANGUAGES C)

# The interpreter gives the same bits as the kernels, which would be three quarters of the page.
set(STEPBENCH_KERNELS OFF)
# These are for engine/meter.c. After it has stopped a call, the page puts the stack pointer back.
add_compile_options(-fsanitize-coverage=trace-pc -mmutable-globals)
set_source_files_properties(engine/meter.c PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-pc)

add_subdirectory(.. stepbench EXCLUDE_FROM_ALL)
include(../cmake/Flags.cmake)

# The part of the analysis that needs no GSL.
set(patterns error/*.c events/*.c order/*.c scene/*.c theory/*.c exact/flight.c exact/kepler.c exact/spring.c
    problems/orbits.c problems/oscillators.c problems/projectiles.c
    reference/events.c reference/exact_check.c reference/reference.c reference/sensitivity.c
    stability/step_matrix.c simulation/*.c)
list(TRANSFORM patterns PREPEND ../analysis/)
file(GLOB analysis CONFIGURE_DEPENDS ${patterns})
list(FILTER analysis EXCLUDE REGEX "/gsl_[a-z_]+.c$")
file(GLOB own CONFIGURE_DEPENDS engine/*.c)

add_executable(engine ${own} ${analysis})
sb_configure_target(engine)

# Objects, because the host's archiver cannot index WebAssembly.
target_sources(engine PRIVATE $<TARGET_OBJECTS:stepbench_integrators_objects>)
target_include_directories(engine PRIVATE ../integrators/include ../analysis/include)
set_target_properties(engine stepbench_integrators_objects PROPERTIES POSITION_INDEPENDENT_CODE OFF)
set_target_properties(engine PROPERTIES SUFFIX .wasm)
# A reference calls the functions in absent.txt, which need GSL, only where there is no closed form. The page never
# asks it for that, and src/engine/module.ts stands in for them.
target_link_options(engine PRIVATE -mexec-model=reactor
    "LINKER:--allow-undefined-file=${CMAKE_CURRENT_SOURCE_DIR}/engine/absent.txt"
    LINKER:--strip-all,--export=malloc,--export=free,--export=__stack_pointer,--stack-first,-z,stack-size=1048576)
