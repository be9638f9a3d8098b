/* The page creates a race, assigns to it, poses it, enters methods, and then steps and reads it.
 * A function that returns text returns NULL for success, and otherwise the reason. */
#include "playground/engine/race.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/internal/vectors.h"
#include "playground/engine/export.h"

/* src/engine/race.ts reads this as eight doubles. */
typedef struct reading {
    sb_state state;
    double error, energy;
} reading;

static const char *failure(sb_status status)
{
    return status == SB_OK ? NULL : sb_status_text(status);
}

/* The whole catalogue would bring GSL with it. */
static const problem *problem_named(const char *name)
{
    static const problem *const known[] = {&sb_cannon_problem,   &sb_drag_problem,   &sb_bounce_problem,
                                           &sb_skydiver_problem, &sb_spring_problem, &sb_orbit_problem};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (strcmp(known[i]->name, name) == 0)
            return known[i];
    return NULL;
}

static sb_status seek_truth(race *heat)
{
    sb_status status = SB_OK;
    for (size_t i = 0; i < heat->posed.count && status == SB_OK; i++)
        status = heat->posed.problem->closed_form->at(&heat->paths[i], race_time(heat), &heat->truth[i]);
    return status;
}

race *EXPORT(race_create)(double dt)
{
    race *heat = calloc(1, sizeof *heat);
    if (heat)
        heat->dt = dt;
    return heat;
}

void EXPORT(race_destroy)(race *heat)
{
    for (size_t i = 0; i < heat->lane_count; i++)
        sb_simulation_destroy(&heat->lanes[i].running);
    sb_scene_destroy(&heat->posed);
    free(heat);
}

/* Like --set for one value, and --vary for more. Returns where to write the values; NULL if there is no room. */
double *EXPORT(race_assign)(race *heat, const char *name, size_t count)
{
    const size_t i = heat->assignment_count;
    if (i == MAX_ASSIGNMENTS || strlen(name) >= MAX_NAME || count == 0 || count > MAX_PARTICLES)
        return NULL;
    memcpy(heat->names[i], name, strlen(name) + 1);
    heat->assignments[heat->assignment_count++] =
        (assignment){.name = heat->names[i], .values = heat->values[i], .count = count, .varies = count > 1};
    return heat->values[i];
}

const char *EXPORT(race_pose)(race *heat, const char *problem_name)
{
    const problem *kind = problem_named(problem_name);
    if (!kind)
        return "the playground has no such problem";
    const scene_def def = {
        .problem = kind, .assignments = heat->assignments, .assignment_count = heat->assignment_count};
    const sb_status status = sb_scene_create(&def, &heat->posed, &heat->error);
    if (status != SB_OK)
        return status == SB_INVALID ? heat->error.message : failure(status);

    for (size_t i = 0; i < heat->posed.count; i++) {
        heat->paths[i] = (exact_path){.particle = &heat->posed.particles[i], .opens = kind->opens};
        if (!kind->closed_form->begin(&heat->paths[i]))
            return "these settings have no closed form";
    }
    return failure(seek_truth(heat));
}

const char *EXPORT(race_enter)(race *heat, size_t method, sb_impact impact, double snap)
{
    if (heat->lane_count == MAX_LANES || !sb_method_at(method))
        return failure(SB_INVALID);
    lane *entrant = &heat->lanes[heat->lane_count];
    entrant->how = (sb_stepping){.method = sb_method_at(method), .impact = impact, .snap = snap};
    const sb_status status = sb_simulation_create(&heat->posed, &entrant->how, &entrant->running);
    heat->lane_count += status == SB_OK;
    return failure(status);
}

/* Only the closed form's failure is the race's. For a method's, see race_lane_failure. */
const char *EXPORT(race_step)(race *heat)
{
    for (size_t i = 0; i < heat->lane_count; i++)
        if (heat->lanes[i].status == SB_OK)
            heat->lanes[i].status = sb_simulation_step(&heat->lanes[i].running, race_time(heat), heat->dt);
    heat->steps++;
    return failure(seek_truth(heat));
}

const char *EXPORT(race_lane_failure)(const race *heat, size_t index)
{
    return failure(heat->lanes[index].status);
}

size_t EXPORT(race_particles)(const race *heat)
{
    return heat->posed.count;
}

/* Every particle of a lane, or of the true motion for lane -1. The readings last until the next call. */
const reading *EXPORT(race_read)(const race *heat, int index)
{
    static reading readings[MAX_PARTICLES];
    sb_state states[MAX_PARTICLES];
    if (index < 0)
        memcpy(states, heat->truth, sizeof states);
    else
        sb_simulation_read(&heat->lanes[index].running, (double *)states);
    for (size_t i = 0; i < heat->posed.count; i++)
        readings[i] =
            (reading){states[i], distance(states[i].x, heat->truth[i].x), sb_scene_energy(&heat->posed, i, states)};
    return readings;
}
