/* The page creates a race, assigns to it, poses it, enters methods, and then steps and reads it.
 * A function that returns text returns NULL for success, and otherwise the reason. */
#include "playground/engine/race.h"

#include <stdlib.h>
#include <string.h>

#include "integrators/internal/constants.h"
#include "playground/engine/export.h"
#include "playground/engine/mistake.h"

static const char *failure(sb_status status)
{
    return status == SB_OK ? NULL : sb_status_text(status);
}

/* The whole catalogue would bring GSL with it. */
static const problem *problem_named(const char *name)
{
    static const problem *const known[] = {&sb_cannon_problem,   &sb_drag_problem,   &sb_bounce_problem,
                                           &sb_skydiver_problem, &sb_spring_problem, &sb_orbit_problem,
                                           &sb_model_problem};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(known[i]->name, name) == 0)
            return known[i];
    return NULL;
}

/* The last step is cut to land on t_end. NULL if there is no such schedule, or no memory. */
race *EXPORT(race_create)(double dt, double t_end)
{
    schedule plan;
    race *heat = make_schedule(dt, NULL, t_end, &plan) ? calloc(1, sizeof *heat) : NULL;
    if (heat)
        heat->plan = plan;
    return heat;
}

void EXPORT(race_destroy)(race *heat)
{
    for (size_t i = 0; i < heat->lane_count; i++)
        sb_simulation_destroy(&heat->lanes[i].running);
    end_truth(&heat->truth);
    sb_scene_destroy(&heat->posed);
    free(heat->model_text);
    free(heat);
}

/* Like --set for one value, and --vary for more. Returns where to write the values; NULL if there is no room. */
double *EXPORT(race_assign)(race *heat, const char *name, size_t count)
{
    const size_t i = heat->assignment_count;
    if (i == MAX_ASSIGNMENTS || strlen(name) > MAX_NAME_LENGTH || count == 0 || count > MAX_PARTICLES)
        return NULL;
    memcpy(heat->names[i], name, strlen(name) + 1);
    heat->assignments[heat->assignment_count++] =
        (assignment){.name = heat->names[i], .values = heat->values[i], .count = count, .varies = count > 1};
    return heat->values[i];
}

/* A formula of the names that have been assigned so far. */
const char *EXPORT(race_compute)(const race *heat, const char *formula, double *value)
{
    named_constant names[MAX_ASSIGNMENTS];
    for (size_t i = 0; i < heat->assignment_count; i++)
        names[i] = (named_constant){heat->names[i], heat->values[i], false};
    sb_formula_error error = {0};
    const sb_status status = sb_compute_constants(formula, names, heat->assignment_count, value, 1, &error);
    *last_mistake() = (mistake_place){0, error.offset, error.length, 0};
    return status == SB_INVALID ? error.message : failure(status);
}

static const char *explain_refusal(const race *heat)
{
    const scene_error *error = &heat->error;
    if (error->culprit)
        last_mistake()->assignment = (size_t)(error->culprit - heat->assignments) + 1;
    else if (error->cause == SCENE_BAD_MODEL)
        *last_mistake() = (mistake_place){error->in_model.line, error->in_model.offset, error->in_model.length, 0};
    return error->cause == SCENE_BAD_MODEL ? error->in_model.message : error->message;
}

/* `model` and `stop` are empty where there is none. */
const char *EXPORT(race_pose)(race *heat, const char *problem_name, const char *model, const char *stop)
{
    *last_mistake() = (mistake_place){0};
    const problem *kind = problem_named(problem_name);
    if (!kind)
        return "the playground has no such problem";
    if (!(heat->model_text = malloc(strlen(model) + 1)))
        return failure(SB_NO_MEMORY);
    memcpy(heat->model_text, model, strlen(model) + 1);
    const scene_def def = {.problem = kind,
                           .assignments = heat->assignments,
                           .assignment_count = heat->assignment_count,
                           .model_text = kind == &sb_model_problem ? heat->model_text : NULL,
                           .conditions[EVENT_STOP] = *stop ? stop : NULL};
    scene posed;
    const sb_status status = sb_scene_create(&def, &posed, &heat->error);
    if (status != SB_OK)
        return status == SB_INVALID ? explain_refusal(heat) : failure(status);
    heat->posed = posed;
    if (state_size(posed.shape) > MAX_STATE)
        return "the page takes at most 24 variables and velocities; the command line takes more";
    const char *reason = failure(begin_truth(&heat->posed, &heat->plan, &heat->truth));
    if (!reason && heat->truth.is_closed)
        seek_truth(&heat->truth, 0);
    return reason;
}

/* Before the first step. It triples the work of a model's true motion, and so only one race of a run asks for it. */
const char *EXPORT(race_check_truth)(race *heat)
{
    return failure(begin_checking(&heat->truth));
}

/* Whether the method has a rule for every variable. */
bool EXPORT(race_admits)(const race *heat, const sb_method *method)
{
    method_fit fit;
    return sb_method_fit(method, heat->posed.shape, &fit) == SB_OK && fit == METHOD_FITS;
}

const char *EXPORT(race_enter)(race *heat, const sb_method *method, sb_impact impact, double snap)
{
    if (heat->lane_count == MAX_LANES)
        return failure(SB_INVALID);
    lane *entrant = &heat->lanes[heat->lane_count];
    entrant->how = (sb_stepping){.method = method, .impact = impact, .snap = snap};
    const sb_status status = sb_simulation_create(&heat->posed, &entrant->how, &entrant->running);
    heat->lane_count += status == SB_OK;
    return failure(status);
}

/* Moves the true motion on by a step. Each lane must then follow. */
void EXPORT(race_step_truth)(race *heat)
{
    heat->steps++;
    seek_truth(&heat->truth, race_time(heat));
}

void EXPORT(race_step_lane)(race *heat, size_t index)
{
    lane *runner = &heat->lanes[index];
    if (runner->failure)
        return;
    runner->failure = TOO_MUCH_WORK;
    runner->failure = failure(sb_simulation_advance(&runner->running, &heat->plan, heat->steps - 1, heat->steps));
    for (size_t i = 0; i < heat->posed.count && !heat->truth.failure; i++) {
        double state[MAX_STATE];
        get_state(&runner->running.particles, i, state);
        const double *true_state = state_in(&heat->posed, heat->truth.states, i);
        runner->largest_error = fmax(runner->largest_error, state_distance(heat->posed.shape, state, true_state));
    }
}

/* In these, lane -1 is the true motion. */
const char *EXPORT(race_failure)(const race *heat, int index)
{
    return index < 0 ? heat->truth.failure : heat->lanes[index].failure;
}

double EXPORT(race_largest_error)(const race *heat, int index)
{
    return index < 0 ? heat->truth.uncertainty : heat->lanes[index].largest_error;
}

/* Of the first particle, in a scene with a stop. Infinite while it runs. */
double EXPORT(race_stop_time)(const race *heat, int index)
{
    return index < 0 ? *heat->truth.closed.stop_times : *heat->lanes[index].running.stop_times;
}

double EXPORT(race_evaluations)(const race *heat, size_t index)
{
    return sb_simulation_evaluations(&heat->lanes[index].running);
}

bool EXPORT(race_has_closed_form)(const race *heat)
{
    return heat->truth.is_closed;
}

/* How far a model's true motion has got from its start. */
double EXPORT(race_extent)(const race *heat)
{
    return heat->truth.extent;
}

double EXPORT(race_steps)(const race *heat)
{
    return (double)heat->plan.steps;
}

size_t EXPORT(race_particles)(const race *heat)
{
    return heat->posed.count;
}

int EXPORT(race_positions)(const race *heat)
{
    return heat->posed.shape.positions;
}

size_t EXPORT(race_state_size)(const race *heat)
{
    return state_size(heat->posed.shape);
}

/* The name of a place in a row; NULL past the last. */
const char *EXPORT(race_column)(const race *heat, size_t place)
{
    const size_t size = state_size(heat->posed.shape);
    if (place + 1 >= row_size(heat))
        return place + 1 == row_size(heat) ? "error" : NULL;
    return place < size ? heat->posed.state_names[place] : invariant_name(&heat->posed, place - size);
}

void fill_row(const race *heat, size_t particle, double t, const double *states, double *row)
{
    const scene *world = &heat->posed;
    const size_t size = state_size(world->shape);
    double invariants[MAX_INVARIANTS];
    sb_scene_invariants(world, particle, t, states, invariants);
    memcpy(row, state_in(world, states, particle), size * sizeof *row);
    memcpy(row + size, invariants, invariant_count(world) * sizeof *row);
    const double *true_state = state_in(world, heat->truth.states, particle);
    row[row_size(heat) - 1] = heat->truth.failure ? (double)NAN : state_distance(world->shape, row, true_state);
}

/* A row for every particle of a lane. They last until the next call. */
const double *EXPORT(race_read)(const race *heat, int index)
{
    static double rows[MAX_PARTICLES * (MAX_STATE + MAX_INVARIANTS + 1)];
    double states[MAX_PARTICLES * MAX_STATE];
    if (index >= 0)
        sb_simulation_read(&heat->lanes[index].running, states);
    for (size_t i = 0; i < heat->posed.count; i++)
        fill_row(heat, i, race_time(heat), index < 0 ? heat->truth.states : states, rows + i * row_size(heat));
    return rows;
}

/* NaN if the force has no such parameter. */
double EXPORT(race_parameter)(const race *heat, size_t particle, const char *name)
{
    const int slot = sb_slot_named(&heat->posed.names, name);
    return slot >= 0 && slot < SB_MAX_PARAMETERS ? heat->posed.particles[particle].value[slot] : (double)NAN;
}
