# shellcheck shell=bash
# Completion for stepbench. The words come from the program itself, so they are never out of date.

_stepbench_names() {
    "$1" list "$2" --format csv 2>/dev/null | sed '1d; s/,.*//'
}

_stepbench() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices='' prefix='' help
    help=$("$program" "$command" --help 2>/dev/null)

    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help | sed -n 's/^  \([a-z]*\)   *[A-Z].*/\1/p')"
    elif [[ $previous == --method || $previous == --against ]]; then
        choices="all $(_stepbench_names "$program" methods)"
    elif [[ $previous == --problem ]]; then
        choices=$(_stepbench_names "$program" problems)
    elif [[ $previous == --* && $help =~ $'\n  '$previous\ ([^ $'\n']+) ]]; then
        [[ ${BASH_REMATCH[1]} != *\|* ]] || choices=${BASH_REMATCH[1]//|/ }
    elif [[ $word == -* ]]; then
        choices=$(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$help")
    else
        case $command in
        list) choices="methods problems" ;;
        new) choices="method force scenario" ;;
        show) choices="$(_stepbench_names "$program" methods) $(_stepbench_names "$program" problems)" ;;
        diagnose) ;;
        *) choices=$(_stepbench_names "$program" problems) ;;
        esac
    fi
    [[ $word != *,* ]] || prefix=${word%,*},
    mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "$choices" -- "${word##*,}")
}

# With no word to offer, the shell falls back to file names.
complete -o default -F _stepbench stepbench
