/* When each step of a run starts, and how long it is. */
#pragma once

#include <float.h>
#include <math.h>

#include <stepbench/analysis.h>

/* The limits on the steps of one run, and on the longest frame over the shortest. */
#define MAX_STEPS 1e10
#define MAX_FRAME_RATIO 1e9

/* Lengths and times are in units of the mean frame. */
struct sb_frames {
    size_t count;
    double mean;    /* in the unit of the lengths that were given */
    double *starts; /* of each frame, and then `count` for the end of the last */
    double lengths[];
};

typedef struct schedule {
    double dt; /* the mean, if there are frames */
    double t_end;
    uint64_t steps;
    double last_dt;          /* the last step's length */
    bool is_cut;             /* that had to change, to land on t_end */
    const sb_frames *frames; /* NULL for even steps */
} schedule;

/* In units of dt, as the next one is. */
static inline double frame_length(const sb_frames *frames, uint64_t step)
{
    return frames ? frames->lengths[step % frames->count] : 1;
}

static inline double frame_start(const sb_frames *frames, uint64_t step)
{
    return frames ? (double)(step - step % frames->count) + frames->starts[step % frames->count] : (double)step;
}

/* The last step that starts at or before a time, which is in units of dt. */
static inline uint64_t frame_at(const sb_frames *frames, double time)
{
    if (!frames)
        return (uint64_t)time;
    uint64_t low = (uint64_t)time - (uint64_t)time % frames->count;
    for (uint64_t high = low + frames->count; high - low > 1;) {
        const uint64_t middle = low + (high - low) / 2;
        *(frame_start(frames, middle) <= time ? &low : &high) = middle;
    }
    return low;
}

/* The number of steps whose end is nearest to such a time. */
static inline uint64_t frames_nearest(const sb_frames *frames, double time)
{
    const uint64_t step = frame_at(frames, time);
    return step + (time - frame_start(frames, step) >= frame_length(frames, step) / 2);
}

/* False unless dt is positive, t_end is not negative, and the steps are within the limit. `frames` may be NULL. */
static inline bool make_schedule(double dt, const sb_frames *frames, double t_end, schedule *plan)
{
    const double ratio = t_end / dt;
    if (!(dt > 0 && isfinite(dt) && t_end >= 0 && ratio <= MAX_STEPS))
        return false;
    const uint64_t nearest = frames_nearest(frames, ratio);
    const bool is_whole = fabs(ratio - frame_start(frames, nearest)) <= 1e-9 * ratio;
    const uint64_t whole = is_whole ? nearest : frame_at(frames, ratio) + 1;
    const uint64_t steps = whole == 0 && t_end > 0 ? 1 : whole; /* the ratio can underflow */
    const uint64_t last = steps - (steps > 0);
    const bool is_cut = fabs(frame_start(frames, steps) * dt - t_end) > 4 * DBL_EPSILON * t_end;
    const double last_dt = is_cut ? t_end - frame_start(frames, last) * dt : frame_length(frames, last) * dt;
    *plan = (schedule){dt, t_end, steps, last_dt, is_cut, frames};
    return true;
}

/* The time after `step` steps. */
static inline double time_after(const schedule *plan, uint64_t step)
{
    return step == plan->steps ? plan->t_end : frame_start(plan->frames, step) * plan->dt;
}

/* Of the step that starts after `step` others. */
static inline double step_length(const schedule *plan, uint64_t step)
{
    return step + 1 == plan->steps ? plan->last_dt : frame_length(plan->frames, step) * plan->dt;
}

/* What decides whether the steps are short beside the motion. For even steps it is dt. */
static inline double longest_step(const schedule *plan)
{
    double longest = plan->frames ? 0 : plan->dt;
    for (uint64_t step = 0; plan->frames && step < plan->steps && step < plan->frames->count; step++)
        longest = fmax(longest, step_length(plan, step));
    return longest;
}
