/* The built-in force that the build names as FORCE_FILE, with its two terms put together. */
#pragma once

#include FORCE_FILE

INLINE triple force_at(const parameters *p, real t, triple x, triple v)
{
    const triple undamped = undamped_force_at(p, t, x, v);
    return LINEARLY_DAMPED ? plus(undamped, times(-p->c, v)) : undamped;
}
