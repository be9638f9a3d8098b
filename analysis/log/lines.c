/* Turns a stream in any common encoding into lines with plain punctuation, and words refusals. */
#include <stdarg.h>

#include "analysis/log/text.h"

bool sb_log_refuse(line_reader *in, size_t line, const char *format, ...)
{
    if (in->status != SB_OK)
        return false;
    in->status = SB_INVALID;
    in->error->line = line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(in->error->message, sizeof in->error->message, format, arguments);
    va_end(arguments);
    return false;
}

/* Returns the number of bytes. One that starts no UTF-8 sequence is read as Latin-1. */
static int decode(const char *at, const char *end, unsigned *code)
{
    const unsigned lead = (unsigned char)*at;
    const int length = lead < 0xc2 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 1;
    unsigned value = lead & (0x7fu >> length);
    int i = 1;
    for (; i < length && at + i < end && (at[i] & 0xc0) == 0x80; i++)
        value = value << 6 | (at[i] & 0x3f);
    const bool valid = length > 1 && i == length && (length == 2 || value >= 0x800);
    *code = valid ? value : lead;
    return valid ? length : 1;
}

static char *encode(char *out, unsigned code)
{
    const int following = code < 0x80 ? 0 : code < 0x800 ? 1 : 2;
    *out++ = (char)(following ? (0xff80u >> following & 0xff) | code >> 6 * following : code);
    for (int i = following - 1; i >= 0; i--)
        *out++ = (char)(0x80 | (code >> 6 * i & 0x3f));
    return out;
}

excerpt sb_log_excerpt(span s)
{
    excerpt quoted = {"\""};
    char *out = quoted.text + 1;
    while (s.begin < s.end && out < quoted.text + sizeof quoted.text - sizeof "123...\"") {
        unsigned code;
        s.begin += decode(s.begin, s.end, &code);
        const bool control = code < ' ' || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
                             (code >= 0x2066 && code <= 0x2069) || (code >= 0xd800 && code < 0xe000);
        out = encode(out, code == '\t' ? ' ' : control ? '?' : code);
    }
    strcpy(out, span_is_empty(s) ? "\"" : "...\"");
    return quoted;
}

/* The ASCII for a typographic character, 0 for an invisible one, or else the code itself. */
static unsigned plain(unsigned code)
{
    if (code == 0xfeff || (code >= 0x200b && code <= 0x200f))
        return 0;
    if (code == 0xa0 || (code >= 0x2000 && code <= 0x200a) || code == 0x202f || code == 0x3000)
        return ' ';
    if (code == 0x2212 || (code >= 0x2010 && code <= 0x2013) || code == 0x207b)
        return '-';
    if (code >= 0xff01 && code <= 0xff5e) /* full-width forms */
        return code - 0xff01 + '!';
    switch (code) {
    case 0xb5:
    case 0x3bc: return 'u'; /* micro */
    case 0xb7: return '*';
    case 0xb9: return '1';
    case 0xb2: return '2';
    case 0x201c:
    case 0x201d: return '"';
    }
    return code;
}

/* The length of the terminal's colour code at `at`, or 0. */
static int colour_code(const char *at, const char *end)
{
    if (end - at < 3 || at[0] != '\x1b' || at[1] != '[')
        return 0;
    const char *last = at + 2;
    while (last < end && (is_digit(*last) || *last == ';'))
        last++;
    return last < end && *last == 'm' ? (int)(last + 1 - at) : 0;
}

static size_t make_plain(char *text, size_t length)
{
    uint64_t all_bits = 0;
    for (size_t i = 0; i < length; i += sizeof all_bits) { /* a stray bit from past the end only costs time */
        uint64_t word;
        memcpy(&word, text + i, sizeof word);
        all_bits |= word;
    }
    if (!(all_bits & 0x8080808080808080u) && !memchr(text, '\x1b', length))
        return length;
    char *out = text;
    for (const char *at = text, *end = text + length; at < end;) {
        unsigned code = 0;
        const int size = colour_code(at, end) ? colour_code(at, end) : decode(at, end, &code);
        if (code && plain(code) == code) {
            memmove(out, at, (size_t)size);
            out += size;
        } else if (plain(code)) {
            *out++ = (char)plain(code);
        }
        at += size;
    }
    return (size_t)(out - text);
}

/* Without a byte-order mark, UTF-16 shows as a zero in every other byte. */
static encoding detect_encoding(const char *bytes, size_t size)
{
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += !bytes[i];
    if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || (zeros[1] > size / 4 && zeros[0] <= size / 16)))
        return ENCODING_UTF16_LE;
    if (size >= 2 && (!memcmp(bytes, "\xfe\xff", 2) || (zeros[0] > size / 4 && zeros[1] <= size / 16)))
        return ENCODING_UTF16_BE;
    return ENCODING_BYTES;
}

static bool refill(line_reader *in)
{
    const size_t size = fread(in->raw, 1, sizeof in->raw, in->stream);
    if (ferror(in->stream)) {
        sb_log_refuse(in, 0, "the input cannot be read");
        in->status = SB_FAILED;
        return false;
    }
    if (in->encoding == ENCODING_UNKNOWN)
        in->encoding = detect_encoding(in->raw, size);
    in->at = 0;
    if (in->encoding == ENCODING_BYTES) {
        memcpy(in->chunk, in->raw, size);
        in->filled = size;
        return size > 0;
    }
    if (size % 2)
        return sb_log_refuse(in, 0, "the UTF-16 text is cut off in the middle of a character");
    const unsigned char *raw = (const unsigned char *)in->raw;
    const size_t high = in->encoding == ENCODING_UTF16_LE;
    char *out = in->chunk;
    for (size_t i = 0; i < size; i += 2)
        out = encode(out, (unsigned)raw[i + high] << 8 | raw[i + 1 - high]);
    in->filled = (size_t)(out - in->chunk);
    return size > 0;
}

static bool read_line(line_reader *in)
{
    size_t length = 0;
    in->terminated = false;
    while (!in->terminated && in->status == SB_OK && (in->at < in->filled || refill(in))) {
        if (in->after_cr && in->chunk[in->at] == '\n')
            in->at++;
        const char *begin = in->chunk + in->at, *end = in->chunk + in->filled, *stop = begin;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        const size_t size = (size_t)(stop - begin);
        if (length + size > LOG_MAX_LINE_BYTES)
            return sb_log_refuse(in, in->number + 1, "the line is longer than the limit of %d bytes",
                                 LOG_MAX_LINE_BYTES);
        memcpy(in->text + length, begin, size);
        length += size;
        in->terminated = stop < end;
        in->after_cr = in->terminated && *stop == '\r';
        in->at += size + in->terminated;
    }
    if (in->status != SB_OK || (!in->terminated && length == 0))
        return false;
    if (memchr(in->text, 0, length))
        return sb_log_refuse(in, in->number + 1, "binary data where text should be (save a workbook as CSV): %s",
                             sb_log_excerpt((span){in->text, in->text + length}).text);
    in->line = (span){in->text, in->text + make_plain(in->text, length)};
    if (!in->past_history) {
        memcpy(in->history + in->history_size, in->text, span_length(in->line));
        in->history_size += span_length(in->line);
        if (in->terminated)
            in->history[in->history_size++] = '\n';
        in->history_at = in->history_size;
    }
    return true;
}

bool sb_log_next_line(line_reader *in)
{
    if (in->status != SB_OK)
        return false;
    if (in->history_at < in->history_size) {
        const char *begin = in->history + in->history_at;
        const char *end = memchr(begin, '\n', in->history_size - in->history_at);
        in->terminated = end;
        in->line = (span){begin, end ? end : in->history + in->history_size};
        in->history_at += span_length(in->line) + in->terminated;
    } else if (!read_line(in)) {
        in->bad_bytes = in->status != SB_OK;
        return false;
    }
    in->number++;
    in->idle_bytes += span_length(in->line);
    return (++in->idle_lines <= LOG_MAX_IDLE_LINES && in->idle_bytes <= LOG_MAX_IDLE_BYTES) ||
           sb_log_refuse(in, in->number, "no row of data within the limit of %d lines or %d bytes", LOG_MAX_IDLE_LINES,
                         LOG_MAX_IDLE_BYTES);
}

bool sb_log_rewind(line_reader *in)
{
    if (in->bad_bytes)
        return false;
    in->status = SB_OK;
    in->number = in->idle_lines = in->idle_bytes = in->history_at = 0;
    return true;
}
