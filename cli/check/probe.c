#include "cli/check/probe.h"

double run_probe(const sb_stepping *how, const probe *def, sb_state *states, size_t count)
{
    sb_stepping plain = *how;
    plain.snap = 0;
    const sb_stepper_def made = sb_stepper_def_of(&plain, &def->force, sb_default_stepper_def().walls);
    sb_particles particles;
    require(sb_particles_alloc(&particles, count, how->precision));
    for (size_t i = 0; i < count; i++) {
        sb_particles_set(&particles, i, states[i]);
        states[i] = sb_particles_get(&particles, i);
    }
    sb_stepper *stepper;
    sb_status status = sb_stepper_create(&made, &particles, &stepper);
    for (int step = 0; step < def->steps && status == SB_OK; step++) {
        status = sb_stepper_step(stepper, def->t + step * def->h, def->h);
        for (size_t i = 0; i < count; i++)
            states[(size_t)(step + 1) * count + i] = sb_particles_get(&particles, i);
    }
    const double evaluations = status == SB_OK ? (double)sb_stepper_get_report(stepper).evaluations : -1;
    sb_stepper_destroy(stepper);
    sb_particles_free(&particles);
    return evaluations;
}

sb_state probe_end(const sb_stepping *how, const probe *def, sb_state start)
{
    sb_state *states = keep((size_t)def->steps + 1, sizeof *states);
    states[0] = start;
    return run_probe(how, def, states, 1) < 0 ? (sb_state){{NAN, NAN, NAN}, {NAN, NAN, NAN}} : states[def->steps];
}

sb_force probe_spring(void)
{
    return (sb_force){.kind = SB_FORCE_SPRING, .value = {[SB_K] = 1.3, [SB_C] = 0.4, [SB_OMEGA] = 1.7}};
}

sb_state probe_start(size_t index)
{
    sb_state start;
    for (size_t k = 0; k < 6; k++) {
        const double place = (double)(6 * index + k + 1);
        const double wave = sin(place * place);
        (k < 3 ? start.x : start.v)[k % 3] = wave + copysign(0.4, wave);
    }
    return start;
}

bool takes_any_force(subject tested)
{
    const sb_stepping how = stepping_of(tested);
    sb_state states[3] = {probe_start(0)};
    return how.method && run_probe(&how, &(probe){probe_spring(), 0, 0.125, 2}, states, 1) > 0;
}

/* More than two tiles of a plug-in's, and no multiple of any register's lanes. */
enum { CROWD = 519, CROWD_STEPS = 3 };

/* A method may choose sub-steps for all its particles at once, which changes each one's move a little. */
static const double SAME_MOVE = 0.05;

const char *probe_many_particles(subject tested)
{
    const sb_stepping how = stepping_of(tested);
    const probe def = {probe_spring(), 0, 1.0 / 64, CROWD_STEPS};
    sb_state *states = keep((size_t)(CROWD_STEPS + 1) * CROWD, sizeof *states);
    for (size_t i = 0; i < CROWD; i++)
        states[i] = probe_start(i);
    if (run_probe(&how, &def, states, CROWD) < 0)
        return "its step fails with many particles";
    size_t wrong = 0, unmoved = 0, first = 0;
    for (size_t i = 0; i < CROWD; i++) {
        const sb_state *start = &states[i], *end = &states[(size_t)CROWD_STEPS * CROWD + i];
        const sb_state alone = probe_end(&how, &def, *start);
        if (!(distance_over(3, end->x, alone.x) > SAME_MOVE * distance_over(3, start->x, alone.x) ||
              distance_over(3, end->v, alone.v) > SAME_MOVE * distance_over(3, start->v, alone.v)))
            continue;
        first = wrong++ ? first : i;
        unmoved += distance_over(3, end->x, start->x) == 0;
    }
    if (wrong == 0)
        return NULL;
    return text_of("of %d particles, %zu %s, and the first is number %zu", CROWD, wrong,
                   unmoved == wrong ? "are never stepped" : "move otherwise than they would alone", first);
}

const char *probe_repeated_run(subject tested)
{
    const sb_stepping how = stepping_of(tested);
    const probe def = {probe_spring(), 0, 1.0 / 64, 3};
    const sb_state first = probe_end(&how, &def, probe_start(0));
    (void)probe_end(&how, &def, probe_start(1));
    const sb_state second = probe_end(&how, &def, probe_start(0));
    const double apart = distance_over(3, first.x, second.x) + distance_over(3, first.v, second.v);
    return apart > 0 && isfinite(apart)
               ? "the same run gives another result the second time, as when a static variable outlasts a run"
               : NULL;
}

const char *number_text(double value, double doubt)
{
    int digits = 1;
    while (digits < 15 && fabs(strtod(text_of("%.*g", digits, value), NULL) - value) > doubt)
        digits++;
    return text_of("%.10g", strtod(text_of("%.*g", digits, value), NULL));
}

/* From rest under an acceleration of 1, steps that each add h v + c h^2 a end (c - 1/2) n h^2 past the true place. */
static double coefficient_of_h2(const sb_stepping *how, double h, int steps)
{
    const probe def = {{.kind = SB_FORCE_GRAVITY, .value = {[SB_GY] = 1}}, 0, h, steps};
    return 0.5 + (probe_end(how, &def, (sb_state){{0}, {0}}).x[1] / (h * h) - steps * steps / 2.0) / steps;
}

const char *probe_second_order_term(subject tested)
{
    const sb_stepping how = stepping_of(tested);
    const double c = coefficient_of_h2(&how, 1.0 / 64, 3);
    const double apart = fabs(c - coefficient_of_h2(&how, 1.0 / 256, 7));
    if (!(fabs(c - 0.5) > 100 * (apart + real_epsilon(how.precision))))
        return NULL;
    return text_of("under a constant force a step moves it by dt*v + %s*dt^2*a, and order 2 needs 0.5 there",
                   number_text(fabs(c) < 1e-6 ? 0 : c, 1e-3 * fabs(c - 0.5)));
}

static double speed_after(const sb_stepping *how, int direction, double speed)
{
    sb_state start = {{0}, {0}};
    start.v[direction / 2] = direction % 2 ? -speed : speed;
    return length_of(probe_end(how, &(probe){{.kind = SB_FORCE_GRAVITY}, 0, 1.0 / 1024, 2}, start).v);
}

const char *probe_speed_limit(subject tested, double top_speed)
{
    const sb_stepping how = stepping_of(tested);
    for (int direction = 0; direction < 6; direction++) {
        const double limit = speed_after(&how, direction, top_speed);
        if (limit > 0 && limit < 0.999 * top_speed &&
            fabs(speed_after(&how, direction, 3 * top_speed) - limit) < 1e-5 * limit &&
            fabs(speed_after(&how, direction, limit / 2) - limit / 2) < 1e-2 * limit)
            return text_of("the speed is capped at %.4g", limit);
    }
    return NULL;
}
