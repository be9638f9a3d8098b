/* Ranks the methods by how much of a log they explain, where none explains it all.
 *
 * A run's distance from the log is a poor guide, since a wrong method's error may cancel the program's mistake. So the
 * numbers that a method reproduces are counted instead. Where the log has the whole state, each step starts from the
 * row before, so that one mistake does not spoil the rows after it. */
#include <gsl/gsl_statistics_double.h>

#include "analysis/diagnosis/attempts.h"
#include "analysis/internal/vectors.h"
#include "integrators/internal/arrays.h"

enum { RANKING_ROWS = 2000 };

typedef struct score {
    size_t numbers;   /* that it reproduces */
    size_t odd_steps; /* in which it does not reproduce them all */
    size_t wrong_positions, wrong_velocities;
    double distance; /* summed over the rows; a miss in velocity counts as the way that it makes in a step */
} score;

/* A component that the log lacks is left out where it rests at 0, as z does in a plane. */
static bool has_whole_state(const observations *data)
{
    for (int k = 0; k < 2 * axes(data); k++)
        if (!logged(data, k) && (logged(data, (k + axes(data)) % (2 * axes(data))) || data->world->model))
            return false;
    for (int k = 2 * axes(data); k < components(data); k++)
        if (!logged(data, k))
            return false;
    return true;
}

static void score_row(const observations *data, const replay *run, bool restarts, score *sum)
{
    const timeline *times = &run->tried.times;
    const size_t from = restarts ? run->row - 1 : 0;
    const double elapsed = time_of_row(times, run->row) - time_of_row(times, from);
    double miss[MOST_COMPONENTS];
    bool is_odd = false;
    for (int k = 0; k < components(data); k++) {
        miss[k] = logged(data, k) ? run->state[k] - logged(data, k)[run->row] : 0;
        if (!logged(data, k))
            continue;
        double allowed = sb_cell_uncertainty(data, times, k, run->row) + sb_observed_rounding(data, k, from);
        if (k < axes(data) && logged(data, axes(data) + k))
            allowed += elapsed * sb_observed_rounding(data, axes(data) + k, from);
        /* The margin is for the effect of a rounded state on the force. */
        const bool agrees = fabs(miss[k]) <= 1.5 * allowed;
        sum->numbers += agrees;
        *(is_rate(data, k) ? &sum->wrong_velocities : &sum->wrong_positions) += !agrees;
        is_odd |= !agrees;
    }
    sum->odd_steps += is_odd;
    sum->distance += length_in(data, miss, false) + step_to_row(times, run->row) * length_in(data, miss, true);
}

static sb_status score_method(const variant *plain, size_t method, size_t rows, score *sum)
{
    const observations *data = &plain->data;
    const bool restarts = has_whole_state(data);
    const hypothesis tried = sb_run_of(plain, method);
    replay run;
    const sb_status status = sb_replay_create(data, &tried, &run);
    while (status == SB_OK && run.row + 1 < rows) {
        sb_replay_step(&run, 0);
        score_row(data, &run, restarts, sum);
        /* The method keeps the values that it carries, as it would in the program. */
        for (int k = 0; k < components(data) && restarts; k++)
            run.state[k] = logged(data, k) ? logged(data, k)[run.row] : run.state[k];
        if (restarts)
            set_state(&run.running.particles, 0, run.state);
    }
    sb_replay_destroy(&run);
    return status;
}

static void choose_nearest(const score *scores, const size_t *followed, size_t methods, size_t rows, mismatch *result)
{
    bool *nearest = result->nearest;
    /* Where digits are few, a number may agree or not by chance, so counts that are this close are equal. */
    const size_t slack = rows / 10;
    size_t most = 0, fewest = SIZE_MAX, furthest = 0;
    double least = HUGE_VAL;
    for (size_t i = 0; i < methods; i++) {
        most = followed[i] > 0 && scores[i].numbers > most ? scores[i].numbers : most;
        fewest = followed[i] > 0 ? smaller(fewest, scores[i].numbers) : fewest;
    }
    for (size_t i = 0; i < methods; i++) {
        nearest[i] = followed[i] > 0 && scores[i].numbers + slack >= most;
        furthest = nearest[i] && followed[i] > furthest ? followed[i] : furthest;
    }
    for (size_t i = 0; i < methods; i++) {
        nearest[i] &= followed[i] == furthest;
        least = nearest[i] ? fmin(least, scores[i].distance) : least;
    }
    /* Only where no method explains anything does the distance decide. Otherwise it picks the one to speak of. */
    result->is_only_closest = furthest == 1 && fewest + slack >= most;
    for (size_t i = methods; i-- > 0;) {
        const bool is_close = !(scores[i].distance > 1.2 * least);
        result->leader = nearest[i] && is_close ? i : result->leader;
        nearest[i] &= is_close || !result->is_only_closest;
    }
}

static double median_size(const double *values, size_t count, double *scratch)
{
    for (size_t i = 0; i < count; i++)
        scratch[i] = isnan(values[i]) ? HUGE_VAL : fabs(values[i]);
    return gsl_stats_median(scratch, 1, count);
}

/* Each round of differences makes a smooth curve smaller, but noise larger: the third and fourth differences of noise
 * have sqrt(20) and sqrt(70) times its standard deviation. Medians pass over impacts, and that of a normal variable's
 * size is 0.6745 of its standard deviation. */
static double scatter_of(double *misses, size_t count, double *scratch)
{
    double sizes[4];
    for (size_t round = 0; round < COUNT_OF(sizes); round++) {
        count--;
        for (size_t i = 0; i < count; i++)
            misses[i] = misses[i + 1] - misses[i];
        sizes[round] = median_size(misses, count, scratch);
    }
    return sizes[3] > 1.3 * sizes[2] && isfinite(sizes[3]) ? sizes[3] / 0.6745 / sqrt(70) : 0;
}

/* Looks at the first position that the log has and that moves. */
static sb_status measure_scatter(const variant *plain, size_t method, size_t rows, double *scatter)
{
    enum { FEWEST = 12 };
    const observations *data = &plain->data;
    int k = 0;
    while (k < components(data) &&
           (!logged(data, k) || is_rate(data, k) || logged(data, k)[rows / 2] == logged(data, k)[0]))
        k++;
    if (rows < FEWEST || k == components(data))
        return SB_OK;
    const hypothesis tried = sb_run_of(plain, method);
    replay run;
    double *misses = calloc(2 * rows, sizeof *misses);
    const sb_status status = misses ? sb_replay_create(data, &tried, &run) : SB_NO_MEMORY;
    if (status == SB_OK) {
        double rounding = 0;
        while (run.row + 1 < rows) {
            sb_replay_step(&run, 0);
            misses[run.row] = logged(data, k)[run.row] - run.state[k];
            rounding = fmax(rounding, sb_cell_uncertainty(data, &tried.times, k, run.row));
        }
        *scatter = scatter_of(misses, rows, misses + rows);
        *scatter = *scatter > 1.5 * rounding ? *scatter : 0;
        sb_replay_destroy(&run);
    }
    free(misses);
    return status;
}

sb_status sb_find_nearest(const variant *plain, const size_t *followed, mismatch *result)
{
    const size_t methods = plain->given->space.count;
    const size_t rows = smaller(plain->data.finite_rows, 12 + RANKING_ROWS / scene_weight(&plain->world));
    score *scores = calloc(methods, sizeof *scores);
    sb_status status = scores ? SB_OK : SB_NO_MEMORY;
    for (size_t i = 0; i < methods && status == SB_OK; i++)
        if (followed[i] > 0)
            status = score_method(plain, i, rows, &scores[i]);
    if (status == SB_OK) {
        choose_nearest(scores, followed, methods, rows, result);
        const bool covers_log = has_whole_state(&plain->data) && rows == plain->log.rows;
        result->odd_steps = covers_log ? scores[result->leader].odd_steps : 0;
        const bool has_both = covers_log && axes(&plain->data) > 0 && rows >= FEWEST_ROWS;
        result->positions_agree = has_both && scores[result->leader].wrong_positions == 0;
        result->velocities_agree = has_both && scores[result->leader].wrong_velocities == 0;
        status = measure_scatter(plain, result->leader, rows, &result->scatter);
    }
    free(scores);
    return status;
}
