/* Writes a whole C file for the compiler that the caller lends. */
#include <stdlib.h>

#include "integrators/codegen/emit.h"
#include "integrators/graph/graph.h"
#include "integrators/passes/passes.h"
#include "integrators/runtime/built_in.h"

/* A compiler's time grows faster than a function's length. This many nodes take gcc a second or two. */
enum { MOST_NODES = 6000 };

/* A kernel keeps a pointer to each array through its loop, and a compiler's time grows faster than their number. */
enum { MOST_STATE_ARRAYS = 256 };

/* The same as cmake/Kernels.cmake gives the built-in kernels. Without -fno-builtin, the compiler would work out a
 * function of constants itself, and might round it otherwise than libm does. */
static void write_flags(growing_text *flags, const kernel_recipe *recipe)
{
    const bool has_avx2 = recipe->isa == SB_ISA_AVX2 || recipe->isa == SB_ISA_AVX512;
    sb_append(flags,
              "-std=c11 -O2 -fno-fast-math -fno-math-errno -fno-builtin -falign-functions=64 -falign-loops=32 "
              "-ffp-contract=%s %s%s%s",
              fuses(recipe->isa, recipe->math) ? "fast" : "off",
              recipe->in_structs && recipe->isa != SB_ISA_SCALAR ? "-O3 -fno-trapping-math"
                                                                 : "-fno-tree-vectorize -fno-tree-slp-vectorize",
              has_avx2 ? " -mavx2 -mfma" : "",
              recipe->isa == SB_ISA_AVX512 ? " -mavx512f -mavx512dq -mprefer-vector-width=512" : "");
}

/* Even inlining such a step would take long, and much memory. The margin allows for what inlining finds to share. */
static bool is_far_too_large(const kernel_recipe *recipe, kernel_task task)
{
    if (recipe->force && state_size(recipe->force->shape) > MOST_STATE_ARRAYS)
        return true;
    return task >= TASK_START && is_explicit(recipe->method) &&
           sb_estimate_inlined_size(recipe, task) > 50 * MOST_NODES;
}

/* GCC overlaps the refinements of estimated roots, several registers' steps or a stage's sums well only when it
 * schedules before it allocates registers. clang refuses these as flags, and the library does not know which compiler
 * it has been lent. */
static void ask_to_schedule_early(growing_text *source, const kernel_recipe *recipe)
{
    sb_append(source,
              "#ifndef __clang__\n"
              "#pragma GCC optimize(\"schedule-insns\", \"sched-pressure\", \"fp-contract=%s\")\n"
              "#endif\n",
              fuses(recipe->isa, recipe->math) ? "fast" : "off");
}

static bool is_small_step(const kernel_recipe *recipe, kernel_task task, const program *code)
{
    enum { FEW_ARRAYS = 4, FEW_OPERATIONS = 200 };
    const operation_counts work = sb_count_program(code, recipe);
    return task == TASK_STEP && recipe->interleave == 0 && !recipe->in_structs && recipe->isa != SB_ISA_SCALAR &&
           code->result_count <= FEW_ARRAYS && work.roots + work.calls == 0 &&
           work.adds + work.multiplies <= FEW_OPERATIONS;
}

/* AVX2 has 16 registers. With fused multiply-adds there is too little waiting to hide the spills of more than about six
 * arrays. */
static int registers_at_once(const kernel_recipe *recipe, const program *code)
{
    enum { MOST = 3, ARRAYS_IN_AVX2 = 6 };
    if (recipe->isa != SB_ISA_AVX2 || !fuses(recipe->isa, recipe->math))
        return MOST;
    const int fitting = ARRAYS_IN_AVX2 / (code->result_count + __builtin_popcount(recipe->varying));
    return fitting < MOST ? fitting : MOST;
}

/* A small system's step is one chain of operations that wait for each other, and leaves registers unused. It goes
 * faster with several registers of particles at once, and the plain kernel takes what is left. That one alone saves the
 * arrays for walls, and prefetches past the caches. */
static sb_status write_kernel(growing_text *text, const kernel_recipe *recipe, kernel_task task, const program *code)
{
    enum { PLAIN = KERNEL_TASKS, INTERLEAVED };
    kernel_recipe several = *recipe;
    several.interleave = is_small_step(recipe, task, code) ? registers_at_once(recipe, code) : 1;
    if (several.interleave <= 1) {
        sb_emit_kernel(text, (int)task, recipe, task, code);
        return SB_OK;
    }
    program wider;
    if (sb_kernel_program(&several, task, &wider) != SB_OK)
        return SB_NO_MEMORY;
    sb_emit_kernel(text, PLAIN, recipe, task, code);
    sb_emit_kernel(text, INTERLEAVED, &several, task, &wider);
    sb_append(
        text,
        "static void kernel_%d(const sb_job *job)\n{\nsb_job part = *job;\n"
        "part.count = job->saved || worth_prefetching(0, job->count) ? 0 : job->count - job->count %% (%d * LANES);\n"
        "kernel_%d(&part);\npart.offset += part.count;\npart.first += part.count;\n"
        "part.count = job->count - part.count;\nkernel_%d(&part);\n}\n",
        task, several.interleave, INTERLEAVED, PLAIN);
    sb_program_free(&wider);
    return SB_OK;
}

static sb_status write_source(growing_text *source, const kernel_recipe *recipe, sb_kernel *const found[KERNEL_TASKS])
{
    growing_text kernels = {0};
    growing_text list = {0};
    bool needs_intrinsics = false;
    bool schedules_early = false;
    sb_status status = SB_OK;
    for (kernel_task task = 0; task < KERNEL_TASKS && status != SB_NO_MEMORY; task++) {
        program code = {0};
        status =
            found[task] || is_far_too_large(recipe, task) ? SB_UNSUPPORTED : sb_kernel_program(recipe, task, &code);
        if (status == SB_OK && code.count <= MOST_NODES) {
            needs_intrinsics |= sb_needs_intrinsics(&code);
            schedules_early |= count_nodes(&code, OP_OVER_ROOT_CUBED) > 1 || sb_has_own_loops(&code, recipe) ||
                               is_small_step(recipe, task, &code);
            status = write_kernel(&kernels, recipe, task, &code);
            sb_append(&list, "[%d] = kernel_%d, ", task, task);
        }
        sb_program_free(&code);
    }
    const bool failed = status == SB_NO_MEMORY || kernels.out_of_memory || list.out_of_memory;
    if (!failed && list.data) {
        if (schedules_early)
            ask_to_schedule_early(source, recipe);
        sb_emit_macros(source, recipe);
        for (const char *const *header = sb_kernel_headers; *header && (header[1] || needs_intrinsics); header++)
            sb_append(source, "%s", *header);
        sb_append(source, "%s\nsb_kernel *const sb_kernels[%d] = {%s};\n", kernels.data, KERNEL_TASKS, list.data);
    }
    free(kernels.data);
    free(list.data);
    return failed || source->out_of_memory ? SB_NO_MEMORY : SB_OK;
}

sb_status sb_compile_kernels(const sb_compiler *compiler, const kernel_recipe *recipe, sb_kernel *found[KERNEL_TASKS])
{
    growing_text source = {0};
    growing_text flags = {0};
    write_flags(&flags, recipe);
    sb_status status = flags.out_of_memory ? SB_NO_MEMORY
                       : recipe->force     ? write_source(&source, recipe, found)
                                           : SB_OK;
    if (status == SB_OK && source.data) {
        sb_kernel *const *loaded = compiler->load(compiler->user, source.data, flags.data);
        for (int task = 0; loaded && task < KERNEL_TASKS; task++)
            found[task] = found[task] ? found[task] : loaded[task];
        status = loaded ? SB_OK : SB_FAILED;
    }
    free(source.data);
    free(flags.data);
    return status;
}
