# The playground's WebAssembly module. scripts/playground builds it, and puts it in the page.
cmake_minimum_required(VERSION 3.21)
project(stepbench_playground LANGUAGES C)

add_subdirectory(.. stepbench EXCLUDE_FROM_ALL)
include(../cmake/Flags.cmake)

# The part of the analysis that needs no GSL.
set(analysis scene/model_scene.c scene/scene.c scene/slot_names.c simulation/simulation.c simulation/watched_run.c exact/flight.c exact/kepler.c exact/spring.c
    problems/orbits.c problems/oscillators.c problems/projectiles.c)
list(TRANSFORM analysis PREPEND ../analysis/)

add_executable(engine engine/methods.c engine/race.c engine/trace.c ${analysis})
sb_configure_target(engine)

# Objects, because the host's archiver cannot index WebAssembly.
target_sources(engine PRIVATE $<TARGET_OBJECTS:stepbench_integrators_objects>)
target_include_directories(engine PRIVATE ../integrators/include ../analysis/include)
set_target_properties(engine stepbench_integrators_objects PROPERTIES POSITION_INDEPENDENT_CODE OFF)
set_target_properties(engine PROPERTIES SUFFIX .wasm)
target_link_options(engine PRIVATE -mexec-model=reactor
    LINKER:--strip-all,--export=malloc,--export=free,--stack-first,-z,stack-size=262144)
