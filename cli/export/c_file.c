#include "cli/export/c_file.h"

#include <ctype.h>
#include <string.h>

#include "cli/base/memory.h"
#include "integrators/internal/names.h"

/* One line, made safe. A space parts what would end or open a comment, or form a trigraph. Compilers also warn of a
 * backslash that joins lines, and of Unicode's marks for the direction of text. */
static const char *commented(const char *text)
{
    buffer safe;
    FILE *out = open_buffer(&safe);
    for (const char *c = printable(text); *c; c++) {
        const unsigned char *u = (const unsigned char *)c;
        const bool sets_direction =
            u[0] == 0xE2 && ((u[1] == 0x80 && u[2] >= 0xAA && u[2] <= 0xAE) || (u[1] == 0x81 && u[2] >= 0xA6));
        c += sets_direction ? 2 : 0;
        fputc(sets_direction || *c == '\\' ? '_' : *c, out);
        if (strncmp(c, "*/", 2) == 0 || strncmp(c, "/*", 2) == 0 || strncmp(c, "??", 2) == 0)
            fputc(' ', out);
    }
    close_buffer(out);
    return safe.data;
}

static void print_paragraph(FILE *out, const char *text)
{
    buffer wrapped;
    FILE *lines = open_buffer(&wrapped);
    print_wrapped(lines, 0, commented(text));
    close_buffer(lines);
    const words all = split(wrapped.data, '\n');
    for (size_t i = 0; i < all.count; i++)
        fprintf(out, " *%s%s\n", *all.items[i] ? " " : "", all.items[i]);
}

static void print_equations(FILE *out, const char *text)
{
    const words lines = split(text, '\n');
    for (size_t i = 0; i < lines.count; i++)
        fprintf(out, " *     %s\n", commented(lines.items[i]));
    fputs(" *\n", out);
}

static int array_count(const export_def *def)
{
    return first_array_of(def->method, def->force->shape, 2 + def->method->carried);
}

static bool uses_parameter(const export_def *def, int slot)
{
    return (def->force->parameters_used >> slot & 1U) != 0;
}

static const char *force_equations(const request *asked)
{
    const scene *world = &asked->trial.world;
    words lines = {0};
    if (world->model) {
        const words all = split(world->model->text, '\n');
        for (size_t i = 0; i < all.count; i++)
            if (*all.items[i] && !list_has_word("[scenario] [set] [vary]", all.items[i])) /* those are blank */
                APPEND(lines.items, lines.count, all.items[i]);
        return join(lines, "\n");
    }
    if (!world->problem->takes_formulas)
        return text_of("a = %s", world->problem->acceleration);
    for (int axis = 0; axis < 3; axis++) {
        const text_option *formula = &asked->options.formulas[axis];
        APPEND(lines.items, lines.count,
               text_of("a%c = %s", 'x' + axis, formula->use ? printable(formula->text) : "0"));
    }
    return join(lines, "\n");
}

static const char *parameters_text(const c_file *file)
{
    const scene *world = &file->asked->trial.world;
    words list = {0};
    for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++) {
        if (!uses_parameter(&file->def, slot))
            continue;
        const char *own = world->model ? world->model->parameter_names[slot] : world->names.of[slot];
        const char *identifier = file->def.parameters[slot];
        APPEND(list.items, list.count,
               text_of("%s%s=%.12g", identifier, strcmp(own, identifier) != 0 ? text_of(" is %s", own) : "",
                       world->particles->value[slot]));
    }
    return list.count ? text_of(" The last arguments are the parameters; here %s.", join(list, ", ")) : "";
}

static const char *arrays_text(const c_file *file)
{
    const scene *world = &file->asked->trial.world;
    words list = {0};
    for (size_t i = 0; world->model && i < state_size(world->shape); i++)
        APPEND(list.items, list.count, text_of("%s is %s", file->def.arrays[i], world->state_names[i]));
    return list.count ? text_of(" Of those, %s.", join(list, ", ")) : "";
}

static void print_usage(FILE *out, const c_file *file)
{
    const export_def *def = &file->def;
    print_paragraph(out, text_of("%s_step takes `count` particles from time t to t + h. Each array has an element for "
                                 "each particle, and no two arrays may overlap.%s%s",
                                 def->prefix, arrays_text(file), parameters_text(file)));
    if (def->method->carried > 0)
        print_paragraph(out, text_of("The arrays kept_* hold what [start] assigns, in its order. Call %s_start to fill "
                                     "them before the first step, and whenever you change the state or the "
                                     "parameters%s.",
                                     def->prefix, count_nodes(&def->method->start, OP_STEP) ? ", or h" : ""));
    print_paragraph(out, "This is C and C++, and needs only libm. With the flags below, gcc and clang vectorise the "
                         "loop, unless it calls a function such as sin for each particle. With -ffp-contract=off it "
                         "gives the bits of stepbench's strict math.");
    print_equations(out, "cc -O3 -march=native -fno-math-errno -fno-trapping-math -ffp-contract=off -c kernel.c");
    print_paragraph(out, "With -DSTEPBENCH_DEMO it is a program, which prints one trajectory:");
    fputs(" *     cc -O2 -ffp-contract=off -DSTEPBENCH_DEMO kernel.c -o kernel -lm && ./kernel 0.01 100\n", out);
}

static void print_opening_comment(FILE *out, const c_file *file)
{
    const request *asked = file->asked;
    const sb_method *method = asked->methods.items[0];
    fprintf(out, "/* %s under %s, in %s. Written by 'stepbench export'.\n *\n", commented(shortened(method->name, 60)),
            commented(shortened(asked->label, 60)), choice_name(PRECISIONS, (int)file->def.precision));
    print_paragraph(out,
                    text_of("The method%s%s. x is the position, v the velocity, h the step, and f the acceleration.",
                            method->summary ? ": " : "", method->summary ? method->summary : ""));
    print_equations(out, method->update);
    print_paragraph(out, asked->trial.world.model
                             ? "The model, in which a first-order variable is a velocity with no position:"
                             : "The force:");
    print_equations(out, force_equations(asked));
    print_paragraph(out, file->order);
    print_usage(out, file);
    fputs(" */\n", out);
}

static const char *constant(double value, sb_precision precision)
{
    char *text = keep(C_CONSTANT_SIZE, 1);
    sb_write_c_constant(value, precision, text);
    return text;
}

static void print_call(FILE *out, const c_file *file, const char *function)
{
    const export_def *def = &file->def;
    const char *cast = def->precision == SB_F32 ? "(float)" : "";
    words arguments = {0};
    for (int i = 0; i < array_count(def); i++)
        APPEND(arguments.items, arguments.count, text_of("state + %d", i));
    APPEND(arguments.items, arguments.count, text_of("%st, %sdt", cast, cast));
    for (int slot = 0; slot < SB_MAX_PARAMETERS; slot++)
        if (uses_parameter(def, slot))
            APPEND(arguments.items, arguments.count,
                   constant(file->asked->trial.world.particles->value[slot], def->precision));
    fprintf(out, "%s_%s(1, %s);\n", def->prefix, function, join(arguments, ", "));
}

/* To stand between quotes in C. */
static const char *escaped(const char *text)
{
    buffer safe;
    FILE *out = open_buffer(&safe);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(out, isalnum(*c) || *c == '_' || *c == ',' ? "%c" : "\\%03o", *c);
    close_buffer(out);
    return safe.data;
}

/* Step n starts at n*dt, as stepbench's does: a sum of steps would round otherwise. */
static void print_demo(FILE *out, const c_file *file)
{
    const export_def *def = &file->def;
    const scene *world = &file->asked->trial.world;
    const words columns = {(const char **)world->state_names, state_size(def->force->shape)};
    words start = {0};
    for (size_t i = 0; i < columns.count; i++)
        APPEND(start.items, start.count, constant(start_state(world, 0)[i], def->precision));
    fprintf(out,
            "\n#ifdef STEPBENCH_DEMO\n#include <stdio.h>\n#include <stdlib.h>\n\n"
            "int main(int argc, char **argv)\n{\n"
            "    char *dt_end = NULL, *steps_end = NULL;\n"
            "    const double dt = argc == 3 ? strtod(argv[1], &dt_end) : 0;\n"
            "    const long steps = argc == 3 ? strtol(argv[2], &steps_end, 10) : 0;\n"
            "    if (!(dt > 0) || steps < 0 || *dt_end || *steps_end) {\n"
            "        fputs(\"give the step and the number of steps, such as: 0.01 100\\n\", stderr);\n"
            "        return 2;\n    }\n"
            "    %s state[%d] = {%s};\n"
            "    puts(\"t,%s\");\n"
            "    for (long n = 0; n <= steps; n++) {\n"
            "        const double t = (double)n * dt;\n"
            "        printf(\"%%.17g\", t);\n"
            "        for (int i = 0; i < %zu; i++)\n"
            "            printf(\",%%.17g\", (double)state[i]);\n"
            "        putchar('\\n');\n",
            def->precision == SB_F32 ? "float" : "double", array_count(def), join(start, ", "),
            escaped(join(columns, ",")), columns.count);
    if (def->method->carried > 0) {
        fputs("        if (n == 0)\n            ", out);
        print_call(out, file, "start");
    }
    fputs("        ", out);
    print_call(out, file, "step");
    fputs("    }\n    return 0;\n}\n#endif\n", out);
}

void print_c_file(FILE *out, const c_file *file, const char *functions)
{
    print_opening_comment(out, file);
    fprintf(out, "#include <math.h>\n#include <stddef.h>\n\n%s", functions);
    print_demo(out, file);
}
