#include "integrators/n_body/n_body.h"

#include "integrators/internal/arrays.h"
#include "integrators/internal/team.h"

enum {
    /* A thread's share is a multiple of this. It fills the widest register, and whole cache lines of the results. */
    BLOCK = 16,
    /* Waking a thread takes microseconds, which is about as long as this many pairs do. */
    LEAST_PAIRS_FOR_A_THREAD = 8192
};

const all_pairs_code *sb_find_all_pairs(sb_isa isa, sb_precision precision, sb_math math)
{
    const all_pairs_code *found = NULL;
    for (const all_pairs_code *const *code = sb_all_pairs_codes; *code; code++)
        if ((*code)->isa == isa && (*code)->precision == precision &&
            ((*code)->math == math || (!found && (*code)->math == SB_MATH_STRICT)))
            found = *code;
    return found;
}

static int useful_threads(size_t bodies, int wanted)
{
    const double most = fmin((double)bodies * (double)bodies / LEAST_PAIRS_FOR_A_THREAD, (double)bodies / BLOCK);
    return (int)fmin(most, wanted);
}

typedef struct shared_sum {
    const all_pairs_code *code;
    const body_arrays *all;
    size_t shares;
} shared_sum;

static void accelerate_share(void *context, int share, uint64_t pass)
{
    (void)pass;
    const shared_sum *sum = context;
    const size_t blocks = round_up(sum->all->count, BLOCK) / BLOCK;
    const size_t begin = blocks * (size_t)share / sum->shares * BLOCK;
    const size_t end = blocks * (size_t)(share + 1) / sum->shares * BLOCK;
    sum->code->accelerate(sum->all, begin, smaller(end, sum->all->count));
}

void sb_evaluate_n_body(evaluator *self, const all_pairs_code *code, force_term term, const sb_job *job)
{
    const sb_precision precision = self->precision;
    void *const *results = job->arrays + STATE_ARRAYS;
    if (term == TERM_DAMPING) {
        memset(real_at(results[0], precision, job->offset), 0, job->count * real_size(precision));
        return;
    }
    body_arrays all = {.masses =
                           job->each[SB_BODY_MASS] ? real_at(job->each[SB_BODY_MASS], precision, job->first) : NULL,
                       .count = job->count,
                       .shared_mass = job->value[SB_BODY_MASS],
                       .gravitational_constant = job->value[SB_BODY_G],
                       .softening = job->value[SB_BODY_SOFTENING]};
    for (int axis = 0; axis < 3; axis++) {
        all.x[axis] = real_at(job->arrays[axis], precision, job->offset);
        all.a[axis] = real_at(results[axis], precision, job->offset);
    }
    const int threads = self->threads > 1 ? useful_threads(all.count, self->threads) : 1;
    if (threads > 1)
        sb_team_run(self->team, &(team_work){.run = accelerate_share,
                                             .context = &(shared_sum){code, &all, (size_t)threads},
                                             .shares = threads,
                                             .passes = 1,
                                             .size = (double)all.count * (double)all.count});
    else
        code->accelerate(&all, 0, all.count);
}
