/* libFuzzer target for the reader of logs. The first byte chooses the options, and the rest is the file. */
#undef NDEBUG
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/internal/log.h"

static void check_log(const sb_log *log, const sb_log_options *options)
{
    assert(log->rows > 0 && log->value[LOG_T]);
    assert(log->value[LOG_X] || log->value[LOG_Y] || log->value[LOG_Z]);
    for (log_column column = LOG_T; column < LOG_COLUMNS; column++) {
        const double *value = log->value[column];
        assert(!(value && log->left_out[column]));
        for (size_t row = 0; value && row < log->rows; row++) {
            assert(isfinite(value[row]) || (options->allow_non_finite && column != LOG_T));
            assert(column != LOG_T || row == 0 || value[row] > value[row - 1]);
            assert(sb_log_rounding(log, column, row) >= 0);
        }
    }
}

static void check_refusal(const sb_log *log, const sb_log_error *error, size_t size)
{
    assert(log->rows == 0 && !log->value[LOG_T]);
    assert(error->line <= size);
    assert(error->message[0] && strlen(error->message) < sizeof error->message - 1);
    for (const char *at = error->message; *at; at++)
        assert((unsigned char)*at >= ' ' && *at != 0x7f);
}

static void check_as_frames(FILE *stream, const char *column)
{
    frame_times frames;
    sb_log_error error;
    const sb_status status = sb_log_read_frames(stream, column, &frames, &error);
    assert(status == SB_OK ? frames.count > 0 : status == SB_INVALID && error.message[0] && !frames.lengths);
    for (size_t i = 0; i < frames.count; i++)
        assert(frames.lengths[i] >= 0);
    free(frames.lengths);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const columns[] = {NULL, NULL, NULL, NULL, "t,x,y", "_,t_ms,y,,vy", "t,pos,vel", "t,x"};
    if (size < 2)
        return 0;
    const sb_log_options options = {.columns = columns[data[0] % 8], .allow_non_finite = data[0] & 8};
    FILE *stream = fmemopen((void *)(data + 1), size - 1, "r");
    assert(stream);
    sb_log log;
    sb_log_error error;
    const sb_status status = sb_log_read(stream, &options, &log, &error);
    rewind(stream);
    check_as_frames(stream, data[0] & 16 ? "x" : NULL);
    fclose(stream);
    assert(status == SB_OK || status == SB_INVALID);
    if (status == SB_OK)
        check_log(&log, &options);
    else
        check_refusal(&log, &error, size);
    sb_log_free(&log);
    return 0;
}
