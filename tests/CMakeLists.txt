find_package(PkgConfig REQUIRED)
pkg_check_modules(CRITERION IMPORTED_TARGET criterion)
if(NOT CRITERION_FOUND)
    message(FATAL_ERROR "The tests need Criterion (Debian: libcriterion-dev). Install it, or pass -DBUILD_TESTING=OFF.")
endif()

# sb_add_suite(FOLDER libraries...): one Criterion program from all the C files of a folder.
function(sb_add_suite folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    set(target test_${folder})
    add_executable(${target} ${sources})
    sb_configure_target(${target})
    # Criterion's macros need the extensions, and optimising them would only slow the build.
    set_target_properties(${target} PROPERTIES C_EXTENSIONS ON)
    target_compile_options(${target} PRIVATE -O0 -Wno-pedantic -Wno-conversion -Wno-double-promotion)
    target_link_libraries(${target} PRIVATE ${ARGN} PkgConfig::CRITERION m)
    add_test(NAME ${folder} COMMAND ${target})
    # Without these, a leak or undefined behaviour would pass.
    set_tests_properties(${folder} PROPERTIES TIMEOUT 600
        ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1")
endfunction()

find_package(Threads REQUIRED)
sb_add_suite(integrators stepbench::integrators Threads::Threads)
if(STEPBENCH_TOOLS)
    sb_add_suite(analysis stepbench::analysis GSL::gsl)
    sb_add_suite(cli stepbench_cli)
    add_dependencies(test_cli stepbench)
    target_compile_definitions(test_cli PRIVATE
        PROGRAM_FOLDER="$<TARGET_FILE_DIR:stepbench>" SOURCE_FOLDER="${stepbench_SOURCE_DIR}")
endif()
