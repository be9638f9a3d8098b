/* Builds a table's header from a line of names, and adds the units that stand on other lines. */
#include "analysis/log/log_table.h"

void sb_log_split_names(span line, char separator, cells *names)
{
    sb_log_split(line, separator, names);
    if (separator != ' ' || names->count > LOG_MAX_CELLS)
        return;
    int count = 0;
    for (int i = 0; i < names->used; i++) {
        const span name = names->cell[i];
        if (count > 0 && !span_is_empty(name) && is_one_of(*name.begin, "([") && !span_has(name, ','))
            names->cell[count - 1].end = name.end;
        else
            names->cell[count++] = name;
    }
    names->count = names->used = count;
}

/* Whether the names have an angle, and no other position. */
static bool is_table_of_angles(const table *t, const span *names, int count)
{
    bool has_angle = false;
    for (int i = 0; i < count && t->angles_count && !t->state_names; i++) {
        if (sb_log_name(span_of(""), names[i]).quantity == QUANTITY_POSITION)
            return false;
        has_angle |= sb_log_angular_name(names[i]).quantity == QUANTITY_POSITION;
    }
    return has_angle;
}

/* Beside an angle, a bare `v` is its rate, unless it is in metres per second or the table names another. */
static void drop_linear_velocities(header *h)
{
    bool has_rate = false;
    for (int i = 0; i < h->width; i++)
        has_rate |= h->name[i].quantity == QUANTITY_VELOCITY && h->name[i].angular;
    for (column_name *name = h->name; name < h->name + h->width; name++)
        if (name->quantity == QUANTITY_VELOCITY && !name->angular &&
            (has_rate || name->units.length || !lacks_axis(name)))
            name->quantity = QUANTITY_OTHER;
}

static int count_own_roles(const table *t, const span *names, int count)
{
    int roles[QUANTITY_RUN + 1] = {0};
    for (int i = 0; i < count; i++)
        roles[sb_log_own_name(t, names[i]).quantity]++;
    return roles[QUANTITY_TIME] && roles[QUANTITY_POSITION] ? 2 + roles[QUANTITY_POSITION] + roles[QUANTITY_VELOCITY]
                                                            : 0;
}

/* The highest rank among the names. */
static int rank_frame_names(const table *t, const span *names, int count)
{
    int best = 0;
    for (int i = 0; i < count; i++) {
        const column_name name = sb_log_frame_name(t, names[i]);
        best = name.quantity == QUANTITY_TIME && name.subscript > best ? name.subscript : best;
    }
    return best;
}

int sb_log_count_roles(const table *t, const span *names, int count)
{
    if (t->of_frames)
        return rank_frame_names(t, names, count);
    if (t->state_names)
        return count_own_roles(t, names, count);
    const bool angles = is_table_of_angles(t, names, count);
    unsigned roles[QUANTITY_RUN + 1] = {0}; /* Bit 0 marks a name without an axis, and bits 1 to 3 mark x, y and z. */
    for (int i = 0; i < count; i++) {
        const column_name name = angles ? sb_log_angular_name(names[i]) : sb_log_name(span_of(""), names[i]);
        roles[name.quantity] |= 1u << (name.axis + 1);
    }
    if (!roles[QUANTITY_TIME] || !roles[QUANTITY_POSITION])
        return 0;
    const unsigned axes = roles[QUANTITY_POSITION] >> 1 | roles[QUANTITY_VELOCITY] >> 1 << 3;
    return 2 + __builtin_popcount(axes);
}

void sb_log_set_header(table *t, span line, char separator, size_t line_number)
{
    header *h = &t->header;
    memcpy(h->storage, line.begin, span_length(line));
    sb_log_split_names((span){h->storage, h->storage + span_length(line)}, separator, &t->row);
    h->line = line_number;
    h->separator = separator;
    h->width = separator == BY_KEYS ? t->row.count : t->row.used;
    h->unnamed = line_number ? t->row.count - h->width : 0;
    const bool angles = is_table_of_angles(t, separator == BY_KEYS ? t->row.key : t->row.cell, h->width);
    span context = span_of(""); /* the `Position` of `Position: X=1 Y=2` */
    for (int i = 0; i < h->width; i++) {
        h->text[i] = separator == BY_KEYS ? t->row.key[i] : t->row.cell[i];
        const span name = trimmed(h->text[i]);
        if (span_length(name) != 1 || !is_one_of(*name.begin, "xyzXYZ"))
            context = span_of("");
        h->name[i] = t->of_frames     ? sb_log_frame_name(t, name)
                     : t->state_names ? sb_log_own_name(t, name)
                     : angles         ? sb_log_angular_name(name)
                                      : sb_log_name(context, name);
        if (separator == BY_KEYS && span_is_empty(t->row.cell[i]))
            context = name;
    }
    if (angles)
        drop_linear_velocities(h);
}

bool sb_log_set_callers_header(table *t, const char *columns)
{
    if (strlen(columns) > LOG_MAX_LINE_BYTES)
        return sb_log_refuse_for(&t->in, LOG_COLUMNS_UNUSABLE, 0, "is longer than the limit of %d bytes",
                                 LOG_MAX_LINE_BYTES);
    header *h = &t->header;
    sb_log_set_header(t, span_of(columns), ',', 0);
    for (; h->width < t->row.count; h->width++) {
        h->text[h->width] = span_of("");
        h->name[h->width] = sb_log_name(span_of(""), span_of(""));
    }
    for (int i = 0; i < h->width; i++) {
        const column_name name = h->name[i];
        const bool known = is_state(&name) && !name.qualifier;
        if (!known && !span_is_empty(h->text[i]) && !sb_log_is_among(h->text[i], "_ - "))
            return sb_log_refuse_for(&t->in, LOG_COLUMNS_UNKNOWN_NAME, 0, "%s is none of t, %s, or _ to skip a column",
                                     sb_log_excerpt(h->text[i]).text,
                                     t->state_names ? "the model's variables and velocities" : "x, y, z, vx, vy, vz");
    }
    return sb_log_count_roles(t, h->text, h->width) ||
           sb_log_refuse_for(&t->in, LOG_COLUMNS_UNUSABLE, 0, "must name t, and one of %s",
                             t->state_names ? "the model's variables" : "x, y and z");
}

bool sb_log_try_unit_row(table *t, bool may_be_prose)
{
    int known = 0, unknown = 0;
    units found;
    for (int i = 0; i < t->header.width; i++) {
        if (is_state(&t->header.name[i])) {
            known += sb_log_units(t->row.cell[i], &found);
            unknown += found.unknown || (found.degrees && !t->header.name[i].angular);
        }
    }
    if (!known || (may_be_prose && unknown))
        return false;
    for (int i = 0; i < t->header.width; i++) {
        units *u = &t->header.name[i].units;
        sb_log_units(t->row.cell[i], &found);
        if (!is_stated(*u))
            *u = found;
        else if (t->header.line && is_stated(found))
            u->unknown |= u->length != found.length || u->time != found.time || u->degrees != found.degrees;
    }
    return true;
}

void sb_log_take_replaced_units(table *t)
{
    for (int i = 0; i < t->header.width; i++) {
        column_name *name = &t->header.name[i];
        const span text = t->row.cell[i];
        const column_name replaced = name->angular ? sb_log_angular_name(text) : sb_log_name(span_of(""), text);
        const units u = replaced.units;
        const bool suits = (u.length > 0) == (name->quantity != QUANTITY_TIME) &&
                           (u.time > 0) == (name->quantity != QUANTITY_POSITION);
        if (suits && !u.unknown && !is_stated(name->units) && (replaced.qualifier || is_state(&replaced)))
            name->units = u;
    }
}
