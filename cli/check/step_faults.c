/* In a step of h, any correct method changes x by h v and v by h a, give or take what v and a change meanwhile. What
 * remains is fitted, on each axis, with the terms that common mistakes add. A term counts only if it explains nearly
 * all of the remainder, with the same coefficient at two values of h. A method's own error never does, since it
 * shrinks faster than any of the terms. */
#include "cli/check/step_faults.h"

#include "cli/check/probe.h"
#include "cli/check/step_samples.h"

/* The share of the remainder that a term may leave, and by which its two coefficients may differ. */
static const double MISFIT = 0.05;

/* With y for x or v, and r for its rate, each says what the change in y is. */
typedef enum fault_kind {
    FAULT_STUCK,        /* 0 */
    FAULT_SCALED,       /* c h r */
    FAULT_NO_DT,        /* c r */
    FAULT_DT_TWICE,     /* c h^2 r */
    FAULT_MULTIPLIES,   /* h r + c y */
    FAULT_OWN_FRICTION, /* the same, but with the force's linear drag left out of r */
    FAULT_ADDS,         /* h r + c */
    FAULT_DAMPS,        /* h (r + c y) */
    FAULT_PUSHES,       /* h (r + c) */
    FAULT_NEXT_AXIS,    /* h r, but of the next axis */
    FAULT_LAST_AXIS,    /* likewise of the one before */
    FAULT_NO_DRAG,      /* h r, without the linear drag */
    FAULT_FROZEN,       /* h r, but at t = 0 */
    FAULT_KINDS
} fault_kind;

typedef struct fault {
    fault_kind kind;
    equation of;
    unsigned axes; /* a bit for each */
    double size;   /* the c above */
    double doubt;  /* how far that may be off */
    double misfit;
    bool is_rival; /* it explains the same steps as the fault before it */
} fault;

typedef struct faults {
    fault *items;
    size_t count;
    bool infers_velocity;
} faults;

/* `late` is from 0 to 1: how far into the step the method takes its values. */
static double at(const double ends[2], double late)
{
    return ends[0] + late * (ends[1] - ends[0]);
}

static double term_of(const step_sample *s, const fault *f, int axis, double h, double late)
{
    const double value = s->value[f->of][axis][0];
    const double rate = at(s->rate[f->of][axis], late);
    const double other = at(s->rate[f->of][(axis + (f->kind == FAULT_NEXT_AXIS ? 1 : 2)) % 3], late);
    switch (f->kind) {
    case FAULT_SCALED: return h * rate;
    case FAULT_NO_DT: return rate;
    case FAULT_DT_TWICE: return h * h * rate;
    case FAULT_MULTIPLIES: return value + late * h * rate;
    case FAULT_OWN_FRICTION:
        return f->of == OF_VELOCITY && s->damping != 0 ? value + late * h * (rate + s->damping * value) : 0;
    case FAULT_NO_DRAG: return f->of == OF_VELOCITY ? h * s->damping * at(s->value[f->of][axis], late) : 0;
    case FAULT_ADDS: return 1;
    case FAULT_DAMPS: return h * at(s->value[f->of][axis], late);
    case FAULT_PUSHES: return h;
    case FAULT_NEXT_AXIS:
    case FAULT_LAST_AXIS: return other != 0 ? h * (other - rate) : 0;
    case FAULT_FROZEN: return f->of == OF_VELOCITY ? h * (s->frozen[axis] - at(s->rate[f->of][axis], 0.5)) : 0;
    default: return 0;
    }
}

static double change_of(const step_sample *s, equation of, int axis)
{
    return s->value[of][axis][1] - s->value[of][axis][0];
}

static double remainder_of(const step_sample *s, equation of, int axis, double h, double late)
{
    return change_of(s, of, axis) - h * at(s->rate[of][axis], late);
}

/* Whether the remainder is well beyond round-off, and beyond what taking the rate at either end would give. */
static bool has_remainder(const step_samples *all, equation of, int axis)
{
    double remainder = 0, allowed = 0;
    for (size_t i = 0; i < all->count; i++) {
        const step_sample *s = &all->items[i];
        remainder = hypot(remainder, remainder_of(s, of, axis, all->h, 0.5));
        allowed =
            hypot(allowed, all->h * fabs(s->rate[of][axis][1] - s->rate[of][axis][0]) + 10 * s->rounding[of][axis]);
    }
    return remainder > allowed;
}

/* What the term has to explain. */
static double target_of(const step_sample *s, const fault *f, int axis, double h, double late)
{
    const double drag = f->kind == FAULT_OWN_FRICTION ? -h * s->damping * at(s->value[f->of][axis], late) : 0;
    return f->kind < FAULT_MULTIPLIES ? change_of(s, f->of, axis) : remainder_of(s, f->of, axis, h, late) + drag;
}

/* By least squares. The misfit is a share of the smaller of the target and the remainder, so that neither hides it. */
static fault fit_at(const step_samples *all, fault f, int axis, double late)
{
    double product = 0, square = 0, target = 0, remainder = 0, left = 0;
    for (size_t i = 0; i < all->count; i++) {
        const step_sample *s = &all->items[i];
        const double term = term_of(s, &f, axis, all->h, late);
        product += term * target_of(s, &f, axis, all->h, late);
        square += term * term;
        target = hypot(target, target_of(s, &f, axis, all->h, late));
        remainder = hypot(remainder, remainder_of(s, f.of, axis, all->h, late));
    }
    f.size = f.kind >= FAULT_NEXT_AXIS ? 1 : product / square;
    for (size_t i = 0; i < all->count; i++) {
        const step_sample *s = &all->items[i];
        left = hypot(left, target_of(s, &f, axis, all->h, late) - f.size * term_of(s, &f, axis, all->h, late));
    }
    f.misfit = square > 0 ? left / fmin(target, remainder) : HUGE_VAL;
    return f;
}

static fault fit(const step_samples *all, fault f, int axis)
{
    fault best = {.misfit = HUGE_VAL};
    for (int halves = 0; halves <= 2; halves++) {
        const fault tried = fit_at(all, f, axis, halves / 2.0);
        best = tried.misfit < best.misfit ? tried : best;
    }
    return best;
}

static const char *axes_text(unsigned axes)
{
    static const char *const names[] = {"", "x", "y", "x and y", "z", "x and z", "y and z", "x, y and z"};
    return names[axes];
}

static const char *fault_text(const fault *f, bool infers_velocity, unsigned tried_axes)
{
    const bool of_x = f->of == OF_POSITION;
    const char *along = f->axes == tried_axes && f->kind != FAULT_ADDS && f->kind != FAULT_PUSHES
                            ? ""
                            : text_of(" along %s", axes_text(f->axes));
    const char *value = text_of("the %s%s", of_x ? "position" : "velocity", along);
    const char *rate = of_x ? "the velocity" : infers_velocity ? "the force, or the velocity," : "the force";
    const char *size = number_text(f->size, f->doubt);
    const int axis = __builtin_ctz(f->axes);
    switch (f->kind) {
    case FAULT_STUCK:
        return of_x ? text_of("it never moves along %s", axes_text(f->axes))
                    : text_of("the force never changes the velocity along %s", axes_text(f->axes));
    case FAULT_SCALED:
        return text_of("%s%s is scaled by %s%s%s", rate, along, size, of_x ? " where it moves the position" : "",
                       fabs(f->size - 1) < 1e-6 ? ", as by a constant in f32 or with too few digits" : "");
    case FAULT_NO_DT:
        return text_of("each step adds %s%s to %s, whatever dt is", strcmp(size, "1") ? text_of("%s times ", size) : "",
                       rate, value);
    case FAULT_DT_TWICE: return text_of("%s is multiplied by dt twice where it changes %s", rate, value);
    case FAULT_MULTIPLIES:
        return text_of("each step multiplies %s by %s, whatever dt is", value, number_text(1 + f->size, f->doubt));
    case FAULT_OWN_FRICTION:
        return text_of("in the place of the drag, each step multiplies %s by %s, whatever dt is", value,
                       number_text(1 + f->size, f->doubt));
    case FAULT_NO_DRAG: return text_of("the drag is left out%s", along);
    case FAULT_ADDS: return text_of("each step adds %s to %s, whatever dt is", size, value);
    case FAULT_DAMPS:
        return text_of("%s %s at a rate of %s that the problem does not have", value, f->size < 0 ? "decays" : "grows",
                       number_text(fabs(f->size), f->doubt));
    case FAULT_PUSHES:
        return text_of("a constant %s of %s is added%s", of_x ? "velocity" : "acceleration", size, along);
    case FAULT_NEXT_AXIS:
    case FAULT_LAST_AXIS:
        return text_of("%s follows %s along %s", value, of_x ? "the velocity" : "the force",
                       axes_text(1U << (axis + (f->kind == FAULT_NEXT_AXIS ? 1 : 2)) % 3));
    default: return "the force is taken at the wrong time: it stays as it is at t = 0";
    }
}

/* The same fault on another axis is one mistake. */
static void add_fault(faults *all, fault found)
{
    for (size_t i = 0; i < all->count && found.kind != FAULT_NEXT_AXIS && found.kind != FAULT_LAST_AXIS; i++) {
        fault *known = &all->items[i];
        if (known->kind == found.kind && fabs(known->size - found.size) <= 2 * (known->doubt + found.doubt)) {
            known->axes |= found.axes;
            return;
        }
    }
    APPEND(all->items, all->count, found);
}

/* Adds the terms that both sets of samples bear out, and that fit about as well as the best. There may be several,
 * since in a program's own problem, such as a free fall, two terms can be one and the same. Returns whether
 * there are any. */
static bool fit_both(const step_samples *coarse, const step_samples *fine, equation of, int axis, faults *found)
{
    fault fitting[FAULT_KINDS];
    size_t count = 0;
    double least = HUGE_VAL;
    for (fault_kind kind = FAULT_SCALED; kind < FAULT_KINDS; kind++) {
        const fault first = fit(coarse, (fault){kind, of, 1U << axis}, axis);
        fault second = fit(fine, (fault){kind, of, 1U << axis}, axis);
        const double scale = fmin(fabs(second.size), kind == FAULT_SCALED ? fabs(second.size - 1) : HUGE_VAL);
        const double apart = fabs(first.size - second.size);
        if (!(first.misfit <= MISFIT && second.misfit <= MISFIT && apart <= MISFIT * scale))
            continue;
        if (kind == FAULT_OWN_FRICTION && count > 0 && fitting[count - 1].kind == FAULT_MULTIPLIES)
            continue; /* the drag is too small beside the factor to tell, and the simpler claim holds either way */
        second.doubt = fmax(apart, fmax(second.misfit, 1e-3) * scale);
        fitting[count++] = second;
        least = fmin(least, second.misfit);
    }
    for (size_t i = 0; i < count; i++)
        if (fitting[i].misfit <= 3 * least + 1e-3)
            add_fault(found, fitting[i]);
    return count > 0;
}

static bool is_stuck(const step_samples *all, equation of, int axis, unsigned must_move)
{
    bool changes = false;
    bool should = of == OF_POSITION && must_move & 1U << axis && all->count > 0;
    for (size_t i = 0; i < all->count; i++) {
        const step_sample *s = &all->items[i];
        changes |= change_of(s, of, axis) != 0;
        should |= fabs(all->h * s->rate[of][axis][0]) > 10 * s->rounding[of][axis];
    }
    return should && !changes;
}

/* Takes the candidates that cover the most axes first, so that a chance likeness on one axis gives way. */
static void choose_faults(faults candidates, faults *chosen)
{
    unsigned covered = 0;
    for (int axes = 3; axes > 0; axes--) {
        for (size_t i = 0; i < candidates.count; i++) {
            const unsigned own = candidates.items[i].axes;
            if (__builtin_popcount(own) != axes || own & covered)
                continue;
            covered |= own;
            for (size_t k = i; k < candidates.count; k++) {
                candidates.items[k].is_rival = k > i;
                if (candidates.items[k].axes == own)
                    APPEND(chosen->items, chosen->count, candidates.items[k]);
            }
        }
    }
}

/* `sets` go from the longest step to the shortest. The shortest that show a fault show it most exactly.
 * `must_move` has the axes of the true motion if they come from the subject's own problem, and is otherwise 0. */
static faults faults_in(const step_samples *sets, size_t count, unsigned must_move)
{
    faults all = {.infers_velocity = sets->infers_velocity};
    unsigned stuck = 0;
    for (equation of = OF_POSITION; of < EQUATIONS; of++) {
        faults candidates = {0};
        unsigned wrong = 0, explained = stuck;
        for (int axis = 0; axis < 3; axis++) {
            const unsigned bit = 1U << axis;
            if (!(stuck & bit) && is_stuck(sets, of, axis, must_move)) {
                add_fault(&candidates, (fault){FAULT_STUCK, of, bit});
                stuck |= of == OF_POSITION ? bit : 0;
            }
            bool is_fitted = stuck & bit;
            for (size_t i = count - 1; i > 0 && !is_fitted; i--) {
                if (!has_remainder(&sets[i - 1], of, axis) || !has_remainder(&sets[i], of, axis))
                    continue;
                wrong |= bit;
                is_fitted = fit_both(&sets[i - 1], &sets[i], of, axis, &candidates);
            }
        }
        for (size_t i = 0; i < candidates.count; i++)
            explained |= candidates.items[i].axes;
        /* On one axis of a simple problem many terms look alike, so a term must not leave another axis unexplained. */
        if (!must_move || of == OF_POSITION || !(wrong & ~explained))
            choose_faults(candidates, &all);
    }
    return all;
}

static bool stands_still(const step_samples *all)
{
    bool changes = false;
    for (size_t i = 0; i < all->count; i++)
        for (int axis = 0; axis < 3; axis++)
            changes |=
                change_of(&all->items[i], OF_POSITION, axis) != 0 || change_of(&all->items[i], OF_VELOCITY, axis) != 0;
    return all->count > 0 && !changes;
}

/* Code that counts time in whole milliseconds does this. The first three probes are long enough to show in f32. */
static const char *find_lost_short_steps(const step_samples probes[3])
{
    for (int i = 1; i < 3; i++)
        if (stands_still(&probes[i]) && probes[i - 1].count > 0 && !stands_still(&probes[i - 1]))
            return text_of("short steps are lost: steps of %.2g move nothing, and steps of %.2g do", probes[i].h,
                           probes[i - 1].h);
    return NULL;
}

/* Position Verlet does this if its previous position starts as the position itself. An axis may then never move, but
 * if the start's velocity lies along such axes alone, they are explanation enough. */
static bool drops_start_velocity(const step_samples sets[2], faults found, const scene *world)
{
    unsigned stuck = 0;
    for (size_t i = 0; i < found.count; i++) {
        if (found.items[i].kind != FAULT_STUCK || found.items[i].of != OF_POSITION)
            return false;
        stuck |= found.items[i].axes;
    }
    bool matters = false;
    for (size_t k = 0; k < walled_axes(world); k++)
        matters |= !(stuck & 1U << k) && start_state(world, 0)[position_count(world->shape) + k] != 0;
    return matters && !stands_still(&sets[1]) && sets[0].first_move < MISFIT * sets[0].first_due &&
           sets[1].first_move < MISFIT * sets[1].first_due;
}

/* A bit for each axis along which the problem's true motion moves. */
static unsigned moving_axes(request *asked)
{
    reference *truth = &asked->trial.truth;
    const scene *world = truth->world;
    unsigned axes = 0;
    for (int i = 1; i <= 7; i++) {
        require_run(asked, NULL, sb_reference_seek(truth, truth->t_end * sqrt(i / 7.0)));
        for (size_t k = 0; k < walled_axes(world); k++)
            for (size_t particle = 0; particle < world->count; particle++)
                axes |= state_in(world, truth->states, particle)[k] != start_state(world, particle)[k] ? 1U << k : 0;
    }
    return axes;
}

static words describe(faults all, unsigned tried_axes, unsigned moving)
{
    words causes = {0};
    const fault *a = all.items, *b = all.count == 2 ? &all.items[1] : a;
    if (all.count == 2 && a->kind == b->kind && a->of != b->of && a->axes == tried_axes && b->axes == tried_axes &&
        fabs(a->size - b->size) <= 2 * (a->doubt + b->doubt) && (a->kind == FAULT_SCALED || a->kind == FAULT_NO_DT)) {
        const char *size = number_text(a->size, a->doubt);
        APPEND(causes.items, causes.count,
               a->kind == FAULT_SCALED ? text_of("dt is scaled by %s, for the position and the velocity alike", size)
                                       : text_of("dt is ignored, and every step is %s long", size));
        return causes;
    }
    for (size_t i = 0; i < all.count; i++) {
        const fault *f = &all.items[i];
        const char *text = fault_text(f, all.infers_velocity, tried_axes);
        const bool starts_motion = f->kind == FAULT_ADDS || f->kind == FAULT_PUSHES || f->kind == FAULT_NEXT_AXIS ||
                                   f->kind == FAULT_LAST_AXIS;
        if (!(f->axes & moving) && !starts_motion)
            continue;
        if (f->is_rival && causes.count > 0)
            causes.items[causes.count - 1] = text_of("%s; or %s", causes.items[causes.count - 1], text);
        else
            APPEND(causes.items, causes.count, text);
    }
    return causes;
}

words find_step_faults(subject tested)
{
    /* Probes go from h = 2^-7 to 2^-25, below which a change drowns in round-off. Runs go from 128 steps to 8192. */
    enum { PROBES = 7, RUNS = 4, ON_SPRING = 0, ON_GRAVITY, ON_ITS_PROBLEM };
    const unsigned moving = moving_axes(tested.asked);
    words causes = {0};
    /* A kernel may ask for most forces, and yet compute this problem's by itself. */
    const int last = tested.each->steps.rungs->force_evals > 0 && takes_any_force(tested) ? ON_GRAVITY : ON_ITS_PROBLEM;
    for (int place = takes_any_force(tested) ? ON_SPRING : ON_ITS_PROBLEM; place <= last; place++) {
        step_samples sets[PROBES];
        const size_t count = place == ON_ITS_PROBLEM ? RUNS : PROBES;
        for (int i = 0; i < (int)count; i++)
            sets[i] = place == ON_ITS_PROBLEM ? sample_run(tested, ldexp(128, 2 * i))
                                              : sample_probes(tested, ldexp(1, -7 - 3 * i), place == ON_SPRING);
        const faults found = faults_in(sets, count, place == ON_ITS_PROBLEM ? moving : 0);
        const char *lost = place == ON_ITS_PROBLEM || tested.asked->how.snap > 0 ? NULL : find_lost_short_steps(sets);
        if (lost)
            APPEND(causes.items, causes.count, lost);
        else if (drops_start_velocity(sets + 1, found, &tested.asked->trial.world))
            APPEND(causes.items, causes.count, "its first step ignores the velocity at the start");
        else
            causes = describe(found, place == ON_ITS_PROBLEM ? moving : 7, moving);
        if (found.count > 0 || causes.count > 0)
            break;
    }
    return causes;
}
