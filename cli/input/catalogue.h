/* The methods and problems that the user can name: ours, and then the plug-ins'. */
#pragma once

#include "analysis/internal/problem.h"
#include "cli/input/options.h"

typedef struct methods {
    const sb_method **items;
    size_t count;
} methods;

typedef struct problems {
    const problem **items;
    size_t count;
} problems;

methods known_methods(void);
problems known_problems(void);

/* The tails of those lists. */
methods plugin_methods(void);
problems plugin_problems(void);

void add_method(const sb_method *method);
void add_problem(const problem *kind);

/* A plug-in may not take another plug-in's name, nor one of the first release. It may take one that was built in later,
 * so that a new release breaks no plug-in, and then it takes the built-in one's place. */
bool is_name_taken(const char *name);

/* The known methods, less those whose place a plug-in took, and perhaps less those that the first release lacked. */
methods offered_methods(bool as_first_released);
problems offered_problems(void);

/* NULL if there is none. An exact match wins over one in another letter case. */
const sb_method *find_method(const char *name);
const problem *find_problem(const char *name);

/* For suggestions. */
words method_names(void);
words problem_names(void);

/* By its name, or by the path of its file. Fails with status 2 if there is none. */
const sb_method *named_method(const given *use, const char *name);

/* Its place in the catalogue, or after it among the method files. That decides its colour. */
size_t method_index(const sb_method *method);

/* Stands for `run --method reference`, and cannot step. */
extern const sb_method reference_method;
