#include "cli/input/frames_input.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "analysis/internal/log.h"
#include "cli/base/files.h"
#include "cli/base/numbers.h"

const sb_frames *kept_frames(const double *lengths, size_t count)
{
    sb_frames *made;
    const sb_status status = sb_frames_create(lengths, count, &made);
    if (status == SB_INVALID)
        return NULL;
    require(status);
    *(sb_frames **)keep(1, sizeof(sb_frames *)) = made; /* so that a leak checker sees it held */
    return made;
}

static given_frames read_frame_list(const given *use)
{
    const words items = split_list(use->text);
    double *lengths = keep(items.count, sizeof *lengths);
    size_t with_units = 0;
    for (size_t i = 0; i < items.count; i++) {
        lengths[i] = read_time(use, items.items[i]);
        with_units += !read_number(items.items[i], &(double){0});
    }
    if (with_units > 0 && with_units < items.count)
        refuse_option(use, "give a unit to each frame or to none, as in 10ms,30ms or 1,3");
    return (given_frames){kept_frames(lengths, items.count), with_units > 0, false};
}

static given_frames read_frame_file(const given *use, const char *path, const char *column)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        refuse_option(use, "'%s' is no list of lengths, such as 10,30, and as a file: %s", shortened(path, 200),
                      strerror(errno));
    frame_times times;
    sb_log_error fault;
    const sb_status status = sb_log_read_frames(stream, column, &times, &fault);
    fclose(stream);
    const char *hint = fault.cause == LOG_AMBIGUOUS_NAMES ? ": choose with --frame-column"
                       : fault.cause != LOG_NO_HEADER     ? ""
                       : column ? text_of("; --frame-column asks for one called '%s'", shortened(column, 60))
                                : ": name its column with --frame-column";
    if (status != SB_OK)
        fail(status == SB_NO_MEMORY ? EXIT_CANNOT_RUN : EXIT_BAD_INPUT, "%s%s: %s%s", path,
             fault.line ? text_of(":%zu", fault.line) : "", fault.message, hint);
    if (times.are_intervals)
        note("%s: %s always rises, so it is read as a clock, with a frame between each two rows", path, times.column);
    const given_frames found = {kept_frames(times.lengths, times.count), times.in_seconds, true};
    free(times.lengths);
    return found;
}

static given_frames read_list_or_file(const given *use, const char *column)
{
    const char *path = use->file ? path_beside(use->file, use->text) : use->text;
    const words items = split_list(use->text);
    const bool starts_as_list = read_duration(items.items[0], &(double){0}) || !*use->text;
    const bool is_list = starts_as_list && (items.count > 1 || !*use->text || access(path, F_OK) != 0);
    const given_frames found = is_list ? read_frame_list(use) : read_frame_file(use, path, column);
    if (!found.pattern)
        refuse_option(use, "the longest frame is past the limit of %.0f times the shortest", MAX_FRAME_RATIO);
    return found;
}

given_frames read_frames(const options *all)
{
    /* check opens a request for each problem, and a pipe can be read only once. */
    static const given *read_for[2];
    static given_frames found;
    const given *column = all->frame_column.use;
    if (all->frames.use && (all->frames.use != read_for[0] || column != read_for[1])) {
        found = read_list_or_file(all->frames.use, all->frame_column.text);
        read_for[0] = all->frames.use;
        read_for[1] = column;
    }
    if (column && !column->file && !(all->frames.use && found.is_from_file))
        refuse_option(column, "it needs --frames FILE");
    return all->frames.use ? found : (given_frames){0};
}
