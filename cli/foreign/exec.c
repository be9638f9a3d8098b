#include "cli/foreign/exec.h"

#include <string.h>
#include <unistd.h>

#include "analysis/internal/measurement.h"
#include "cli/base/files.h"
#include "cli/base/numbers.h"
#include "cli/base/process.h"
#include "cli/input/log_errors.h"

/* An interpreter takes about a second to print this many rows. */
enum { MOST_STEPS = 1 << 16 };

typedef struct exec_run {
    const request *asked;
    schedule plan;
    const char *command;
    process child;
    sb_log log;
    exec_path *kept; /* if not NULL, gets the rows */
} exec_run;

/* A file in memory with the steps' lengths, one on a line. It has no name to remove, however the run ends. */
static int file_of_lengths(const schedule *plan)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (uint64_t step = 0; out && step < plan->steps; step++)
        fprintf(out, "%s\n", exact_text(step_length(plan, step), (char[NUMBER_SIZE]){0}));
    require(out && fclose(out) == 0 ? SB_OK : SB_NO_MEMORY);
    const int file = memory_file((buffer){text, size});
    free(text);
    return file;
}

bool exec_takes_frames(const request *asked)
{
    return strstr(asked->options.exec.text, "{frames}") != NULL;
}

static const char *filled_in(const char *pattern, const schedule *plan, int lengths)
{
    const char *const fields[][2] = {{"{dt}", exact_text(plan->dt, (char[NUMBER_SIZE]){0})},
                                     {"{steps}", text_of("%llu", (unsigned long long)plan->steps)},
                                     {"{frames}", text_of("/proc/%d/fd/%d", (int)getpid(), lengths)}};
    buffer command;
    FILE *out = open_buffer(&command);
    while (*pattern) {
        size_t i = 0;
        while (i < COUNT_OF(fields) && strncmp(pattern, fields[i][0], strlen(fields[i][0])) != 0)
            i++;
        if (i < COUNT_OF(fields))
            fputs(fields[i][1], out);
        else
            fputc(*pattern, out);
        pattern += i < COUNT_OF(fields) ? strlen(fields[i][0]) : 1;
    }
    close_buffer(out);
    return command.data;
}

static _Noreturn void refuse_run(const exec_run *run, const char *fault)
{
    fail(EXIT_CANNOT_RUN, "the --exec program %s\n  command: %s%s%s", fault, shortened(run->command, 400),
         *run->child.complaints ? "\n  its standard error:\n" : "", run->child.complaints);
}

static void run_program(exec_run *run)
{
    const double limit = run->asked->options.timeout.value;
    const int lengths = exec_takes_frames(run->asked) ? file_of_lengths(&run->plan) : -1;
    run->command = filled_in(run->asked->options.exec.text, &run->plan, lengths);
    const int error =
        start_process(&run->child, (const char *[]){"/bin/sh", "-c", run->command, NULL}, (buffer){0}, limit);
    if (error)
        fail(EXIT_CANNOT_RUN, "cannot start /bin/sh: %s", strerror(error));
    sb_log_options reading = {
        .columns = run->asked->options.columns.text, .allow_non_finite = true, .allow_repeated_times = true};
    use_scene_names(&run->asked->trial.world, &reading);
    sb_log_error fault;
    FILE *output = output_of(&run->child);
    const sb_status status = sb_log_read(output, &reading, &run->log, &fault);
    fclose(output);

    const bool succeeded = end_process(&run->child, status == SB_OK);
    if (lengths >= 0)
        close(lengths);
    if (!succeeded)
        refuse_run(run, run->child.timed_out ? text_of("timed out: it ran for more than %g s (see --timeout)", limit)
                                             : fate_of(&run->child));
    if (status != SB_OK)
        refuse_run(run, text_of("printed no usable table: %s%s%s", fault.line ? text_of("line %zu: ", fault.line) : "",
                                log_error_text(&fault), own_names_hint(&run->asked->trial.world, &fault)));
}

/* Which step a row belongs to. With a row for every step, or every few, its place says so even if the printed time is
 * coarse, or is a sum that has drifted in single precision. */
static double step_of(const exec_run *run, size_t row)
{
    const schedule *plan = &run->plan;
    const double t = run->log.value[LOG_T][row];
    const double rounding = sb_log_rounding(&run->log, LOG_T, row);
    const bool from_zero = run->log.value[LOG_T][0] < step_length(plan, 0) / 2 || run->log.rows > plan->steps;
    const double stride = fmax(1, round((double)plan->steps / fmax(1, (double)run->log.rows - from_zero)));
    const double place =
        stride > 1 ? fmin(((double)row + !from_zero) * stride, (double)plan->steps) : (double)row + !from_zero;
    if ((run->log.rows >= plan->steps || (stride > 1 && rounding > plan->dt / 2)) &&
        fabs(t - frame_start(plan->frames, (uint64_t)place) * plan->dt) <=
            rounding + place * t * (double)FLT_EPSILON / 2 + 1e-6 * t)
        return place;
    if (fabs(t - plan->t_end) <= fmin(rounding, plan->last_dt / 2) + 1e-9 * t)
        return (double)plan->steps;
    const bool in_range = t > -plan->dt / 2 && t / plan->dt <= 2 * MAX_STEPS;
    const uint64_t nearest = in_range ? frames_nearest(plan->frames, fmax(0, t / plan->dt)) : 0;
    const double step = (double)nearest;
    const double h = frame_length(plan->frames, nearest) * plan->dt;
    if (fabs(t - frame_start(plan->frames, nearest) * plan->dt) >
        fmin(rounding, h / 2) + fmin(h / 4, step * t * (double)FLT_EPSILON))
        refuse_run(run, text_of("printed the time %.10g in row %zu, which is %s", t, row + 1,
                                plan->frames ? "the end of none of its frames"
                                             : text_of("no multiple of dt = %.10g", plan->dt)));
    return step;
}

/* How far the printed digits may put a position, and a velocity, from what the program computed. */
typedef struct print_errors {
    double position, velocity;
} print_errors;

/* A number that has run away has coarse digits, which say nothing of the others'. */
static double rounding_of(const exec_run *run, log_column which, size_t row, double truth)
{
    const double *values = run->log.value[which];
    return values && fabs(values[row]) < 10 * fabs(truth) + 1 ? sb_log_rounding(&run->log, which, row) : 0;
}

/* A component that the table lacks is taken from the reference. A position that it lacks must not move. */
static void read_state(const exec_run *run, size_t row, const double *truth, double *state, print_errors *largest)
{
    const scene *world = &run->asked->trial.world;
    const bool has_truth = run->asked->trial.truth.kind != REFERENCE_NONE;
    print_errors printed = {0};
    for (size_t k = 0; k < state_size(world->shape); k++) {
        const log_column which = LOG_X + (int)k;
        const double *values = run->log.value[which];
        const double start = start_state(world, 0)[k];
        const char *name = world->state_names[k];
        if (!values && has_truth && !is_velocity(world->shape, k) && truth[k] != start)
            refuse_run(run, text_of("printed no column %s, but %s moves in %s", name, name, run->asked->label));
        if (!values && !has_truth && world->model && !is_velocity(world->shape, k))
            refuse_run(run, text_of("printed no column %s, and there is no reference to take it from", name));
        state[k] = values ? values[row] : has_truth ? truth[k] : start;
        double *sum = is_velocity(world->shape, k) ? &printed.velocity : &printed.position;
        *sum = hypot(*sum, rounding_of(run, which, row, truth[k]));
    }
    *largest = (print_errors){fmax(largest->position, printed.position), fmax(largest->velocity, printed.velocity)};
}

static velocities_known velocities_in(const sb_log *log)
{
    bool any = false;
    bool all = true;
    for (log_column position = LOG_X; position < LOG_X + log->positions; position++) {
        any = any || log->value[position + log->positions];
        all = all && (!log->value[position] || log->value[position + log->positions]);
    }
    return all ? ALL_VELOCITIES : any ? SOME_VELOCITIES : NO_VELOCITIES;
}

static bool could_be_floats(const sb_log *log)
{
    for (log_column which = LOG_X; which < log->columns; which++) {
        const double *x = is_velocity_column(log, which) ? NULL : log->value[which];
        for (size_t row = 0; x && row < log->rows; row++)
            if (fabs(x[row] - (double)(float)x[row]) > 1.01 * sb_log_rounding(log, which, row))
                return false;
    }
    return true;
}

/* A measurement takes a missing velocity from the reference, but that must not pass for the program's. */
static void keep_row(const exec_run *run, uint64_t step, double t, const double *state)
{
    const state_shape shape = run->asked->trial.world.shape;
    exec_path *path = run->kept;
    double *copy = keep(state_size(shape), sizeof *copy);
    for (size_t k = 0; k < state_size(shape); k++) {
        const log_column which = LOG_X + (int)k;
        const bool may_move = run->asked->trial.truth.kind == REFERENCE_NONE ||
                              (is_velocity(shape, k) && run->log.value[which - shape.positions]);
        path->unknown[k] = !run->log.value[which] && may_move;
        copy[k] = path->unknown[k] ? (double)NAN : state[k];
    }
    APPEND(path->rows, path->count, ((exec_row){step, t, copy}));
}

static sb_status measure_log(const exec_run *run, reference *truth, measurement *result)
{
    const schedule *plan = &run->plan;
    error_accumulator gathered;
    require(sb_accumulator_begin(truth, longest_step(plan), velocities_in(&run->log), &gathered));
    double reached = -1;
    print_errors printed = {0};
    double *state = keep(state_size(truth->world->shape), sizeof *state);
    for (size_t row = 0; row < run->log.rows && reached < (double)plan->steps; row++) {
        const double step = step_of(run, row);
        if (step <= reached)
            refuse_run(run, text_of("printed the time %.10g twice", run->log.value[LOG_T][row]));
        reached = step;
        /* A program that knows nothing of a shortened last step overshoots, and that row has no reference. */
        const bool overshot = !plan->frames &&
                              fabs(run->log.value[LOG_T][row] - plan->t_end) > (plan->dt - plan->last_dt) / 2 &&
                              plan->dt - plan->last_dt > 1e-6 * plan->dt;
        if (step > (double)plan->steps || (step == (double)plan->steps && overshot))
            break;
        sb_status status = sb_reference_seek(truth, time_after(plan, (uint64_t)step));
        read_state(run, row, truth->states, state, &printed);
        if (run->kept)
            keep_row(run, (uint64_t)step, time_after(plan, (uint64_t)step), state);
        if (status != SB_OK || (status = sb_accumulator_add(&gathered, truth->t, state)) != SB_OK) {
            (void)sb_accumulator_end(&gathered);
            return status;
        }
    }
    if (reached < (double)plan->steps || gathered.last_t + 1.5 * plan->dt < plan->t_end || gathered.last_t == 0)
        refuse_run(run, text_of("stopped early: its trajectory ends at t = %g, and must reach t = %g", gathered.last_t,
                                plan->t_end));
    *result = sb_accumulator_end(&gathered);
    result->end_t = gathered.last_t;
    result->dt = plan->dt;
    result->steps = plan->steps;
    result->uncertainty += printed.position;
    result->velocity_uncertainty = printed.velocity;
    result->remembers = true;
    result->may_be_f32 = could_be_floats(&run->log);
    return SB_OK;
}

static sb_status run_once(const tested_integrator *self, double dt, measurement *result)
{
    exec_run run = {.asked = self->context, .plan = schedule_on(self->context, self->how.frames, dt)};
    run_program(&run);
    const sb_status status = measure_log(&run, self->truth, result);
    sb_log_free(&run.log);
    return status;
}

void exec_table(const request *asked, const schedule *plan, sb_log *log)
{
    exec_run run = {.asked = asked, .plan = *plan};
    run_program(&run);
    double *steps = keep(run.log.rows, sizeof *steps);
    size_t rows = 0;
    while (rows < run.log.rows && (steps[rows] = step_of(&run, rows)) <= (double)plan->steps)
        rows++;
    *log = run.log;
    log->rows = rows;
    for (size_t row = 0; row < rows; row++)
        log->value[LOG_T][row] = time_after(plan, (uint64_t)steps[row]);
}

tested_integrator exec_integrator(request *asked)
{
    const given *use = asked->options.exec.use;
    if (asked->options.arguments.count != 1)
        refuse_option(use, "name the one problem that the program solves, as in 'stepbench %s spring --exec ...'",
                      asked->options.command);
    if (asked->trial.world.count > 1)
        refuse_option(use, "a program prints one particle's trajectory, but %s has %zu", asked->label,
                      asked->trial.world.count);
    if (asked->how.frames && !exec_takes_frames(asked))
        refuse_option(
            use, "with --frames, the command needs {frames}: the path of a file with a step's length on each line");
    return (tested_integrator){run_once, &asked->trial.truth, asked->how, asked, MOST_STEPS};
}

const char *exec_name(const request *asked)
{
    const options *all = &asked->options;
    if (all->name.use && !all->name.use->file && !all->exec.use)
        refuse_option(all->name.use, "it names the program of --exec, and there is none");
    if (!all->exec.use)
        return NULL;
    const char *name = all->name.use ? all->name.text : "exec";
    for (size_t i = 0; all->name.use && i <= asked->methods.count; i++)
        if (i < asked->methods.count ? strcmp(name, asked->methods.items[i]->name) == 0 : !*name)
            refuse_option(all->name.use, "'%s' is empty, or is also one of the methods", name);
    return name;
}

exec_path exec_path_at(request *asked, double dt)
{
    static struct known_path {
        double dt;
        exec_path path;
    } * known;
    static size_t known_count;
    for (size_t i = 0; i < known_count; i++)
        if (known[i].dt == dt)
            return known[i].path;

    reference *truth = exec_integrator(asked).truth;
    exec_path path = {.unknown = keep(state_size(asked->trial.world.shape), sizeof(bool))};
    exec_run run = {.asked = asked, .plan = schedule_for(asked, dt), .kept = &path};
    run_program(&run);
    const sb_status status = measure_log(&run, truth, &(measurement){0});
    sb_log_free(&run.log);
    require_run(asked, NULL, status);
    APPEND(known, known_count, ((struct known_path){dt, path}));
    return path;
}
