cmake_minimum_required(VERSION 3.21)

file(STRINGS integrators/include/stepbench/base.h version_line REGEX "define SB_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(stepbench VERSION ${version} LANGUAGES C
    DESCRIPTION "Compare the error and cost of ways to step Newton's laws through time")

option(STEPBENCH_TOOLS "Build the program and the analysis, which need GSL" ${PROJECT_IS_TOP_LEVEL})
option(STEPBENCH_INSTALL "Build the shared libraries, and the rules to install and package" ${PROJECT_IS_TOP_LEVEL})
option(STEPBENCH_OPENMP "Use OpenMP for threads, where the compiler has it" ${PROJECT_IS_TOP_LEVEL})
option(STEPBENCH_WERROR "Treat compiler warnings as errors" OFF)
set(STEPBENCH_KERNEL_FLAGS "" CACHE STRING "Further compiler flags for the fused kernels alone, as a list")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()

if(STEPBENCH_INSTALL)
    include(GNUInstallDirs)
endif()
include(cmake/Flags.cmake)
include(cmake/Libraries.cmake)
include(cmake/Variants.cmake)

set(SB_HAS_OPENMP OFF)
if(STEPBENCH_OPENMP)
    find_package(OpenMP COMPONENTS C)
    set(SB_HAS_OPENMP ${OpenMP_C_FOUND})
endif()

add_subdirectory(integrators)
if(STEPBENCH_TOOLS)
    find_package(GSL REQUIRED)
    add_subdirectory(analysis)
    add_subdirectory(bench)
    add_subdirectory(cli)
endif()

if(STEPBENCH_INSTALL)
    include(cmake/Install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_TESTING "Build the tests, which need Criterion" ON)
    if(BUILD_TESTING)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()
