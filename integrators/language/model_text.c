/* Gives a model's names their meanings, and makes its programs. */
#include <stdlib.h>

#include "integrators/graph/operations.h"
#include "integrators/graph/rates.h"
#include "integrators/language/condition_text.h"
#include "integrators/language/force_text.h"
#include "integrators/language/model_lines.h"

typedef struct reader {
    sb_model *made;
    model_lines lines;
    graph g;
    scope names;     /* gives nodes, for the parser */
    scope state;     /* gives places in the state */
    scope settings;  /* gives the setting that takes effect */
    char *free_text; /* the unused part of the model's `names` */
    int *results;    /* room for a state and a force */
    model_conditions *conditions;
    mistake found;
    const model_setting *culprit; /* of the model's own */
} reader;

static const char *keep_name(reader *r, const char *prefix, span name, const char *suffix)
{
    char *const kept = r->free_text;
    const span parts[] = {span_of(prefix), name, span_of(suffix)};
    for (const span *part = parts; part < parts + 3; r->free_text += part++->length)
        memcpy(r->free_text, part->start, part->length);
    *r->free_text++ = '\0';
    return kept;
}

static void name_place(reader *r, const char *name, int place)
{
    sb_bind(&r->state, span_of(name), place);
    sb_bind(&r->names, span_of(name), sb_leaf(&r->g, OP_INPUT, place));
}

static void name_state(reader *r)
{
    sb_model *made = r->made;
    const int positions = r->lines.shape.positions;
    for (const model_line *line = r->lines.items; line < r->lines.items + r->lines.count; line++) {
        if (line->variable < 0)
            continue;
        const int last = positions + line->variable;
        const int first = line->kind == LINE_SECOND_ORDER ? line->variable : last;
        made->state_lines[first] = made->state_lines[last] = line->number;
        name_place(r, made->state_names[first] = keep_name(r, "", line->name, ""), first);
        if (first == last)
            continue;
        name_place(r, made->state_names[last] = keep_name(r, "v", line->name, ""), last);
        name_place(r, keep_name(r, "", line->name, "'"), last);
        const int rival = sb_look_up(&r->lines.defined, span_of(made->state_names[last]));
        if (rival >= 0)
            report(&r->found, "this name is taken by the velocity of a second-order variable; choose another",
                   r->lines.items[rival].name);
    }
}

static void name_walls(reader *r)
{
    static const char *const walls[][2] = {{"xmin", "xmax"}, {"ymin", "ymax"}, {"zmin", "zmax"}};
    const char **names = r->made->wall_names;
    for (int axis = 0; axis < 3; axis++) {
        const int place = sb_look_up(&r->state, (span){walls[axis][0], 1});
        if (place < 0 || place >= r->lines.shape.positions)
            continue;
        names[place] = walls[axis][0];
        names[3 + place] = walls[axis][1];
        names[6] = "restitution";
        names[7] = "rest_speed";
    }
}

static void refuse_setting(reader *r, const model_setting *setting, const char *message)
{
    r->culprit = r->found.message ? r->culprit : setting;
    report(&r->found, message, (span){r->made->text, 0});
}

static void find_role(reader *r, size_t index)
{
    model_setting *setting = &r->made->settings[index];
    *setting = (model_setting){setting->name, setting->value, setting->varies, .slot = -1};
    span name = span_of(setting->name);
    setting->place = sb_look_up(&r->state, name);
    if (setting->place >= 0) {
        setting->role = ROLE_START;
        name = span_of(r->made->state_names[setting->place]); /* x' and vx are one setting */
    } else if (!is_name(name)) {
        refuse_setting(r, setting,
                       strstr(setting->name, "(0)") ? "write a start without the (0), as y = 1 or y' = 2"
                                                    : "this is neither a velocity nor a name of a to z, digits and _");
    } else if (spells(name, "t") || spells(name, "pi")) {
        refuse_setting(r, setting, "this name already has a meaning; choose another");
    } else if (sb_look_up(&r->lines.defined, name) >= 0) {
        refuse_setting(r, setting, "this is a helper, which the model computes; to set it, move its line to [set]");
    }
    for (int wall = 0; wall < WALL_SETTINGS && setting->place < 0; wall++) {
        if (r->made->wall_names[wall] && spells(name, r->made->wall_names[wall])) {
            setting->role = ROLE_WALL;
            setting->place = wall;
        }
    }
    const int earlier = sb_look_up(&r->settings, name);
    if (earlier >= 0) {
        r->made->settings[earlier].role = ROLE_OVERRIDDEN;
        r->made->settings[earlier].overridden_by = index;
    }
    sb_bind(&r->settings, name, (int)index);
}

static void mark_settings_read(reader *r, span formula)
{
    for (span name; sb_take_name(&formula, &name);)
        if (sb_look_up(&r->settings, name) >= 0)
            r->made->settings[sb_look_up(&r->settings, name)].is_read = true;
}

static void bind_parameters(reader *r)
{
    sb_model *made = r->made;
    for (const model_line *line = r->lines.items; line < r->lines.items + r->lines.count; line++)
        mark_settings_read(r, line->formula);
    for (int i = 0; i < EVENT_ACTIONS; i++)
        mark_settings_read(r, span_of(r->conditions->text[i] ? r->conditions->text[i] : ""));
    int slots = 0;
    for (int varies = 1; varies >= 0; varies--) {
        for (model_setting *each = made->settings; each < made->settings + made->setting_count; each++) {
            if (!each->is_read || each->role == ROLE_START || each->varies != varies)
                continue;
            if (slots < SB_MAX_PARAMETERS)
                made->parameter_names[each->slot = slots++] = each->name;
            else if (varies)
                refuse_setting(r, each, "the parameters that vary are past the limit of 32");
            sb_bind(&r->names, span_of(each->name),
                    each->slot < 0 ? sb_constant(&r->g, each->value) : sb_leaf(&r->g, OP_PARAMETER, each->slot));
        }
    }
    sb_bind(&r->names, span_of("t"), sb_leaf(&r->g, OP_TIME, 0));
}

static sb_status finish_force(reader *r)
{
    for (const model_line *line = r->lines.items; line < r->lines.items + r->lines.count; line++)
        if (line->variable >= 0)
            r->results[line->variable] = line->value;
    const int no_damping = sb_constant(&r->g, 0);
    return sb_finish_force(&r->g, r->lines.shape, (const int *[]){r->results, r->results, &no_damping},
                           &r->made->force);
}

static sb_status finish_invariants(reader *r)
{
    int values[MAX_INVARIANTS];
    int count = 0;
    for (const model_line *line = r->lines.items; line < r->lines.items + r->lines.count; line++) {
        if (line->kind != LINE_INVARIANT)
            continue;
        bool is_taken = sb_look_up(&r->state, line->name) >= 0;
        for (int i = 0; i < count; i++)
            is_taken |= spells(line->name, r->made->invariant_names[i]);
        if (is_taken)
            report(&r->found, "a variable, a velocity or another invariant has this name already", line->name);
        r->made->invariant_names[count] = keep_name(r, "", line->name, "");
        r->made->invariant_lines[count] = line->number;
        values[count++] = line->value;
    }
    return count ? sb_graph_finish(&r->g, values, count, &r->made->invariants) : SB_OK;
}

/* Puts each variable's exact value in `values`. Returns the first line of [exact], or NULL. */
static const model_line *gather_exact(reader *r, int *values)
{
    const model_line *first = NULL;
    bool *reads_state = calloc((size_t)r->g.count + 1, sizeof *reads_state);
    r->g.out_of_memory |= !reads_state;
    for (int i = 1; reads_state && i < r->g.count; i++) {
        const node *n = &r->g.nodes[i];
        reads_state[i] = n->op == OP_INPUT || reads_state[n->in[0]] || reads_state[n->in[1]] || reads_state[n->in[2]];
    }
    for (int i = 0; i < r->lines.shape.velocities; i++)
        values[i] = -1;
    for (const model_line *line = r->lines.items; reads_state && line < r->lines.items + r->lines.count; line++) {
        if (line->kind != LINE_EXACT)
            continue;
        first = first ? first : line;
        const int defined = sb_look_up(&r->lines.defined, line->name);
        const int variable = defined < 0 ? -1 : r->lines.items[defined].variable;
        if (variable < 0 || values[variable] >= 0)
            report(&r->found, "[exact] gives each variable once, and nothing else: no velocity, and no helper",
                   line->name);
        else if (reads_state[line->value])
            report(&r->found, "[exact] may use t and the parameters, but no variable", line->name);
        else
            values[variable] = line->value;
    }
    for (const model_line *line = r->lines.items; first && line < r->lines.items + r->lines.count; line++)
        if (line->variable >= 0 && values[line->variable] < 0)
            report(&r->found, "[exact] must give every variable, but it lacks this one", line->name);
    free(reads_state);
    return first;
}

/* The results are the positions, the velocities, and the velocities' rates. */
static sb_status finish_exact(reader *r)
{
    const size_t positions = (size_t)r->lines.shape.positions, variables = (size_t)r->lines.shape.velocities;
    int *velocities = r->results + positions;
    const model_line *first = gather_exact(r, velocities);
    if (!first || r->found.message)
        return SB_OK;
    r->made->exact_line = first->number;
    memcpy(r->results, velocities, positions * sizeof(int));
    sb_differentiate_in_time(&r->g, velocities, positions);
    memcpy(velocities + variables, velocities, variables * sizeof(int));
    sb_differentiate_in_time(&r->g, velocities + variables, variables);
    return sb_graph_finish(&r->g, r->results, (int)(positions + 2 * variables), &r->made->exact);
}

static sb_status read_conditions(reader *r)
{
    for (const model_line *line = r->lines.items; line < r->lines.items + r->lines.count; line++)
        if (line->kind == LINE_INVARIANT && sb_look_up(&r->names, line->name) < 0)
            sb_bind(&r->names, line->name, line->value);
    sb_status status = SB_OK;
    for (int i = 0; i < EVENT_ACTIONS && status == SB_OK; i++) {
        const char *text = r->conditions->text[i];
        mistake found = {0};
        if (text)
            status = sb_read_condition(&r->names, r->lines.shape, span_of(text), &r->conditions->made[i], &found);
        if (found.message)
            r->conditions->error =
                (sb_formula_error){found.message, i, (size_t)(found.word.start - text), found.word.length};
    }
    return status;
}

static bool allocate(reader *r, const model_setting *settings)
{
    sb_model *made = r->made;
    const size_t width = state_size(r->lines.shape);
    size_t text = 1;
    for (size_t i = 0; i < r->lines.count; i++)
        text += 3 * (r->lines.items[i].name.length + 2);
    made->names = r->free_text = malloc(text);
    made->state_names = calloc(width + 1, sizeof *made->state_names);
    made->state_lines = calloc(width + 1, sizeof *made->state_lines);
    made->settings = calloc(made->setting_count + 1, sizeof *settings);
    r->results = calloc(2 * width + 1, sizeof(int));
    for (size_t i = 0; made->settings && i < made->setting_count; i++)
        made->settings[i] = settings[i];
    return made->names && made->state_names && made->state_lines && made->settings && r->results;
}

static sb_status read_model(reader *r, const model_setting *settings)
{
    sb_split_model(r->made->text, &r->lines, &r->found);
    if (r->found.message || r->g.out_of_memory || !allocate(r, settings))
        return r->found.message ? SB_INVALID : SB_NO_MEMORY;
    name_state(r);
    name_walls(r);
    for (size_t i = 0; i < r->made->setting_count; i++)
        find_role(r, i);
    bind_parameters(r);
    for (size_t i = 0; i < r->lines.count; i++)
        sb_parse_model_line(&r->lines, &r->lines.items[i], &r->names, &r->found);
    if (r->found.message || r->g.out_of_memory)
        return SB_INVALID;
    sb_status status = finish_force(r);
    if (status == SB_OK)
        status = finish_invariants(r);
    if (status == SB_OK)
        status = finish_exact(r);
    if (status == SB_OK && !r->found.message)
        status = read_conditions(r);
    if (status == SB_OK && !(r->made->node_values = calloc((size_t)r->g.count + 1, sizeof(double))))
        status = SB_NO_MEMORY;
    return r->found.message ? SB_INVALID : status;
}

static model_error describe_mistake(const reader *r, const model_setting *settings)
{
    const span word = r->found.word;
    model_error error = {r->found.message,
                         line_of(r->made->text, word),
                         (size_t)(word.start - r->made->text),
                         word.length,
                         r->culprit ? &settings[r->culprit - r->made->settings] : NULL,
                         strcmp(r->found.message, "unknown name") == 0};
    if (error.is_unknown_name && end_of(word)[-1] == '\'') {
        error.message = "a formula may use the first derivative of a second-order variable, and no other; to use a "
                        "rate twice, give it a helper's name";
        error.is_unknown_name = false;
    }
    return error;
}

sb_status sb_model_create(const char *text, const model_setting *settings, size_t setting_count, sb_model **made,
                          model_error *error)
{
    return sb_model_create_with(text, settings, setting_count, &(model_conditions){0}, made, error);
}

sb_status sb_model_create_with(const char *text, const model_setting *settings, size_t setting_count,
                               model_conditions *conditions, sb_model **made, model_error *error)
{
    reader r = {.made = calloc(1, sizeof(sb_model)), .conditions = conditions};
    *made = NULL;
    if (!r.made)
        return SB_NO_MEMORY;
    r.made->text = text;
    r.made->setting_count = setting_count;
    r.names.nodes = r.state.nodes = r.settings.nodes = r.lines.defined.nodes = &r.g;
    sb_status status = read_model(&r, settings);
    status = r.g.out_of_memory ? SB_NO_MEMORY : status;
    if (status == SB_INVALID && r.found.message)
        *error = describe_mistake(&r, settings);
    sb_model_lines_free(&r.lines);
    sb_scope_free(&r.names);
    sb_scope_free(&r.state);
    sb_scope_free(&r.settings);
    sb_graph_free(&r.g);
    free(r.results);
    if (status == SB_OK)
        *made = r.made;
    else
        sb_model_destroy(r.made);
    return status;
}

void sb_model_destroy(sb_model *system)
{
    if (!system)
        return;
    sb_formula_destroy(system->force);
    sb_program_free(&system->invariants);
    sb_program_free(&system->exact);
    free(system->state_names);
    free(system->state_lines);
    free(system->settings);
    free(system->names);
    free(system->node_values);
    free(system);
}

void sb_model_evaluate(const sb_model *system, const program *code, double t, const double *state,
                       const double *parameters, double *results)
{
    double *values = system->node_values;
    for (int i = 0; i < code->count; i++) {
        const node *n = &code->nodes[i];
        switch (n->op) {
        case OP_CONSTANT: values[i] = n->value; break;
        case OP_INPUT: values[i] = state[n->index]; break;
        case OP_PARAMETER: values[i] = parameters[n->index]; break;
        case OP_TIME: values[i] = t; break;
        default: values[i] = sb_compute(n->op, values[n->in[0]], values[n->in[1]], values[n->in[2]]);
        }
    }
    for (int i = 0; i < code->result_count; i++)
        results[i] = values[code->results[i]];
}
