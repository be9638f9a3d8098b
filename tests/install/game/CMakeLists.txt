# A game that gets the library from git, on a machine with neither GSL nor pkg-config, and so without Criterion.
cmake_minimum_required(VERSION 3.21)
project(game C)

set(CMAKE_DISABLE_FIND_PACKAGE_GSL ON)
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
set(STEPBENCH_ISAS "" CACHE STRING "")

include(FetchContent)
FetchContent_Declare(stepbench GIT_REPOSITORY "${REPOSITORY}" GIT_TAG "${COMMIT}")
FetchContent_MakeAvailable(stepbench)
if(CMAKE_BUILD_TYPE)
    message(FATAL_ERROR "stepbench chose the game's build type")
endif()

add_executable(game "${stepbench_SOURCE_DIR}/examples/embed/game_loop.c")
target_link_libraries(game PRIVATE stepbench::integrators)
