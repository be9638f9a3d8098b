# Each fuzzer compiles its parser anew, with coverage, and takes the rest from the libraries. As a test it makes a short
# seeded run; scripts/fuzz makes a long one.
function(sb_add_fuzzer name)
    list(TRANSFORM ARGN PREPEND "${stepbench_SOURCE_DIR}/")
    file(GLOB parser ${ARGN})
    add_executable(fuzz_${name} ${name}.c ${parser})
    sb_configure_target(fuzz_${name})
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -Wno-missing-field-initializers)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${name} PRIVATE stepbench_cli)

    # The first folder receives what the run finds.
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/corpus/${name}")
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=20000 -max_total_time=20 -close_fd_mask=2 -verbosity=0
        corpus/${name} "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
    set_tests_properties(fuzz_${name} PROPERTIES ENVIRONMENT "${sanitizer_options}")
endfunction()

sb_add_fuzzer(numbers cli/base/numbers.c cli/input/arguments.c cli/input/values.c cli/base/text.c)
sb_add_fuzzer(formula integrators/language/*.c)
sb_add_fuzzer(method integrators/language/*.c integrators/graph/graph.c integrators/export/*.c)
sb_add_fuzzer(model integrators/language/*.c integrators/graph/*.c)
sb_add_fuzzer(scenario cli/input/scenario.c cli/input/values.c cli/base/numbers.c analysis/scene/*scene.c)
sb_add_fuzzer(log analysis/log/*.c)
sb_add_fuzzer(baseline cli/check/baseline.c cli/check/settings.c)
