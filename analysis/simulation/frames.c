#include <stdlib.h>

#include "analysis/internal/schedule.h"

sb_status sb_frames_create(const double *lengths, size_t count, sb_frames **frames)
{
    *frames = NULL;
    if (!lengths || count == 0 || (double)count > MAX_STEPS)
        return SB_INVALID;
    /* The extra digits keep a long pattern's times within a rounding of the sum of its lengths. */
    long double total = 0;
    double shortest = HUGE_VAL;
    double longest = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(lengths[i] > 0 && isfinite(lengths[i])))
            return SB_INVALID;
        total += (long double)lengths[i];
        shortest = fmin(shortest, lengths[i]);
        longest = fmax(longest, lengths[i]);
    }
    if (longest / shortest > MAX_FRAME_RATIO)
        return SB_INVALID;
    sb_frames *made = malloc(sizeof *made + (2 * count + 1) * sizeof(double));
    if (!made)
        return SB_NO_MEMORY;

    const long double mean = total / (long double)count;
    *made = (sb_frames){count, (double)mean, made->lengths + count};
    long double start = 0;
    for (size_t i = 0; i < count; i++) {
        made->starts[i] = (double)(start / mean);
        made->lengths[i] = (double)((long double)lengths[i] / mean);
        start += (long double)lengths[i];
    }
    made->starts[count] = (double)count;
    *frames = made;
    return SB_OK;
}

void sb_frames_destroy(sb_frames *frames)
{
    free(frames);
}
