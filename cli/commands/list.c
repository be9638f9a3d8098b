#include "cli/base/memory.h"
#include "cli/commands/commands.h"
#include "cli/input/method_list.h"
#include "cli/studies/description.h"
#include "integrators/internal/arrays.h"

static double or_empty(int declared)
{
    return declared ? declared : (double)NAN;
}

static void list_methods(table_format format, methods all)
{
    const column columns[] = {
        {"name", TEXT},
        {"aliases", TEXT, format == FORMAT_TEXT ? COLUMN_OFF : 0},
        {"order", WHOLE},
        {"order_with_velocity", WHOLE, .heading = "with drag"},
        {"evaluations", WHOLE, .heading = "evals"},
        {"summary", TEXT, COLUMN_WRAPS},
    };
    table rows = open_table(results, format, columns, COUNT_OF(columns));
    for (size_t i = 0; i < all.count; i++) {
        const sb_method *method = all.items[i];
        put_text(&rows, method->name);
        put_text(&rows, method->aliases);
        put_number(&rows, or_empty(method->order));
        put_number(&rows, or_empty(method->order_with_velocity ? method->order_with_velocity : method->order));
        put_number(&rows, or_empty(method->evaluations));
        put_text(&rows, format == FORMAT_TEXT && method->aliases && method->summary
                            ? text_of("%s (also %s)", method->summary, join(split(method->aliases, ' '), ", "))
                            : method->summary);
    }
    close_table(&rows);
}

static void list_problems(table_format format)
{
    const unsigned detail = format == FORMAT_TEXT ? COLUMN_OFF : 0;
    const column columns[] = {
        {"name", TEXT},      {"acceleration", TEXT, detail},  {"defaults", TEXT, detail}, {"t_end", 6},
        {"reference", TEXT}, {"summary", TEXT, COLUMN_WRAPS},
    };
    table rows = open_table(results, format, columns, COUNT_OF(columns));
    const problems all = offered_problems();
    for (size_t i = 0; i < all.count; i++) {
        const problem *kind = all.items[i];
        put_text(&rows, kind->name);
        put_text(&rows, text_of("a = %s", acceleration_text(kind)));
        put_text(&rows, settings_text(kind, NULL));
        put_number(&rows, kind->t_end);
        put_text(&rows, kind->reference);
        put_text(&rows, kind->summary);
    }
    close_table(&rows);
}

static exit_status list(const options *command_line)
{
    const char *what = sole_argument(command_line, "'methods' or 'problems'", split("methods problems", ' '));
    const table_format format = (table_format)command_line->format.value;
    const given *chosen = command_line->method.use;
    if (strcmp(what, "methods") == 0)
        list_methods(format, chosen ? listed_methods(chosen) : offered_methods(false));
    else if (chosen)
        refuse_option(chosen, "it is for 'list methods'");
    else
        list_problems(format);
    return EXIT_DONE;
}

const command list_command = {
    "list",
    IN_LIST,
    "methods|problems",
    "What is there?",
    "Lists the methods with their orders, or the problems with their references.",
    "list methods\nlist problems --format csv",
    list,
};
