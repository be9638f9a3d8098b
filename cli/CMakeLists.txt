include(../cmake/Embed.cmake)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

# All but main, so that the tests and the fuzzers can link it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/cli/(main\\.c|templates/[^/]*)$")
add_library(stepbench_cli STATIC ${sources})
sb_configure_target(stepbench_cli)
target_compile_definitions(stepbench_cli PUBLIC _GNU_SOURCE)
# Its tables leave trailing fields at zero. Nothing in it is hot, and -O3 would double its time to build.
target_compile_options(stepbench_cli PRIVATE -Wno-missing-field-initializers $<$<CONFIG:Release>:-O1>)
target_link_libraries(stepbench_cli PUBLIC stepbench::analysis stepbench_bench PkgConfig::JANSSON ${CMAKE_DL_LIBS})

file(GLOB headers "${stepbench_SOURCE_DIR}/integrators/include/stepbench/*.h")
sb_embed(stepbench_cli embedded_headers ${headers})
sb_embed(stepbench_cli embedded_templates templates/method.c templates/force.c templates/scenario.ini
    templates/model.ini templates/step.ini templates/tableau.ini)
sb_embed(stepbench_cli embedded_styles report/style.css)

add_executable(stepbench main.c)
sb_configure_target(stepbench)
set_target_properties(stepbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${stepbench_BINARY_DIR}")
target_link_libraries(stepbench PRIVATE stepbench_cli)
if(SB_SANITIZED)
    # ASan looks for the C++ runtime only at the start, and a plug-in that throws would come too late.
    target_link_options(stepbench PRIVATE LINKER:--no-as-needed -lstdc++)
endif()
