/* In the generated code, node 7 is `n7`, the job's array 2 is `a2`, and `at` is the first particle of a register. What
 * stage 3 of a pipeline receives of node 7 in a register is `n7_3`. */
#include "integrators/codegen/emit.h"

#include <math.h>
#include <stdlib.h>

#include "integrators/graph/operations.h"
#include "integrators/passes/passes.h"
#include "integrators/passes/pipeline.h"

typedef struct emitter {
    growing_text *out;
    const kernel_recipe *recipe;
    const program *code;
    pipeline plan;
    int first_result, arrays;
    int registers; /* of particles, in one turn of a plain loop */
    bool is_step;
    int *declared_in; /* for each node, the last stage that declared it, plus one */
    int *ring_row;    /* for each node that is kept */
} emitter;

void sb_emit_macros(growing_text *text, const kernel_recipe *recipe)
{
    static const char *const isas[] = {"scalar", "scalar", "sse2", "avx2", "avx512", "neon"};
    sb_append(text, "#define ISA_%s 1\n#define REAL_BITS %d\n", isas[recipe->in_structs ? SB_ISA_SCALAR : recipe->isa],
              recipe->precision == SB_F64 ? 64 : 32);
}

bool sb_needs_intrinsics(const program *code)
{
    for (const node *n = code->nodes; n < code->nodes + code->count; n++)
        if (n->op == OP_SQRT || n->op == OP_ESTIMATED_SQRT || n->op == OP_OVER_ROOT_CUBED || n->op == OP_FREE)
            return true;
    return false;
}

/* A shared value is a scalar. C's operators spread it over a register by themselves, but a function needs that done. */
static void emit_operand(const emitter *e, int place, bool as_register)
{
    const node *n = &e->code->nodes[place];
    if (n->is_fused)
        sb_append(e->out, "n%d * n%d", n->in[0], n->in[1]);
    else
        sb_append(e->out, as_register && !n->varies ? "simd_splat(n%d)" : "n%d", place);
}

static void emit_call(const emitter *e, const node *n)
{
    const operation_info *info = &sb_operations[n->op];
    const bool in_libm = info->in_c == SPELT_IN_LIBM;
    if (e->code->nodes[n->in[0]].op == OP_FREE)
        sb_append(e->out, "simd_choose(");
    else if (!in_libm)
        sb_append(e->out, "%sop_%s(", n->varies ? "" : "simd_first(", info->name);
    else if (n->varies && has_vector_libm(e->recipe))
        sb_append(e->out, "vector_%s(", info->name);
    else if (n->varies)
        sb_append(e->out, "simd_map%s(LIBM(%s), ", info->arity == 2 ? "2" : "", info->name);
    else
        sb_append(e->out, "LIBM(%s)(", info->name);
    for (int k = 0; k < info->arity; k++) {
        sb_append(e->out, "%s", k > 0 ? ", " : "");
        emit_operand(e, n->in[k], !in_libm || n->varies);
    }
    sb_append(e->out, "%s", in_libm || n->varies ? ")" : "))");
}

static void emit_register(const emitter *e, int which)
{
    if (which > 0)
        sb_append(e->out, " + %d * LANES", which);
}

static void emit_address(const emitter *e, int array, int which_register)
{
    if (e->recipe->in_structs)
        sb_append(e->out, "a0 + at * %d + %d", e->arrays, array);
    else
        sb_append(e->out, "a%d + at", array);
    emit_register(e, which_register);
}

static void emit_leaf(const emitter *e, const node *n)
{
    if (n->op == OP_CONSTANT) {
        sb_append(e->out, "%s", signbit(n->value) ? "-(real)" : "(real)");
        sb_append_number(e->out, fabs(n->value));
    } else if (n->op == OP_INPUT) {
        sb_append(e->out, "simd_load(");
        emit_address(e, n->index, (int)n->value);
        sb_append(e->out, ")");
    } else if (n->op == OP_FREE) {
        sb_append(e->out, "simd_is_unset(held%d + at)", n->index);
    } else if ((n->op == OP_TIME || n->op == OP_STEP) && n->varies) {
        const char name = n->op == OP_STEP ? 'h' : 't';
        sb_append(e->out, "%c_each ? simd_load(%c_each + at) : simd_splat(%c)", name, name, name);
    } else if (n->op == OP_PARAMETER && n->varies) {
        sb_append(e->out, "each%d ? simd_load(each%d + at", n->index, n->index);
        emit_register(e, (int)n->value);
        sb_append(e->out, ") : simd_splat(value%d)", n->index);
    } else if (n->op == OP_PARAMETER || n->op == OP_SETTING) {
        sb_append(e->out, "(real)job->%s[%d]", n->op == OP_SETTING ? "settings" : "value", n->index);
    } else {
        sb_append(e->out, "(real)job->%s", n->op == OP_STEP ? "h" : n->index == 0 ? "t" : "second_t");
    }
}

static void emit_node(const emitter *e, int place)
{
    const node *n = &e->code->nodes[place];
    const operation_info *info = &sb_operations[n->op];
    sb_append(e->out, "const %s n%d = ", n->op == OP_FREE ? "simd_mask" : n->varies ? "simd" : "real", place);
    if (info->arity == 0) {
        emit_leaf(e, n);
    } else if (info->in_c != SPELT_AS_OPERATOR) {
        emit_call(e, n);
    } else {
        if (info->arity == 2)
            emit_operand(e, n->in[0], false);
        sb_append(e->out, " %s ", info->name);
        emit_operand(e, n->in[info->arity - 1], false);
    }
    sb_append(e->out, ";\n");
}

/* Everything is copied out of the job, so that the compiler knows that the stores leave it alone. */
static void emit_shared(const emitter *e)
{
    sb_append(e->out, "const size_t count = job->count;\n");
    for (int i = 0; i < (e->recipe->in_structs ? 1 : e->arrays); i++)
        sb_append(e->out, "real *const a%d = (real *)job->arrays[%d] + job->offset * %d;\n", i, i,
                  e->recipe->in_structs ? e->arrays : 1);
    for (int i = 0; i < e->code->count; i++) {
        const node *n = &e->code->nodes[i];
        if (!n->varies)
            emit_node(e, i);
        else if (n->op == OP_FREE)
            sb_append(e->out, "const bool *const held%d = job->held + %d * job->held_stride;\n", n->index, n->index);
        else if (n->op == OP_TIME)
            sb_append(e->out, "const real *const t_each = job->t_each, t = (real)job->t;\n");
        else if (n->op == OP_STEP)
            sb_append(e->out, "const real *const h_each = job->h_each, h = (real)job->h;\n");
        else if (n->op == OP_PARAMETER && n->value == 0)
            sb_append(e->out,
                      "const real *const each%d = job->each[%d] ? (const real *)job->each[%d] + job->first : NULL;\n"
                      "const real value%d = (real)job->value[%d];\n",
                      n->index, n->index, n->index, n->index, n->index);
    }
}

/* Makes a value known in this stage, if it is an input or comes from an earlier one. */
static void fetch(const emitter *e, int place, int stage)
{
    const node *n = &e->code->nodes[place];
    if (!n->varies || e->declared_in[place] == stage + 1)
        return;
    e->declared_in[place] = stage + 1;
    if (!is_staged(n))
        emit_node(e, place);
    else if (e->plan.in_registers)
        sb_append(e->out, "const simd n%d = n%d_%d;\n", place, place, stage);
    else
        sb_append(e->out, "const simd n%d = column[%d];\n", place, e->ring_row[place]);
}

static void emit_with_operands(const emitter *e, int place, int stage)
{
    const node *n = &e->code->nodes[place];
    if (!is_staged(n) || e->plan.stage[place] != stage || e->declared_in[place] == stage + 1) {
        fetch(e, place, stage);
        return;
    }
    int read[3];
    const int count = values_read(e->code->nodes, n, read);
    for (int k = 0; k < count; k++)
        emit_with_operands(e, read[k], stage);
    emit_node(e, place);
    e->declared_in[place] = stage + 1;
    if (is_kept(&e->plan, e->code, place) && !e->plan.in_registers)
        sb_append(e->out, "column[%d] = n%d;\n", e->ring_row[place], place);
}

static void emit_arithmetic(const emitter *e, int stage)
{
    /* The program's own order mixes the axes, so that one's wait for the force is another's turn. Under a uniform force
     * nothing waits, and finishing one result before the next takes fewer registers. */
    const bool in_order = count_nodes(&e->recipe->force->terms[TERM_ACCELERATION], OP_INPUT) > 0 || e->plan.stages > 1;
    for (int i = 0; in_order && i < e->code->count; i++)
        if (is_staged(&e->code->nodes[i]) && e->plan.stage[i] == stage)
            emit_with_operands(e, i, stage);
    for (int i = 0; stage == e->plan.stages - 1 && i < e->code->result_count; i++)
        emit_with_operands(e, e->code->results[i], stage);
}

static void emit_stores(const emitter *e)
{
    if (e->is_step) {
        sb_append(e->out, "if (worth_prefetching(at, count)) {\n");
        for (int i = 0; i < (int)state_size(e->recipe->force->shape); i++)
            sb_append(e->out, "prefetch_after(a%d + at);\n", i);
        sb_append(e->out, "}\n");
    }
    for (int i = 0; i < e->code->result_count; i++) {
        const node *n = &e->code->nodes[e->code->results[i]];
        const int array = e->first_result + i % (e->arrays - e->first_result);
        if (n->op == OP_INPUT && n->index == array)
            continue;
        sb_append(e->out, "simd_store(");
        emit_address(e, array, i / (e->arrays - e->first_result));
        sb_append(e->out, ", ");
        emit_operand(e, e->code->results[i], true);
        sb_append(e->out, ");\n");
    }
}

/* The loads go first, so that none has to be checked against a store before it. */
static void emit_saving(const emitter *e)
{
    sb_append(e->out, "{\n");
    for (int i = 0; i < e->arrays; i++)
        sb_append(e->out, "const simd old%d = simd_load(a%d + at);\n", i, i);
    for (int i = 0; i < e->arrays; i++)
        sb_append(e->out, "simd_store(saved + %d * (size_t)SAVED_STRIDE + at, old%d);\n", i, i);
    sb_append(e->out, "}\n");
}

static void emit_plain_loop(const emitter *e)
{
    sb_append(e->out, "for (size_t at = 0; at < count; at += LANES");
    emit_register(e, e->registers - 1);
    sb_append(e->out, ") {\n");
    if (e->is_step) {
        sb_append(e->out, "if (saved) ");
        emit_saving(e);
    }
    emit_arithmetic(e, 0);
    emit_stores(e);
    sb_append(e->out, "}\n");
}

/* Before the first particles reach a stage, `at` wraps around, and the stage is skipped. */
static void emit_stage_in_ring(const emitter *e, int stage)
{
    sb_append(e->out,
              "at = turn - %d * (size_t)LANES;\nif (__builtin_expect(at < count, 1)) {\n"
              "simd *const column = ring[at / LANES %% %d];\n",
              stage * e->plan.lag, e->plan.columns);
    emit_arithmetic(e, stage);
    if (stage == e->plan.stages - 1)
        emit_stores(e);
    sb_append(e->out, "}\n");
}

static bool is_shared_parameter(const node *n)
{
    return n->op == OP_PARAMETER && !n->varies;
}

/* Wind and gravity would take six registers. Hiding their address makes them operands in memory. */
static void emit_parameters_from_memory(const emitter *e)
{
    if (!e->plan.parameters_in_memory)
        return;
    sb_append(e->out,
              "const real *hidden = parameters;\n__asm__ volatile(\"\" : \"+r\"(hidden) : \"m\"(parameters));\n");
    for (int i = 0; i < e->code->count; i++)
        if (is_shared_parameter(&e->code->nodes[i]))
            sb_append(e->out, "const real n%d = hidden[%d];\n", i, e->code->nodes[i].index);
}

/* A branch around an idle stage would make the compiler spill its registers. So it runs on the last particles, and
 * its result is not stored. */
static void emit_stage_in_registers(const emitter *e, int stage)
{
    sb_append(e->out, "at = turn - %d * (size_t)LANES;\nat = at > count - LANES ? count - LANES : at;\n{\n", stage);
    emit_parameters_from_memory(e);
    emit_arithmetic(e, stage);
    for (int i = 0; i < e->code->count; i++) {
        if (is_kept(&e->plan, e->code, i) && e->plan.stage[i] <= stage && stage < e->plan.last_stage[i]) {
            fetch(e, i, stage);
            sb_append(e->out, "n%d_%d = n%d;\n", i, stage + 1, i);
        }
    }
    if (stage == e->plan.stages - 1) {
        /* This stops the compiler from sinking the arithmetic into the branch. */
        for (int i = 0; i < e->code->result_count; i++)
            if (e->code->nodes[e->code->results[i]].varies)
                sb_append(e->out, "__asm__ volatile(\"\" : : \"v\"(n%d));\n", e->code->results[i]);
        sb_append(e->out, "if (__builtin_expect(turn >= %d * (size_t)LANES, 1)) {\n", stage);
        emit_stores(e);
        sb_append(e->out, "}\n");
    }
    sb_append(e->out, "}\n");
}

static void emit_loop_for_each_stage(const emitter *e)
{
    const pipeline *plan = &e->plan;
    sb_append(e->out,
              "for (size_t first = 0, end; first < count; first = end) {\n"
              "end = count - first < %d * LANES ? count : first + %d * LANES;\nsimd *column;\n",
              plan->columns, plan->columns);
    for (int stage = 0; stage < plan->stages; stage++) {
        sb_append(e->out, "column = (simd *)ring;\nfor (size_t at = first; at < end; at += LANES, column += %d) {\n",
                  plan->height);
        emit_arithmetic(e, stage);
        if (stage == plan->stages - 1)
            emit_stores(e);
        sb_append(e->out, "}\n");
    }
    sb_append(e->out, "}\n");
}

static void emit_loop_for_all_stages(const emitter *e)
{
    const pipeline *plan = &e->plan;
    sb_append(e->out, "for (size_t turn = 0, at; turn < count + %d * (size_t)LANES; turn += LANES) {\n",
              (plan->stages - 1) * plan->lag);
    for (int k = 0; k < plan->stages; k++) {
        if (plan->in_registers) /* the later stages go first, to empty the registers that the earlier ones fill */
            emit_stage_in_registers(e, plan->stages - 1 - k);
        else
            emit_stage_in_ring(e, k);
    }
    sb_append(e->out, "}\n");
}

static void emit_stages(const emitter *e)
{
    const pipeline *plan = &e->plan;
    if (e->is_step) {
        sb_append(e->out, "for (size_t at = 0; saved && at < count; at += LANES) ");
        emit_saving(e);
    }
    if (!plan->in_registers)
        sb_append(e->out, "simd ring[%d][%d];\n", plan->columns, plan->height);
    if (plan->parameters_in_memory)
        sb_append(e->out, "real parameters[%d];\n", SB_MAX_PARAMETERS);
    for (int i = 0, row = 0; i < e->code->count; i++) {
        if (plan->parameters_in_memory && is_shared_parameter(&e->code->nodes[i]))
            sb_append(e->out, "parameters[%d] = n%d;\n", e->code->nodes[i].index, i);
        if (!is_kept(plan, e->code, i))
            continue;
        e->ring_row[i] = row++;
        /* Idle stages work on these ones, which raise no floating-point exception. */
        for (int stage = plan->stage[i] + 1; plan->in_registers && stage <= plan->last_stage[i]; stage++)
            sb_append(e->out, "simd n%d_%d = simd_splat(1);\n", i, stage);
    }
    (plan->has_own_loops ? emit_loop_for_each_stage : emit_loop_for_all_stages)(e);
}

void sb_emit_kernel(growing_text *text, int number, const kernel_recipe *recipe, kernel_task task, const program *code)
{
    const int first_result = first_result_of(recipe, task);
    emitter e = {.out = text,
                 .recipe = recipe,
                 .code = code,
                 .first_result = first_result,
                 .arrays = first_result + code->result_count / registers_of(code),
                 .registers = registers_of(code),
                 .is_step =
                     (task == TASK_STEP || task == TASK_HELD_STEP) && !recipe->in_structs && recipe->interleave == 0,
                 .declared_in = calloc(2 * (size_t)code->count, sizeof(int))};
    if (e.declared_in && sb_plan_pipeline(code, recipe, &e.plan) == SB_OK) {
        e.ring_row = e.declared_in + code->count;
        sb_append(text, "\nstatic void kernel_%d(const sb_job *job)\n{\n%s", number,
                  e.is_step ? "real *const saved = job->saved;\n" : "");
        emit_shared(&e);
        (e.plan.stages > 1 ? emit_stages : emit_plain_loop)(&e);
        sb_append(text, "}\n");
    } else {
        text->out_of_memory = true;
    }
    free(e.plan.stage);
    free(e.declared_in);
}
