/* What a column's name says: its quantity, axis and units. A name is a bag of words, so `X Velocity`, `vel.x` and
 * `v_{x}` are the same. */
#include "analysis/log/log_text.h"

/* Each list is in the form that sb_log_is_among takes. */
static const char time_words[] = "t time times zeit temps tiempo tempo ";
/* These also count as qualifiers, so that a plain `time` is preferred. */
static const char vague_time_words[] = "timestamp elapsed clock ";
static const char position_words[] = "pos position positions loc location coord coordinate translation displacement ";
static const char velocity_words[] = "v vel velo velocity velocities linvel dot geschwindigkeit ";
static const char run_words[] = "method particle run id body object entity trial track ";
static const char ignored_words[] = "per in of linear component transform rb rigidbody ";
/* Any of these makes a column something else: `target_x` is not the position, and `delta time` is not the time. */
static const char other_quantity_words[] =
    "a acc accel acceleration f force g gravity j jerk momentum impulse torque energy d dt delta diff step steps frame "
    "frames tick ticks rot rotation angle angular ang omega w q quat quaternion euler orientation deg gyro gyroscope "
    "magnetic field scale size err error exact ref reference analytic expected target wind std sigma max end cpu ";

static const char angle_words[] = "theta θ Θ ϑ th phi φ ϕ angle ang winkel ";
static const char angular_velocity_words[] = "omega ω w angvel thetadot dtheta dθ θ\u0307 ";
static const char degree_words[] = "deg degs degree degrees ° º ";

static const struct {
    const char *words;
    units units;
} unit_words[] = {
    {"s sec secs second seconds ", {.time = UNIT_BASE}},
    {"ms msec msecs millis millisecond milliseconds ", {.time = UNIT_BASE / 1000}},
    {"us usec micros microsecond microseconds ", {.time = 1000}},
    {"ns nsec nanos nanosecond nanoseconds ", {.time = 1}},
    {"min mins minute minutes ", {.time = 60 * UNIT_BASE}},
    {"h hr hour hours ", {.time = 3600 * UNIT_BASE}},
    {"m meter meters metre metres ", {.length = UNIT_BASE}},
    {"px pixel pixels u unit units rad ", {.length = UNIT_BASE}}, /* taken as they are */
    {"km kilometers kilometres ", {.length = 1000 * UNIT_BASE}},
    {"cm centimeters centimetres ", {.length = UNIT_BASE / 100}},
    {"mm millimeters millimetres ", {.length = UNIT_BASE / 1000}},
    {"um ", {.length = 1000}},
    {"nm ", {.length = 1}},
    {"ft foot feet ", {.length = 304800000}},
    {"inch inches ", {.length = 25400000}},
    {"mps ", {.length = UNIT_BASE, .time = UNIT_BASE}},
    {"kph kmh kmph ", {.length = 1000 * UNIT_BASE, .time = 3600 * UNIT_BASE}},
    {"mph ", {.length = 1609344000000, .time = 3600 * UNIT_BASE}},
};

enum { LONGEST_NAME = 200 };

bool sb_log_is_among(span word, const char *list)
{
    for (; *list; list++) {
        const char *at = word.begin;
        for (; at < word.end && *list != ' ' && *list == to_lower(*at); at++)
            list++;
        if (at == word.end && *list == ' ')
            return true;
        while (*list != ' ')
            list++;
    }
    return false;
}

static bool is_upper(char c)
{
    return c != to_lower(c);
}

/* Words end at punctuation, between letters and digits, and at the humps of camelCase. */
bool sb_log_next_word(span *text, span *word, bool *bracketed)
{
    const char *at = text->begin, *end = text->end;
    for (; at < end && !is_letter(*at) && !is_digit(*at); at++)
        if (is_one_of(*at, "()[]"))
            *bracketed = is_one_of(*at, "([");
    if (at == end)
        return false;
    word->begin = at++;
    for (; at < end && (is_digit(*word->begin) ? is_digit(*at) : is_letter(*at)); at++)
        if (is_upper(*at) && (!is_upper(at[-1]) || (at + 1 < end && is_letter(at[1]) && !is_upper(at[1]))))
            break;
    word->end = text->begin = at;
    return true;
}

static bool take_unit(span word, bool bracketed, units *u)
{
    if (bracketed && !u->length && !u->time && sb_log_is_among(word, "in "))
        word = span_of("inch");
    if ((u->length || u->time) && sb_log_is_among(word, "1 per ")) /* m s^-1 */
        return true;
    for (size_t i = 0; i < sizeof unit_words / sizeof *unit_words; i++) {
        if (!sb_log_is_among(word, unit_words[i].words))
            continue;
        const units found = unit_words[i].units;
        u->unknown |= (found.length && u->length) || (found.time && u->time);
        u->length = found.length ? found.length : u->length;
        u->time = found.time ? found.time : u->time;
        return true;
    }
    return false;
}

static bool take_angle_unit(span word, units *u)
{
    const bool degrees = sb_log_is_among(word, degree_words);
    if (!degrees && !sb_log_is_among(word, "rad rads radian radians "))
        return false;
    u->unknown |= u->length != 0;
    u->length = UNIT_BASE;
    u->degrees = degrees;
    return true;
}

bool sb_log_units(span text, units *out)
{
    *out = (units){0};
    bool bracketed = false;
    for (span word; !out->unknown && sb_log_next_word(&text, &word, &bracketed);)
        out->unknown |= !take_angle_unit(word, out) && !take_unit(word, true, out);
    return !out->unknown && is_stated(*out);
}

/* What the words of one name have said so far. */
typedef struct reading {
    column_name name;
    bool time, position, velocity, speed, run, other_quantity, several_axes;
} reading;

static void take_qualifier(span word, reading *r)
{
    for (const char *at = word.begin; at < word.end; at++)
        r->name.qualifier = (r->name.qualifier * 16777619u + (unsigned char)to_lower(*at)) | 1u << 31;
}

static bool take_axis(char letter, reading *r)
{
    if (!is_one_of(to_lower(letter), "xyz"))
        return false;
    r->several_axes |= r->name.axis >= 0;
    r->name.axis = to_lower(letter) - 'x';
    return true;
}

static bool take_vector(span word, reading *r)
{
    if (sb_log_is_among(word, position_words))
        return r->position = true;
    if (sb_log_is_among(word, velocity_words))
        return r->velocity = true;
    return sb_log_is_among(word, "speed ") && (r->speed = true);
}

/* Takes a word such as `vx`, `posx` or `xvel`. Video trackers mean momentum by `px`, so its p counts as a qualifier,
 * and a plain `x` is preferred. */
static bool take_compound(span word, reading *r)
{
    const span head = {word.begin, word.end - 1}, tail = {word.begin + 1, word.end};
    if (r->name.axis < 0 && sb_log_is_among(word, "px py pz ")) {
        take_qualifier(head, r);
        return take_axis(*head.end, r);
    }
    return (is_one_of(*head.end, "xyzXYZ") && take_vector(head, r) && take_axis(*head.end, r)) ||
           (is_one_of(*word.begin, "xyzXYZ") && take_vector(tail, r) && take_axis(*word.begin, r));
}

static void take_word(span word, bool bracketed, reading *r)
{
    units *u = &r->name.units;
    const bool single = span_length(word) == 1;
    if ((single && take_axis(*word.begin, r)) || take_vector(word, r) || (!bracketed && take_compound(word, r)) ||
        take_unit(word, bracketed, u) || sb_log_is_among(word, ignored_words))
        return;
    if (sb_log_is_among(word, time_words)) {
        r->time |= !bracketed; /* `x(t)` is no time */
    } else if (sb_log_is_among(word, "height altitude ")) {
        take_axis('y', r);
    } else if (sb_log_is_among(word, other_quantity_words) || (is_digit(*word.begin) && u->time)) { /* m/s^2 */
        r->other_quantity = true;
    } else if (single && is_digit(*word.begin) && r->name.axis < 0 && (r->position || r->velocity)) {
        r->name.subscript = *word.begin - '0';
    } else {
        r->time |= sb_log_is_among(word, vague_time_words);
        r->run |= sb_log_is_among(word, run_words);
        if (bracketed && !is_digit(*word.begin))
            u->unknown = true;
        else
            take_qualifier(word, r);
    }
}

static quantity quantity_of(reading *r, span text)
{
    column_name *name = &r->name;
    const units u = name->units;
    if (r->several_axes) /* `position (x, y)` */
        name->axis = -1;
    const bool vector = name->axis >= 0 || r->position || r->velocity;
    if (r->other_quantity || (r->time && vector))
        return QUANTITY_OTHER;
    if (r->velocity || (vector && (r->speed || (u.length && u.time))))
        return QUANTITY_VELOCITY;
    if (vector)
        return u.time ? QUANTITY_OTHER : QUANTITY_POSITION;
    if (!r->time && sb_log_is_among(text, "sec secs seconds ms millis milliseconds ")) {
        take_qualifier(text, r);
        return QUANTITY_TIME;
    }
    return r->time ? QUANTITY_TIME : r->run ? QUANTITY_RUN : QUANTITY_OTHER;
}

column_name sb_log_name(span context, span name)
{
    reading r = {.name = {.axis = -1, .subscript = -1}};
    if (span_length(name) > LONGEST_NAME || span_length(context) > LONGEST_NAME)
        return r.name;
    span text = name, word;
    if (span_length(name) >= 5 && sb_log_is_among((span){name.begin, name.begin + 5}, "dx/dt dy/dt dz/dt ")) {
        r.velocity = take_axis(name.begin[1], &r);
        text.begin += 5;
    }
    bool bracketed = false;
    while (sb_log_next_word(&context, &word, &bracketed))
        take_word(word, bracketed, &r);
    while (!r.other_quantity && sb_log_next_word(&text, &word, &bracketed))
        take_word(word, bracketed, &r);
    r.name.quantity = quantity_of(&r, name);
    return r.name;
}

static bool take_angular_word(span word, reading *r)
{
    const bool angle = sb_log_is_among(word, angle_words), rate = sb_log_is_among(word, angular_velocity_words);
    r->position |= angle;
    r->velocity |= rate;
    return angle || rate || sb_log_is_among(word, "angular ") || take_angle_unit(word, &r->name.units);
}

column_name sb_log_angular_name(span name)
{
    reading r = {.name = {.axis = -1, .subscript = -1}};
    bool bracketed = false;
    span text = name, word;
    while (span_length(name) <= LONGEST_NAME && sb_log_next_word(&text, &word, &bracketed)) {
        if (take_angular_word(word, &r))
            r.name.angular = true;
        else if (r.name.angular && sb_log_is_among(word, "dt rate ")) /* `dtheta/dt` */
            r.velocity = true;
        else if (is_digit(*word.begin) && !r.name.units.time) /* `theta1` and `theta2` are two bodies */
            take_qualifier(word, &r);
        else
            take_word(word, bracketed, &r);
    }
    r.velocity |= span_has(name, '\'');
    r.name.quantity = quantity_of(&r, name);
    if (!r.name.angular || (r.name.quantity != QUANTITY_POSITION && r.name.quantity != QUANTITY_VELOCITY))
        return sb_log_name(span_of(""), name);
    r.name.axis = 0;
    return r.name;
}
