#include <inttypes.h>

#include "integrators/codegen/emit.h"
#include "integrators/generator/generator.h"
#include "integrators/graph/graph.h"
#include "integrators/passes/passes.h"

typedef struct set_writer {
    growing_text kernels, entries;
    int count;
    bool needs_intrinsics;
} set_writer;

static void add_kernels(set_writer *set, const kernel_recipe *recipe, kernel_task first, kernel_task end)
{
    for (kernel_task task = first; task < end; task++) {
        program code;
        const sb_status status = sb_kernel_program(recipe, task, &code);
        if (status == SB_UNSUPPORTED)
            continue;
        if (status != SB_OK)
            stop("generate", "out of memory");
        set->needs_intrinsics |= sb_needs_intrinsics(&code);
        sb_emit_kernel(&set->kernels, set->count, recipe, task, &code);
        sb_append(&set->entries, "{0x%" PRIX64 "U, %d, kernel_%d},\n", method_hash_for(recipe->method, task), task,
                  set->count++);
        sb_program_free(&code);
    }
}

void write_kernel_set(growing_text *out, const char *symbol, kernel_recipe recipe, char **methods)
{
    set_writer set = {0};
    add_kernels(&set, &recipe, 0, TASK_START);
    for (; *methods; methods++) {
        recipe.method = &load_method(*methods)->rule;
        add_kernels(&set, &recipe, TASK_START, TASK_HELD_STEP);
        /* One held step serves both shared and varying parameters. Every method gets a scalar one. To keep the build
         * short, a wide one goes into the set for varying parameters, which has only the main methods. */
        kernel_recipe walled = recipe;
        walled.has_walls = (recipe.isa == SB_ISA_SCALAR) == (recipe.varying == 0);
        walled.varying = UINT32_MAX;
        add_kernels(&set, &walled, TASK_HELD_STEP, KERNEL_TASKS);
    }
    if (set.kernels.out_of_memory || set.entries.out_of_memory)
        stop("generate", "out of memory");
    sb_emit_macros(out, &recipe);
    sb_append(out,
              "#include \"integrators/internal/%s.h\"\n#include \"integrators/internal/kernel_set.h\"\n"
              "#include \"integrators/internal/vector_libm.h\"\n%s\n"
              "static const kernel_entry entries[] = {\n%s};\n"
              "const kernel_set %s = {0x%" PRIX64 "U, %d, %d, %d, %d, entries, %d};\n",
              set.needs_intrinsics ? "intrinsics" : "simd", set.kernels.data, set.entries.data, symbol,
              recipe.force->hash, recipe.isa, recipe.precision, recipe.math, recipe.varying != 0, set.count);
}
