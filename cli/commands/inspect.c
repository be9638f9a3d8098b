#include <strings.h>

#include "cli/base/memory.h"
#include "cli/commands/commands.h"
#include "cli/input/method_list.h"
#include "cli/studies/theory.h"
#include "integrators/internal/kernels.h"

/* "all" passes over the others. */
static void require_runge_kutta(const given *first)
{
    for (const given *use = first; use; use = use->next) {
        const words names = method_words(use);
        for (size_t i = 0; i < names.count; i++) {
            const sb_method *method = strcasecmp(names.items[i], "all") == 0 ? NULL : named_method(use, names.items[i]);
            if (method && !tableau_of(sb_rule_of(method)))
                refuse_option(use, "%s %s; 'converge' and 'stability' measure any method", shortened(method->name, 60),
                              sb_rule_of(method) ? "is no Runge-Kutta method: no one tableau gives its times, "
                                                   "positions and velocities"
                                                 : "is written in C, so its tableau, if it has one, cannot be read");
        }
    }
}

/* Returns whether the conditions deny the order that the method declares. */
static bool report_order(const theory *each)
{
    const sb_method *method = each->method;
    const order_proof *proof = &each->proof;
    const char *name = shortened(method->name, 60);
    if (proof->is_lower_bound)
        note("%s has at least order %d; %s", name, proof->order,
             proof->order == HIGHEST_PROVED_ORDER ? "the conditions are not checked further"
                                                  : "its entries have too few digits to decide the next");
    /* The conditions are for any force, so of two declared orders they judge that with velocity. */
    const int declared = method->order_with_velocity ? method->order_with_velocity : method->order;
    if (proof->is_lower_bound || declared <= proof->order)
        return false;
    note("%s declares order %d, and has order %d: %s", name, declared, proof->order, failed_condition_text(proof));
    return true;
}

static exit_status inspect(const options *command_line)
{
    const given *named = command_line->method.use;
    if (command_line->arguments.count > 0)
        fail(EXIT_BAD_INPUT, "inspect takes no problem; name its methods, as in --method %s",
             shortened(command_line->arguments.items[0], 60));
    require_runge_kutta(named);
    const bool plots = wants_plot(command_line);
    const theories all =
        work_out_theories(named ? listed_methods(named) : (methods){known_methods().items, CORE_METHODS});
    if (all.left_out.count > 0)
        note("left out for want of a tableau: %s", join(all.left_out, ", "));
    write_theories(results, (table_format)command_line->format.value, all);
    if (plots) {
        figure plot = region_figure(all, NULL, (numbers){0});
        save_plot(command_line, &plot);
    }
    bool denied = false;
    for (size_t i = 0; i < all.count; i++)
        denied |= report_order(&all.items[i]);
    return denied ? EXIT_CHECK_FAILED : EXIT_DONE;
}

const command inspect_command = {
    "inspect",
    IN_INSPECT,
    "",
    "What does theory say of a Runge-Kutta method?",
    "Gives the order that the order conditions prove, the error norm, and the limits of stability. Exits with 1 if "
    "they deny a declared order. --plot draws the stability regions.",
    "inspect --method all\ninspect --method euler,rk4,backward-euler --plot regions.png",
    inspect,
};
