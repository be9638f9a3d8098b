enable_language(CXX)
find_path(ODEINT_INCLUDE_DIR boost/numeric/odeint.hpp REQUIRED)

add_executable(stepbench-peers bodies_race.c kepler.c lorenz.c main.c own.c pair_race.c peer_race.c threads_race.c
    walls_race.c)
sb_configure_target(stepbench-peers)
set_target_properties(stepbench-peers PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${stepbench_BINARY_DIR}")
target_compile_definitions(stepbench-peers PRIVATE _GNU_SOURCE)
target_link_libraries(stepbench-peers PRIVATE stepbench_bench)

# The peers get this very CPU, its widest vectors and fused multiply-adds, and in one flavour -ffast-math too.
set(best_flags -O3 -march=native -fno-math-errno -ffp-contract=fast -fopenmp-simd)
if("avx512" IN_LIST STEPBENCH_ISAS)
    list(APPEND best_flags -mprefer-vector-width=512)
endif()
set(flags_loose -ffast-math)
foreach(flavour exact loose)
    set(target stepbench_peers_${flavour})
    add_library(${target} OBJECT gsl.c kepler_gsl.c kepler_odeint.cpp lorenz_odeint.cpp odeint.cpp plain_loop.c)
    target_compile_features(${target} PRIVATE cxx_std_17)
    target_compile_definitions(${target} PRIVATE FLAVOUR=${flavour})
    target_compile_options(${target} PRIVATE ${best_flags} ${flags_${flavour}} -Wall -Wextra
        $<$<C_COMPILER_ID:GNU>:-Wno-maybe-uninitialized> # odeint copies its steppers' empty buffers
        $<$<BOOL:${STEPBENCH_WERROR}>:-Werror>)
    target_include_directories(${target} PRIVATE "${stepbench_SOURCE_DIR}")
    target_include_directories(${target} SYSTEM PRIVATE "${ODEINT_INCLUDE_DIR}")
    target_link_libraries(${target} PRIVATE stepbench::integrators GSL::gsl)
    target_link_libraries(stepbench-peers PRIVATE ${target})
endforeach()

add_library(stepbench_plain_bodies OBJECT plain_bodies.c)
target_compile_options(stepbench_plain_bodies PRIVATE ${best_flags} -Wall -Wextra $<$<BOOL:${STEPBENCH_WERROR}>:-Werror>)
target_include_directories(stepbench_plain_bodies PRIVATE "${stepbench_SOURCE_DIR}")
target_link_libraries(stepbench-peers PRIVATE stepbench_plain_bodies)
