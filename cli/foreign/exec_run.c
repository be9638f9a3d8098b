#include "cli/foreign/exec_run.h"

#include <string.h>
#include <unistd.h>

#include "cli/base/files.h"
#include "cli/base/numbers.h"
#include "cli/input/log_errors.h"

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

/* The shell's own ${rtol} is no field. */
bool exec_adapts(const request *asked)
{
    const char *command = asked->options.exec.text;
    for (const char *field = strstr(command, "{rtol}"); field; field = strstr(field + 1, "{rtol}"))
        if (field == command || field[-1] != '$')
            return true;
    return false;
}

static const char *filled_in(const exec_run *run, int lengths)
{
    const char *pattern = run->asked->options.exec.text;
    const schedule *plan = &run->plan;
    const char *const fields[][2] = {
        {"{dt}", exact_text(plan->dt, (char[NUMBER_SIZE]){0})},
        {"{steps}", text_of("%llu", (unsigned long long)plan->steps)},
        {"{frames}", text_of("/proc/%d/fd/%d", (int)getpid(), lengths)},
        {"${t_end}", "${t_end}"},
        {"{t_end}", exact_text(plan->t_end, (char[NUMBER_SIZE]){0})},
        {"{rtol}", run->rtol > 0 ? exact_text(run->rtol, (char[NUMBER_SIZE]){0}) : "{rtol}"},
        {"{atol}", run->rtol > 0 ? exact_text(run->atol, (char[NUMBER_SIZE]){0}) : "{atol}"}};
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

_Noreturn void refuse_run(const exec_run *run, const char *fault)
{
    fail(EXIT_CANNOT_RUN, "the --exec program %s\n  command: %s%s%s", fault, shortened(run->command, 400),
         *run->child.complaints ? "\n  its standard error:\n" : "", run->child.complaints);
}

void run_program(exec_run *run)
{
    const double limit = run->asked->options.timeout.value;
    const int lengths = exec_takes_frames(run->asked) ? file_of_lengths(&run->plan) : -1;
    run->command = filled_in(run, lengths);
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

/* A number that has run away has coarse digits, which say nothing of the others'. */
static double rounding_of(const exec_run *run, log_column which, size_t row, double truth)
{
    const double *values = run->log.value[which];
    return values && fabs(values[row]) < 10 * fabs(truth) + 1 ? sb_log_rounding(&run->log, which, row) : 0;
}

/* A component that the table lacks is taken from the reference. A position that it lacks must not move. */
void read_state(const exec_run *run, size_t row, const double *truth, double *state, print_errors *largest)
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

velocities_known velocities_in(const sb_log *log)
{
    bool any = false;
    bool all = true;
    for (log_column position = LOG_X; position < LOG_X + log->positions; position++) {
        any = any || log->value[position + log->positions];
        all = all && (!log->value[position] || log->value[position + log->positions]);
    }
    return all ? ALL_VELOCITIES : any ? SOME_VELOCITIES : NO_VELOCITIES;
}

/* A measurement takes a missing velocity from the reference, but that must not pass for the program's. */
void keep_row(const exec_run *run, uint64_t step, double t, const double *state)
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
