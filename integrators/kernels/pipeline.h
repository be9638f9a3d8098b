/* The loop for a force with a square root. Each stage of a step waits for the root of the one before, for longer than
 * a CPU can look ahead. So the loop is a production line: in each turn, every piece of the step (pieces.h) works on a
 * different register of particles, and uses roots that were started in an earlier turn. */
#pragma once

#include "integrators/kernels/job_arrays.h"
#include "integrators/kernels/pieces.h"

/* AVX-512 has registers for what passes between pieces: piece k leaves it in column k + 1. With AVX2 it stays in
 * memory, in a ring with a column for each register of particles under way. */
enum {
    IN_REGISTERS = SIMD_BYTES == 64,
    MAX_PIECES = 8,
    KEPT_TRIPLES = 320 /* the ring then takes 30 KiB of stack, and fits in L1 */
};

/* All constant, once the compiler has run the survey. */
typedef struct line {
    bool carries;
    int last_piece;
    size_t lag; /* turns from one piece to the next */
    value_set crossing;
} line;

/* With one evaluation there is nothing to wait for, and the step stays whole. So does one that is too large. */
INLINE line plan_line(const sb_method *method, const pass *survey, phase end)
{
    const origin all = joined(joined(end.x.from, end.v.from), method->carried > 0 ? end.a.from : end.v.from);
    const int ring = __builtin_popcountll(all.crossing) * MAX_PIECES;
    if (method->evaluations == 1 || all.piece >= MAX_PIECES || survey->values > MAX_VALUES || ring > KEPT_TRIPLES)
        return (line){.carries = method->carried > 0};
    return (line){method->carried > 0, all.piece, IN_REGISTERS || 2 * ring > KEPT_TRIPLES ? 1 : 2, all.crossing};
}

INLINE void start_line(line on, const sb_kernel_job *job, triple *kept)
{
    for (size_t at = 0; job->saved && at < job->count; at += LANES)
        save(job, at, on.carries);
    /* Ordinary numbers, for the pieces to work on until the first particles reach them. */
    const int height = IN_REGISTERS ? __builtin_popcountll(on.crossing) : 0;
    UNROLLED
    for (int column = 1; column < MAX_PIECES; column++) {
        UNROLLED
        for (int i = 0; i < height; i++) {
            triple *const value = &kept[column * height + i];
            value->x = value->y = value->z = simd_splat(1);
        }
    }
}

/* In particles. */
INLINE size_t delay_of(line on, int piece)
{
    return (size_t)piece * on.lag * LANES;
}

/* Finds the particles that have reached a piece, if any have. Before the first do, the subtraction wraps. A branch
 * around an idle piece would cost the line its registers, so there it runs on the last particles, to no effect. */
INLINE bool find_work(line on, const sb_kernel_job *job, size_t turn, int piece, size_t *at)
{
    *at = turn - delay_of(on, piece);
    if (IN_REGISTERS && on.last_piece > 0 && *at > job->count - LANES)
        *at = job->count - LANES;
    return piece <= on.last_piece && (IN_REGISTERS || __builtin_expect(*at < job->count, true));
}

INLINE pass start_piece(line on, const parameters *p, triple *kept, int piece, size_t at)
{
    /* Wind and gravity would take six registers. Hiding their address makes them operands in memory. */
    if (IN_REGISTERS && ARM_IS_OFFSET && on.last_piece > 0)
        __asm__ volatile("" : "+r"(p) : "m"(*p));
    const size_t columns = on.lag == 2 ? 2 * MAX_PIECES : MAX_PIECES;
    const size_t height = (size_t)__builtin_popcountll(on.crossing);
    triple *const column = kept + (IN_REGISTERS ? (size_t)piece : at / LANES % columns) * height;
    const bool moves_on = IN_REGISTERS && piece < on.last_piece;
    return (pass){.p = p,
                  .piece = piece,
                  .cuts = on.last_piece > 0,
                  .crossing = on.crossing,
                  .fetch_from = column,
                  .keep_in = moves_on ? column + height : column,
                  .moves_on = moves_on};
}

/* Stops the compiler from sinking the arithmetic into the branch that stores it. */
INLINE void finish(triple *a)
{
    if (IN_REGISTERS)
        __asm__ volatile("" : "+v"(a->x), "+v"(a->y), "+v"(a->z));
}

INLINE void end_piece(line on, const sb_kernel_job *job, size_t turn, int piece, phase end)
{
    if (piece < on.last_piece)
        return;
    finish(&end.x.value);
    finish(&end.v.value);
    if (__builtin_expect(turn < delay_of(on, piece), false))
        return;
    const size_t at = turn - delay_of(on, piece);
    prefetch(job, at);
    store_state(job, at, on.carries, end.x.value, end.v.value, end.a.value);
}

#define RUN(name, at, in) name##_step(load_phase(&job, at, name##_method.carried > 0, in), (real)job.t, (real)job.h, in)

/* In registers, the later pieces go first, to empty the columns that the earlier ones fill. */
#define STEP_KERNEL(name)                                                                      \
    static void name##_kernel(const sb_kernel_job *shared)                                     \
    {                                                                                          \
        const sb_kernel_job job = *shared;                                                     \
        const parameters p = load_parameters(job.force, 0);                                    \
        pass in = {.p = &p, .piece = SURVEY, .cuts = true};                                    \
        const line on = plan_line(&name##_method, &in, RUN(name, 0, &in));                     \
        triple kept[KEPT_TRIPLES];                                                             \
        start_line(on, &job, kept);                                                            \
        for (size_t turn = 0; turn < job.count + delay_of(on, on.last_piece); turn += LANES) { \
            UNROLLED                                                                           \
            for (int k = 0; k <= name##_method.evaluations; k++) {                             \
                const int piece = IN_REGISTERS ? name##_method.evaluations - k : k;            \
                size_t at;                                                                     \
                if (!find_work(on, &job, turn, piece, &at))                                    \
                    continue;                                                                  \
                in = start_piece(on, &p, kept, piece, at);                                     \
                end_piece(on, &job, turn, piece, RUN(name, at, &in));                          \
            }                                                                                  \
        }                                                                                      \
    }
