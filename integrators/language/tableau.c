#include "integrators/language/tableau.h"

#include <math.h>
#include <stdlib.h>

#include "integrators/language/decimals.h"
#include "integrators/language/expression.h"
#include "integrators/language/ini.h"
#include "integrators/language/steps.h"

/* The lists of a tableau follow its rows. */
enum { WEIGHTS = SB_MAX_STAGES, NODES, EMBEDDED, EMBEDDED_LOW, LISTS };

/* Entries that were copied to six digits can leave a node this far from its row's sum, relative to their sizes. */
static const double NODE_SLACK = 1e-5;

/* Which list a key names, or -1. */
static int list_named(span key)
{
    static const char *const names[] = {"b", "c", "embedded", "embedded_low"};
    for (int list = WEIGHTS; list < LISTS; list++)
        if (spells_key(key, names[list - WEIGHTS]))
            return list;
    int row = 0;
    for (size_t i = 1; i < key.length && row >= 0; i++)
        row = is_digit(key.start[i]) && row <= SB_MAX_STAGES ? 10 * row + key.start[i] - '0' : -1;
    return spells_key((span){key.start, 1}, "a") && row >= 1 && row <= SB_MAX_STAGES ? row - 1 : -1;
}

/* Whether an entry is plain numbers with only a space between them. As a formula, "2 -1" would pass for 1. */
static bool lacks_a_comma(span entry)
{
    bool lacks = false;
    bool after_number = false;
    for (size_t i = 0; i < entry.length; i++) {
        const char here = entry.start[i];
        if (here == ' ' || here == '\t')
            continue;
        if (!is_digit(here) && !strchr(".+-/eE", here))
            return false;
        const size_t first = i + ((here == '-' || here == '+') && i + 1 < entry.length);
        const bool opens_number = is_digit(entry.start[first]) || entry.start[first] == '.';
        lacks |= after_number && opens_number && (entry.start[i - 1] == ' ' || entry.start[i - 1] == '\t');
        after_number = is_digit(here) || here == '.';
    }
    return lacks;
}

/* Finds each list's line, and returns the number of stages. */
static int find_lists(const char *text, ini_line *lists, mistake *found)
{
    int longest = 0;
    int rows = 0;
    span section = {text, 0};
    for (ini_reader file = {.rest = span_of(text)}; sb_next_line(&file, found);) {
        if (!spells_key(file.line.section, "tableau"))
            continue;
        section = file.line.section;
        const int which = list_named(file.line.key);
        if (which < 0)
            return report(found, "a tableau has the rows a1 to a128, and b, c and embedded", file.line.key);
        if (lists[which].key.start)
            return report(found, "this is given twice", file.line.key);
        lists[which] = file.line;
        int entries = 0;
        for (span rest = file.line.value; rest.length > 0 && entries <= SB_MAX_STAGES; entries++) {
            const span entry = take_item(&rest);
            if (lacks_a_comma(entry))
                return report(found, "entries need commas between them; a difference is written as 2 - 1", entry);
        }
        if (entries == 0 || entries > SB_MAX_STAGES)
            return report(found, entries ? "this is past the limit of 128 stages" : "this has no entries",
                          file.line.key);
        longest = entries > longest ? entries : longest;
        rows = which < WEIGHTS && which >= rows ? which + 1 : rows;
    }
    if (lists[EMBEDDED_LOW].key.start && !lists[EMBEDDED].key.start)
        return report(found, "these third weights need the second ones, embedded", lists[EMBEDDED_LOW].key);
    if (!lists[WEIGHTS].key.start)
        return report(found, "a tableau needs its weights, as b = 1/2, 1/2", section);
    /* Books write a21 for one entry. One unused last row is fair: it is what remains of a pair without its estimate. */
    if (rows > longest + 1)
        return report(found,
                      "nothing uses this row; aN is the whole of row N, so a book's a31 and a32 are a3 = A31, A32",
                      lists[rows - 1].key);
    return rows > longest ? rows : longest;
}

/* Each decimal costs another reading of the entry, so only so many in one entry are looked at. */
static double uncertainty_of(const scope *names, span entry, double value)
{
    enum { MOST_DECIMALS = 16 };
    growing_text copy = {0};
    double sum = 0;
    span rest = entry;
    const char *place;
    for (int i = 0; i < MOST_DECIMALS && (place = sb_next_rounded_decimal(&rest)); i++) {
        sb_write_nudged(entry, place, &copy);
        mistake found = {0};
        const double moved = copy.out_of_memory ? value : sb_parse_constant(names, span_of(copy.data), &found);
        sum += found.message ? 0 : fabs(moved - value);
    }
    names->nodes->out_of_memory |= copy.out_of_memory;
    free(copy.data);
    return sum;
}

/* The lists go into `entries` row by row. `uncertainty` is laid out alike, and may be NULL. */
static sb_status read_lists(const char *text, const ini_line *lists, size_t stages, double *entries,
                            double *uncertainty, mistake *found)
{
    graph g = {.folds = FOLD_IN_F64};
    scope names = {.nodes = &g};
    sb_read_constants(text, &names, found);
    memset(entries, 0, (size_t)count_entries((int)stages) * sizeof *entries);
    for (size_t i = 0; i < LISTS; i++) {
        size_t place = (i < WEIGHTS ? i : stages + i - WEIGHTS) * stages;
        for (span rest = lists[i].value; rest.length > 0; place++) {
            const span entry = take_item(&rest);
            entries[place] = sb_parse_constant(&names, entry, found);
            if (uncertainty && !found->message)
                uncertainty[place] = uncertainty_of(&names, entry, entries[place]);
        }
    }
    const sb_status status = g.out_of_memory ? SB_NO_MEMORY : found->message ? SB_INVALID : SB_OK;
    sb_graph_free(&g);
    sb_scope_free(&names);
    return status;
}

static sb_status read_entries(const char *text, double *entries, size_t count)
{
    ini_line lists[LISTS] = {0};
    mistake found = {0};
    const int stages = find_lists(text, lists, &found);
    return found.message || (size_t)count_entries(stages) != count
               ? SB_INVALID
               : read_lists(text, lists, (size_t)stages, entries, NULL, &found);
}

/* A node that the file gives is kept, since 4/5 is a better number than a sum that should be 4/5. */
static void find_nodes(const tableau *made, span given, double *c, mistake *found)
{
    for (int i = 0; i < made->stages; i++) {
        double sum = 0;
        double size = 0;
        for (int j = 0; j < made->stages; j++) {
            sum += made->a[i * made->stages + j];
            size += fabs(made->a[i * made->stages + j]);
        }
        const span entry = given.length > 0 ? take_item(&given) : (span){0};
        if (entry.start && !(fabs(c[i] - sum) <= NODE_SLACK * size))
            report(found, "this node is not the sum of its row", entry);
        c[i] = entry.start ? c[i] : sum;
        if (!isfinite(c[i]))
            report(found, "the sum of a row is not a finite number", entry);
    }
}

sb_status sb_read_tableau(const char *text, tableau *made, mistake *found)
{
    ini_line lists[LISTS] = {0};
    const size_t stages = (size_t)find_lists(text, lists, found);
    if (found->message || stages == 0)
        return SB_INVALID;
    const size_t count = (size_t)count_entries((int)stages);
    double *a = calloc(2 * count, sizeof *a);
    if (!a)
        return SB_NO_MEMORY;
    double *const b = a + stages * stages;
    *made = (tableau){.stages = (int)stages,
                      .a = a,
                      .b = b,
                      .c = b + ROW_C * stages,
                      .embedded = lists[EMBEDDED].key.start ? b + ROW_EMBEDDED * stages : NULL,
                      .embedded_low = lists[EMBEDDED_LOW].key.start ? b + ROW_EMBEDDED_LOW * stages : NULL,
                      .uncertainty = a + count};
    sb_status status = read_lists(text, lists, stages, a, a + count, found);
    if (status == SB_OK)
        status = sb_add_uncertainty(text, read_entries, a, count, a + count);
    if (status != SB_OK)
        return status;
    find_nodes(made, lists[NODES].value, b + ROW_C * stages, found);
    return found->message ? SB_INVALID : SB_OK;
}

bool sb_tableau_is_explicit(const tableau *butcher)
{
    for (int i = 0; i < butcher->stages; i++)
        for (int j = i; j < butcher->stages; j++)
            if (butcher->a[i * butcher->stages + j] != 0)
                return false;
    return true;
}

static bool is_power_of_two(double value)
{
    int exponent;
    return fabs(frexp(value, &exponent)) == 0.5;
}

/* Whether weight j is the first of its value, and not zero. */
static bool opens_term(const double *weights, int j)
{
    for (int k = 0; k < j; k++)
        if (weights[k] == weights[j])
            return false;
    return weights[j] != 0;
}

/* Slopes of equal weight are added first, which saves
 * multiplications. So does moving a lone weight onto h, which changes no bit if it is a power of two. */
void sb_write_increment(growing_text *text, const char *h, const double *weights, int count, char slope)
{
    int terms = 0;
    for (int j = 0; j < count; j++)
        terms += opens_term(weights, j);
    for (int j = 0, written = 0; j < count; j++) {
        if (!opens_term(weights, j))
            continue;
        const bool bracketed = terms > 1 || !is_power_of_two(weights[j]);
        if (written > 0)
            sb_append(text, " %c ", weights[j] < 0 ? '-' : '+');
        else
            sb_append(text, " + %s*%s", h, bracketed ? "(" : "");
        sb_append_number(text, written > 0 ? fabs(weights[j]) : weights[j]);
        int equals = 0;
        for (int k = j + 1; k < count; k++)
            equals += weights[k] == weights[j];
        sb_append(text, "*%s%c%d", equals ? "(" : "", slope, j + 1);
        for (int k = j + 1; k < count; k++)
            if (weights[k] == weights[j])
                sb_append(text, " + %c%d", slope, k + 1);
        sb_append(text, "%s%s", equals ? ")" : "", ++written == terms && bracketed ? ")" : "");
    }
}

static void write_stages(const tableau *butcher, growing_text *text)
{
    for (int i = 0; i < butcher->stages; i++) {
        const double *row = &butcher->a[(size_t)i * (size_t)butcher->stages];
        sb_append(text, "v%d = v", i + 1);
        sb_write_increment(text, "h", row, i, 'a');
        sb_append(text, "\na%d = f(t", i + 1);
        if (butcher->c[i] != 0) {
            sb_append(text, " + h*");
            sb_append_number(text, butcher->c[i]);
        }
        sb_append(text, ", x");
        sb_write_increment(text, "h", row, i, 'v');
        sb_append(text, ", v%d)\n", i + 1);
    }
}

void sb_write_as_steps(const tableau *butcher, growing_text *text)
{
    sb_append(text, "[step]\n");
    write_stages(butcher, text);
    sb_append(text, "x = x");
    sb_write_increment(text, "h", butcher->b, butcher->stages, 'v');
    sb_append(text, "\nv = v");
    sb_write_increment(text, "h", butcher->b, butcher->stages, 'a');
    sb_append(text, "\n");
}
