/* Times the kernels of two builds of the integrators library against each other, in turns, in one process.
 *
 *     two-builds OLD.so NEW.so [WORD...]
 *
 * Prints a CSV row for each kernel that both have, and whose row holds every WORD. `ratio` is the new time over the
 * old: the median of the pairs of samples that were taken one after the other. The rows with `bounces` for their
 * force are whole runs of the problem `bounce`, from just above its floor. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <stepbench/stepper.h>

enum { PARTICLES = 4000, ROUNDS = 21, STEPS = 16, MOST_TRIES = 3 };

/* A row that looks slower than this is timed again, since one in hundreds always does. */
static const double SUSPECT_RATIO = 1.03;

typedef struct build {
    __typeof__(sb_default_stepper_def) *default_def;
    __typeof__(sb_method_at) *method_at;
    __typeof__(sb_method_find) *find;
    __typeof__(sb_isa_available) *has_isa;
    __typeof__(sb_isa_name) *isa_name;
    __typeof__(sb_particles_alloc) *alloc;
    __typeof__(sb_particles_set) *set;
    __typeof__(sb_stepper_create) *create;
    __typeof__(sb_stepper_destroy) *destroy;
    __typeof__(sb_stepper_advance) *advance;
} build;

static void require(bool condition, const char *what)
{
    if (!condition) {
        (void)fprintf(stderr, "two-builds: %s\n", what);
        exit(3);
    }
}

static build load(const char *path)
{
    static const char *const names[] = {
        "sb_default_stepper_def", "sb_method_at",     "sb_method_find",    "sb_isa_available",   "sb_isa_name",
        "sb_particles_alloc",     "sb_particles_set", "sb_stepper_create", "sb_stepper_destroy", "sb_stepper_advance"};
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *functions[sizeof names / sizeof *names];
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        require(library && (functions[i] = dlsym(library, names[i])), path);
    build loaded;
    memcpy(&loaded, functions, sizeof loaded);
    return loaded;
}

static double now_ns(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return 1e9 * (double)t.tv_sec + (double)t.tv_nsec;
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_of(double *samples)
{
    qsort(samples, ROUNDS, sizeof *samples, by_size);
    return samples[ROUNDS / 2];
}

/* What a sample times. */
typedef struct course {
    const char *name; /* NULL for that of the force */
    sb_state (*start)(size_t particle);
    double dt;
    uint64_t steps;
    bool repeats; /* each sample begins at the start again */
} course;

static sb_state in_flight(size_t particle)
{
    return (sb_state){{1 + (double)particle / PARTICLES, 0.5, 0.25}, {0.3, 1, -0.2}};
}

/* Up to 2 cm above the floor, and unlike its neighbours. It bounces about 60 times before it slides. */
static sb_state just_above_the_floor(size_t particle)
{
    const double height = 0.02 * (double)(1 + particle * 1237 % PARTICLES) / PARTICLES;
    return (sb_state){{0, height, 0}, {1, 0.02 * ((double)(particle % 21) / 10 - 1), 0}};
}

/* dt is so short that the state stays ordinary. */
static const course FLIGHT = {NULL, in_flight, 1e-4, STEPS, false};
static const course BOUNCES = {"bounces", just_above_the_floor, 5.0 / 64, 64, true};

static void place(const build *one, const course *run, const sb_particles *particles)
{
    for (size_t i = 0; i < PARTICLES; i++)
        one->set(particles, i, run->start(i));
}

/* Both builds step the same arrays. */
static double race(const build both[2], sb_stepper_def def, const char *method, const course *run,
                   const sb_particles *particles, double *ns)
{
    place(both, run, particles);
    sb_stepper *steppers[2];
    double times[2][ROUNDS];
    double ratios[ROUNDS];
    for (int k = 0; k < 2; k++) {
        def.method = both[k].find(method);
        require(both[k].create(&def, particles, &steppers[k]) == SB_OK &&
                    both[k].advance(steppers[k], run->dt, 0, run->steps) == SB_OK,
                method);
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int turn = 0; turn < 2; turn++) {
            const int k = (round + turn) % 2;
            if (run->repeats)
                place(both, run, particles);
            const double start = now_ns();
            require(both[k].advance(steppers[k], run->dt, 0, run->steps) == SB_OK, method);
            times[k][round] = (now_ns() - start) / (double)(PARTICLES * run->steps);
        }
        ratios[round] = times[1][round] / times[0][round];
    }
    for (int k = 0; k < 2; k++)
        both[k].destroy(steppers[k]);
    *ns = median_of(times[0]);
    return median_of(ratios);
}

static void race_if_wanted(const build both[2], sb_stepper_def def, const char *method, const course *run,
                           const sb_particles *particles, char **words)
{
    static const char *const forces[] = {"gravity", "linear-drag", "quadratic-drag", "spring", "central"};
    char row[200];
    (void)snprintf(row, sizeof row, ",%s,%s,%s,%s,%s,%s,%s,", method, run->name ? run->name : forces[def.force.kind],
                   both[0].isa_name(def.isa), particles->precision == SB_F64 ? "f64" : "f32",
                   def.math == SB_MATH_FAST ? "fast" : "strict", def.mode == SB_MODE_BATCH ? "batch" : "frame",
                   def.force.each[SB_C] ? "varying" : "shared");
    for (; *words; words++)
        if (!strstr(row, *words))
            return;
    double ns = 0;
    double ratio = race(both, def, method, run, particles, &ns);
    for (int tries = 1; tries < MOST_TRIES && ratio > SUSPECT_RATIO; tries++)
        ratio = race(both, def, method, run, particles, &ns);
    printf("%s%.3g,%.3f\n", row + 1, ns, ratio);
}

static void race_bounces(const build both[2], const sb_particles *particles, char **words)
{
    sb_stepper_def def = both[0].default_def();
    def.force = (sb_force){.kind = SB_FORCE_LINEAR_DRAG, .value[SB_GY] = -9.81};
    def.walls.min[1] = 0;
    def.walls.restitution = 0.8;
    for (def.isa = SB_ISA_SCALAR; def.isa <= SB_ISA_NEON; def.isa++)
        if (both[0].has_isa(def.isa) && both[1].has_isa(def.isa))
            race_if_wanted(both, def, "rk4", &BOUNCES, particles, words);
}

int main(int argc, char **argv)
{
    require(argc >= 3, "give two shared libraries");
    const build both[] = {load(argv[1]), load(argv[2])};
    sb_stepper_def def = both[0].default_def();
    def.force = (sb_force){.value = {0, -9.81, 0, 1, 0, 0.5, [SB_C] = 0.3, [SB_K] = 2, [SB_MU] = 1}};
    printf("method,force,isa,precision,math,mode,parameters,old_ns,ratio\n");
    for (sb_precision precision = SB_F64; precision <= SB_F32; precision++) {
        sb_particles particles;
        sb_particles own;
        require(both[0].alloc(&particles, PARTICLES, precision) == SB_OK &&
                    both[0].alloc(&own, PARTICLES, precision) == SB_OK,
                "no memory");
        for (size_t i = 0; i < PARTICLES; i++)
            both[0].set(&own, i, (sb_state){.x = {0.3 + 1e-4 * (double)i}});
        /* The digits of n choose the force, the math, the mode or the varying parameters, and the ISA. */
        for (int n = 0; n < 5 * 2 * 3 * SB_ISA_NEON; n++) {
            def.force.kind = (sb_force_kind)(n % 5);
            def.math = (sb_math)(n / 5 % 2);
            def.mode = n / 10 % 3 == 1 ? SB_MODE_BATCH : SB_MODE_FRAME;
            def.force.each[SB_C] = def.force.each[SB_GY] = def.force.each[SB_MU] = n / 10 % 3 == 2 ? own.x[0] : NULL;
            def.isa = (sb_isa)(SB_ISA_SCALAR + n / 30);
            const sb_method *method;
            for (size_t i = 0; both[0].has_isa(def.isa) && (method = both[0].method_at(i)); i++)
                if (!(method->flags & SB_METHOD_IMPLICIT) && both[1].find(method->name))
                    race_if_wanted(both, def, method->name, &FLIGHT, &particles, argv + 3);
        }
        race_bounces(both, &particles, argv + 3);
    }
    return 0;
}
