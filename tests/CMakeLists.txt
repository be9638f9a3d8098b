find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION IMPORTED_TARGET criterion)
if(NOT CRITERION_FOUND)
    message(FATAL_ERROR "The tests need Criterion (Debian: libcriterion-dev). Install it, or pass -DBUILD_TESTING=OFF.")
endif()

# Without these, a leak or undefined behaviour would pass.
set(sanitizer_options "ASAN_OPTIONS=abort_on_error=1;UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1")

# sb_add_suite(FOLDER libraries...): one Criterion program from all the C files of a folder. Give all of its
# tests the same timeout: where they differ, Criterion itself leaks memory, which fails the sanitized run.
function(sb_add_suite folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    set(target test_${folder})
    add_executable(${target} ${sources})
    sb_configure_target(${target})
    # Criterion's macros need the extensions, and optimising them would only slow the build.
    set_target_properties(${target} PROPERTIES C_EXTENSIONS ON)
    target_compile_options(${target} PRIVATE -O0 -Wno-pedantic -Wno-conversion -Wno-missing-field-initializers
        $<$<C_COMPILER_ID:Clang>:-Wno-string-concatenation>)
    target_link_libraries(${target} PRIVATE ${ARGN} PkgConfig::CRITERION m)
    add_test(NAME ${folder} COMMAND ${target})
    set_tests_properties(${folder} PROPERTIES TIMEOUT 900 ENVIRONMENT "${sanitizer_options}")
endfunction()

find_package(Threads REQUIRED)
sb_add_suite(integrators stepbench::integrators Threads::Threads)
# Few machines have a locale with decimal commas installed, and without one the test that needs it is skipped.
add_test(NAME locale COMMAND localedef -i de_DE -f UTF-8 "${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8")
set_tests_properties(locale PROPERTIES FIXTURES_SETUP locale)
set_tests_properties(integrators PROPERTIES
    FIXTURES_REQUIRED locale ENVIRONMENT "${sanitizer_options};LOCPATH=${CMAKE_CURRENT_BINARY_DIR}")
if(NOT STEPBENCH_TOOLS)
    return()
endif()

sb_add_suite(analysis stepbench::analysis GSL::gsl)
# So that a test can count the libraries' allocations, and make them fail.
target_link_options(test_analysis PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=free)
sb_add_suite(bench stepbench_bench)

add_library(failing_malloc MODULE support/failing_malloc.c)
target_compile_options(failing_malloc PRIVATE -fno-sanitize=all)
sb_add_suite(cli stepbench_cli)
add_dependencies(test_cli stepbench failing_malloc)
target_compile_definitions(test_cli PRIVATE PROGRAM_FOLDER="$<TARGET_FILE_DIR:stepbench>"
    SOURCE_FOLDER="${stepbench_SOURCE_DIR}" FAILING_MALLOC="$<TARGET_FILE:failing_malloc>"
    SANITIZED=$<BOOL:${SB_SANITIZED}>)

add_test(NAME baseline COMMAND stepbench check --method all --baseline "${stepbench_SOURCE_DIR}/results/baseline.json")

option(STEPBENCH_FUZZERS "Build the fuzzers, which need clang" OFF)
if(STEPBENCH_FUZZERS)
    add_subdirectory(fuzz)
endif()
