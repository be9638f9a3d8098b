/* The reader's lower half: bytes to lines, lines to cells, cells to numbers and names. */
#pragma once

#include <string.h>

#include "analysis/log/log.h"

typedef struct span {
    const char *begin, *end;
} span;

static inline size_t span_length(span s)
{
    return (size_t)(s.end - s.begin);
}

static inline bool span_is_empty(span s)
{
    return s.begin == s.end;
}

static inline span span_of(const char *text)
{
    return (span){text, text + strlen(text)};
}

static inline bool span_has(span s, char c)
{
    return memchr(s.begin, c, span_length(s));
}

/* <ctype.h> would follow the locale. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline char to_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

static inline bool is_letter(char c)
{
    return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || (c & 0x80);
}

static inline bool is_one_of(char c, const char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

static inline span trimmed(span s)
{
    while (s.begin < s.end && is_blank(*s.begin))
        s.begin++;
    while (s.begin < s.end && is_blank(s.end[-1]))
        s.end--;
    return s;
}

/* lines.c */

typedef enum encoding { ENCODING_UNKNOWN, ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE } encoding;

typedef struct line_reader {
    FILE *stream;
    sb_log_error *error;
    sb_status status; /* of the whole read; the first failure stands */
    span line;
    size_t number;
    bool terminated;
    size_t idle_lines, idle_bytes; /* the caller clears these at each row of data */
    encoding encoding;
    bool after_cr;
    size_t at, filled;
    /* The lines above the first row, each with a newline, so that they can be read again. */
    char history[LOG_MAX_IDLE_BYTES + LOG_MAX_IDLE_LINES + LOG_MAX_LINE_BYTES + 2];
    size_t history_size, history_at;
    bool past_history, bad_bytes;
    char raw[1 << 15], chunk[3 << 14], text[LOG_MAX_LINE_BYTES + sizeof(uint64_t)];
} line_reader;

/* False at the end, and after any failure. */
bool sb_log_next_line(line_reader *in);

/* Forgets a refusal, and goes back to the first line. False if the fault was in the bytes themselves. */
bool sb_log_rewind(line_reader *in);

/* Records SB_INVALID, and returns false. */
bool sb_log_refuse(line_reader *in, size_t line, const char *format, ...) __attribute__((format(printf, 3, 4)));

typedef struct excerpt {
    char text[72];
} excerpt;

/* Quoted, short, and safe to show on a terminal. */
excerpt sb_log_excerpt(span s);

/* cells.c */

/* Separators that are more than one character. A space stands for any run of blanks. */
enum { BY_WIDE_GAPS = 'w', BY_PUNCTUATION = 'p', BY_KEYS = '=' };

typedef struct cells {
    int count; /* at most LOG_MAX_CELLS + 1, which means too many */
    int used;  /* without the empty ones at the end */
    span cell[LOG_MAX_CELLS + 1];
    span key[LOG_MAX_CELLS + 1]; /* BY_KEYS only */
} cells;

void sb_log_split(span line, char separator, cells *out);

/* The components of `(1, 2, 3)` and its like; one for a plain number. Returns 4 for more than three. */
int sb_log_split_tuple(span cell, span parts[4]);

/* Moves the line's start past a comment mark, if it has one. */
bool sb_log_strip_comment(span *line);

/* Nothing but separators, or a rule such as Markdown's. */
bool sb_log_is_filler(span line);

/* number.c */

typedef enum number_kind { NUMBER_FINITE, NUMBER_INFINITE, NUMBER_NAN, NUMBER_ABSENT, NUMBER_NONE } number_kind;

typedef struct number {
    number_kind kind;
    double value;
    int digits, place; /* as in log_format */
    int decimals;
    char mark; /* '.', ',' or 0 */
    bool has_exponent, ends_in_zero;
    span rest; /* what follows a finite number */
} number;

number sb_log_number(span cell);

/* names.c */

typedef enum quantity {
    QUANTITY_OTHER,
    QUANTITY_TIME,
    QUANTITY_POSITION,
    QUANTITY_VELOCITY,
    QUANTITY_RUN /* tells one trajectory from another */
} quantity;

#define UNIT_BASE INT64_C(1000000000)

/* In nanometres and nanoseconds, so a metre or a second is UNIT_BASE. 0 if not stated. */
typedef struct units {
    int64_t length, time;
    bool degrees; /* an angle counts as a length, with a radian as UNIT_BASE */
    bool unknown;
} units;

typedef struct column_name {
    quantity quantity;
    int axis;       /* from 0, or -1 */
    int subscript;  /* the 1 of `pos_1`, or -1 */
    uint32_t owner; /* a hash of the words that mean nothing here, such as the `ball` of `ball.x`; 0 if none */
    units units;
    bool angular;
} column_name;

static inline bool is_state(const column_name *name)
{
    return name->quantity != QUANTITY_OTHER && name->quantity != QUANTITY_RUN;
}

static inline bool lacks_axis(const column_name *name)
{
    return name->axis < 0 && name->subscript < 0;
}

/* `context` is a word that the name stands under, as in `Velocity: X=1`; it may be empty. */
column_name sb_log_name(span context, span name);

/* Likewise for a table with no other position, in which an angle is x and an angular velocity is vx. */
column_name sb_log_angular_name(span name);

/* False if the text is anything but a unit. */
bool sb_log_units(span text, units *out);

/* Whether the list, in lower case with a space after each word, has the word in any case. */
bool sb_log_is_among(span word, const char *list);
