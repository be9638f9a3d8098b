/* Which columns of a profiler's table may hold the lengths of the frames. */
#include "analysis/log/log_table.h"

/* Each list is in the form that sb_log_is_among takes. */
static const char plain_words[] = "frametime frametimes dt delta deltatime Δt timestep presents ";
static const char length_words[] = "time times duration length interval ";
static const char vague_words[] = "t timestamp elapsed ";
static const char ignored_words[] = "in per between ";
/* `frame start time` and `max frame time` are no frame's length. */
static const char other_words[] = "start end begin max avg average mean median index number count x y z ";
/* PresentMon logs every program that draws, and these tell them apart. */
static const char source_names[] = "application processid swapchainaddress ";

static bool is_spelt(span text, const char *name)
{
    for (; text.begin < text.end && to_lower(*text.begin) == to_lower(*name); text.begin++)
        name++;
    return span_is_empty(text) && !*name;
}

column_name sb_log_frame_name(const table *t, span name)
{
    column_name found = {.axis = -1};
    bool plain = false, frame = false, length = false, vague = false, other = false, qualified = false;
    bool bracketed = false;
    name = trimmed(name);
    /* Such a name is several, which another separator will split. */
    for (const char *at = name.begin; at < name.end && !t->frame_column; at++)
        if (is_one_of(*at, t->blanks_separate ? ",;|\t " : ",;|\t") && !span_has((span){name.begin, at}, '(') &&
            !(at[0] == ' ' && is_one_of(at[1], "([")))
            return found;
    for (span text = name, word; sb_log_next_word(&text, &word, &bracketed);) {
        units stated;
        if (sb_log_is_among(word, ignored_words))
            continue;
        if (sb_log_units(word, &stated) && !stated.length) {
            found.units.unknown |= found.units.time != 0;
            found.units.time = stated.time;
        } else if (sb_log_is_among(word, "msbetweenpresents ")) { /* in one letter case, it has no humps to split at */
            plain = true;
            found.units.time = UNIT_BASE / 1000;
        } else if (sb_log_is_among(word, "fps hz rate framerate ")) { /* so that a column of rates is refused */
            vague = found.units.unknown = true;
        } else if (sb_log_is_among(word, plain_words)) {
            plain = true;
        } else if (sb_log_is_among(word, "frame frames ")) {
            frame = true;
        } else if (sb_log_is_among(word, length_words)) {
            length = true;
        } else if (sb_log_is_among(word, vague_words)) {
            vague = true;
        } else {
            other |= sb_log_is_among(word, other_words);
            *(bracketed ? &found.units.unknown : &qualified) = true;
        }
    }
    const bool has_unit = found.units.time != 0;
    if (t->frame_column)
        found.subscript = is_spelt(name, t->frame_column) ? FRAME_NAME_PLAIN : 0;
    else if (!other && (plain || (frame && !vague && (length || has_unit))))
        found.subscript = qualified ? FRAME_NAME_QUALIFIED : FRAME_NAME_PLAIN;
    else if (!qualified && (length || vague || has_unit))
        found.subscript = FRAME_NAME_VAGUE;
    found.quantity = found.subscript                       ? QUANTITY_TIME
                     : sb_log_is_among(name, source_names) ? QUANTITY_RUN
                                                           : QUANTITY_OTHER;
    return found;
}
