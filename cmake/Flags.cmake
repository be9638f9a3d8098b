# The flags of every target of ours. They are private, so none reaches a program that embeds the library.

# The same source must give the same bits everywhere, even inside a game that is built with -ffast-math.
set(SB_MATH_FLAGS -fno-fast-math -ffp-contract=off -fno-math-errno)

set(SB_SANITIZED 0)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=")
    set(SB_SANITIZED 1)
endif()

function(sb_configure_target target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PRIVATE "${stepbench_SOURCE_DIR}")
    target_compile_options(${target} PRIVATE
        ${SB_MATH_FLAGS}
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
        $<$<BOOL:${STEPBENCH_WERROR}>:-Werror>
        "-ffile-prefix-map=${stepbench_SOURCE_DIR}/=")
endfunction()
