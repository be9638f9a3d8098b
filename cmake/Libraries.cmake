# sb_add_library(NAME OBJECTS target [USES names...] [PRIVATE libraries...])
#
# Makes stepbench::NAME (static), and when the project is to be installed stepbench::NAME_shared, from one set of
# objects. USES names other libraries of ours. The public headers are in the calling folder's include/.
function(sb_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "OBJECTS" "USES;PRIVATE")
    set(kinds STATIC)
    if(STEPBENCH_INSTALL)
        list(APPEND kinds SHARED)
        install(DIRECTORY include/stepbench TYPE INCLUDE)
    endif()

    foreach(kind IN LISTS kinds)
        set(suffix "")
        if(kind STREQUAL "SHARED")
            set(suffix _shared)
        endif()
        set(target stepbench_${name}${suffix})
        add_library(${target} ${kind} $<TARGET_OBJECTS:${arg_OBJECTS}>)
        add_library(stepbench::${name}${suffix} ALIAS ${target})
        set_target_properties(${target} PROPERTIES
            OUTPUT_NAME stepbench-${name} EXPORT_NAME ${name}${suffix} LINKER_LANGUAGE C INSTALL_RPATH "$ORIGIN"
            VERSION ${stepbench_VERSION} SOVERSION ${stepbench_VERSION_MAJOR})
        target_include_directories(${target} INTERFACE
            "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
        target_link_libraries(${target} PRIVATE ${arg_PRIVATE})
        foreach(used IN LISTS arg_USES)
            target_link_libraries(${target} PUBLIC stepbench_${used}${suffix})
        endforeach()
        if(STEPBENCH_INSTALL)
            install(TARGETS ${target} EXPORT stepbench-${name})
        endif()
    endforeach()
endfunction()
