/* Uneven frames, from a list or from a file of frame times. */
#pragma once

#include "analysis/internal/schedule.h"
#include "cli/input/options.h"

typedef struct given_frames {
    const sb_frames *pattern; /* NULL without --frames; it lasts as long as the program */
    bool in_seconds;          /* a unit was stated, so the pattern's mean is a dt */
    bool is_from_file;
} given_frames;

/* Fails with status 2. */
given_frames read_frames(const options *all);

/* A pattern that lasts as long as the program. Returns NULL if sb_frames_create finds the lengths invalid. */
const sb_frames *kept_frames(const double *lengths, size_t count);
