/* The cost of a step, on the request's problem. */
#pragma once

#include "bench/internal/machine.h"
#include "bench/internal/workload.h"
#include "cli/foreign/build_flags.h"
#include "cli/input/request.h"
#include "cli/output/figure.h"

enum { MAX_CANDIDATES = 2000 };

/* The list of --particles; a coupled problem is timed with its own bodies. */
numbers particle_counts(const request *asked);

static inline size_t particle_count(const request *asked)
{
    return (size_t)particle_counts(asked).items[0];
}

/* Free it with sb_benchmark_destroy. */
sb_benchmark *open_benchmark(const request *asked);

/* Fails as require_run does. */
void add_candidate(const request *asked, sb_benchmark *all, sb_stepping how, double dt, size_t particles);

/* Fail with status 2 if the candidates, or just this one, would not fit in memory. */
void check_memory(const request *asked, const sb_benchmark *all);
void check_memory_for(const request *asked, sb_stepping how);

/* Fills in the timings, and warns of those that cannot be trusted. One that fails has a time of NaN. */
void time_all(const request *asked, sb_benchmark *all, double seconds);

/* What compiled the method. */
toolchain toolchain_of(const sb_method *method);

/* The machine and the build, as members for JSON. */
void put_machine(table *rows, const request *asked);

/* "AMD EPYC, 2 cores, GNU 12.2.0", with the compiler of each plug-in in use. */
const char *machine_text(const request *asked);

/* Only the methods that have a text are compiled for each ISA. */
bool has_isa_variants(const sb_method *method);

/* The instruction set that ran. */
const char *isa_text(const candidate *entry);

/* "fused" or "interpreted" for an explicit method with a text, and otherwise NULL. */
const char *kernel_text(const candidate *entry);
bool was_interpreted(const candidate *entry);

/* A bar for each candidate, named by its method and by whatever else differs among them. */
figure cost_figure(const request *asked, const sb_benchmark *all);
const char *candidate_label(const sb_benchmark *all, const candidate *entry, bool with_particles);

/* As CSV. */
void write_costs(FILE *out, const sb_benchmark *all);
