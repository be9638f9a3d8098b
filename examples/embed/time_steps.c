/* What does a step of RK4 cost on an orbit, in double and in single precision? */
#include <stdio.h>

#include <stepbench/timing.h>

int main(void)
{
    sb_trial_def def = sb_default_trial_def();
    def.problem = "orbit";
    sb_trial *trial;
    sb_benchmark *benchmark = NULL;
    sb_status status = sb_trial_create(&def, &trial);
    if (status == SB_OK)
        status = sb_benchmark_create(trial, &benchmark);

    const sb_stepping ways[] = {{.method = sb_method_find("rk4"), .precision = SB_F64},
                                {.method = sb_method_find("rk4"), .precision = SB_F32}};
    for (size_t i = 0; i < 2 && status == SB_OK; i++)
        status = sb_benchmark_add(benchmark, &ways[i], 0.01, 4000);
    if (status == SB_OK)
        status = sb_benchmark_run(benchmark, 0.5);
    for (size_t i = 0; i < 2 && status == SB_OK; i++) {
        sb_timing timing;
        status = sb_benchmark_get_timing(benchmark, i, &timing);
        printf("%s: %.2f ns a step\n", ways[i].precision == SB_F64 ? "f64" : "f32", timing.ns_per_particle_step);
    }
    if (status != SB_OK)
        puts(sb_status_text(status));
    sb_benchmark_destroy(benchmark);
    sb_trial_destroy(trial);
    return status == SB_OK ? 0 : 1;
}
