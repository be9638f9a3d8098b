file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

set(objects stepbench_analysis_objects)
add_library(${objects} OBJECT ${sources})
sb_configure_target(${objects})
target_compile_definitions(${objects} PRIVATE _DEFAULT_SOURCE HAVE_INLINE)
target_include_directories(${objects} PRIVATE include ../integrators/include)
target_link_libraries(${objects} PRIVATE GSL::gsl)
sb_add_library(analysis OBJECTS ${objects} USES integrators PRIVATE GSL::gsl m ${CMAKE_DL_LIBS})
