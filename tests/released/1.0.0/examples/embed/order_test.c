/* A test that fails when your integrator loses its order. */
#include <stdio.h>

#include <stepbench/analysis.h>
#include <stepbench/plugin.h>

static void leapfrog(sb_body *body, sb_real t, sb_real h)
{
    body->x = sb_add_scaled(body->x, h / 2, body->v);
    body->v = sb_add_scaled(body->v, h, sb_acceleration(body, t + h / 2, body->x, body->v));
    body->x = sb_add_scaled(body->x, h / 2, body->v);
}

static sb_status step(const sb_step *particles)
{
    return sb_each_body(particles, leapfrog);
}

int main(void)
{
    const sb_method mine = {.name = "mine", .step = step};
    const sb_setting settings[] = {{"ecc", 0.3}};
    sb_trial_def trial = sb_default_trial_def();
    trial.method = &mine;
    trial.problem = "orbit";
    trial.settings = settings;
    trial.setting_count = 1;

    sb_convergence found;
    const sb_status status = sb_measure_order(&trial, &found);
    printf("%s: %s, order %.2f\n", sb_status_text(status), sb_verdict_name(found.verdict), found.order);
    return status == SB_OK && found.order >= 1.7 ? 0 : 1;
}
