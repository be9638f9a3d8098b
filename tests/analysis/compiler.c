/* Kernels that are compiled at run time, and their cache. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stepbench/adaptive.h>
#include <stepbench/analysis.h>
#include <stepbench/formula.h>

enum { COUNT = 203 };

static char folder[] = "/tmp/stepbench-test-XXXXXX";

static int shell(const char *command)
{
    return system(command); /* NOLINT(cert-env33-c) */
}

/* `cc` is a script that counts its calls. */
static void enter_folder(void)
{
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    cr_assert_eq(shell("printf '#!/bin/sh\\necho >>%s/calls; exec cc \"$@\"' \"$PWD\" >counting && chmod +x counting "
                       "&& touch calls"),
                 0);
    cr_assert(setenv("XDG_CACHE_HOME", folder, 1) == 0 && setenv("TMPDIR", folder, 1) == 0 &&
              setenv("CC", "./counting", 1) == 0);
}

static void leave_folder(void)
{
    cr_assert_eq(shell("rm -r \"$XDG_CACHE_HOME\""), 0);
}

TestSuite(compiler, .init = enter_folder, .fini = leave_folder, .timeout = 120);

static int calls(void)
{
    return WEXITSTATUS(shell("exit $(wc -l <calls)"));
}

typedef struct run {
    sb_status compiled;
    bool fused;
    sb_state end[COUNT];
} run;

/* Two interpreted steps, and then three with whatever the compiler made. */
static run take_steps(sb_stepper_def def, const char *const formulas[3], sb_precision precision,
                      const sb_compiler *compiler)
{
    sb_formula *formula;
    sb_particles particles;
    sb_particles own;
    sb_stepper *stepper;
    cr_assert_eq(sb_formula_create(formulas, (const char *[]){"k", "secret_name"}, 2, &formula, NULL), SB_OK);
    cr_assert(sb_particles_alloc(&particles, COUNT, precision) == SB_OK &&
              sb_particles_alloc(&own, COUNT, precision) == SB_OK);
    for (size_t i = 0; i < COUNT; i++) {
        const double s = (double)i / COUNT;
        sb_particles_set(&particles, i, (sb_state){{0.2 + s, 0.01 * s, -0.3}, {s - 0.5, -0.4 * s, 0.7 * s}});
        sb_particles_set(&own, i, (sb_state){.x = {1 + s}});
    }
    def.force = (sb_force){.kind = SB_FORCE_FORMULA, .formula = formula, .value = {0.37}, .each = {NULL, own.x[0]}};
    cr_assert_eq(sb_stepper_create(&def, &particles, &stepper), SB_OK);

    run result = {0};
    cr_assert_eq(sb_stepper_advance(stepper, 0.05, 0, 2), SB_OK);
    result.compiled = compiler ? sb_stepper_compile(stepper, compiler) : SB_OK;
    cr_assert_eq(sb_stepper_advance(stepper, 0.05, 2, 3), SB_OK);
    result.fused = sb_stepper_get_report(stepper).fused;
    for (size_t i = 0; i < COUNT; i++)
        result.end[i] = sb_particles_get(&particles, i);
    sb_stepper_destroy(stepper);
    sb_formula_destroy(formula);
    sb_particles_free(&particles);
    sb_particles_free(&own);
    return result;
}

/* Returns whether it ran fused. */
static bool expect_interpreted_bits(sb_stepper_def def, const char *const formulas[3], sb_precision precision)
{
    sb_compiler *compiler;
    cr_assert_eq(sb_compiler_create(&compiler), SB_OK);
    const run interpreted = take_steps(def, formulas, precision, NULL);
    const run compiled = take_steps(def, formulas, precision, compiler);
    sb_compiler_destroy(compiler);
    cr_expect_not(interpreted.fused);
    for (size_t i = 0; i < COUNT; i++)
        cr_assert(compiled.end[i].v[0] == compiled.end[i].v[0], "a NaN would hide the arithmetic");
    cr_expect(memcmp(interpreted.end, compiled.end, sizeof compiled.end) == 0, "%s, %s, %s", def.method->name,
              formulas[0], sb_isa_name(def.isa));
    return compiled.fused;
}

static const char *const every_operation[] = {
    "sin(x) + cos(k*t)*tan(y) - asin(z/9) + acos(k) + atan(vx)*sinh(y) + cosh(k) - tanh(vy) + exp(-r) + log(2 + x^2)",
    "-secret_name*speed*vy - 9 + floor(7*x - 4)/9 + abs(vx)^k + atan2(vx, x) - hypot(x, k) + sin(0.3)*2**x",
    "if(x > 0.6, min(vx, k), max(-vz, y)) + sign(vx)*(t >= 0.15) + sign(t - 0.1) + (vx <= k) - z/r^3"};
static const char *const cheap[] = {"-k*x", "-9", "vx - secret_name*vz"};
static const char *const chained_calls[] = {"-sin(x + vx)", "-exp(-y)*speed*vy", "log(secret_name + vz^2)"};
static const char *const with_roots[] = {"-k*speed*vx", "-9 - k*speed*vy", "-z/r^3"};

Test(compiler, every_operation_keeps_its_bits_on_every_isa)
{
    sb_stepper_def def = sb_default_stepper_def();
    def.method = sb_method_find("velocity-verlet");
    for (def.isa = SB_ISA_SCALAR; sb_isa_name(def.isa); def.isa++)
        for (sb_precision precision = SB_F64; sb_isa_available(def.isa) && precision <= SB_F32; precision++)
            cr_expect(expect_interpreted_bits(def, every_operation, precision));
}

/* Each function is good to a few ulp, and the values are below 10. */
static void expect_only_other_rounding(const char *method, const char *const formulas[3])
{
    sb_compiler *compiler;
    cr_assert_eq(sb_compiler_create(&compiler), SB_OK);
    sb_stepper_def def = sb_default_stepper_def();
    def.method = sb_method_find(method);
    def.math = SB_MATH_FAST;
    for (def.isa = SB_ISA_AVX2; sb_isa_name(def.isa); def.isa++) {
        for (sb_precision precision = SB_F64; sb_isa_available(def.isa) && precision <= SB_F32; precision++) {
            const run by_libm = take_steps(def, formulas, precision, NULL);
            const run fast = take_steps(def, formulas, precision, compiler);
            cr_expect(fast.fused);
            for (size_t i = 0; i < 3 * COUNT; i++)
                cr_assert_leq(fabs(fast.end[i / 3].v[i % 3] - by_libm.end[i / 3].v[i % 3]),
                              precision == SB_F64 ? 1e-14 : 5e-6, "%s", sb_isa_name(def.isa));
        }
    }
    sb_compiler_destroy(compiler);
}

Test(compiler, fast_math_and_its_vector_functions_change_only_the_rounding)
{
    expect_only_other_rounding("euler", every_operation);
    expect_only_other_rounding("rk4", chained_calls);
}

Test(compiler, pipelines_pairs_walls_and_solvers_keep_their_bits)
{
    sb_stepper_def def = sb_default_stepper_def();
    for (def.isa = SB_ISA_AVX2; def.isa <= SB_ISA_AVX512; def.isa++)
        cr_expect(!sb_isa_available(def.isa) || expect_interpreted_bits(def, with_roots, SB_F64));
    def.isa = SB_ISA_AUTO;
    sb_stepper_def long_step = def;
    long_step.method = sb_method_find("dop853");
    long_step.walls.min[1] = 0;
    cr_expect(expect_interpreted_bits(long_step, with_roots, SB_F32));
    def.mode = SB_MODE_BATCH;
    def.method = sb_method_find("box2d");
    cr_expect(expect_interpreted_bits(def, cheap, SB_F32));
    def.method = sb_method_find("implicit-midpoint");
    cr_expect(expect_interpreted_bits(def, with_roots, SB_F64));

    sb_method *own;
    cr_assert_eq(
        sb_method_create("[start]\na = f(t, x, v)\nn = h\n[step]\nn = n + dot(a, v)/99\nx = x + h*v + h^2/2*a\n"
                         "a = f(t + n, x, v)\nv = v + h*a",
                         "own", &own, NULL),
        SB_OK);
    def.method = own;
    def.walls.min[1] = def.walls.restitution = 0;
    cr_expect(expect_interpreted_bits(def, cheap, SB_F64));
    def.isa = SB_ISA_SCALAR; /* whose kernel must save the state too */
    cr_expect(expect_interpreted_bits(def, cheap, SB_F64));
    sb_method_destroy(own);
}

static const void *refuse_and_count(void *requests, const char *source, const char *flags)
{
    (void)source, (void)flags;
    ++*(int *)requests;
    return NULL;
}

Test(compiler, a_built_in_kernel_is_replaced_only_if_it_calls_libm_for_nothing)
{
    const struct {
        sb_force_kind kind;
        int varied, requests;
    } cases[] = {{SB_FORCE_SPRING, SB_K, 1}, {SB_FORCE_SPRING, SB_OMEGA, 0}, {SB_FORCE_LINEAR_DRAG, SB_C, 0}};
    static const double values[COUNT];
    sb_particles particles;
    cr_assert_eq(sb_particles_alloc(&particles, COUNT, SB_F64), SB_OK);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sb_stepper_def def = sb_default_stepper_def();
        def.force = (sb_force){.kind = cases[i].kind};
        def.force.each[cases[i].varied] = values;
        sb_stepper *stepper;
        int requests = 0;
        cr_assert_eq(sb_stepper_create(&def, &particles, &stepper), SB_OK);
        (void)sb_stepper_compile(stepper, &(sb_compiler){.load = refuse_and_count, .user = &requests});
        cr_expect_eq(requests, cases[i].requests, "case %zu", i);
        cr_expect(sb_stepper_get_report(stepper).fused);
        sb_stepper_destroy(stepper);
    }
    sb_particles_free(&particles);
}

static void solve_orbits(sb_stepper_def def, size_t count, const sb_compiler *compiler, sb_state *ends)
{
    sb_particles particles;
    double mu[COUNT];
    cr_assert_eq(sb_particles_alloc(&particles, count, SB_F64), SB_OK);
    for (size_t i = 0; i < count; i++) {
        sb_particles_set(&particles, i, (sb_state){{1, 0, 0.1}, {0, 0.4 + (double)(i * 7 % 10) / 10}});
        mu[i] = 1 + (double)i / COUNT;
    }
    def.force = (sb_force){.kind = SB_FORCE_CENTRAL, .each[SB_MU] = mu};
    const sb_tolerance tolerance = sb_default_tolerance();
    sb_solver *solver;
    cr_assert_eq(sb_solver_create(&def, &tolerance, &particles, &solver), SB_OK);
    cr_assert(!compiler || sb_solver_compile(solver, compiler) == SB_OK);
    cr_assert_eq(sb_solver_advance(solver, 4), SB_OK);
    for (size_t i = 0; i < count; i++)
        ends[i] = sb_particles_get(&particles, i);
    sb_solver_destroy(solver);
    sb_particles_free(&particles);
}

Test(compiler, adaptive_steps_keep_their_bits_in_interleaved_lanes_and_alone)
{
    sb_compiler *compiler;
    cr_assert_eq(sb_compiler_create(&compiler), SB_OK);
    sb_stepper_def def = sb_default_stepper_def();
    def.method = sb_method_find("bs3");
    sb_state interpreted[COUNT];
    sb_state compiled[COUNT];
    solve_orbits(def, COUNT, NULL, interpreted);
    for (def.isa = SB_ISA_SCALAR; sb_isa_name(def.isa); def.isa++) {
        if (!sb_isa_available(def.isa))
            continue;
        solve_orbits(def, COUNT, compiler, compiled);
        cr_expect(memcmp(interpreted, compiled, sizeof compiled) == 0, "%s", sb_isa_name(def.isa));
    }
    def.isa = SB_ISA_AUTO;
    solve_orbits(def, 1, compiler, compiled);
    cr_expect(memcmp(interpreted, compiled, sizeof *compiled) == 0);
    cr_expect_geq(calls(), 2);
    sb_compiler_destroy(compiler);
}

static bool runs_fused(void)
{
    return expect_interpreted_bits(sb_default_stepper_def(), cheap, SB_F64);
}

Test(compiler, the_cache_serves_later_runs_and_mends_itself)
{
    cr_expect(runs_fused() && runs_fused());
    cr_expect_eq(calls(), 1);
    const char *const damage[] = {"truncate -s 5000 stepbench/*.so", "truncate -s 0 stepbench/*.so",
                                  "printf x | dd of=$(echo stepbench/*.so) bs=1 seek=4100 conv=notrunc status=none"};
    for (int i = 0; i < 3; i++) {
        cr_assert_eq(shell(damage[i]), 0);
        cr_expect(runs_fused() && runs_fused());
        cr_expect_eq(calls(), 2 + i);
    }
    cr_assert_eq(shell("echo ' # upgraded' >>counting"), 0);
    cr_expect(runs_fused());
    cr_expect_eq(calls(), 5);
}

Test(compiler, a_folder_that_is_missing_or_open_to_others_is_not_used)
{
    cr_assert_eq(shell("mkdir -m 777 stepbench"), 0);
    cr_expect(runs_fused());
    cr_assert_eq(shell("rmdir stepbench && touch stepbench"), 0);
    cr_expect(runs_fused());
    cr_expect_eq(shell("test $(ls | wc -l) = 3"), 0, "something was left behind");
}

Test(compiler, without_a_compiler_the_interpreter_goes_on)
{
    const char *const broken[] = {"/nonexistent", "false", "true"};
    for (int i = 0; i < 3; i++) {
        cr_assert_eq(setenv("CC", broken[i], 1), 0);
        cr_expect_not(runs_fused());
    }
}

Test(compiler, processes_may_share_the_cache)
{
    for (int i = 0; i < 4; i++) {
        sb_compiler *compiler;
        if (fork() == 0)
            _exit(sb_compiler_create(&compiler) != SB_OK ||
                  !compiler->load(compiler->user, "const int sb_kernels = 1;", "-O1"));
    }
    for (int i = 0, status = -1; i < 4; i++)
        cr_expect(wait(&status) > 0 && status == 0);
    cr_expect_eq(shell("test $(ls stepbench | wc -l) = 1"), 0);
}

Test(compiler, the_cache_drops_its_oldest_files_to_stay_within_bounds)
{
    cr_assert_eq(
        shell("mkdir -m 700 stepbench && cd stepbench && truncate -s 40M old recent && touch -d 2001-01-01 old"), 0);
    cr_expect(runs_fused());
    cr_expect_eq(shell("cd stepbench && test ! -e old && test -e recent && test -e *.so"), 0);
}

static const void *inspect_source(void *user, const char *source, const char *flags)
{
    (void)flags;
    *(bool *)user = strstr(source, "sb_kernels") && !strstr(source, "secret");
    return NULL;
}

Test(compiler, generated_code_holds_none_of_the_users_text)
{
    bool clean = false;
    sb_method *own;
    cr_assert_eq(sb_method_create("[method]\nname = secret\n[step]\nsecret_a = f(t, x, v) # secret\nv = v + h*secret_a",
                                  "m", &own, NULL),
                 SB_OK);
    sb_stepper_def def = sb_default_stepper_def();
    def.method = own;
    cr_expect_eq(take_steps(def, cheap, SB_F64, &(sb_compiler){inspect_source, &clean}).compiled, SB_FAILED);
    cr_expect(clean);
    sb_method_destroy(own);
}
