#include "cli/check/baseline.h"

#include <string.h>

#include "cli/base/memory.h"

static const char FORMAT_NAME[] = "stepbench-baseline";

const char *const error_names[] = {"error", "final_error", "energy_error"};

static void *keep_json(size_t size)
{
    return keep(size, 1);
}

static void leave_json(void *block)
{
    (void)block;
}

/* With kept memory, Jansson cannot fail to allocate, and needs no reference counting. */
baseline empty_baseline(void)
{
    json_set_alloc_funcs(keep_json, leave_json);
    return (baseline){.settings = json_object()};
}

const record *find_record(const baseline *recorded, const char *problem_name, const char *method)
{
    for (size_t i = 0; i < recorded->count; i++)
        if (strcmp(recorded->records[i].problem, problem_name) == 0 && strcmp(recorded->records[i].method, method) == 0)
            return &recorded->records[i];
    return NULL;
}

static _Noreturn void refuse_baseline(const char *path, const char *where, const char *fault)
{
    fail(EXIT_BAD_INPUT, "the baseline %s is damaged: %s: %s. It is left as it is.", path, where, fault);
}

static recorded_run parse_run(const char *path, const char *where, json_t *object)
{
    recorded_run run = {.errors = {[ERROR_ENERGY] = NAN}};
    json_error_t error;
    if (json_unpack_ex(object, &error, JSON_STRICT, "{s:F, s:F, s:F, s:F, s?F, s?F}", "dt", &run.dt, "error",
                       &run.errors[ERROR_LARGEST], "final_error", &run.errors[ERROR_FINAL], "round_off",
                       &run.round_off[ERROR_LARGEST], "energy_error", &run.errors[ERROR_ENERGY], "energy_round_off",
                       &run.round_off[ERROR_ENERGY]) != 0)
        refuse_baseline(path, where, error.text);
    run.round_off[ERROR_FINAL] = run.round_off[ERROR_LARGEST];
    for (int kind = 0; kind < ERROR_KINDS; kind++)
        if (!(run.dt > 0) || run.errors[kind] < 0 || run.round_off[kind] < 0)
            refuse_baseline(path, where, "a dt or an error is out of range");
    return run;
}

static recorded_tolerance parse_tolerance(const char *path, const char *where, json_t *object)
{
    recorded_tolerance run = {.force_evals = NAN};
    json_error_t error;
    if (json_unpack_ex(object, &error, JSON_STRICT, "{s:F, s:F, s:F, s:F, s?F}", "rtol", &run.rtol, "atol", &run.atol,
                       "error", &run.error, "round_off", &run.round_off, "force_evals", &run.force_evals) != 0)
        refuse_baseline(path, where, error.text);
    if (!(run.rtol > 0) || run.atol < 0 || run.error < 0 || run.round_off < 0 || run.force_evals < 0)
        refuse_baseline(path, where, "a tolerance, an error or a count is out of range");
    return run;
}

static size_t count_runs(const char *path, const char *where, const json_t *runs)
{
    if (json_array_size(runs) == 0 || json_array_size(runs) > MAX_LIST_LENGTH)
        refuse_baseline(path, where, "it has no runs, or too many");
    return json_array_size(runs);
}

static record parse_record(const char *path, const char *problem_name, const char *method, json_t *object)
{
    const char *where = text_of("%s on %s", shortened(method, 60), shortened(problem_name, 60));
    record entry = {.problem = problem_name, .method = method, .order = NAN};
    json_t *adaptive = json_object_get(object, "adaptive");
    for (size_t i = 0; adaptive && i < count_runs(path, where, adaptive); i++)
        APPEND(entry.adaptive, entry.adaptive_count, parse_tolerance(path, where, json_array_get(adaptive, i)));
    if (adaptive && json_object_size(object) == 1)
        return entry;

    const char *verdict = NULL;
    json_t *runs = NULL;
    json_error_t error;
    if (json_unpack_ex(object, &error, JSON_STRICT, "{s:s, s?F, s:o, s?o}", "verdict", &verdict, "order", &entry.order,
                       "runs", &runs, "adaptive", &adaptive) != 0)
        refuse_baseline(path, where, error.text);
    while (entry.verdict <= SB_UNSTABLE && strcmp(sb_verdict_name(entry.verdict), verdict) != 0)
        entry.verdict++;
    if (entry.verdict > SB_UNSTABLE || (entry.verdict == SB_CONVERGES) == isnan(entry.order))
        refuse_baseline(path, where, "its verdict is unknown, or does not fit its order");
    for (size_t i = 0; i < count_runs(path, where, runs); i++)
        APPEND(entry.runs, entry.run_count, parse_run(path, where, json_array_get(runs, i)));
    return entry;
}

baseline parse_baseline(const char *path, buffer content)
{
    baseline recorded = empty_baseline();
    const size_t mark = strncmp(content.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *root = json_loadb(content.data + mark, content.size - mark, JSON_REJECT_DUPLICATES, &error);
    if (!root)
        refuse_baseline(path, text_of("line %d", error.line), error.text);
    const char *format = json_string_value(json_object_get(root, "format"));
    const double version = json_number_value(json_object_get(root, "version"));
    if (version > BASELINE_VERSION)
        fail(EXIT_BAD_INPUT,
             "the baseline %s has format version %g, from a later stepbench; this one reads version %d. It is "
             "left as "
             "it is.",
             path, version, BASELINE_VERSION);
    json_t *all = json_object_get(root, "problems");
    if (!format || strcmp(format, FORMAT_NAME) != 0 || version != BASELINE_VERSION || json_object_size(all) == 0)
        refuse_baseline(path, "at the top", "it needs a format, a version and some problems");
    recorded.is_from_first_release = !json_object_get(root, "catalogue");

    const char *problem_name;
    json_t *problem_object;
    json_object_foreach (all, problem_name, problem_object) {
        json_t *settings = json_object_get(problem_object, "settings");
        json_t *by_method = json_object_get(problem_object, "methods");
        if (!json_is_object(settings) || json_object_size(by_method) == 0 || json_object_size(problem_object) != 2)
            refuse_baseline(path, shortened(problem_name, 60), "it needs settings and some methods, and nothing else");
        json_object_set_new(recorded.settings, problem_name, settings);
        const char *method;
        json_t *object;
        json_object_foreach (by_method, method, object)
            APPEND(recorded.records, recorded.count, parse_record(path, problem_name, method, object));
    }
    return recorded;
}

json_t *stored_number(double value)
{
    const double largest = 1.79769313486231e308; /* DBL_MAX, rounded down to 15 digits */
    return json_real(isfinite(value) ? fmax(-largest, fmin(value, largest)) : value);
}

static json_t *rounded(double value, int digits)
{
    const double short_value = strtod(text_of("%.*e", digits - 1, value), NULL);
    return stored_number(isinf(short_value) ? copysign(DBL_MAX, value) : short_value);
}

static json_t *tolerances_as_json(const record *entry)
{
    json_t *runs = json_array();
    for (const recorded_tolerance *run = entry->adaptive; run < entry->adaptive + entry->adaptive_count; run++)
        json_array_append_new(runs,
                              json_pack("{s:o, s:o, s:o, s:o, s:o*}", "rtol", stored_number(run->rtol), "atol",
                                        stored_number(run->atol), "error", stored_number(run->error), "round_off",
                                        rounded(run->round_off, 2), "force_evals", stored_number(run->force_evals)));
    return runs;
}

/* Jansson refuses a NaN, which leaves that member out. */
static json_t *record_as_json(const record *entry)
{
    json_t *runs = json_array();
    for (size_t i = 0; i < entry->run_count; i++) {
        const recorded_run *run = &entry->runs[i];
        json_t *object = json_pack("{s:o, s:o}", "dt", stored_number(run->dt), "round_off",
                                   rounded(run->round_off[ERROR_LARGEST], 2));
        for (int kind = 0; kind < ERROR_KINDS; kind++)
            json_object_set_new(object, error_names[kind], stored_number(run->errors[kind]));
        if (!isnan(run->errors[ERROR_ENERGY]))
            json_object_set_new(object, "energy_round_off", rounded(run->round_off[ERROR_ENERGY], 2));
        json_array_append_new(runs, object);
    }
    json_t *whole = entry->run_count == 0 ? json_object()
                                          : json_pack("{s:s, s:o*, s:o}", "verdict", sb_verdict_name(entry->verdict),
                                                      "order", rounded(entry->order, 3), "runs", runs);
    if (entry->adaptive_count > 0)
        json_object_set_new(whole, "adaptive", tolerances_as_json(entry));
    return whole;
}

buffer print_baseline(const baseline *recorded)
{
    json_t *all = json_object();
    for (const record *entry = recorded->records; entry < recorded->records + recorded->count; entry++) {
        if (!json_object_get(all, entry->problem))
            json_object_set_new(
                all, entry->problem,
                json_pack("{s:O, s:{}}", "settings", json_object_get(recorded->settings, entry->problem), "methods"));
        json_object_set_new(json_object_get(json_object_get(all, entry->problem), "methods"), entry->method,
                            record_as_json(entry));
    }
    json_t *root = json_pack("{s:i, s:s, s:i, s:o}", "catalogue", CATALOGUE, "format", FORMAT_NAME, "version",
                             BASELINE_VERSION, "problems", all);
    char *text = text_of("%s\n", json_dumps(root, JSON_INDENT(2) | JSON_SORT_KEYS | JSON_REAL_PRECISION(15)));
    return (buffer){text, strlen(text)};
}
