#include "cli/studies/motion.h"

#include <unistd.h>

#include "analysis/internal/vectors.h"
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
    sb_state *states = steps ? keep(asked->trial.world.count, sizeof *states) : asked->trial.truth.states;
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
    size_t particles;
    bool on_terminal;
    const char *heading; /* for text, where the method and dt stand above their rows */
} row_writer;

static void write_rows(void *self, const moment *now)
{
    row_writer *writer = self;
    table *rows = &writer->rows;
    if (writer->on_terminal)
        clear_progress();
    for (size_t i = 0; i < writer->particles; i++) {
        put_text(rows, rows->format == FORMAT_TEXT ? writer->heading : now->method->name);
        put_number(rows, now->dt);
        put_number(rows, (double)i);
        put_number(rows, (double)now->step);
        put_number(rows, now->t);
        for (int axis = 0; axis < 3; axis++)
            put_state(rows, now->states[i].x[axis]);
        for (int axis = 0; axis < 3; axis++)
            put_state(rows, now->states[i].v[axis]);
        put_number(rows, distance(now->states[i].x, now->truth[i].x));
    }
}

bool write_motion(FILE *out, table_format format, request *asked, numbers dts, uint64_t every)
{
    const bool several = asked->trial.world.count > 1;
    const int step_width = (int)fmax(4, log10(asked->trial.t_end / dts.items[dts.count - 1] + 1) + 1.01);
    const int width = (PAGE_WIDTH - 19 - (several ? 9 : 0) - step_width) / 6 - 1;
    const column columns[] = {
        {"method", TEXT, COLUMN_HEADS, .width = 1},
        {"dt", 4, dts.count > 1 && format != FORMAT_TEXT ? 0 : COLUMN_OFF},
        {"particle", WHOLE, several ? 0 : COLUMN_DATA_ONLY, .width = 8},
        {"step", WHOLE, .width = step_width},
        {"t", 6, .width = 8},
        {"x", 7, .width = width},
        {"y", 7, .width = width},
        {"z", 7, .width = width},
        {"vx", 7, .width = width},
        {"vy", 7, .width = width},
        {"vz", 7, .width = width},
        {"error", 3, .width = 9},
    };
    row_writer writer = {open_table(out, format, columns, COUNT_OF(columns)), asked->trial.world.count,
                         out == results && isatty(fileno(out)), NULL};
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
        put_state(&writer->rows, sb_scene_energy(writer->world, first, now->states));
        put_state(&writer->rows, sb_scene_energy(writer->world, first, now->truth));
    }
}

void write_energies(FILE *out, request *asked, double dt, uint64_t every)
{
    static const column columns[] = {
        {"method", TEXT}, {"particle", WHOLE}, {"t", 6}, {"energy", 6}, {"true_energy", 6}};
    energy_writer writer = {open_table(out, FORMAT_CSV, columns, COUNT_OF(columns)), &asked->trial.world};
    for (size_t i = 0; i < asked->methods.count; i++)
        (void)trace(asked, asked->methods.items[i], dt, (observer){write_energy_rows, &writer, every});
    close_table(&writer.rows);
}
