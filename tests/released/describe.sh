# shellcheck shell=bash
# Describes what a build offers to its users. Source it after scripts/lib.sh.

# cc_with SOURCE_FOLDER ARGUMENT...: compiles against that folder's public headers.
cc_with() {
    gcc -I"$1/integrators/include" -I"$1/analysis/include" -I"$1/bench/include" "${@:2}"
}

# describe_abi SOURCE_FOLDER SHARED_OBJECT: its exported symbols and their public types, in libabigail's XML.
describe_abi() {
    abidw --headers-dir "$1/integrators/include" --headers-dir "$1/analysis/include" --drop-private-types \
        --exported-interfaces-only --drop-undefined-syms --no-corpus-path --no-comp-dir-path --no-show-locs \
        --no-elf-needed --no-parameter-names --no-architecture --short-locs "$2"
}

exported_by() {
    nm --dynamic --defined-only --format=just-symbols "$1"
}

# describe_library SOURCE_FOLDER BUILD_FOLDER NAME
# Types come from debug information, which a release build lacks. So the few files that define the exported functions
# are compiled again with it, and the linker takes all the others, kernels included, from the static library.
describe_library() {
    local library=$2/$3/libstepbench-$3 names sources soname folders=("$1/$3")
    [[ $3 != analysis ]] || folders+=("$1/bench") # the calls that time are in this library too
    names=$(exported_by "$library.so" | paste -sd'|')
    soname=$(objdump -p "$library.so" | awk '$1 == "SONAME" { print $2 }')
    mapfile -t sources < <(grep -rlE --include='*.c' "^[a-z].*\b($names)\(" "${folders[@]}" | LC_ALL=C sort)
    cc_with "$1" -I"$1" -I"$2/integrators/generated" -g -ffile-prefix-map="$1/"= -shared -fPIC -fvisibility=hidden \
        "${sources[@]}" "$library.a" -Wl,-soname,"$soname" -o described.so
    diff <(exported_by "$library.so") <(exported_by described.so) >&2
    describe_abi "$1" described.so
}

# describe_plugin SOURCE_FOLDER: no library mentions sb_plugin, so the smallest plug-in stands in.
describe_plugin() {
    printf '#include <stepbench/plugin.h>\nconst sb_plugin stepbench_plugin = {0};\n' >described.c
    cc_with "$1" -g -shared -fPIC described.c -o described.so
    describe_abi "$1" described.so
}

# list_columns COMMAND ARGUMENT...: warnings about timings do not matter here.
list_columns() {
    if ! stepbench "$@" --format csv 2>/dev/null | sed -n '1s/,/\n/gp' | sed "s|^|column of $*: |"; then
        echo "This fails: stepbench $*" >&2
        return 1
    fi
}

# The options, columns, methods, aliases and problems that a script may name, one to a line, sorted. This needs
# `stepbench` on the path, and examples/ in the current folder.
list_names() {
    local command kind
    {
        for command in compare run converge bench stability advise check diagnose report list; do
            stepbench $command --help | sed -nE "s/^  (--[a-z-]+).*/option of $command: \1/p"
        done
        for kind in methods problems; do
            list_columns list $kind
        done
        stepbench list methods --format csv | sed 1d | cut -d, -f1,2 | grep -oE '[^, ]+' | sed 's/^/method: /'
        stepbench list problems --format csv | sed 1d | cut -d, -f1 | sed 's/^/problem: /'
        list_columns run --t-end 1 --dt 0.1,0.2
        list_columns converge --method rk4
        list_columns stability --method rk4
        list_columns check --method rk4
        list_columns compare --method rk4 --particles 64
        list_columns advise --method rk4 --particles 64 --tolerance 1e-3
        list_columns bench --method rk4 --particles 64 --against euler --roofline
        list_columns diagnose examples/logs/throw.csv --problem drag --set c=0.3
    } | LC_ALL=C sort
}

# The first and the last rows of a scenario's run.
ends_of_run() {
    stepbench run "$1" --every 1M --format csv
}
