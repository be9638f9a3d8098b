#include "integrators/internal/order_conditions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number of rooted trees with up to so many nodes. */
static const int TREES_UP_TO[HIGHEST_PROVED_ORDER + 1] = {0, 1, 2, 4, 8, 17, 37, 85, 200, 486, 1205, 3047, 7813, 20299};

/* However few digits the entries have, a condition that misses by more than this share is not said to hold. */
static const double LARGEST_MISS = 0.01;

/* The tree `trunk` with `branch` joined to its root. Both are places in the list, where 0 is the lone node. No branch
 * is later in the list than the one joined before it, so each tree is made once. */
typedef struct tree {
    int trunk, branch;
    int repeats;              /* of that branch at the root */
    double density, symmetry; /* gamma and sigma */
} tree;

typedef struct estimate {
    double value, error;
} estimate;

typedef struct forest {
    const tableau *butcher;
    tree *trees;
    /* Two rows for each tree: its elementary weight at each stage, and the matrix a times those. */
    estimate *weights;
} forest;

static estimate product(estimate a, estimate b)
{
    return (estimate){a.value * b.value, fabs(a.value) * b.error + a.error * (fabs(b.value) + b.error)};
}

/* `first` is the place of the row's first entry. */
static estimate weighted_sum(const tableau *butcher, const double *row, int first, const estimate *terms)
{
    estimate sum = {0, 0};
    for (int j = 0; j < butcher->stages; j++) {
        const estimate term = product((estimate){row[j], entry_error(butcher, first + j, row[j])}, terms[j]);
        sum = (estimate){sum.value + term.value, sum.error + term.error};
    }
    return sum;
}

static estimate *weights_of(const forest *all, int place)
{
    return all->weights + 2 * (size_t)place * (size_t)all->butcher->stages;
}

static void list_trees(tree *trees, int order)
{
    if (order == 1)
        trees[0] = (tree){0, TREES_UP_TO[HIGHEST_PROVED_ORDER], 0, 1, 1};
    tree *next = trees + TREES_UP_TO[order - 1];
    for (int size = 1; size < order; size++) {
        for (int b = TREES_UP_TO[size - 1]; b < TREES_UP_TO[size]; b++) {
            for (int t = TREES_UP_TO[order - size - 1]; t < TREES_UP_TO[order - size]; t++) {
                const int repeats = trees[t].branch == b ? trees[t].repeats + 1 : 1;
                if (b <= trees[t].branch)
                    *next++ = (tree){t, b, repeats, trees[t].density * trees[b].density * order / (order - size),
                                     trees[t].symmetry * trees[b].symmetry * repeats};
            }
        }
    }
}

/* Lists the trees of an order, and readies those of the order before to be their branches. */
static bool grow(forest *all, int order)
{
    const int stages = all->butcher->stages;
    tree *trees = realloc(all->trees, (size_t)TREES_UP_TO[order] * sizeof *trees);
    all->trees = trees ? trees : all->trees;
    estimate *weights = realloc(all->weights, 2 * (size_t)TREES_UP_TO[order] * (size_t)stages * sizeof *weights);
    all->weights = weights ? weights : all->weights;
    if (!trees || !weights)
        return false;
    for (int t = order > 1 ? TREES_UP_TO[order - 2] : 0; t < TREES_UP_TO[order - 1]; t++)
        for (int i = 0, first = 0; i < stages; i++, first += stages)
            weights_of(all, t)[stages + i] =
                weighted_sum(all->butcher, all->butcher->a + first, first, weights_of(all, t));
    list_trees(trees, order);
    for (int t = TREES_UP_TO[order - 1]; t < TREES_UP_TO[order]; t++)
        for (int i = 0; i < stages; i++)
            weights_of(all, t)[i] =
                t == 0 ? (estimate){1, 0}
                       : product(weights_of(all, trees[t].trunk)[i], weights_of(all, trees[t].branch)[stages + i]);
    return true;
}

/* Writes the factors of a tree whose root has the index `root`. A leaf is a sum over a row, which is that row's c. */
static void write_factors(const tree *trees, int place, char root, char *last_index, order_proof *proof)
{
    while (place > 0) {
        const tree *t = &trees[place];
        char *end = proof->failed + strlen(proof->failed);
        const size_t room = sizeof proof->failed - (size_t)(end - proof->failed);
        if (t->branch > 0) {
            const char index = ++*last_index;
            (void)snprintf(end, room, " a_%c%c", root, index);
            write_factors(trees, t->branch, index, last_index, proof);
        } else if (t->repeats > 1) {
            (void)snprintf(end, room, " c_%c^%d", root, t->repeats);
        } else {
            (void)snprintf(end, room, " c_%c", root);
        }
        for (int written = t->branch > 0 ? 1 : t->repeats; written > 0; written--)
            place = trees[place].trunk;
    }
}

/* Returns whether all the conditions of this order hold. */
static bool test_order(const forest *all, int order, int row, order_proof *proof)
{
    const tableau *butcher = all->butcher;
    const double *b = row == ROW_B ? butcher->b : row == ROW_EMBEDDED ? butcher->embedded : butcher->embedded_low;
    bool holds = true;
    proof->error_norm = 0;
    for (int t = TREES_UP_TO[order - 1]; t < TREES_UP_TO[order]; t++) {
        const estimate sum = weighted_sum(butcher, b, (butcher->stages + row) * butcher->stages, weights_of(all, t));
        const double density = all->trees[t].density;
        const double miss = fabs(sum.value - 1 / density);
        const bool fails = miss > sum.error;
        proof->error_norm = hypot(proof->error_norm, miss / all->trees[t].symmetry);
        holds = holds && !fails && miss <= LARGEST_MISS / density;
        if (fails && proof->is_lower_bound) {
            proof->is_lower_bound = false;
            proof->value = sum.value;
            proof->density = density;
            (void)snprintf(proof->failed, sizeof proof->failed, "sum b_i");
            write_factors(all->trees, t, 'i', &(char){'i'}, proof);
        }
    }
    return holds;
}

sb_status sb_prove_order(const tableau *butcher, int row, order_proof *proof)
{
    *proof = (order_proof){.is_lower_bound = true};
    forest all = {.butcher = butcher};
    bool has_memory = true;
    for (int order = 1; order <= HIGHEST_PROVED_ORDER; order++) {
        has_memory = grow(&all, order);
        if (!has_memory || !test_order(&all, order, row, proof))
            break;
        proof->order = order;
        proof->conditions = TREES_UP_TO[order];
    }
    free(all.trees);
    free(all.weights);
    return has_memory ? SB_OK : SB_NO_MEMORY;
}
