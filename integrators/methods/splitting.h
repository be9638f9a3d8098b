#pragma once

/* A splitting method alternates drifts (x += d h v) with kicks (v += k h f). Time advances with the drifts, and a kick
 * sees the velocity from before it, which is why a force that depends on velocity lowers the order. */

/* drift[0], kick[0], drift[1], ..., kick[kicks - 1], drift[kicks] */
INLINE phase drift_and_kick(phase s, real t, real h, field f, const double drift[], const double kick[], int kicks)
{
    double elapsed = 0;
    UNROLLED
    for (int i = 0; i < kicks; i++) {
        elapsed += drift[i];
        s.x = add_scaled(s.x, h * (real)drift[i], s.v);
        s.v = add_scaled(s.v, h * (real)kick[i], accel(f, t + h * (real)elapsed, s.x, s.v));
    }
    s.x = add_scaled(s.x, h * (real)drift[kicks], s.v);
    return s;
}
