#include "cli/studies/motion.h"

#include <unistd.h>

#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "cli/foreign/exec.h"
#include "cli/input/tolerance_input.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/names.h"

/* A name that --vary gives each particle its own value of. */
typedef struct varied_column {
    const char *name;
    const double *values;
} varied_column;

typedef struct row_writer {
    table rows;
    const request *asked;
    bool on_terminal;
    const char *heading; /* for text, where the method and dt stand above their rows */
    varied_column *varied;
    size_t varied_count;
    size_t labels; /* how many of those stand in for the particle's number, for people */
} row_writer;

static void put_invariants(table *rows, const scene *world, const moment *now, const double *invariants)
{
    for (size_t k = 0; k < invariant_count(world); k++)
        (now->unknown ? put_number : put_state)(rows, invariants[k]);
}

static void write_rows(void *self, const moment *now)
{
    row_writer *writer = self;
    table *rows = &writer->rows;
    const scene *world = &writer->asked->trial.world;
    if (writer->on_terminal)
        clear_progress();
    double invariants[MAX_INVARIANTS] = {0};
    if (invariant_count(world) > 0)
        sb_scene_invariants(world, now->first - now->first % group_size(world), now->t, now->states, invariants);
    for (size_t i = now->first; i < now->first + now->count; i++) {
        put_text(rows, rows->format == FORMAT_TEXT ? writer->heading : now->method->name);
        put_number(rows, now->dt);
        put_number(rows, now->rtol);
        put_number(rows, (double)i);
        for (size_t k = 0; k < writer->labels; k++)
            put_number(rows, writer->varied[k].values[i]);
        put_number(rows, (double)now->step);
        put_number(rows, now->rtol > 0 && !now->unknown ? (double)now->rejected : (double)NAN);
        put_number(rows, now->t);
        const double *state = state_in(world, now->states, i);
        for (size_t k = 0; k < state_size(world->shape); k++) {
            const size_t place = column_place(world->shape, k);
            (now->unknown && now->unknown[place] ? put_number : put_state)(rows, state[place]);
        }
        if (world->model)
            put_invariants(rows, world, now, invariants);
        put_number(rows, error_at(writer->asked, now, i));
        if (!world->model)
            put_invariants(rows, world, now, invariants);
        for (size_t k = 0; k < writer->varied_count; k++)
            put_number(rows, writer->varied[k].values[i]);
    }
}

/* A later setting may replace a varied one, by the same name or by another for the same thing. */
static bool is_varied_column(const request *asked, size_t index)
{
    const scene *world = &asked->trial.world;
    const assignment_list *all = &asked->settings;
    const char *name = all->items[index].name;
    if (strcmp(all->sources[index]->name, "vary") != 0 || all->items[index].count != world->count)
        return false;
    if (world->model)
        return world->model->settings[index].role != ROLE_OVERRIDDEN;
    for (size_t later = index + 1; later < all->count; later++)
        if (strcmp(all->items[later].name, name) == 0)
            return false;
    const int slot = sb_slot_named(&world->names, name);
    return slot >= 0 && is_given(world->particles, slot);
}

static bool is_column(const row_writer *writer, const char *name)
{
    const scene *world = &writer->asked->trial.world;
    bool taken = list_has_word("method dt particle step t error", name);
    taken |= writer->asked->rtols.count > 0 && list_has_word("rtol rejected", name);
    for (size_t k = 0; k < state_size(world->shape); k++)
        taken |= strcmp(world->state_names[k], name) == 0;
    for (size_t k = 0; k < invariant_count(world); k++)
        taken |= strcmp(invariant_name(world, k), name) == 0;
    for (size_t k = 0; k < writer->varied_count; k++)
        taken |= strcmp(writer->varied[k].name, name) == 0;
    return taken;
}

static void find_varied_columns(row_writer *writer)
{
    enum { MOST_LABELS = 2 };
    const request *asked = writer->asked;
    const scene *world = &asked->trial.world;
    for (size_t i = 0; i < asked->settings.count; i++) {
        if (!is_varied_column(asked, i))
            continue;
        const model_setting *setting = world->model ? &world->model->settings[i] : NULL;
        const char *name =
            setting && setting->role == ROLE_START ? world->state_names[setting->place] : asked->settings.items[i].name;
        while (is_column(writer, name))
            name = text_of("%s0", name);
        APPEND(writer->varied, writer->varied_count, ((varied_column){name, asked->settings.items[i].values}));
    }
    const bool has_few_rows = asked->options.final.use || world->conditions[EVENT_AT];
    writer->labels = has_few_rows && writer->varied_count <= MOST_LABELS ? writer->varied_count : 0;
}

static table open_rows(FILE *out, table_format format, const row_writer *writer, numbers dts)
{
    const request *asked = writer->asked;
    enum { WIDEST = 14, NARROWEST = 10 };
    const scene *world = &asked->trial.world;
    const bool several = world->count > 1 && writer->labels == 0;
    const size_t places = state_size(world->shape);
    const size_t values = places + (world->model ? invariant_count(world) : 0);
    const bool adapts = asked->rtols.count > 0;
    const int step_width = (int)fmax(adapts ? 6 : 4, log10(asked->trial.t_end / dts.items[dts.count - 1] + 1) + 1.01);
    const int time_width = asked->trial.t_end >= 1e6 || asked->trial.t_end < 0.01 ? 11 : 8; /* for an exponent */
    const int share =
        (PAGE_WIDTH - 11 - time_width - 9 * (several + (int)writer->labels) - step_width) / (int)values - 1;
    const int width = world->model ? (int)fmax(NARROWEST, fmin(WIDEST, share)) : share;
    const column first[] = {
        {"method", TEXT, COLUMN_HEADS, .width = 1},
        {"dt", 4, (dts.count > 1 || adapts) && format != FORMAT_TEXT ? 0 : COLUMN_OFF},
        {"rtol", 4, adapts && format != FORMAT_TEXT ? 0 : COLUMN_OFF},
        {"particle", WHOLE, several ? 0 : COLUMN_DATA_ONLY, .width = 8},
    };
    const size_t room = COUNT_OF(first) + values + 5 + 2 * writer->varied_count;
    column *columns = memcpy(keep(room, sizeof(column)), first, sizeof first);
    size_t count = COUNT_OF(first);
    for (size_t k = 0; k < writer->labels; k++) {
        const char *name = writer->varied[k].name;
        columns[count++] = (column){name, 6, COLUMN_PEOPLE_ONLY, .width = (int)fmax(8, (double)strlen(name))};
    }
    columns[count++] = (column){"step", WHOLE, .width = step_width};
    columns[count++] = (column){"rejected", WHOLE, adapts ? COLUMN_DATA_ONLY : COLUMN_OFF};
    columns[count++] = (column){"t", 6, .width = time_width};
    for (size_t k = 0; k < values; k++) {
        const char *name =
            k < places ? world->state_names[column_place(world->shape, k)] : invariant_name(world, k - places);
        columns[count++] = (column){name, 7, .width = (int)fmax(width, (double)strlen(name))};
    }
    columns[count++] =
        (column){"error", 3, asked->trial.truth.kind == REFERENCE_NONE ? COLUMN_DATA_ONLY : 0, .width = 9};
    /* These come last, so that a script which counts the columns of a built-in problem finds the rest in place. */
    if (!world->model && invariant_count(world) > 0)
        columns[count++] = (column){invariant_name(world, 0), 7, COLUMN_DATA_ONLY};
    for (size_t k = 0; k < writer->varied_count; k++)
        columns[count++] = (column){writer->varied[k].name, 6, COLUMN_DATA_ONLY};
    return open_table(out, format, columns, count);
}

planned_runs plan_runs(const request *asked, numbers dts)
{
    planned_runs all = {0};
    sb_method *stand_in = keep(1, sizeof *stand_in);
    stand_in->name = exec_name(asked);
    const bool adapts = stand_in->name && exec_adapts(asked);
    for (size_t i = 0; stand_in->name && i < (adapts ? asked->rtols : dts).count; i++)
        APPEND(all.items, all.count,
               ((planned_run){stand_in, adapts ? (double)NAN : dts.items[i], adapts ? asked->rtols.items[i] : 0,
                              all.most++, true}));
    for (size_t m = 0; m < asked->methods.count; m++) {
        const sb_method *method = asked->methods.items[m];
        const numbers rtols = tolerances_of(asked, method);
        size_t place = 0;
        for (size_t i = 0; asked->has_fixed_steps && i < dts.count; i++)
            APPEND(all.items, all.count, ((planned_run){method, dts.items[i], 0, place++}));
        for (size_t i = 0; i < rtols.count; i++)
            APPEND(all.items, all.count, ((planned_run){method, NAN, rtols.items[i], place++}));
        if (place == 0) /* the reference, beside adaptive steps */
            APPEND(all.items, all.count,
                   ((planned_run){method, asked->options.sample.use ? asked->options.sample.value : dts.items[0]}));
        all.most = place > all.most ? place : all.most;
    }
    return all;
}

static bool write_fixed_run(request *asked, const planned_run *run, observer printer)
{
    const sb_status status = trace(asked, run->method, run->dt, printer);
    if (status != SB_SOLVE_FAILED && status != SB_ENDLESS_IMPACTS)
        require_run(asked, run->method, status);
    return report_unfinished(run->method->name, &(measurement){.dt = run->dt, .status = status});
}

/* Adds a sentence on the run's work to `summaries`. */
static bool write_adaptive_run(request *asked, const planned_run *run, observer printer, words *summaries)
{
    const adaptive_outcome outcome = trace_adaptive(asked, run->method, run->rtol, printer);
    fflush(results);
    report_unfinished(run->method->name, &(measurement){.rtol = run->rtol, .adaptive = outcome});
    APPEND(summaries->items, summaries->count,
           text_of("%s at rtol = %g: %.7g steps, %.7g more rejected, and %.7g evaluations%s.", run->method->name,
                   run->rtol, outcome.steps, outcome.rejected, outcome.evaluations,
                   asked->trial.world.count > group_size(&asked->trial.world) ? ", for the mean particle" : ""));
    return outcome.failures == 0;
}

bool write_motion(FILE *out, table_format format, request *asked, numbers dts, uint64_t every)
{
    row_writer writer = {.asked = asked, .on_terminal = out == results && isatty(fileno(out))};
    find_varied_columns(&writer);
    writer.rows = open_rows(out, format, &writer, dts);
    const observer printer = {write_rows,    &writer,
                              every,         .last_only = asked->options.final.use != NULL,
                              .warns = true, .sample = asked->options.sample.value};
    put_request(&writer.rows, asked);
    bool whole = true;
    words summaries = {0};
    const planned_runs runs = plan_runs(asked, dts);
    for (const planned_run *run = runs.items; run < runs.items + runs.count; run++) {
        writer.heading = text_of("%s, %s", run->method->name, pace_text(run->dt, run->rtol));
        if (run->is_program)
            trace_program(asked, run, printer);
        else if (run->rtol > 0)
            whole &= write_adaptive_run(asked, run, printer, &summaries);
        else
            whole &= write_fixed_run(asked, run, printer);
    }
    close_table(&writer.rows);
    for (size_t i = 0; i < summaries.count; i++)
        put_paragraph(&writer.rows, "%s", summaries.items[i]);
    return whole;
}

typedef struct energy_writer {
    table rows;
    const scene *world;
} energy_writer;

static void write_energy_rows(void *self, const moment *now)
{
    energy_writer *writer = self;
    put_text(&writer->rows, now->method->name);
    put_number(&writer->rows, (double)now->first);
    put_number(&writer->rows, now->t);
    double found[MAX_INVARIANTS];
    double wanted[MAX_INVARIANTS];
    sb_scene_invariants(writer->world, now->first, now->t, now->states, found);
    sb_scene_invariants(writer->world, now->first, now->t, now->truth, wanted);
    for (size_t i = 0; i < invariant_count(writer->world); i++) {
        put_state(&writer->rows, found[i]);
        put_state(&writer->rows, wanted[i]);
    }
}

void write_energies(FILE *out, request *asked, double dt, uint64_t every)
{
    const scene *world = &asked->trial.world;
    column columns[3 + 2 * MAX_INVARIANTS] = {{"method", TEXT}, {"particle", WHOLE}, {"t", 6}};
    size_t count = 3;
    for (size_t i = 0; i < invariant_count(world); i++) {
        columns[count++] = (column){invariant_name(world, i), 6};
        columns[count++] = (column){text_of("true_%s", invariant_name(world, i)), 6};
    }
    energy_writer writer = {open_table(out, FORMAT_CSV, columns, count), world};
    for (size_t i = 0; i < asked->methods.count; i++)
        (void)trace(asked, asked->methods.items[i], dt, (observer){write_energy_rows, &writer, every});
    close_table(&writer.rows);
}
