/* Cuts a stream into lines, and records the first failure of a read. */
#include <errno.h>
#include <stdarg.h>

#include "analysis/log/log_text.h"

bool sb_log_refuse_for(line_reader *in, log_cause cause, size_t line, const char *format, ...)
{
    if (in->status != SB_OK)
        return false;
    in->status = SB_INVALID;
    in->error->cause = cause;
    in->error->line = line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(in->error->message, sizeof in->error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool sb_log_fail(line_reader *in, sb_status status, const char *message)
{
    if (in->status == SB_OK) {
        sb_log_refuse(in, 0, "%s", message);
        in->status = status;
    }
    return false;
}

bool sb_log_open_lines(line_reader *in, FILE *stream, sb_log_error *error)
{
    in->stream = stream;
    in->error = error;
    in->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (in->c_locale)
        in->callers_locale = uselocale(in->c_locale);
    return (in->c_locale && sb_log_open_converters(&in->convert)) ||
           sb_log_fail(in, SB_NO_MEMORY, sb_status_text(SB_NO_MEMORY));
}

void sb_log_close_lines(line_reader *in)
{
    sb_log_close_converters(&in->convert);
    if (in->from_utf16)
        iconv_close(in->from_utf16);
    if (in->c_locale) {
        uselocale(in->callers_locale);
        freelocale(in->c_locale);
    }
}

/* Returns iconv's name for the text's form of UTF-16, or NULL. Without a byte-order mark, UTF-16 still shows: a table
 * is mostly ASCII, so most of its high bytes are zero and hardly any of its low ones. */
static const char *utf16_form(const char *bytes, size_t size)
{
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += !bytes[i];
    if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || (zeros[1] > size / 4 && zeros[0] <= size / 16)))
        return "UTF-16LE";
    if (size >= 2 && (!memcmp(bytes, "\xfe\xff", 2) || (zeros[0] > size / 4 && zeros[1] <= size / 16)))
        return "UTF-16BE";
    return NULL;
}

/* Converts `size` bytes of the chunk to the end of the buffer. */
static bool append_utf16(line_reader *in, size_t size)
{
    if (size % 2)
        return sb_log_refuse(in, 0, "the UTF-16 text is cut off in the middle of a character");
    char *from = in->chunk, *to = in->buffer + in->filled;
    size_t room = sizeof in->buffer - in->filled;
    /* Half of a pair, as where an emoji in a title was cut, spoils only its own cell. */
    while (iconv(in->from_utf16, &from, &size, &to, &room) == (size_t)-1 && (errno == EILSEQ || feof(in->stream))) {
        *to++ = '?';
        room--;
        from += 2;
        size -= 2;
    }
    memmove(in->chunk, from, size);
    in->left_over = size;
    in->filled = (size_t)(to - in->buffer);
    return true;
}

/* Adds the stream's next chunk to the buffer. Returns false at the end, and on failure. */
static bool refill(line_reader *in)
{
    const size_t size = in->left_over + fread(in->chunk + in->left_over, 1, CHUNK_BYTES - in->left_over, in->stream);
    if (ferror(in->stream))
        return sb_log_fail(in, SB_FAILED, "the input cannot be read");
    const char *form = in->filled == 0 && !in->from_utf16 ? utf16_form(in->chunk, size) : NULL;
    if (form && !(in->from_utf16 = sb_log_open_iconv("UTF-8", form)))
        return sb_log_fail(in, SB_UNSUPPORTED, "cannot convert UTF-16; save it as UTF-8");

    if (sizeof in->buffer - in->filled < 2 * size) { /* Two bytes of UTF-16 become at most three of UTF-8. */
        memmove(in->buffer, in->buffer + in->at, in->filled - in->at);
        in->filled -= in->at;
        in->at = 0;
    }
    if (in->from_utf16)
        return size > 0 && append_utf16(in, size);
    memcpy(in->buffer + in->filled, in->chunk, size);
    in->filled += size;
    return size > 0;
}

/* Moves past the next line and its line break, and returns the line. It stops early in a line that is too long. */
static span take_line(line_reader *in)
{
    if (in->after_cr && (in->at < in->filled || refill(in)) && in->buffer[in->at] == '\n')
        in->at++;
    size_t length = 0;
    do {
        const char *begin = in->buffer + in->at, *end = in->buffer + in->filled, *stop = begin + length;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        length = (size_t)(stop - begin);
        in->terminated = stop < end;
        in->after_cr = in->terminated && *stop == '\r';
    } while (!in->terminated && length <= LOG_MAX_LINE_BYTES && refill(in));
    const span line = {in->buffer + in->at, in->buffer + in->at + length};
    in->at += length + in->terminated;
    return line;
}

static bool is_ascii(span line)
{
    unsigned char all_bits = 0;
    for (const char *at = line.begin; at < line.end; at++)
        all_bits |= (unsigned char)*at;
    return all_bits < 0x80;
}

bool sb_log_next_line(line_reader *in)
{
    if (in->status != SB_OK)
        return false;
    const span line = take_line(in);
    if (in->status != SB_OK || (!in->terminated && span_is_empty(line)))
        return false;
    in->number++;
    if (span_length(line) > LOG_MAX_LINE_BYTES)
        return sb_log_refuse(in, in->number, "the line is longer than the limit of %d bytes", LOG_MAX_LINE_BYTES);
    in->skipped_bytes += span_length(line);
    if (++in->skipped_lines > LOG_MAX_SKIPPED_LINES || in->skipped_bytes > LOG_MAX_SKIPPED_BYTES)
        return sb_log_refuse(in, in->number, "no row of data within the limit of %d lines or %d bytes",
                             LOG_MAX_SKIPPED_LINES, LOG_MAX_SKIPPED_BYTES);
    if (span_has(line, '\0'))
        return sb_log_refuse(in, in->number, "binary data where text should be (save a workbook as CSV): %s",
                             sb_log_excerpt(line).text);
    in->line = is_ascii(line) && !span_has(line, '\x1b') ? line : sb_log_normalise(&in->convert, line, in->normalised);
    return true;
}

void sb_log_rewind(line_reader *in)
{
    in->status = SB_OK;
    in->after_cr = false;
    in->number = in->skipped_lines = in->skipped_bytes = in->at = 0;
}
