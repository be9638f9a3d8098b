#include "cli/check/thorough.h"

#include "cli/check/causes.h"
#include "cli/check/messages.h"
#include "cli/check/probe.h"
#include "cli/check/survey.h"
#include "cli/foreign/apart.h"
#include "cli/foreign/exec.h"
#include "cli/foreign/plugins.h"
#include "cli/input/frames_input.h"

/* No two components of a start are equal, so that a mix-up of axes shows. */
static const struct {
    own_problem problem;
    bool on_frames_too;
} further[] = {
    {{"drag-3d", "drag", "vz=-12,gx=1,gz=3,wz=4"}, true},
    {{"golf-3d", "golf", "vz=20,wx=-5,wz=-8"}, false},
    {{"orbit-3d", "orbit", "x=0.7,y=0.1,z=0.2,vx=-0.2,vy=1,vz=0.8"}, false},
    {{"driven-spring", "spring", "f=1.5,omega=1.7,y=-0.5,z=0.3,vx=0.2,vy=0.4,vz=-0.7"}, true},
};

/* Both longer and shorter than the one before, by several ratios. */
static const double UNEVEN_FRAMES[] = {1, 4, 2, 3};

static bool converges_at_all(const ladder *steps)
{
    return fit_reaches(&steps->fit, 0) ||
           (steps->fit.verdict == SB_INCONCLUSIVE && steps->fit.cause == CAUSE_ROUND_OFF);
}

static void check_frames(findings *all, subject tested)
{
    const double on_even_steps = tested.each->steps.fit.order;
    tested.frames = kept_frames(UNEVEN_FRAMES, COUNT_OF(UNEVEN_FRAMES));
    tested.each = climb_again(tested);
    const record now = record_order(tested.asked, tested.each);
    judge_on_frames(all, &now, converges_at_all(&tested.each->steps), tested);
    if (now.order < 0.6 * on_even_steps && tested.each->steps.fit.settled)
        note("warning: %s on %s has order %.2f on even steps, but %.2f on uneven frames; --frames holds it to its "
             "order there",
             now.method, now.problem, on_even_steps, now.order);
}

/* An order that was expected only under forces of position need not hold under drag. 0 asks for any order. */
static double order_for(const findings *named, subject tested, subject first, const char **source)
{
    const sb_trial *trial = &tested.asked->trial;
    bool applies = !sb_scene_depends_on_velocity(&trial->world);
    for (const finding *row = named->items; row < named->items + named->count; row++)
        applies |= row->tested.asked && sb_scene_depends_on_velocity(&row->tested.asked->trial.world);
    const number_option *expected = &first.asked->options.expect_order;
    const sb_stepping how = stepping_of(tested);
    const int declared = sb_declared_order(&trial->world, &how, trial->t_end);
    *source = expected->use && applies ? "expected" : "declared";
    return expected->use && applies ? expected->value : expected->use ? fmin(declared, expected->value) : declared;
}

/* The user did not choose the problem, so round-off that hides the order on it is no reason to fail. */
static void excuse_own_problem(finding *found)
{
    const order_fit *fit = &found->tested.each->steps.fit;
    const bool is_near = fit->at_floor && !fit->settled && fit->order >= NEARLY * found->baseline;
    if (found->status != STATUS_FAIL || !(found->is_cut_short || is_near))
        return;
    found->status = STATUS_PASS;
    note("%s on %s: cannot tell its order, since it meets round-off before its slope settles", found->method,
         found->problem);
}

static void check_further_problems(findings *all, const findings *named, subject first, requests *opened)
{
    for (size_t i = 0; i < COUNT_OF(further); i++) {
        subject tested = move_to(first, further[i].problem);
        APPEND(opened->items, opened->count, tested.asked);
        tested.each = climb_again(tested);
        const char *source;
        const double expected = order_for(named, tested, first, &source);
        const record now = record_order(tested.asked, tested.each);
        judge_order(all, &now, expected, source, tested);
        excuse_own_problem(&all->items[all->count - 1]);
        judge_velocities(all, &now, expected, tested);
        if (further[i].on_frames_too && converges_at_all(&tested.each->steps))
            check_frames(all, tested);
    }
}

static bool is_first_of_its_problem(const findings *named, const finding *row)
{
    const finding *earlier = named->items;
    while (earlier->tested.each != row->tested.each)
        earlier++;
    return earlier == row;
}

static void check_own_problems(findings *all, const findings *named, const char *name, bool takes_frames)
{
    for (const finding *row = named->items; row < named->items + named->count; row++)
        if (takes_frames && row->tested.asked && strcmp(row->method, name) == 0 &&
            is_first_of_its_problem(named, row) && !row->tested.frames && converges_at_all(&row->tested.each->steps))
            check_frames(all, row->tested);
}

static void check_one(findings *all, const findings *named, const finding *row, requests *opened)
{
    const subject first = row->tested;
    const bool is_general = takes_any_force(first);
    const bool takes_frames = first.each->method || exec_takes_frames(first.asked);
    if (is_general)
        check_further_problems(all, named, first, opened);
    else
        check_own_problems(all, named, row->method, takes_frames);
    if (!is_general && first.each->method)
        note("%s does not take its force from us, so --thorough tries it on no further problems", row->method);
    if (!takes_frames)
        note("--thorough tries no uneven frames, since the command has no {frames}");

    if (is_general || converges_at_all(&first.each->steps)) {
        bool is_wrong;
        const char *cause = probe_long_steps(first, &is_wrong);
        judge_probe(all, row->method, "long_steps", is_wrong ? "goes wrong when a frame runs long" : NULL, cause);
    }
    if (first.asked->how.precision == SB_F64) {
        const char *cause = probe_f32(first);
        judge_probe(all, row->method, "precision",
                    cause ? "loses the digits of f64; if that is meant, give --precision f32" : NULL, cause);
    }
    if (is_general) {
        const char *cause = probe_many_particles(first);
        const char *memory = cause ? probe_repeated_run(first) : NULL;
        judge_probe(all, row->method, "particles", cause ? "goes wrong with many particles" : NULL,
                    memory ? memory : cause);
    }
}

static bool is_first_of_its_method(const findings *named, const finding *row)
{
    const finding *earlier = named->items;
    while (!earlier->tested.asked || strcmp(earlier->method, row->method) != 0)
        earlier++;
    return earlier == row;
}

static findings copy_of(const findings *all)
{
    findings copy = {0};
    for (size_t i = 0; i < all->count; i++)
        APPEND(copy.items, copy.count, all->items[i]);
    return copy;
}

void check_thoroughly(findings *all, requests *opened)
{
    const findings named = copy_of(all);
    for (const finding *row = named.items; row < named.items + named.count; row++)
        if (row->tested.asked && is_first_of_its_method(&named, row))
            check_one(all, &named, row, opened);
}

typedef struct rehearsal {
    const findings *named;
    const finding *row;
} rehearsal;

/* Of a method that has failed already, only a failure with another cause is news. */
static bool is_news(const findings *named, const finding *found)
{
    for (const finding *old = named->items; old < named->items + named->count; old++)
        if (old->status == STATUS_FAIL && strcmp(old->method, found->method) == 0 && is_about_order(old) &&
            (!found->cause || (old->cause && strcmp(old->cause, found->cause) == 0)))
            return false;
    return true;
}

/* Prints each message, and then a NUL. */
static void rehearse(void *self, FILE *out)
{
    const rehearsal *plan = self;
    findings all = copy_of(plan->named);
    limit_time_apart(plan->row->tested.asked->options.timeout.value);
    check_one(&all, plan->named, plan->row, &(requests){0});
    excuse_round_off(&all);
    limit_time_apart(plan->row->tested.asked->options.timeout.value);
    find_causes(&all, plan->named->count);
    findings news = {0};
    for (size_t i = plan->named->count; i < all.count; i++)
        if (is_news(plan->named, &all.items[i]))
            APPEND(news.items, news.count, all.items[i]);
    const words messages = failure_messages(news, false);
    for (size_t i = 0; i < messages.count; i++)
        fprintf(out, "%s%c", messages.items[i], '\0');
}

void warn_of_thorough(const findings *all)
{
    for (const finding *row = all->items; row < all->items + all->count; row++) {
        const sb_method *method = row->tested.asked ? row->tested.each->method : NULL;
        if (!method || !plugin_of_method(method) || !is_first_of_its_method(all, row))
            continue;
        buffer messages;
        const char *fate = run_apart(rehearse, &(rehearsal){all, row}, &messages);
        for (size_t read = 0; read < messages.size; read += strlen(messages.data + read) + 1)
            note("warning: --thorough would fail %s", messages.data + read);
        if (fate)
            note("warning: %s %s in a trial of what --thorough adds", row->method, fate);
    }
}
