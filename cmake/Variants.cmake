# Compiles one source several times, with different definitions and instruction sets.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    set(native_isas sse2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    set(native_isas neon)
else()
    set(native_isas "")
endif()
set(STEPBENCH_ISAS "${native_isas}" CACHE STRING "The SIMD instruction sets to build kernels for, besides scalar")
foreach(isa IN LISTS STEPBENCH_ISAS)
    if(NOT isa IN_LIST native_isas)
        message(FATAL_ERROR "STEPBENCH_ISAS names '${isa}', but this target has only: ${native_isas}")
    endif()
endforeach()

set(SB_ISAS scalar ${STEPBENCH_ISAS})
set(SB_FLAGS_avx2 -mavx2 -mfma)
set(SB_FLAGS_avx512 -mavx512f -mavx512dq -mavx2 -mfma -mprefer-vector-width=512)
# Fast math is fused multiply-adds, and estimates refined with them. An ISA without them has only strict kernels.
set(SB_FAST_ISAS avx2 avx512 neon)
# Kernels are vectorised by hand, and `scalar` must stay scalar.
set(SB_NO_VECTORISER -fno-tree-vectorize -fno-tree-slp-vectorize)

# sb_add_variant(TARGET SOURCE SYMBOL ISA BITS MATH [DEFINES "NAME VALUE"...] [OPTIONS flag...])
function(sb_add_variant target source symbol isa bits math)
    cmake_parse_arguments(PARSE_ARGV 6 arg "" "" "DEFINES;OPTIONS")
    set(options ${SB_FLAGS_${isa}} ${arg_OPTIONS} -Wdouble-promotion) # f32 must stay f32
    set(fast 0)
    if(math STREQUAL "fast")
        set(fast 1)
        list(APPEND options -ffp-contract=fast)
    endif()

    set(text "")
    foreach(define "SYMBOL ${symbol}" "ISA_${isa} 1" "REAL_BITS ${bits}" "FAST_MATH ${fast}" ${arg_DEFINES})
        string(APPEND text "#define ${define}\n")
    endforeach()
    set(file "${CMAKE_CURRENT_BINARY_DIR}/variants/${symbol}.c")
    file(CONFIGURE OUTPUT "${file}" CONTENT "${text}#include \"${source}\"\n" @ONLY)
    target_sources(${target} PRIVATE "${file}")
    set_source_files_properties("${file}" PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

# sb_add_list(TARGET NAME TYPE HEADER symbols...): defines NAME as the symbols' addresses, followed by NULL.
function(sb_add_list target name type header)
    set(declarations "")
    set(addresses "")
    foreach(symbol IN LISTS ARGN)
        string(APPEND declarations "extern const ${type} ${symbol};\n")
        string(APPEND addresses "&${symbol}, ")
    endforeach()
    set(file "${CMAKE_CURRENT_BINARY_DIR}/variants/${name}.c")
    file(CONFIGURE OUTPUT "${file}" @ONLY CONTENT
        "#include \"${header}\"\n${declarations}const ${type} *const ${name}[] = {${addresses}NULL};\n")
    target_sources(${target} PRIVATE "${file}")
endfunction()
