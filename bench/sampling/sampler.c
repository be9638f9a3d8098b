#include "bench/internal/sampler.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "bench/sampling/random.h"

/* Long against the clock's cost, and short against the scheduler's interruptions, which then spoil few samples. */
static const double SAMPLE_SECONDS = 1.5e-3;

enum { MIN_ROUNDS = 7, MAX_BURSTS = 500 };

double sb_seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct duration {
    double seconds;
    double weighted; /* with each part's seconds counted by its factor */
} duration;

typedef struct thread_use {
    double seconds;          /* on a core */
    long waits, preemptions; /* times that any of our threads gave up its core, as to sleep, or lost it */
} thread_use;

static thread_use thread_use_now(void)
{
    struct timespec used;
    struct rusage usage;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    getrusage(RUSAGE_SELF, &usage);
    return (thread_use){(double)used.tv_sec + 1e-9 * (double)used.tv_nsec, usage.ru_nvcsw, usage.ru_nivcsw};
}

/* Leaves out the time for which another program had the core. A wait of the job's own must count, and since the two
 * cannot be told apart, both then do. */
static double without_preemption(double seconds, thread_use before)
{
    const thread_use after = thread_use_now();
    const bool only_preempted = after.preemptions != before.preemptions && after.waits == before.waits;
    return only_preempted ? fmin(seconds, after.seconds - before.seconds) : seconds;
}

static void time_part(timed_job *job, size_t part, const sampler_def *def, duration *total)
{
    const counters *events = def->counters;
    const bool is_net = def->leaves_out_preemption || def->max_ratio > 0;
    const double weight = job->select ? job->select(job->self, part) : 1;
    if (job->restore)
        job->status = job->restore(job->self);
    if (job->status != SB_OK)
        return;
    const thread_use used = is_net ? thread_use_now() : (thread_use){0};
    const counter_totals before = sb_counters_read(events);
    const double start = sb_seconds_now();
    job->status = job->run(job->self, job->timing.steps);
    const double elapsed = sb_seconds_now() - start;
    sb_counters_add(&job->counted, before, sb_counters_read(events), weight);
    const double seconds = is_net ? without_preemption(elapsed, used) : elapsed;
    total->seconds += seconds;
    total->weighted += weight * seconds;
}

static duration time_sample(timed_job *job, const sampler_def *def)
{
    duration total = {0};
    if (job->open)
        job->status = job->open(job->self);
    for (uint64_t i = 0; i < job->timing.bursts * job->parts && job->status == SB_OK; i++)
        time_part(job, i % job->parts, def, &total);
    if (job->close)
        job->close(job->self);
    return total;
}

/* Sizes the job's samples, which also warms it up. Returns how long one takes, with its untimed parts. */
static double calibrate(timed_job *job, const sampler_def *def)
{
    const sampler_def uncounted = {.max_ratio = def->max_ratio, .leaves_out_preemption = def->leaves_out_preemption};
    timing *plan = &job->timing;
    *plan = (timing){.steps = job->min_steps < job->max_steps ? job->min_steps : job->max_steps, .bursts = 1};
    job->parts = 1;
    job->counted = (counter_totals){0};
    job->status = job->prepare ? job->prepare(job->self, &job->parts, &plan->steps) : SB_OK;
    const uint64_t max_steps = job->prepare ? plan->steps : job->max_steps;
    for (int long_enough = 0; job->status == SB_OK;) {
        const double start = sb_seconds_now();
        const double seconds = time_sample(job, &uncounted).seconds;
        if (seconds < SAMPLE_SECONDS && (plan->steps < max_steps || plan->bursts * job->parts < MAX_BURSTS)) {
            long_enough = 0;
            if (plan->steps < max_steps)
                plan->steps = plan->steps > max_steps / 2 ? max_steps : 2 * plan->steps;
            else
                plan->bursts *= 2;
        } else if (++long_enough == 2 || seconds > 0.2) {
            /* Twice, because a first run also pays for page faults and for starting threads. */
            return sb_seconds_now() - start;
        }
    }
    return 0;
}

static void shuffle(size_t *order, size_t count, uint64_t *seed)
{
    for (size_t i = 0; i < count; i++) {
        const size_t other = (size_t)(random_unit(seed) * (double)(i + 1));
        order[i] = order[other];
        order[other] = i;
    }
}

static double work_in_sample(const timed_job *job)
{
    return job->items * (double)job->timing.steps * (double)job->timing.bursts;
}

/* Calibration doubles a sample's work, so two jobs of almost one speed can end a factor of two apart. The longer sample
 * would be interrupted more often, and would spread its cold start over more work. */
static void match_rival(timed_job *job)
{
    const timed_job *rival = job->rival;
    if (!rival || rival->status != SB_OK || job->parts != rival->parts || !job->prepare != !rival->prepare)
        return;
    const uint64_t steps = rival->timing.steps;
    const bool may_take_steps =
        job->prepare ? steps == job->timing.steps : steps >= job->min_steps && steps <= job->max_steps;
    if (may_take_steps && fabs(log2(work_in_sample(job) / work_in_sample(rival))) <= 2) {
        job->timing.steps = steps;
        job->timing.bursts = rival->timing.bursts;
    }
}

static bool any_in_doubt(const timed_job *jobs, size_t count, double max_ratio)
{
    for (const timed_job *job = jobs; job < jobs + count; job++)
        if (job->rival && is_in_doubt(sb_ratio_of(&job->timing, &job->rival->timing), max_ratio))
            return true;
    return false;
}

static void summarise(timed_job *job, int rounds)
{
    timing *result = &job->timing;
    const bool timed = job->status == SB_OK;
    result->rounds = timed ? rounds : 0;
    result->ns = timed ? sb_median_of(result->samples, rounds) : (double)NAN;
    result->spread_pct = timed ? 100 * sb_interquartile_range(result->samples, rounds) / result->ns : (double)NAN;
    for (int i = 0; i < COUNTERS; i++)
        result->events[i] =
            timed ? sb_counter_estimate(&job->counted, i) / (rounds * work_in_sample(job)) : (double)NAN;
}

/* Of the progress. */
static const double CALIBRATION_SHARE = 0.2;

static void take_rounds(timed_job *jobs, size_t count, size_t *order, const sampler_def *def, int first, int rounds)
{
    uint64_t seed = 1 + (uint64_t)first;
    for (int round = 0; round < rounds; round++) {
        shuffle(order, count, &seed);
        for (size_t i = 0; i < count; i++) {
            timed_job *job = &jobs[order[i]];
            if (job->status == SB_OK)
                job->timing.samples[first + round] = 1e9 * time_sample(job, def).weighted / work_in_sample(job);
            if (def->progress)
                def->progress(CALIBRATION_SHARE +
                              (1 - CALIBRATION_SHARE) * (round + (double)i / (double)count) / rounds);
        }
    }
    for (size_t i = 0; i < count; i++)
        summarise(&jobs[i], first + rounds);
}

sb_status sb_sample_jobs(timed_job *jobs, size_t count, const sampler_def *def)
{
    size_t *order = calloc(count + 1, sizeof *order);
    if (!order)
        return SB_NO_MEMORY;

    double round_seconds = 0;
    for (size_t i = 0; i < count; i++) {
        round_seconds += calibrate(&jobs[i], def);
        if (def->progress)
            def->progress(CALIBRATION_SHARE * (double)(i + 1) / (double)count);
    }
    for (size_t i = 0; i < count; i++)
        match_rival(&jobs[i]);

    const int rounds = (int)fmax(MIN_ROUNDS, fmin(MAX_BATCH_ROUNDS, def->seconds / round_seconds)) | 1;
    int batch = 0;
    do
        take_rounds(jobs, count, order, def, batch * rounds, rounds);
    while (++batch < MAX_BATCHES && any_in_doubt(jobs, count, def->max_ratio));

    for (size_t i = 0; i < count; i++)
        if (jobs[i].release)
            jobs[i].release(jobs[i].self);
    free(order);
    return SB_OK;
}
