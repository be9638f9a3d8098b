/* A pass ends when its last share does. If another process takes one thread's core, the rest wait for a whole time
 * slice, some milliseconds, though the pass itself may take microseconds. OpenMP cannot go on without that thread. So
 * we notice such stalls, and while they recur the calling thread takes every share itself. */
#include "integrators/internal/team.h"

#include <math.h>

#ifdef _OPENMP
#include <omp.h>
#endif

#include "integrators/internal/arrays.h"

/* After a stall, one thread works for this many times as long. Stalls then take at most a ninth of the time. */
static const double PATIENCE = 8;
/* No time slice is longer. A longer stall was a debugger's, or a laptop's sleep. */
static const double LONGEST_STALL = 0.05;

/* How long a share took in the last two passes. Each thread writes to a cache line of its own. */
typedef struct share_times {
    _Alignas(CACHE_LINE) _Atomic double latest;
    _Atomic double before;
} share_times;

struct team {
    int threads;
    share_times times[];
};

/* The cores are the whole process's, and so is what we know of them. */
static _Atomic uint64_t passes_run_alone;

stall_record sb_after_stall(stall_record before, double now, double lost)
{
    const double pause = PATIENCE * fmin(lost, LONGEST_STALL);
    const double alone_until = now - lost < before.wary_until ? now + pause : before.alone_until;
    return (stall_record){alone_until, fmax(now, alone_until) + pause};
}

team *sb_team_create(int most_shares)
{
    team *made = alloc_lines(sizeof *made + (size_t)most_shares * sizeof(share_times));
    for (int i = 0; made && i < most_shares; i++)
        made->times[i].latest = HUGE_VAL;
    return made;
}

#ifdef _OPENMP
#include <stdatomic.h>

/* Longer than waking a thread takes, and shorter than a time slice. */
static const double SHORTEST_STALL = 5e-4;
/* A larger pass lasts about as long as a stall, and so loses little by one. */
static const double LARGEST_ALONE = 2e6;

static _Atomic double alone_until, wary_until;

/* Returns whether the team should stop. A share that lost its core midway looks slow, but seldom twice in a row. */
static bool note_pass(const team *self, int shares, double now, double elapsed)
{
    if (elapsed < SHORTEST_STALL)
        return false;
    double lost = elapsed;
    for (const share_times *share = self->times; share < self->times + shares; share++)
        lost -= fmin(share->latest, share->before);
    if (lost < SHORTEST_STALL)
        return false;
    const stall_record record = sb_after_stall((stall_record){alone_until, wary_until}, now, lost);
    alone_until = record.alone_until;
    wary_until = record.wary_until;
    return now < record.alone_until;
}

/* Returns the time at its end. */
static double run_timed(share_times *times, const team_work *work, int share, uint64_t pass, double start)
{
    work->run(work->context, share, pass);
    const double end = omp_get_wtime();
    atomic_store_explicit(&times->before, times->latest, memory_order_relaxed);
    atomic_store_explicit(&times->latest, end - start, memory_order_relaxed);
    return end;
}

/* Returns the first pass that it left. The first thread decides that a pass is the last before it ends that pass, so
 * all the threads agree. */
static uint64_t run_together(team *self, const team_work *work, uint64_t first, double started)
{
    _Alignas(CACHE_LINE) _Atomic uint64_t end = work->passes;
    _Alignas(CACHE_LINE) double start = started; /* of the present pass; only the first thread uses it */
#pragma omp parallel num_threads(work->shares)
    {
        const int thread = omp_get_thread_num();
        const int threads = omp_get_num_threads();
        if (thread == 0 && self->threads != threads)
            self->threads = threads;
        for (uint64_t pass = first; pass < end; pass++) {
            double now = omp_get_wtime();
            if (thread == 0 && pass > first) {
                if (note_pass(self, work->shares, now, now - start) && work->size <= LARGEST_ALONE)
                    end = pass + 1;
                start = now;
            }
            for (int share = thread; share < work->shares; share += threads)
                now = run_timed(&self->times[share], work, share, pass, now);
            if (pass + 1 < work->passes) {
#pragma omp barrier
            }
        }
    }
    const double now = omp_get_wtime();
    (void)note_pass(self, work->shares, now, now - start);
    return end;
}
#endif

void sb_team_run(team *self, const team_work *work)
{
    (void)self; /* without OpenMP */
    for (uint64_t pass = 0; pass < work->passes;) {
#ifdef _OPENMP
        if (work->shares > 1) {
            const double now = omp_get_wtime();
            if (now >= alone_until || work->size > LARGEST_ALONE) {
                pass = run_together(self, work, pass, now);
                continue;
            }
            passes_run_alone++;
            if (self->threads == 0)
                self->threads = (int)smaller((size_t)work->shares, (size_t)omp_get_thread_limit());
        }
#endif
        for (int share = 0; share < work->shares; share++)
            work->run(work->context, share, pass);
        pass++;
    }
}

int sb_team_size(const team *self)
{
    return self->threads;
}

uint64_t sb_passes_run_alone(void)
{
    return passes_run_alone;
}
