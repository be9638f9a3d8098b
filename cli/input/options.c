#include "cli/input/options.h"

#include <string.h>

#include "analysis/internal/reference.h"
#include "bench/internal/workload.h"
#include "cli/output/table.h"

const choice PRECISIONS[] = {{"f64", SB_F64}, {"f32", SB_F32}, {0}};
const choice MATHS[] = {{"strict", SB_MATH_STRICT}, {"fast", SB_MATH_FAST}, {0}};
const choice MODES[] = {{"frame", SB_MODE_FRAME}, {"batch", SB_MODE_BATCH}, {0}};
const choice LAYOUTS[] = {{"soa", LAYOUT_SOA}, {"aos", LAYOUT_AOS}, {0}};
const choice IMPACTS[] = {
    {"locate", SB_IMPACT_LOCATE}, {"clamp", SB_IMPACT_CLAMP}, {"reflect", SB_IMPACT_REFLECT}, {0}};
static const choice ISAS[] = {{"auto", SB_ISA_AUTO},
                              {"scalar", SB_ISA_SCALAR},
                              {"sse2", SB_ISA_SSE2},
                              {"avx2", SB_ISA_AVX2},
                              {"avx512", SB_ISA_AVX512},
                              {"neon", SB_ISA_NEON},
                              {0}};
static const choice REFERENCES[] = {
    {"analytic", REFERENCE_ANALYTIC}, {"gsl", REFERENCE_GSL}, {"none", REFERENCE_NONE}, {0}};
static const choice FORMATS[] = {
    {"table", FORMAT_TEXT}, {"csv", FORMAT_CSV}, {"json", FORMAT_JSON}, {"md", FORMAT_MARKDOWN}, {0}};
static const choice FIGURES[] = {{"trajectory", VIEW_TRAJECTORY}, {"error", VIEW_ERROR}, {"energy", VIEW_ENERGY},
                                 {"phase", VIEW_PHASE},           {"steps", VIEW_STEPS}, {0}};
static const choice COSTS[] = {{"time", COST_TIME}, {"evaluations", COST_EVALUATIONS}, {0}};

enum {
    TIMED = IN_BENCH | IN_COMPARE | IN_ADVISE | IN_REPORT,
    STEPPED = TIMED | IN_RUN | IN_CONVERGE | IN_CHECK,
    FRAMED = STEPPED & ~(IN_BENCH | IN_ADVISE),
    ADAPTIVE = STEPPED & ~(IN_ADVISE | IN_REPORT),
    ON_A_PROBLEM = STEPPED | IN_DIAGNOSE | IN_EXPORT,
    FOREIGN = ON_A_PROBLEM | IN_STABILITY | IN_LIST | IN_SHOW,
    TABLED = (ON_A_PROBLEM & ~(IN_REPORT | IN_EXPORT)) | IN_STABILITY | IN_LIST | IN_INSPECT,
    OF_A_PROGRAM = IN_RUN | IN_COMPARE | IN_CONVERGE | IN_CHECK,
    LIST = OPTION_REPEATS,
    LOCAL = OPTION_COMMAND_LINE_ONLY
};

/* A row's field in `options`. The field's type decides how the text is read. */
/* clang-format off */
#define FIELD(name) offsetof(options, name), _Generic(((options *)0)->name,             \
    switch_option: TYPE_SWITCH, text_option: TYPE_TEXT,                                 \
    number_option: TYPE_NUMBER, number_list: TYPE_NUMBERS,                              \
    choice_option: TYPE_CHOICE, choice_list: TYPE_CHOICES,                              \
    plot_option: TYPE_PLOT, assignment_list: TYPE_ASSIGNMENTS)
/* clang-format on */

const option option_table[] = {
    {"problem", "PROBLEM", IN_DIAGNOSE, 0, "the problem, or scenario file, that the trajectory belongs to",
     FIELD(problem)},
    {"fit", "A,B", IN_DIAGNOSE, 0, "find the values of these parameters that fit the trajectory best", FIELD(fit)},
    {"columns", "t,x,y", IN_DIAGNOSE | OF_A_PROGRAM, 0, "a table's columns in order, with _ for one to skip",
     FIELD(columns)},
    {"tolerance", "E", IN_ADVISE | IN_REPORT, 0, "the largest error allowed, in length units", FIELD(tolerance),
     .read = read_positive, .rival = "budget"},
    {"budget", "TIME", IN_ADVISE, 0, "instead: the time that one tick of all particles may take, such as 2ms",
     FIELD(budget), .read = read_time, .rival = "tolerance"},
    {"adaptive", NULL, IN_ADVISE, 0, "let adaptive steps compete with fixed ones", FIELD(adaptive)},
    {"max-steps", "N", STEPPED, 0, "give up an adaptive run, or a method in advise, at N steps (default 1M)",
     FIELD(max_steps), .read = read_steps, .fallback = "1M"},
    {"expect-order", "P", IN_CHECK, 0, "pass at an order of P - 0.3 or above, or when exact", FIELD(expect_order),
     .read = read_positive},
    {"thorough", NULL, IN_CHECK, 0, "also try three axes, time, uneven and long frames, f32 and many particles",
     FIELD(thorough)},
    {"baseline", "FILE", IN_CHECK, LOCAL, "hold the errors to those recorded in this file", FIELD(baseline)},
    {"update", NULL, IN_CHECK, LOCAL, "write the baseline instead", FIELD(update)},
    {"slack", "SHARE", IN_CHECK, 0, "how much worse an error may get, as 5% or 0.05 (default 1%)", FIELD(slack),
     .read = read_share, .fallback = "0.01"},
    {"junit", "FILE", IN_CHECK | IN_BENCH, LOCAL, "also write the results as JUnit XML", FIELD(junit)},
    {"out", "DIR", IN_REPORT, LOCAL, "the folder for index.html and its data", FIELD(out)},

    {"method", "A,B", ON_A_PROBLEM | IN_STABILITY | IN_LIST | IN_INSPECT, LIST,
     "names, .ini files, or all; see 'stepbench list methods'", FIELD(method)},
    {"dt", "LIST", STEPPED | IN_STABILITY, LIST | OPTION_AUTO,
     "the step: 0.01, 1/60, 16ms or 60hz; auto for the default", FIELD(dt), .read = read_time,
     .lists_in = ~(unsigned)IN_ADVISE},
    {"frames", "A,B|FILE", FRAMED, 0, "uneven steps in these proportions, or a file of frame times; dt is their mean",
     FIELD(frames)},
    {"frame-column", "NAME", FRAMED, 0, "which column of that file to read", FIELD(frame_column)},
    {"rtol", "LIST", ADAPTIVE, LIST | OPTION_AUTO,
     "adaptive steps, with this relative tolerance; auto for 1e-3, 1e-4, ...", FIELD(rtol), .read = read_tolerance,
     .lists_in = ADAPTIVE},
    {"atol", "A", ADAPTIVE | IN_ADVISE, 0, "their absolute tolerance (default: equal to rtol)", FIELD(atol),
     .read = read_not_negative},
    {"t-end", "T", STEPPED | IN_EXPORT, 0, "how long to run (default: the problem's own)", FIELD(t_end),
     .read = read_time, .rival = "steps"},
    {"steps", "N", STEPPED, 0, "instead: run for N steps of dt", FIELD(steps), .read = read_steps, .rival = "t-end"},
    {"every", "K", IN_RUN, 0, "print every K-th step, and the first and the last", FIELD(every), .read = read_interval,
     .fallback = "1"},
    {"sample", "DT", IN_RUN, 0, "with --rtol: print rows at multiples of DT, not at the steps", FIELD(sample),
     .read = read_time},
    {"stop", "CONDITION", STEPPED & ~IN_BENCH, 0, "end a particle's run where this turns true, such as 'y < 0'",
     FIELD(conditions[EVENT_STOP])},
    {"at", "CONDITION", IN_RUN, 0, "print only the rows where this turns true: a section", FIELD(conditions[EVENT_AT])},
    {"final", NULL, IN_RUN, 0, "print only each particle's last row", FIELD(final)},
    {"set", "K=V,K=V", ON_A_PROBLEM | IN_STABILITY, LIST | OPTION_SECTION,
     "parameters, start state and walls; see 'stepbench show PROBLEM'", FIELD(set)},
    {"vary", "K=V1,V2", STEPPED, LIST | OPTION_SECTION | OPTION_VARIES,
     "one particle for each value; A:B:N gives N even values", FIELD(vary)},
    {"ax", "FORMULA", ON_A_PROBLEM, 0, "for custom: the acceleration along x, such as '-k*x - c*vx'",
     FIELD(formulas[0])},
    {"ay", "FORMULA", ON_A_PROBLEM, 0, "likewise along y", FIELD(formulas[1])},
    {"az", "FORMULA", ON_A_PROBLEM, 0, "likewise along z", FIELD(formulas[2])},
    {"impact", NULL, ON_A_PROBLEM & ~IN_EXPORT, 0, "how a method meets a wall (default locate)", FIELD(impact),
     .choices = IMPACTS, .fallback = "locate"},
    {"snap", "Q", ON_A_PROBLEM, 0, "round positions to multiples of Q after every step", FIELD(snap),
     .read = read_positive},
    {"reference", NULL, ON_A_PROBLEM & ~IN_EXPORT, 0,
     "the true motion (default: analytic where there is a closed form)", FIELD(reference), .choices = REFERENCES},

    {"precision", NULL, ON_A_PROBLEM, LIST, "of the state and of all arithmetic in a step", FIELD(precision),
     .choices = PRECISIONS, .fallback = "f64", .lists_in = IN_BENCH | IN_ADVISE},
    {"isa", NULL, STEPPED, LIST, "the instruction set (default auto: the widest)", FIELD(isa), .choices = ISAS,
     .fallback = "auto", .lists_in = IN_BENCH},
    {"math", NULL, STEPPED, LIST, "strict (default) gives the same bits everywhere; fast may fuse", FIELD(math),
     .choices = MATHS, .fallback = "strict", .lists_in = IN_BENCH},
    {"threads", "N", STEPPED, LIST, "a number, or all (default 1)", FIELD(threads), .read = read_threads,
     .fallback = "1", .lists_in = IN_BENCH},
    {"mode", NULL, STEPPED, LIST, "each step over all particles (default), or many steps per tile", FIELD(mode),
     .choices = MODES, .fallback = "frame", .lists_in = IN_BENCH},
    {"particles", "LIST", TIMED, LIST, "how many to time: 4000 (default), 64k or 1M", FIELD(particles),
     .read = read_particles, .fallback = "4000", .lists_in = IN_BENCH | IN_COMPARE},
    {"layout", NULL, IN_BENCH, LIST, "a struct of arrays (default), or an array of structs", FIELD(layout),
     .choices = LAYOUTS, .fallback = "soa", .lists_in = IN_BENCH},
    {"against", "METHOD", IN_BENCH, 0, "add each row's time over this method's, with its 95% interval", FIELD(against)},
    {"against-plugin", "FILE", IN_BENCH, LOCAL, "instead: over that of the method of the same name in this plug-in",
     FIELD(against_plugin)},
    {"against-cflags", "'FLAGS'", IN_BENCH, LIST | LOCAL, "for compiling that plug-in (default: those of --cflags)",
     FIELD(against_cflags)},
    {"max-ratio", "R", IN_BENCH, 0, "exit with 1 if a ratio is clearly above R, or a method misses its order",
     FIELD(max_ratio), .read = read_positive},
    {"roofline", NULL, IN_BENCH, 0, "add the hardware limit that binds, and the share of it reached", FIELD(roofline)},

    {"plugin", "FILE", FOREIGN, LIST | LOCAL, "load methods and forces from a .c or .cpp file, or a shared object",
     FIELD(plugin)},
    {"cflags", "'FLAGS'", FOREIGN, LIST | LOCAL, "for compiling it: more sources, -I, -D, -l, or your own -O",
     FIELD(cflags)},
    {"exec", "COMMAND", OF_A_PROGRAM, LOCAL,
     "a program that prints its trajectory; {dt} {steps} {frames} {rtol} {atol} {t_end} are filled in", FIELD(exec)},
    {"name", "NAME", OF_A_PROGRAM, 0, "what to call that program (default exec)", FIELD(name)},
    {"timeout", "S", FOREIGN, LOCAL, "the most that one run of a plug-in or program may take (default 60)",
     FIELD(timeout), .read = read_time, .fallback = "60"},

    {"format", NULL, TABLED, 0, "of the output (default table)", FIELD(format), .choices = FORMATS,
     .fallback = "table"},
    {"regions", NULL, IN_STABILITY, LOCAL, "with --plot: draw the stability regions, and mark dt times each eigenvalue",
     FIELD(regions)},
    {"plot", "FILE", TABLED & ~(IN_LIST | IN_CHECK), LOCAL, "draw a figure: .png, .svg or .pdf, or - for the terminal",
     FIELD(plot)},
    {"figure", NULL, IN_RUN, 0, "which figure --plot draws (default trajectory)", FIELD(figure), .choices = FIGURES,
     .fallback = "trajectory", .rival = "axes"},
    {"axes", "A,B", IN_RUN, 0, "instead: draw column B against column A", FIELD(axes), .rival = "figure"},
    {"cost", NULL, IN_COMPARE, 0, "what --plot draws the error against (default time)", FIELD(cost), .choices = COSTS,
     .fallback = "time"},
    {0},
};

const option *option_named(const char *name)
{
    const option *row = option_table;
    while (row->name && strcmp(row->name, name) != 0)
        row++;
    return row->name ? row : NULL;
}

const char *value_usage(const option *row)
{
    return row->choices ? join(choice_names(row->choices), "|") : row->value;
}
