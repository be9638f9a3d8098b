/* Private to this folder: from bytes to lines, from lines to cells, and from cells to numbers and names. */
#pragma once

#include <iconv.h>
#include <locale.h>
#include <string.h>

#include "analysis/internal/log.h"

/* A piece of text, which need not end in a null character. */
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

/* Unlike those of <ctype.h>, these take a plain char, and count every byte outside ASCII as part of a letter. */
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

/* characters.c */

typedef struct converters {
    iconv_t to_wide, to_utf8;
} converters;

/* Returns NULL, not -1, on failure. */
iconv_t sb_log_open_iconv(const char *to, const char *from);

/* Returns false if memory runs out. They must be closed even then. */
bool sb_log_open_converters(converters *opened);

void sb_log_close_converters(converters *opened);

/* Copies a line to `out` as UTF-8, with ASCII for typographic punctuation, and without terminal colour codes. `out`
 * needs twice the line's length, since a letter of Latin-1 becomes two bytes. */
span sb_log_normalise(const converters *convert, span line, char *out);

typedef struct excerpt {
    char text[72];
} excerpt;

/* The start of a text, in quotes, and safe to show on a terminal. */
excerpt sb_log_excerpt(span text);

/* lines.c */

enum { NORMALISED_LINE_BYTES = 2 * LOG_MAX_LINE_BYTES, CHUNK_BYTES = 1 << 15 };

typedef struct line_reader {
    FILE *stream;
    sb_log_error *error;
    sb_status status; /* of the whole read; only the first failure is recorded */

    span line;                           /* valid until the next one is read */
    size_t number;                       /* of that line, from 1 */
    bool terminated;                     /* a line break follows it */
    bool after_cr;                       /* that break is a CR, which may be the first half of a CRLF */
    size_t skipped_lines, skipped_bytes; /* the caller clears these at each row of data */

    locale_t c_locale, callers_locale; /* strtod follows the locale, which a plug-in may have changed */
    converters convert;
    iconv_t from_utf16; /* NULL unless the stream is UTF-16 */
    char chunk[CHUNK_BYTES];
    size_t left_over; /* bytes at the start of `chunk`: half of a UTF-16 pair whose other half is still to be read */

    /* The text read so far, as UTF-8 or Latin-1. It has room for all that may stand above the first row, and old text
     * is dropped only when it is full. So the search for the table can start again, even on a pipe. */
    char buffer[LOG_MAX_SKIPPED_BYTES + 2 * LOG_MAX_SKIPPED_LINES + LOG_MAX_LINE_BYTES + 4 * CHUNK_BYTES];
    size_t at, filled;
    char normalised[NORMALISED_LINE_BYTES];
} line_reader;

/* `in` must be all zero. Returns false on failure, and must be closed even then. */
bool sb_log_open_lines(line_reader *in, FILE *stream, sb_log_error *error);

void sb_log_close_lines(line_reader *in);

/* Returns false at the end, and after any failure. */
bool sb_log_next_line(line_reader *in);

/* Forgets a refusal, and goes back to the first line. This works only until the first row of data is read. */
void sb_log_rewind(line_reader *in);

/* These record a failure, unless there is one already, and return false. A refusal has the status SB_INVALID. */
bool sb_log_fail(line_reader *in, sb_status status, const char *message);
bool sb_log_refuse_for(line_reader *in, log_cause cause, size_t line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
#define sb_log_refuse(in, line, ...) sb_log_refuse_for(in, LOG_BAD_TABLE, line, __VA_ARGS__)

/* cells.c */

/* A separator is a character, or one of these codes. A space stands for any run of blanks. */
enum {
    BY_WIDE_GAPS = 'w',   /* a tab or several spaces, so that `X Velocity` is one cell */
    BY_PUNCTUATION = 'p', /* any run of blanks, commas, semicolons and brackets */
    BY_KEYS = '='         /* each cell follows its own name, as in `t=0.02 x=0.4` */
};

typedef struct cells {
    int count; /* at most LOG_MAX_CELLS + 1, which means too many */
    int used;  /* without the empty ones at the end */
    span cell[LOG_MAX_CELLS + 1];
    span key[LOG_MAX_CELLS + 1]; /* BY_KEYS only */
} cells;

void sb_log_split(span line, char separator, cells *out);

/* Splits a tuple such as `(1, 2, 3)`. Returns the number of parts: 1 for a plain number, and 4 for more than three. */
int sb_log_split_tuple(span cell, span parts[4]);

/* Moves the line's start past a comment mark, if it has one. */
bool sb_log_strip_comment(span *line);

/* Whether a line has nothing but separators, or is a rule such as Markdown's `|---|`. */
bool sb_log_is_filler(span line);

/* number.c */

typedef enum number_kind {
    NUMBER_FINITE,
    NUMBER_INFINITE,
    NUMBER_NAN,
    NUMBER_ABSENT, /* an empty cell, or a word such as `N/A` */
    NUMBER_NONE    /* any other text */
} number_kind;

typedef struct number {
    number_kind kind;
    double value;
    int digits, place; /* as in log_format */
    int decimals;
    char mark; /* the decimal mark: '.', ',' or 0 */
    bool has_exponent, ends_in_zero;
    span rest; /* what follows a finite number */
} number;

/* Needs the C locale, which is in force while a line_reader is open. */
number sb_log_number(span cell);

/* `1,024` could be a thousand and twenty-four, but the marks in `1,5` and `0,024` can only be decimal. */
static inline bool sb_log_shows_decimal_mark(const number *n, char separator)
{
    return n->mark == '.' || separator == ';' || n->has_exponent || n->decimals != 3 || n->digits <= 3 || n->digits > 6;
}

/* names.c */

typedef enum quantity {
    QUANTITY_OTHER,
    QUANTITY_TIME,
    QUANTITY_POSITION,
    QUANTITY_VELOCITY,
    QUANTITY_RUN /* a column such as `particle`, which tells one trajectory from another */
} quantity;

#define UNIT_BASE INT64_C(1000000000)

/* Sizes are in nanometres and nanoseconds, so a metre or a second is UNIT_BASE. A size is 0 if it is not stated. */
typedef struct units {
    int64_t length, time;
    bool degrees; /* an angle counts as a length, with a radian as UNIT_BASE */
    bool unknown;
} units;

static inline bool is_stated(units u)
{
    return u.length || u.time;
}

typedef struct column_name {
    quantity quantity;
    int axis;           /* from 0, or -1 */
    int subscript;      /* the 1 of `pos_1`, or -1 */
    uint32_t qualifier; /* a hash of the words that mean nothing here, such as the `ball` of `ball.x`; 0 if none */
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

/* Reads a name in a table with no other position, where an angle is x and an angular velocity is vx. */
column_name sb_log_angular_name(span name);

/* Takes the first word off the text. `bracketed` keeps track of whether that stands in brackets. */
bool sb_log_next_word(span *text, span *word, bool *bracketed);

/* Returns false if the text is anything but a unit. */
bool sb_log_units(span text, units *out);

/* Whether the list, in lower case with a space after each word, has the word in any case. */
bool sb_log_is_among(span word, const char *list);
