#include <stdlib.h>

#include "tests/analysis/log_support.h"

TestSuite(log_refusals, .timeout = 120);

static void expect_refusal(const char *bytes, size_t size, const char *columns, size_t line, const char *words)
{
    sb_log log;
    sb_log_error error;
    cr_expect_eq(read_bytes(bytes, size, (sb_log_options){.columns = columns}, &log, &error), SB_INVALID, "%.200s",
                 bytes);
    cr_expect(error.line == line && strstr(error.message, words), "line %zu: %s, in:\n%.200s", error.line,
              error.message, bytes);
    cr_expect(log.rows == 0 && !log.value[LOG_T]);
    sb_log_free(&log);
}

Test(log_refusals, name_the_line_and_the_cause)
{
    static const struct {
        const char *text;
        size_t line;
        const char *words;
    } cases[] = {
        {"", 0, "empty"},
        {"\n \n", 0, "empty"},
        {"\nall done\n", 2, "\"all done\""},
        {"wipe \x1b[2J\n", 1, "\"wipe ?[2J\""},
        {"caf\xe9 \xed\xa0\x80 \u202e \U0001f680\n", 1, "\"caf\u00e9 \u00ed ? ? \U0001f680\""},
        {"t,x\n0,998\n1,\"1,024\"\n", 3, "thousands"},
        {"t pos vel a b\n0 (1, 2) (3, 4)\n", 2, "5 columns"},
        {"t,x\n", 1, "no rows"},
        {"0,1,2\n1,2,3\n", 1, "no header"},
        {"\"Time (s)\",\"Acceleration x (m/s^2)\"\n0,1\n", 2, "no header"},
        {"A,B\n0,1\n1,2\n", 2, "no header"},
        {"t,x\n0,1\n1,2q\n", 3, "\"2q\""},
        {"t,x\n0,1\n1,2m\n", 3, "\"2m\""},
        {"t,x\nabout 0,1\n1,2\n", 2, "\"about 0\""},
        {"t,x\noops,oops\n1,2\n", 2, "oops"},
        {"t,x\n0,1\n#DIV/0!,2\n2,3\n", 3, "#DIV/0!"},
        {"t,x\n0,1\n#####,2\n2,3\n", 3, "#####"},
        {"t,x\n0,1\n1,inf\n", 3, "not finite"},
        {"t,x\n0,1\n1,\n2,3\n", 3, "hole"},
        {"t,x\n0,1\nnan,nan\n2,3\n", 3, "hole"},
        {"t,x\n,1\n1,2\n", 2, "no value"},
        {"t,x,y\n0,1,\n1,2,3\n", 2, "no value"},
        {"t,x,vx\n0,1,1\n1,2,\n2,3,1\n", 3, "no value"},
        {"t,x,vx,vy\n0,1,1,1\n1,2,1,", 3, "no value"},
        {"t,x,y\n0,1\n1,2,3\n", 2, "short"},
        {"t,x,y\n0,1,2\n1,2", 3, "short"},
        {"t;x\n0;1\n1;2;3\n", 3, "2 columns"},
        {"t x\n0 1 2\n0.5 1 2\n", 3, "row number"},
        {"t,x\n0,1.000\n1,2.125\n2,3.1", 4, "cut off"},
        {"t,x\n0,1\n1,2\nfinished\n", 4, "finished"},
        {"t,x\n0,0\n0,5,1,5\n", 3, "decimal"},
        {"t,x\n0,0,1,0\n0,5,1,5\n", 2, "decimal"},
        {"t,x,\n0,0,\n1,5,2,\n", 3, "decimal"},
        {"t,x,\n0,0\n1,5,2\n", 3, "decimal"},
        {"t,x\n0.5,1.5,2.5\n", 2, "every column a name"},
        {"t,theta1,theta2\n0,1,2\n", 1, "\"theta2\""},
        {"t,angle (turns)\n0,1\n", 1, "unit"},
        {"t,omega\n0,1\n", 2, "no header"},
        {"t,x,note\n0,0,\n1,5,2,\n", 3, "decimal"},
        {"t;x\n0,5;1.234\n", 2, "decimal"},
        {"t;x\n0;1.234,5\n", 2, "decimal"},
        {"t pos\n0 (1,5, 2,5)\n", 2, "decimal"},
        {"t=0 pos=1,5\n", 1, "decimal"},
        {"t pos\n0 (1, 2)\n1 (1, 2, 3)\n", 3, "tuple"},
        {"t=0 x=1 y=2\nt=1 y=1 x=2\n", 2, "\"y\""},
        {"t=0\nt=1 x=2\n", 1, "t=0"},
        {"t,x,pos_x\n0,1,1\n", 1, "\"pos_x\""},
        {"t,Time,x\n0,0,1\n", 1, "\"Time\""},
        {"t,a1_x,ball_x,bat_y\n0,0,1,1\n", 1, "\"bat_y\""},
        {"t (weeks),x\n0,1\n", 1, "unit"},
        {"t (s),x\nms,m\n0,1\n", 1, "unit"},
        {"t,x\n0,1\n0,2\n", 3, "increase"},
        {"particle,t,x\n0,0,1\n1,0,2\n", 3, "several runs"},
        {"method,t,x\nrk4,0,1\nrk4,1,1\neuler,0,2\n", 4, "several runs"},
        {"t,x (km)\n0,1e308\n", 0, "unit"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(cases[i].text, strlen(cases[i].text), NULL, cases[i].line, cases[i].words);
}

Test(log_refusals, callers_columns)
{
    static const struct {
        const char *text;
        size_t line;
        const char *words, *columns;
    } cases[] = {
        {"0,1\n", 0, "\"w\"", "t,w"},
        {"0,1\n", 0, "must name", "x,y"},
        {"0,1,2\n", 0, "could be x", "t,x,x"},
        {"0,1,2,3\n", 1, "3 columns", "t,x,y"},
        {"0,1\n1,2,3\n", 1, "3 columns", "t,x,y"},
        {"0,?,2\n1,2,3\n", 1, "\"?\"", "t,x,y"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_refusal(cases[i].text, strlen(cases[i].text), cases[i].columns, cases[i].line, cases[i].words);
}

Test(log_refusals, binary_data)
{
    expect_refusal("PK\3\4\24\0\10\10\10\0\n", 11, NULL, 1, "CSV");
}

static void expect_limit(const char *start, const char *piece, size_t piece_size, size_t repeats, size_t line)
{
    const size_t size = strlen(start) + piece_size * repeats;
    char *bytes = calloc(size + 1, 1);
    strcpy(bytes, start);
    for (size_t at = strlen(start); at < size; at += piece_size)
        memcpy(bytes + at, piece, piece_size);
    expect_refusal(bytes, size, NULL, line, "limit");
    free(bytes);
}

Test(log_refusals, limits)
{
    expect_limit("", "\0", 1, LOG_MAX_LINE_BYTES + 1, 1);
    expect_limit("", "y\n", 2, LOG_MAX_SKIPPED_LINES + 1, LOG_MAX_SKIPPED_LINES + 1);
    expect_limit("t,x\n0,1\n", "\n", 1, LOG_MAX_SKIPPED_LINES + 1, LOG_MAX_SKIPPED_LINES + 3);
    expect_limit("t,x", ",a", 2, LOG_MAX_CELLS, 1);
    expect_limit("t x", " a", 2, LOG_MAX_CELLS, 1);
    expect_limit("t,x\n0,1\n1,2", ",", 1, LOG_MAX_CELLS, 3);
}

Test(log_refusals, a_stream_that_cannot_be_read)
{
    char buffer[8];
    FILE *write_only = fmemopen(buffer, sizeof buffer, "w");
    sb_log log;
    sb_log_error error;
    cr_expect_eq(sb_log_read(write_only, &(sb_log_options){0}, &log, &error), SB_FAILED);
    cr_expect_str_not_empty(error.message);
    fclose(write_only);
}
