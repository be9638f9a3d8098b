#include "analysis/internal/order.h"

/* The thresholds in this file are not derived. Each lies between what right methods and wrong ones show, and its
 * comment says what it has to tell apart. */

/* How many times the noise floor an error must be. Noise of 1/30 moves the slope over one halving by log2(1 + 1/30), or
 * 0.05, so such a rung is clean. Noise of 1/3 can move it by 0.4, so such a rung is used only if it fits the others. */
static const double CLEAN_MARGIN = 30, USABLE_MARGIN = 3;

/* How far neighbouring slopes may differ and still agree: a constant, and a share of the slope. That is 0.15 at order 1
 * and 0.36 at order 4: more than clean rungs' noise, and well short of the next order. It grows with the order, because
 * a higher order meets round-off at longer steps, where the error's next term still bends the line. */
static const double SLOPE_SLACK = 0.08, SLOPE_SLACK_SHARE = 0.07;

/* Slopes nearer to zero than this mean neither convergence nor divergence. It is below 1/2, so that an error that falls
 * as the square root of dt still has an order. */
static const double LEAST_SLOPE = 0.3;

double sb_slope_between(const measurement *coarse, const measurement *fine)
{
    return log(coarse->error / fine->error) / log(coarse->dt / fine->dt);
}

static double slope_into(const measurement *rungs, size_t i)
{
    return sb_slope_between(&rungs[i - 1], &rungs[i]);
}

/* Smaller than the motion itself, and so not merely saturated. */
static bool is_small(const measurement *run)
{
    return run->error < run->extent;
}

/* Whether the run stays beside the true motion at its fastest too. One that reaches a comet's near pass a little late
 * has a small error beside the orbit, but not beside the pass, and the error does not yet fall at its order. So
 * the error must grow at less than a quarter of the top speed, apart from what noise adds in one step. */
static bool follows_motion(const measurement *run, sb_precision precision)
{
    return !(run->error_rate > run->top_speed / 4 + 8 * sb_noise_floor(run, precision) / run->dt);
}

static bool slopes_agree(double a, double b, double slack)
{
    return fabs(a - b) <= slack * (SLOPE_SLACK + SLOPE_SLACK_SHARE * fmin(fabs(a), fabs(b)));
}

/* Least squares, with the slope's standard error. It is not GSL's, so that the playground can give the same verdicts.
 */
static order_fit fit_line(const measurement *rungs, size_t first, size_t last, double *scatter)
{
    const double count = (double)(last - first + 1);
    double mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = first; i <= last; i++) {
        mean_x += log(rungs[i].dt) / count;
        mean_y += log(rungs[i].error) / count;
    }
    for (size_t i = first; i <= last; i++) {
        const double x = log(rungs[i].dt) - mean_x, y = log(rungs[i].error) - mean_y;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    *scatter = sqrt(fabs(yy - xy * xy / xx) / (count - 2) / xx);
    return (order_fit){.verdict = SB_CONVERGES, .order = xy / xx, .first = first, .last = last};
}

/* The ceiling allows for about one rounding a step, and a step of several stages makes a few: hence the 4. In f32 that
 * is high enough to hide a wrong constant, so there the error must also be within a modest multiple of the floor. The
 * multiple grows with the steps, and faster for a method in which a rounded position becomes a velocity. */
bool sb_could_be_round_off(const measurement *run, sb_precision precision)
{
    const double steps = (double)run->steps;
    const double multiple = fmax(40, run->remembers ? 5 * steps : sqrt(steps) / 4);
    return run->error <= 4 * sb_noise_ceiling(run, precision) &&
           (precision == SB_F64 || run->error <= multiple * sb_noise_floor(run, precision));
}

/* The number of rungs before those that round-off has taken over: the ones that are near the floor, and the ones that
 * rounding could explain and that have stopped falling. */
static size_t count_above_noise(const measurement *rungs, size_t count, sb_precision precision, double margin)
{
    size_t above = count;
    for (size_t i = count; i-- > 0;) {
        const measurement *run = &rungs[i];
        const bool near_floor = run->error <= margin * sb_noise_floor(run, precision);
        if (!near_floor && !sb_could_be_round_off(run, precision))
            break;
        if (near_floor || (i > 0 && slope_into(rungs, i) < 2 * LEAST_SLOPE))
            above = i;
    }
    return above;
}

static double bend_at(const measurement *rungs, size_t i)
{
    return slope_into(rungs, i) - slope_into(rungs, i - 1);
}

/* Fits the longest run of agreeing slopes that ends at rung `last`. Its error must be below an eighth of the motion,
 * since a larger one is no longer proportional to its cause. Earlier rungs join only at a quarter of the usual slack,
 * so that the bend at long steps does not pull the line. */
static bool fit_straight(const measurement *rungs, size_t last, order_fit *fit)
{
    if (last < 2 || !is_small(&rungs[last - 1]) || !(rungs[last].error < rungs[last].extent / 8))
        return false;
    const double slope = slope_into(rungs, last);
    if (!(slope > LEAST_SLOPE) || !slopes_agree(slope, slope_into(rungs, last - 1), 1))
        return false;
    size_t first = last - 2;
    while (first > 0 && is_small(&rungs[first - 1]) && slopes_agree(slope, slope_into(rungs, first), 0.25))
        first--;
    double scatter;
    *fit = fit_line(rungs, first, last, &scatter);
    fit->settled = last - first >= 3;
    /* Three rungs on a curve that is still bending: take the slope of the parabola through them, at the finest. */
    if (!fit->settled)
        fit->order = slope + bend_at(rungs, last) * log(rungs[last - 1].dt / rungs[last].dt) /
                                 log(rungs[last - 2].dt / rungs[last].dt);
    return true;
}

/* Near the floor a rung may or may not be spoilt by round-off, so end at the one that bends the line least. */
static bool fit_straightest(const measurement *rungs, size_t clean, size_t usable, order_fit *best)
{
    bool found = false;
    for (size_t count = clean > 0 ? clean : 1; count <= usable; count++) {
        order_fit fit;
        if (fit_straight(rungs, count - 1, &fit) &&
            (!found || (!best->settled && fabs(bend_at(rungs, fit.last)) < fabs(bend_at(rungs, best->last))))) {
            *best = fit;
            found = true;
        }
    }
    return found;
}

/* Where a jump or an impact falls within its step scatters the errors about a line, and only many rungs show it.
 * Six span a factor of 32 in dt, over which even first order outweighs the scatter. */
static bool fit_scattered(const measurement *rungs, size_t count, order_fit *fit)
{
    enum { LEAST_RUNGS = 6, MOST_RUNGS = 16 };
    size_t first = count;
    while (first > 0 && count - first < MOST_RUNGS && rungs[first - 1].error < rungs[first - 1].extent / 4)
        first--;
    if (count - first < LEAST_RUNGS)
        return false;
    const size_t last = count - 1;
    double scatter;
    *fit = fit_line(rungs, first, last, &scatter);
    /* A curve that is bending over toward a wrong limit, or toward a lower order, is not scatter. So the
     * finest rungs alone must keep more than half of the slope, and 0.6 leaves a margin. Jumps scatter the
     * errors most, so then more rungs count as the finest. */
    double unused;
    const size_t recent_rungs = rungs[last].has_jumps && count - first > 9 ? 8 : 4;
    const double recent = fit_line(rungs, count - recent_rungs, last, &unused).order;
    /* Nor is a smooth curve that is flat and then falls, as when a method splits each long step into short ones. */
    if (!rungs[last].has_jumps && recent > 2 * fit->order)
        return false;
    fit->scattered = true;
    /* `scatter` is the slope's standard error. At 0.15, the next whole order is more than six of them away. */
    return fit->order > LEAST_SLOPE && scatter < 0.15 * fmax(1, fit->order / 2) && recent > fit->order * 0.6;
}

static bool near(double a, double b, double share)
{
    return fabs(a - b) <= share * fmax(a, b);
}

/* Whether the errors close in on a limit as a + b dt^p does (Aitken's extrapolation). Each change is then 2^-p of the
 * one before, so the ratio must be steady, and below 0.6, which admits p = 1. The changes from the last one on add up
 * to change/(1 - ratio). If that is under a fifth of the error, most of the error is the limit a. */
static bool nears_a_limit(const measurement *finest)
{
    double change[3];
    for (int i = 0; i < 3; i++)
        change[i] = finest[i - 2].error - finest[i - 3].error;
    const double ratio = change[2] / change[1];
    return ratio > 0 && ratio < 0.6 && fabs(ratio - change[1] / change[0]) < 0.1 &&
           fabs(change[2] / (1 - ratio)) < 0.2 * finest->error && finest->error < finest->extent / 8;
}

/* A method that splits its step into ones of at most 1 ms has one error at every longer dt. That is no limit yet, and
 * its work shows it: the evaluations in a step fall with dt, and there is still one in each. */
static bool splits_its_steps(const measurement *finest)
{
    const double now = finest->force_evals / (double)finest->steps;
    return !finest->has_walls && now >= 1 && finest[-2].force_evals / (double)finest[-2].steps >= 1.5 * now;
}

static bool has_wrong_limit(const measurement *rungs, size_t count, sb_precision precision)
{
    if (count < 3)
        return false;
    const measurement *finest = &rungs[count - 1];
    if (splits_its_steps(finest))
        return false;
    /* A jump stays equally far from the nearest step's start through several halvings, and so does its error. */
    if (finest->has_jumps && finest->error < 2 * finest->stride)
        return false;
    /* An error that has saturated takes at least twice as long to do so at half the dt. */
    if (count > 3 && resolves_motion(finest - 1) && !sb_could_be_round_off(finest, precision) &&
        nears_a_limit(finest) && (near(finest->lag, finest[-1].lag, 0.25) || finest->lag < finest[-1].lag))
        return true;
    /* Otherwise three errors must be well above the noise and agree to 2%, over steps that differ by half or more. Even
     * the least slope that counts as convergence would change them by 11%. */
    for (const measurement *run = finest - 2; run <= finest; run++)
        if (!(resolves_motion(run) && run->error > 5 * sb_noise_floor(run, precision) && isfinite(run->error) &&
              near(run->error, finest->error, 0.02) &&
              (near(run->lag, finest->lag, 0.05) || fmax(run->lag, finest->lag) < 1e-9)))
            return false;
    return finest[-2].dt >= 1.5 * finest->dt;
}

static bool diverges(const measurement *rungs, size_t count, sb_precision precision)
{
    /* Steps that leap over a quick change see more of their error there, the shorter they get. */
    if (count < 3 || !resolves_motion(&rungs[count - 2]) ||
        !(rungs[count - 1].error > 4 * sb_noise_ceiling(&rungs[count - 1], precision)))
        return false;
    const double slope = slope_into(rungs, count - 1);
    /* An instability passes through every slope on its way up, but not three times running through a gentle one.
     * A mistake such as dividing by dt gives a small whole power, and 4.5 admits those up to the fourth. */
    for (size_t i = count - 1; i > 0 && i + 3 >= count; i--)
        if (!(slope < -LEAST_SLOPE && slope > -4.5 && slopes_agree(slope, slope_into(rungs, i), 1)))
            return false;
    return true;
}

order_fit sb_fit_order(const measurement *rungs, size_t count, sb_precision precision)
{
    bool exact = count > 0;
    bool unstable = count > 0;
    for (size_t i = 0; i < count; i++) {
        /* Noise of more than 2% of the motion could hide a real error, and so does not show that a method is exact. */
        exact = exact && rungs[i].error <= sb_noise_ceiling(&rungs[i], precision) &&
                (rungs[i].error <= rungs[i].extent / 50 || rungs[i].extent == 0);
        unstable = unstable && has_blown_up(&rungs[i]);
    }
    const size_t usable = count_above_noise(rungs, count, precision, USABLE_MARGIN);
    const bool at_floor = usable + 2 <= count;
    order_fit fit = {.order = NAN, .slope = NAN, .settled = true, .at_floor = at_floor};
    if (exact)
        fit.verdict = SB_EXACT;
    else if (has_wrong_limit(rungs, count, precision))
        fit.verdict = SB_WRONG_LIMIT;
    else if (diverges(rungs, count, precision))
        fit.verdict = SB_DIVERGES;
    else if (unstable)
        return (order_fit){.verdict = SB_UNSTABLE, .order = NAN, .slope = NAN};
    if (fit.verdict != SB_INCONCLUSIVE)
        return fit;

    const size_t clean = count_above_noise(rungs, count, precision, CLEAN_MARGIN);
    if (!fit_straightest(rungs, clean, usable, &fit) && !fit_scattered(rungs, clean, &fit) &&
        !fit_scattered(rungs, usable, &fit))
        fit = (order_fit){.verdict = SB_INCONCLUSIVE, .order = NAN};
    fit.at_floor = at_floor;
    fit.usable = usable;
    fit.slope = fit.order;
    if (fit.verdict != SB_CONVERGES || !follows_motion(&rungs[fit.last], precision)) {
        const bool resolved = count == 0 || resolves_motion(&rungs[count - 1]);
        sb_withhold_verdict(&fit, at_floor ? CAUSE_ROUND_OFF : resolved ? CAUSE_UNSETTLED : CAUSE_UNRESOLVED);
    }
    return fit;
}

void sb_withhold_verdict(order_fit *fit, inconclusive_cause cause)
{
    fit->verdict = SB_INCONCLUSIVE;
    fit->cause = cause;
    fit->order = NAN;
    fit->settled = fit->scattered = false;
}

const char *sb_verdict_name(sb_verdict verdict)
{
    switch (verdict) {
    case SB_CONVERGES: return "converges";
    case SB_EXACT: return "exact";
    case SB_WRONG_LIMIT: return "wrong-limit";
    case SB_DIVERGES: return "diverges";
    case SB_UNSTABLE: return "unstable";
    case SB_INCONCLUSIVE: break;
    }
    return "inconclusive";
}
