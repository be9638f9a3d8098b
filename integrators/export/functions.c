/* What surrounds the statements of an exported method: the functions' heads, and the helpers that they call. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "integrators/export/statements.h"
#include "integrators/graph/operations.h"
#include "integrators/internal/real.h"
#include "integrators/passes/passes.h"

enum { LINE_WIDTH = 110 };

void sb_write_c_constant(double value, sb_precision precision, char text[C_CONSTANT_SIZE])
{
    const bool single = precision == SB_F32;
    value = single ? (double)(float)value : value;
    if (!isfinite(value)) {
        (void)snprintf(text, C_CONSTANT_SIZE, "%s%s", value < 0 ? "-" : "", single ? "HUGE_VALF" : "HUGE_VAL");
        return;
    }
    char digits[C_CONSTANT_SIZE - 4];
    int count = single ? FLT_DIG : DBL_DIG;
    do
        (void)snprintf(digits, sizeof digits, "%.*g", count, value);
    while ((single ? (double)strtof(digits, NULL) : strtod(digits, NULL)) != value && count++ < DBL_DECIMAL_DIG);
    (void)snprintf(text, C_CONSTANT_SIZE, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", single ? "f" : "");
}

/* These must compute what their namesakes in simd.h do. */
static void write_helper(growing_text *out, opcode op, sb_precision precision)
{
    static const char *const bodies[OPCODES] = {
        [OP_SIGN] = "a > 0 ? 1 : a < 0 ? -1 : a", [OP_MIN] = "(a < b || isnan(a)) ? a : b",
        [OP_MAX] = "(a > b || isnan(a)) ? a : b", [OP_LESS] = "a < b ? 1 : 0",
        [OP_AT_MOST] = "a <= b ? 1 : 0",          [OP_IF] = "a != 0 ? b : c"};
    const bool single = precision == SB_F32;
    const char *const type = single ? "float" : "double";
    if (op == OP_TIME_GAP)
        sb_append(out, "/* a - b, or 0 where they are the same time but for rounding. */\n");
    sb_append(out, "static inline %s %s(", type, sb_helper_name(op));
    for (int k = 0; k < arity_of(op); k++)
        sb_append(out, "%s%s %c", k > 0 ? ", " : "", type, 'a' + k);
    if (op == OP_TIME_GAP) {
        char share[C_CONSTANT_SIZE];
        const char *const absolute = single ? "fabsf" : "fabs";
        sb_write_c_constant(SAME_TIME_EPSILONS * (single ? (double)FLT_EPSILON : DBL_EPSILON), precision, share);
        sb_append(out, ")\n{\n    return %s(a - b) < %s * %s(a) ? 0 : a - b;\n}\n\n", absolute, share, absolute);
    } else {
        sb_append(out, ")\n{\n    return %s;\n}\n\n", bodies[op]);
    }
}

static void write_argument(growing_text *out, size_t *line_start, const char *type, const char *mark, const char *name)
{
    const bool wraps = out->length - *line_start + strlen(type) + strlen(mark) + strlen(name) > LINE_WIDTH;
    *line_start = wraps ? out->length : *line_start;
    sb_append(out, ",%s%s %s%s", wraps ? "\n    " : " ", type, mark, name);
}

/* C++ has no `restrict`, but its compilers and C's all know `__restrict`. */
static void write_head(growing_text *out, const export_def *def, kernel_task task)
{
    const char *const type = def->precision == SB_F32 ? "float" : "double";
    size_t line_start = out->length;
    sb_append(out, "void %s_%s(size_t count", def->prefix, task == TASK_START ? "start" : "step");
    for (int i = 0; i < first_array_of(def->method, def->force->shape, 2 + def->method->carried); i++)
        write_argument(out, &line_start, type, "*__restrict ", def->arrays[i]);
    write_argument(out, &line_start, type, "", "t");
    write_argument(out, &line_start, type, "", "h");
    for (int i = 0; i < SB_MAX_PARAMETERS; i++)
        if (def->force->parameters_used >> i & 1U)
            write_argument(out, &line_start, type, "", def->parameters[i]);
    sb_append(out, ")");
}

sb_status sb_export_functions(const export_def *def, char **text)
{
    const kernel_recipe recipe = {.method = def->method, .force = def->force};
    growing_text out = {0};
    growing_text functions = {0};
    bool used[OPCODES] = {0};
    sb_status status = SB_OK;
    for (kernel_task task = def->method->carried ? TASK_START : TASK_STEP; task <= TASK_STEP && status == SB_OK;
         task++) {
        write_head(&out, def, task);
        sb_append(&out, ";\n\n");
        write_head(&functions, def, task);
        sb_append(&functions, "\n{\n");
        status = sb_estimate_inlined_size(&recipe, task) > MAX_EXPORTED_OPERATIONS
                     ? SB_UNSUPPORTED
                     : sb_write_statements(def, task, &functions, used);
        sb_append(&functions, "}\n%s", task == TASK_STEP ? "" : "\n");
    }
    for (opcode op = 0; op < OPCODES; op++)
        if (used[op] && sb_helper_name(op))
            write_helper(&out, op, def->precision);
    if (status == SB_OK && !functions.out_of_memory)
        sb_append(&out, "%s", functions.data);
    if (status == SB_OK && (functions.out_of_memory || out.out_of_memory))
        status = SB_NO_MEMORY;
    free(functions.data);
    if (status != SB_OK)
        free(out.data);
    *text = status == SB_OK ? out.data : NULL;
    return status;
}
