#pragma once

#ifdef _OPENMP
#include <omp.h>
#endif

/* The threads that run the current parallel region. OpenMP may give fewer than were asked for. */
static inline int team_size(void)
{
#ifdef _OPENMP
    return omp_get_num_threads();
#else
    return 1;
#endif
}
