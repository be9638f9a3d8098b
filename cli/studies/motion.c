#include "cli/studies/motion.h"

#include <unistd.h>

#include "cli/base/memory.h"
#include "cli/base/progress.h"
#include "integrators/internal/arrays.h"

/* Particle-steps between two reports of progress. */
enum { WORK_PER_REPORT = 1 << 18 };

static sb_status advance(simulation *running, const schedule *plan, uint64_t from, uint64_t to, const char *name)
{
    const uint64_t stretch = WORK_PER_REPORT / running->particles.count + 64;
    sb_status status = SB_OK;
    while (from < to && status == SB_OK) {
        const uint64_t next = smaller(to, (from / stretch + 1) * stretch);
        status = sb_simulation_advance(running, plan, from, next);
        if (next % stretch == 0)
            show_progress(name, (double)next / (double)plan->steps);
        from = next;
    }
    return status;
}

sb_status trace(request *asked, const sb_method *method, double dt, observer watcher)
{
    const schedule plan = schedule_for(asked, dt);
    const sb_stepping how = stepping_with(asked, method);
    const bool steps = method != &reference_method;
    const char *name = printable(method->name);
    simulation running = {0};
    double *states = steps ? keep(asked->trial.world.count * state_size(asked->trial.world.shape), sizeof *states)
                           : asked->trial.truth.states;
    sb_status status = steps ? sb_simulation_create(&asked->trial.world, &how, &running) : SB_OK;
    for (uint64_t step = 0; status == SB_OK;) {
        const moment now = {method, dt, step, time_after(&plan, step), states, asked->trial.truth.states};
        require_run(asked, NULL, sb_reference_seek(&asked->trial.truth, now.t));
        sb_simulation_read(&running, states);
        watcher.see(watcher.self, &now);
        if (step == plan.steps)
            break;
        step = smaller(plan.steps, step + watcher.every);
        status = steps ? advance(&running, &plan, now.step, step, name) : SB_OK;
    }
    sb_simulation_destroy(&running);
    return status;
}

typedef struct row_writer {
    table rows;
    const request *asked;
    bool on_terminal;
    const char *heading; /* for text, where the method and dt stand above their rows */
} row_writer;

static void write_rows(void *self, const moment *now)
{
    row_writer *writer = self;
    table *rows = &writer->rows;
    const scene *world = &writer->asked->trial.world;
    if (writer->on_terminal)
        clear_progress();
    for (size_t i = 0; i < world->count; i++) {
        put_text(rows, rows->format == FORMAT_TEXT ? writer->heading : now->method->name);
        put_number(rows, now->dt);
        put_number(rows, (double)i);
        put_number(rows, (double)now->step);
        put_number(rows, now->t);
        const double *state = state_in(world, now->states, i);
        for (size_t k = 0; k < state_size(world->shape); k++)
            put_state(rows, state[column_place(world->shape, k)]);
        double invariants[MAX_INVARIANTS];
        if (world->model)
            sb_scene_invariants(world, i, now->t, now->states, invariants);
        for (size_t k = 0; world->model && k < invariant_count(world); k++)
            put_state(rows, invariants[k]);
        put_number(rows, error_at(writer->asked, now, i));
    }
}

static table open_rows(FILE *out, table_format format, const request *asked, numbers dts)
{
    enum { WIDEST = 14, NARROWEST = 10 };
    const scene *world = &asked->trial.world;
    const bool several = world->count > 1;
    const size_t places = state_size(world->shape);
    const size_t values = places + (world->model ? invariant_count(world) : 0);
    const int step_width = (int)fmax(4, log10(asked->trial.t_end / dts.items[dts.count - 1] + 1) + 1.01);
    const int share = (PAGE_WIDTH - 19 - (several ? 9 : 0) - step_width) / (int)values - 1;
    const int width = world->model ? (int)fmax(NARROWEST, fmin(WIDEST, share)) : share;
    const column first[] = {
        {"method", TEXT, COLUMN_HEADS, .width = 1},
        {"dt", 4, dts.count > 1 && format != FORMAT_TEXT ? 0 : COLUMN_OFF},
        {"particle", WHOLE, several ? 0 : COLUMN_DATA_ONLY, .width = 8},
        {"step", WHOLE, .width = step_width},
        {"t", 6, .width = 8},
    };
    column *columns = memcpy(keep(COUNT_OF(first) + values + 1, sizeof(column)), first, sizeof first);
    size_t count = COUNT_OF(first);
    for (size_t k = 0; k < values; k++) {
        const char *name =
            k < places ? world->state_names[column_place(world->shape, k)] : invariant_name(world, k - places);
        columns[count++] = (column){name, 7, .width = (int)fmax(width, (double)strlen(name))};
    }
    columns[count++] =
        (column){"error", 3, asked->trial.truth.kind == REFERENCE_NONE ? COLUMN_DATA_ONLY : 0, .width = 9};
    return open_table(out, format, columns, count);
}

bool write_motion(FILE *out, table_format format, request *asked, numbers dts, uint64_t every)
{
    row_writer writer = {open_rows(out, format, asked, dts), asked, out == results && isatty(fileno(out)), NULL};
    put_request(&writer.rows, asked);
    bool whole = true;
    for (size_t i = 0; i < asked->methods.count * dts.count; i++) {
        const sb_method *method = asked->methods.items[i / dts.count];
        const double dt = dts.items[i % dts.count];
        writer.heading = text_of("%s, dt = %.6g", method->name, dt);
        const sb_status status = trace(asked, method, dt, (observer){write_rows, &writer, every});
        if (status != SB_SOLVE_FAILED && status != SB_ENDLESS_IMPACTS)
            require_run(asked, method, status);
        whole &= report_unfinished(method->name, &(measurement){.dt = dt, .status = status});
    }
    close_table(&writer.rows);
    return whole;
}

typedef struct energy_writer {
    table rows;
    const scene *world;
} energy_writer;

static void write_energy_rows(void *self, const moment *now)
{
    energy_writer *writer = self;
    for (size_t first = 0; first < writer->world->count; first += group_size(writer->world)) {
        put_text(&writer->rows, now->method->name);
        put_number(&writer->rows, (double)first);
        put_number(&writer->rows, now->t);
        double found[MAX_INVARIANTS];
        double wanted[MAX_INVARIANTS];
        sb_scene_invariants(writer->world, first, now->t, now->states, found);
        sb_scene_invariants(writer->world, first, now->t, now->truth, wanted);
        for (size_t i = 0; i < invariant_count(writer->world); i++) {
            put_state(&writer->rows, found[i]);
            put_state(&writer->rows, wanted[i]);
        }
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
