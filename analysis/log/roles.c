/* Decides which column is the time, and which are the components of position and velocity. */
#include "analysis/log/log_table.h"

static const char *role_name(const table *t, int role)
{
    static const char *const usual[LOG_COLUMNS] = {"the time", "x", "y", "z", "vx", "vy", "vz"};
    return t->state_names && role != LOG_T ? t->state_names[role - LOG_X] : usual[role];
}

static bool refuse_ambiguous(table *t, span first, span second, const char *role)
{
    return sb_log_refuse_for(&t->in, LOG_AMBIGUOUS_NAMES, t->header.line, "both %s and %s could be %s",
                             sb_log_excerpt(first).text, sb_log_excerpt(second).text, role);
}

static bool units_suit(units *u, quantity q)
{
    if (q == QUANTITY_VELOCITY && !u->length && u->time == UNIT_BASE / 1000) /* `ms^-1` is metres per second */
        u->length = u->time = UNIT_BASE;
    return !u->unknown && !(q == QUANTITY_TIME && u->length) && !(q == QUANTITY_POSITION && u->time);
}

/* Gives a role, such as LOG_VX, to a column or to one part of its tuples. */
static bool assign_role(table *t, int role, int column, int part, int parts)
{
    source *s = &t->source[role];
    const span name = t->header.text[column];
    if (s->present)
        return refuse_ambiguous(t, s->name, name, role_name(t, role));
    const column_name *meaning = &t->header.name[column];
    *s = (source){.present = true,
                  .cell = column + t->indexed,
                  .part = part,
                  .parts = parts,
                  .units = meaning->units,
                  .name = name,
                  .angular = meaning->angular};

    const span rest = sb_log_number(t->row.cell[s->cell]).rest;
    units own;
    if (!parts && span_length(rest) < sizeof s->suffix && sb_log_units(rest, &own)) {
        memcpy(s->suffix, rest.begin, span_length(rest));
        s->units = own;
    }
    return units_suit(&s->units, meaning->quantity) ||
           sb_log_refuse_for(&t->in, LOG_UNKNOWN_UNIT, t->header.line, "%s has a unit that is not known for %s",
                             sb_log_excerpt(name).text, role_name(t, role));
}

/* The number of components in the column's first cell, or 0 if that is no tuple. */
static int tuple_size(const table *t, int column)
{
    span parts[4];
    const span cell = t->row.cell[column + t->indexed];
    const int count = sb_log_split_tuple(cell, parts);
    return count > 1 || parts[0].begin != cell.begin ? count : 0;
}

/* `first_role` is LOG_X or LOG_VX. `first_subscript` is 0 or 1, as the table counts in names such as `pos[0]`. */
static bool assign_components(table *t, int first_role, int column, int first_subscript)
{
    const column_name *name = &t->header.name[column];
    if (!lacks_axis(name)) {
        const int axis = name->axis >= 0 ? name->axis : name->subscript - first_subscript;
        return axis > 2 || assign_role(t, first_role + axis, column, 0, 0);
    }
    const int parts = tuple_size(t, column);
    if (parts > 3)
        return sb_log_refuse(&t->in, t->in.number, "%s has more than three components, or decimal commas",
                             sb_log_excerpt(t->row.cell[column + t->indexed]).text);
    for (int part = 0; part < parts; part++)
        if (!assign_role(t, first_role + part, column, part, parts))
            return false;
    return true;
}

/* A bare `position` is x, and a bare `v` lies along the only axis there is. Beside components, they are magnitudes. */
static int axis_of_scalar(const table *t, int first_role)
{
    const source *position = &t->source[LOG_X], *own = &t->source[first_role];
    if (own[0].present || own[1].present || own[2].present)
        return -1;
    if (first_role == LOG_X)
        return 0;
    const int axes = position[0].present + position[1].present + position[2].present;
    return axes == 1 ? position[1].present + 2 * position[2].present : -1;
}

static bool assign_vector(table *t, quantity q, int first_role, uint32_t qualifier)
{
    const header *h = &t->header;
    int first_subscript = 1;
    for (int i = 0; i < h->width; i++)
        if (h->name[i].quantity == q && h->name[i].subscript == 0)
            first_subscript = 0;
    for (int i = 0; i < h->width; i++)
        if (h->name[i].quantity == q && h->name[i].qualifier == qualifier &&
            !assign_components(t, first_role, i, first_subscript))
            return false;
    const int axis = axis_of_scalar(t, first_role);
    for (int i = 0; i < h->width && axis >= 0; i++) {
        if (h->name[i].quantity != q || h->name[i].qualifier != qualifier || !lacks_axis(&h->name[i]))
            continue;
        if (t->separator == BY_KEYS && span_has(t->row.cell[i], ','))
            return sb_log_refuse(&t->in, t->in.number, "%s could be two components, or have a decimal comma",
                                 sb_log_excerpt(t->row.cell[i]).text);
        if (!assign_role(t, first_role + axis, i, 0, 0))
            return false;
    }
    return true;
}

/* A name without a qualifier is preferred: `x` to `camera_x`. */
static bool has_plain_name(const table *t, quantity q)
{
    bool found = false;
    for (int i = 0; i < t->header.width; i++)
        found |= t->header.name[i].quantity == q && !t->header.name[i].qualifier;
    return found;
}

static bool assign_own_roles(table *t)
{
    const bool plain_time = has_plain_name(t, QUANTITY_TIME);
    for (int i = 0; i < t->header.width; i++) {
        const column_name *name = &t->header.name[i];
        const bool is_time = name->quantity == QUANTITY_TIME;
        if (is_state(name) && !(is_time && plain_time && name->qualifier) &&
            !assign_role(t, is_time ? LOG_T : LOG_X + name->axis, i, 0, 0))
            return false;
    }
    return true;
}

bool sb_log_assign_roles(table *t)
{
    if (t->state_names)
        return assign_own_roles(t);
    header *h = &t->header;
    const bool plain_time = has_plain_name(t, QUANTITY_TIME), plain_position = has_plain_name(t, QUANTITY_POSITION);
    int first = -1; /* the first column of the position; the others must have its qualifier */
    for (int i = 0; i < h->width; i++) {
        column_name *name = &h->name[i];
        if (t->separator == BY_KEYS && lacks_axis(name) && span_is_empty(t->row.cell[i]))
            name->quantity = QUANTITY_OTHER; /* the `Position:` of `Position: X=1` */
        if (name->quantity == QUANTITY_TIME && !(plain_time && name->qualifier) && !assign_role(t, LOG_T, i, 0, 0))
            return false;
        if (name->quantity != QUANTITY_POSITION || (plain_position && name->qualifier))
            continue;
        if (first < 0)
            first = i;
        if (name->qualifier != h->name[first].qualifier)
            return refuse_ambiguous(t, h->text[first], h->text[i], "the position");
    }
    const uint32_t qualifier = first < 0 ? 0 : h->name[first].qualifier;
    if (!assign_vector(t, QUANTITY_POSITION, LOG_X, qualifier) ||
        !assign_vector(t, QUANTITY_VELOCITY, LOG_VX, has_plain_name(t, QUANTITY_VELOCITY) ? 0 : qualifier))
        return false;
    const source *s = t->source;
    return (s[LOG_T].present && (s[LOG_X].present || s[LOG_Y].present || s[LOG_Z].present)) ||
           sb_log_refuse_for(&t->in, LOG_NO_TIME_OR_POSITION, h->line, "found no time and position in the header");
}
