#include <inttypes.h>

#include "integrators/generator/generator.h"

/* As characters, because C promises only short string literals. */
static void write_string(growing_text *out, const char *text)
{
    sb_append(out, "%s", text ? "(const char[]){" : "NULL");
    for (const char *c = text; c && *c; c++)
        sb_append(out, "'\\%o',", (unsigned char)*c);
    sb_append(out, "%s", text ? "0}" : "");
}

static void write_program(growing_text *out, const program *code)
{
    if (code->count == 0) {
        sb_append(out, "{0},\n");
        return;
    }
    sb_append(out, "{(const node[]){\n");
    for (const node *n = code->nodes; n < code->nodes + code->count; n++)
        sb_append(out, "{%d, {%d, %d, %d}, %d, %d, %a, %d, %d, %d},\n", n->op, n->in[0], n->in[1], n->in[2], n->index,
                  n->slot, n->value, n->is_vector, n->varies, n->is_fused);
    sb_append(out, "}, (const int[]){");
    for (int i = 0; i < code->result_count; i++)
        sb_append(out, "%d, ", code->results[i]);
    sb_append(out, "}, %d, %d, %d, %d, 0x%" PRIX64 "U},\n", code->count, code->result_count, code->scalar_slots,
              code->vector_slots, code->hash);
}

static void write_numbers(growing_text *out, const double *numbers, int count)
{
    sb_append(out, "%s", numbers ? "(const double[]){" : "NULL,\n");
    for (int i = 0; numbers && i < count; i++)
        sb_append(out, "%a%s", numbers[i], i + 1 < count ? ", " : "},\n");
}

static void write_tableau(growing_text *out, const tableau *butcher)
{
    sb_append(out, "{%d, ", butcher->stages);
    write_numbers(out, butcher->a, butcher->stages * butcher->stages);
    write_numbers(out, butcher->b, butcher->stages);
    write_numbers(out, butcher->c, butcher->stages);
    write_numbers(out, butcher->embedded, butcher->stages);
    write_numbers(out, butcher->embedded_low, butcher->stages);
    write_numbers(out, butcher->uncertainty, count_entries(butcher->stages));
    sb_append(out, "%d},\n", butcher->embedded_order);
}

static void write_rule(growing_text *out, const method_rule *rule)
{
    sb_append(out, "&(const method_rule){\n");
    write_program(out, &rule->start);
    write_program(out, &rule->step);
    sb_append(out, "%d, ", rule->carried);
    write_tableau(out, &rule->butcher);
    write_tableau(out, &rule->implied);
    sb_append(out, "}");
}

static void write_method(growing_text *out, const method_file *file)
{
    static const char *const members[] = {"name", "aliases", "summary", "source", "advice", "update"};
    const sb_method *method = &file->description;
    sb_append(out, "&(const sb_method){\n");
    for (int i = 0; i < METHOD_PROSE; i++) {
        sb_append(out, ".%s = ", members[i]);
        write_string(out, file->prose[i].data);
        sb_append(out, ",\n");
    }
    sb_append(
        out,
        ".order = %d, .order_with_velocity = %d, .evaluations = %d, .flags = %u, .precisions = %u, .carried = %d,\n"
        ".step = sb_has_scheme, .start = %s, .user = &(const sb_scheme){.create = sb_create_%s, .rule = ",
        method->order, method->order_with_velocity, method->evaluations, method->flags, method->precisions,
        method->carried, method->carried ? "sb_has_scheme" : "NULL",
        is_explicit(&file->rule) ? "explicit" : "implicit");
    write_rule(out, &file->rule);
    sb_append(out, "}},\n");
}

static void write_force(growing_text *out, const sb_formula *force)
{
    sb_append(out, "&(const sb_formula){");
    write_string(out, force->name);
    sb_append(out, ", {%d, %d}, {\n", force->shape.positions, force->shape.velocities);
    for (int term = 0; term < FORCE_TERMS; term++)
        write_program(out, &force->terms[term]);
    sb_append(out, "}, 0x%" PRIX64 "U, %" PRIu32 "U, %d, %d, %d},\n", force->hash, force->parameters_used,
              force->uses_velocity, force->uses_time, force->jumps);
}

/* The headers are put into one text, so the lines that join them go. */
static void write_header(growing_text *out, const char *text)
{
    growing_text kept = {0};
    while (*text) {
        const size_t length = strcspn(text, "\n");
        if (strncmp(text, "#include \"", 10) != 0 && strncmp(text, "#pragma once", 12) != 0)
            sb_append(&kept, "%.*s\n", (int)length, text);
        text += length + (text[length] == '\n');
    }
    write_string(out, kept.data);
    sb_append(out, ",\n");
}

void write_catalogue(growing_text *out, char **methods, char **forces, char **headers)
{
    sb_append(out, "#include \"integrators/runtime/built_in.h\"\n#include \"integrators/stepping/schemes.h\"\n");
    sb_append(out, "const sb_method *const sb_built_in_methods[] = {\n");
    for (; *methods; methods++)
        write_method(out, load_method(*methods));
    sb_append(out, "NULL};\nconst sb_formula *const sb_built_in_forces[] = {\n");
    for (; *forces; forces++)
        write_force(out, load_force(*forces));
    sb_append(out, "NULL};\nconst char *const sb_kernel_headers[] = {\n");
    for (; *headers; headers++)
        write_header(out, read_text(*headers));
    sb_append(out, "NULL};\n");
}
