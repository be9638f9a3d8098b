# Embeds the library as a game would, with neither GSL nor Criterion, so that it also builds for other machines:
#
#   cmake -S tests/portable -B build/aarch64 --toolchain "$PWD/tests/portable/aarch64.cmake"
#   cmake --build build/aarch64 && ctest --test-dir build/aarch64 --verbose
cmake_minimum_required(VERSION 3.21)
project(stepbench_portable LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

add_subdirectory(../.. stepbench)

add_executable(driver driver.c)
target_link_libraries(driver PRIVATE stepbench::integrators m)

enable_testing()
add_test(NAME portable COMMAND driver)

# The library's own suite, over a stand-in for Criterion, which is not built for these machines.
file(GLOB suite ../integrators/*.c)
find_package(Threads REQUIRED)
add_executable(suite ${suite} criterion/main.c)
target_include_directories(suite PRIVATE . ../..)
target_compile_options(suite PRIVATE -O0 -ffp-contract=off)
target_link_libraries(suite PRIVATE stepbench::integrators Threads::Threads m)
add_test(NAME suite COMMAND suite)
