#include "cli/studies/theory.h"

#include <stdlib.h>

#include "cli/base/memory.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/kernels.h"

theories work_out_theories(methods list)
{
    theories all = {0};
    for (size_t i = 0; i < list.count; i++) {
        const tableau *butcher = tableau_of(sb_rule_of(list.items[i]));
        if (!butcher) {
            APPEND(all.left_out.items, all.left_out.count, list.items[i]->name);
            continue;
        }
        theory found = {list.items[i], butcher};
        stability_function *r;
        require(sb_prove_order(found.butcher, ROW_B, &found.proof));
        require(sb_stability_function_create(found.butcher, &r));
        const sb_status status = sb_find_stability_limits(r, &found.limits);
        free(r);
        require(status);
        APPEND(all.items, all.count, found);
    }
    return all;
}

const char *failed_condition_text(const order_proof *proof)
{
    /* Enough digits to show the difference. */
    const double miss = fabs(proof->value * proof->density - 1);
    const int digits = (int)fmin(17, fmax(6, 3 - floor(log10(miss))));
    return text_of("%s is %.*g, but order %d needs %s", proof->failed, digits, proof->value, proof->order + 1,
                   proof->density == 1 ? "1" : text_of("1/%.0f = %.*g", proof->density, digits, 1 / proof->density));
}

void write_theories(FILE *out, table_format format, theories all)
{
    static const column columns[] = {
        {"method", TEXT},          {"stages", WHOLE},  {"order", WHOLE},
        {"embedded_order", WHOLE}, {"error_norm", 4},  {"real_limit", 6},
        {"imaginary_limit", 6},    {"a_stable", TEXT}, {"failed_condition", TEXT, COLUMN_DATA_ONLY},
    };
    table rows = open_table(out, format, columns, COUNT_OF(columns));
    for (const theory *each = all.items; each < all.items + all.count; each++) {
        put_text(&rows, each->method->name);
        put_number(&rows, each->butcher->stages);
        put_number(&rows, each->proof.order);
        put_number(&rows, each->butcher->embedded ? each->butcher->embedded_order : (double)NAN);
        put_number(&rows, each->proof.is_lower_bound ? (double)NAN : each->proof.error_norm);
        put_number(&rows, each->limits.real);
        put_number(&rows, each->limits.imaginary);
        put_text(&rows, each->limits.is_a_stable ? "yes" : "no");
        put_text(&rows, each->proof.is_lower_bound ? NULL : failed_condition_text(&each->proof));
    }
    close_table(&rows);
    if (!is_for_people(format))
        return;
    put_paragraph(&rows, "The first order condition that fails, where a sum runs over all its indices:");
    static const column reasons[] = {{"method", TEXT}, {"condition", TEXT, COLUMN_WRAPS}};
    rows = open_table(out, format, reasons, COUNT_OF(reasons));
    for (const theory *each = all.items; each < all.items + all.count; each++) {
        put_text(&rows, each->method->name);
        put_text(&rows, each->proof.is_lower_bound ? "none was found" : failed_condition_text(&each->proof));
    }
    close_table(&rows);
}
