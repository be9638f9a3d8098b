#include "cli/input/options.h"

#include <stdarg.h>
#include <string.h>

#include "cli/base/memory.h"

enum {
    TIMED = IN_BENCH | IN_COMPARE | IN_ADVISE | IN_REPORT,
    STEPPED = TIMED | IN_RUN | IN_CONVERGE | IN_CHECK,
    POSED = STEPPED | IN_DIAGNOSE,
    FOREIGN = POSED | IN_STABILITY | IN_LIST | IN_SHOW,
    TABLED = (POSED & ~IN_REPORT) | IN_STABILITY | IN_LIST,
    LIST = OPTION_REPEATS,
    LOCAL = OPTION_COMMAND_LINE_ONLY
};

const option option_table[OPTIONS] = {
    [OPT_PROBLEM] = {"problem", "PROBLEM", IN_DIAGNOSE, 0,
                     "the problem, or scenario file, that the trajectory belongs to"},
    [OPT_COLUMNS] = {"columns", "t,x,y", IN_DIAGNOSE | IN_CONVERGE | IN_CHECK, 0,
                     "a table's columns in order, with _ for one to skip"},
    [OPT_TOLERANCE] = {"tolerance", "E", IN_ADVISE | IN_REPORT, 0, "the largest error allowed, in length units"},
    [OPT_BUDGET] = {"budget", "TIME", IN_ADVISE, 0,
                    "instead: the time that one tick of all particles may take, such as 2ms"},
    [OPT_MAX_STEPS] = {"max-steps", "N", IN_ADVISE | IN_REPORT, 0,
                       "leave out a method that needs more steps (default 1M)"},
    [OPT_EXPECT_ORDER] = {"expect-order", "P", IN_CHECK, 0, "pass at an order of P - 0.3 or above, or when exact"},
    [OPT_BASELINE] = {"baseline", "FILE", IN_CHECK, LOCAL, "hold the errors to those recorded in this file"},
    [OPT_UPDATE] = {"update", NULL, IN_CHECK, LOCAL, "write the baseline instead"},
    [OPT_SLACK] = {"slack", "SHARE", IN_CHECK, 0, "how much worse an error may get, as 5% or 0.05 (default 1%)"},
    [OPT_JUNIT] = {"junit", "FILE", IN_CHECK, LOCAL, "also write the results as JUnit XML"},
    [OPT_OUT] = {"out", "DIR", IN_REPORT, LOCAL, "the folder for index.html and its data"},

    [OPT_METHOD] = {"method", "A,B", POSED | IN_STABILITY, LIST,
                    "names or aliases, or all; see 'stepbench list methods'"},
    [OPT_DT] = {"dt", "LIST", STEPPED | IN_STABILITY, LIST, "the step: 0.01, 1/60, 16ms or 60hz; auto for the default"},
    [OPT_T_END] = {"t-end", "T", STEPPED, 0, "how long to run (default: the problem's own)"},
    [OPT_STEPS] = {"steps", "N", STEPPED, 0, "instead: run for N steps of dt"},
    [OPT_EVERY] = {"every", "K", IN_RUN, 0, "print every K-th step, and the first and the last"},
    [OPT_SET] = {"set", "K=V,K=V", POSED | IN_STABILITY, LIST,
                 "parameters, start state and walls; see 'stepbench show PROBLEM'"},
    [OPT_VARY] = {"vary", "K=V1,V2", STEPPED, LIST, "one particle for each value; A:B:N gives N even values"},
    [OPT_AX] = {"ax", "FORMULA", POSED, 0, "for custom: the acceleration along x, such as '-k*x - c*vx'"},
    [OPT_AY] = {"ay", "FORMULA", POSED, 0, "likewise along y"},
    [OPT_AZ] = {"az", "FORMULA", POSED, 0, "likewise along z"},
    [OPT_IMPACT] = {"impact", "locate|clamp|reflect", POSED, 0, "how a method meets a wall (default locate)"},
    [OPT_SNAP] = {"snap", "Q", POSED, 0, "round positions to multiples of Q after every step"},
    [OPT_REFERENCE] = {"reference", "analytic|gsl", POSED, 0,
                       "the true motion (default: analytic where there is a closed form)"},

    [OPT_PRECISION] = {"precision", "f64|f32", POSED, LIST, "of the state and of all arithmetic in a step"},
    [OPT_ISA] = {"isa", "auto|scalar|sse2|avx2|avx512|neon", STEPPED, LIST,
                 "the instruction set (default auto: the widest)"},
    [OPT_MATH] = {"math", "strict|fast", STEPPED, LIST,
                  "strict (default) gives the same bits everywhere; fast may fuse"},
    [OPT_THREADS] = {"threads", "N", STEPPED, LIST, "a number, or all (default 1)"},
    [OPT_MODE] = {"mode", "frame|batch", STEPPED, LIST,
                  "each step over all particles (default), or many steps per tile"},
    [OPT_PARTICLES] = {"particles", "LIST", TIMED, LIST, "how many to time: 4000 (default), 64k or 1M"},
    [OPT_LAYOUT] = {"layout", "soa|aos", IN_BENCH, LIST, "a struct of arrays (default), or an array of structs"},
    [OPT_AGAINST] = {"against", "METHOD", IN_BENCH, 0, "add each row's time over this method's, with its 95% interval"},
    [OPT_ROOFLINE] = {"roofline", NULL, IN_BENCH, 0, "add the hardware limit that binds, and the share of it reached"},

    [OPT_PLUGIN] = {"plugin", "FILE", FOREIGN, LIST | LOCAL,
                    "load methods and forces from a .c file or a shared object"},
    [OPT_EXEC] = {"exec", "COMMAND", IN_CONVERGE | IN_CHECK, LOCAL,
                  "a program that prints its trajectory; {dt} and {steps} are filled in"},
    [OPT_NAME] = {"name", "NAME", IN_CONVERGE | IN_CHECK, 0, "what to call that program (default exec)"},
    [OPT_TIMEOUT] = {"timeout", "S", FOREIGN, LOCAL,
                     "the most that one run of a plug-in or program may take (default 60)"},

    [OPT_FORMAT] = {"format", "table|csv|json|md", TABLED, 0, "of the output (default table)"},
    [OPT_PLOT] = {"plot", "FILE", TABLED & ~(IN_LIST | IN_CHECK), LOCAL,
                  "draw a figure: .png, .svg or .pdf, or - for the terminal"},
    [OPT_FIGURE] = {"figure", "trajectory|error|energy|phase", IN_RUN, 0,
                    "which figure --plot draws (default trajectory)"},
};

void add_given(options *all, given use)
{
    given **place = &all->of[use.id];
    while (*place && option_table[use.id].flags & OPTION_REPEATS)
        place = &(*place)->next;
    *place = keep(1, sizeof use);
    **place = use;
}

static option_id find_option(const options *all, const char *word)
{
    words choices = {0};
    for (option_id id = 0; id < OPTIONS; id++) {
        const char *name = text_of("--%s", option_table[id].name);
        const bool applies = option_table[id].commands & all->command_bit;
        if (strcmp(name, word) == 0 && !applies)
            fail(EXIT_BAD_INPUT, "%s is not an option of %s; see 'stepbench %s --help'", word, all->command,
                 all->command);
        if (strcmp(name, word) == 0)
            return id;
        if (applies)
            APPEND(choices.items, choices.count, name);
    }
    const char *hint = suggestion(word, choices);
    fail(EXIT_BAD_INPUT, "unknown option '%s'%s", shortened(word, 60),
         *hint ? hint : text_of("; see 'stepbench %s --help'", all->command));
}

void read_arguments(options *all, int count, char **arguments)
{
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        const char *word = arguments[i];
        if (options_ended || word[0] != '-' || word[1] == '\0') {
            APPEND(all->arguments.items, all->arguments.count, word);
            continue;
        }
        options_ended = strcmp(word, "--") == 0;
        if (options_ended)
            continue;
        const size_t length = strcspn(word, "=");
        given use = {.id = find_option(all, copy_text(word, length)), .text = word[length] ? word + length + 1 : NULL};
        const char *value = option_table[use.id].value;
        if (!value && use.text)
            refuse_option(&use, "it takes no value, but has '%s'", shortened(use.text, 60));
        if (value && !use.text && i + 1 == count)
            refuse_option(&use, "it needs a value: %s", value);
        if (!use.text)
            use.text = value ? arguments[++i] : "";
        if (use.id == OPT_EXEC && all->of[OPT_EXEC])
            note("warning: only the last --exec is run, so '%s' is left out; give each program a command of its own",
                 shortened(all->of[OPT_EXEC]->text, 60));
        add_given(all, use);
    }
}

void refuse_option(const given *use, const char *format, ...)
{
    char message[2000];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *name = option_table[use->id].name;
    if (use->file)
        fail(EXIT_BAD_INPUT, "%s:%zu: %s: %s", use->file, use->line, join(split(name, '-'), "_"), message);
    fail(EXIT_BAD_INPUT, "--%s: %s", name, message);
}

const char *retype_options(const options *all, const option_id *ids, size_t count)
{
    buffer line;
    FILE *out = open_buffer(&line);
    for (size_t i = 0; i < count; i++)
        for (const given *use = all->of[ids[i]]; use; use = use->next)
            if (!use->file)
                fprintf(out, " --%s %s", option_table[ids[i]].name, shell_quoted(use->text));
    close_buffer(out);
    return line.data;
}
