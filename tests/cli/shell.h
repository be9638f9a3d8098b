/* Runs stepbench as a user does: from a shell, in an empty folder that lasts for one test. $SOURCE is the repository.
 */
#pragma once

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

typedef struct outcome {
    const char *command;
    int status;
    const char *out, *err;
} outcome;

__attribute__((format(printf, 1, 2))) outcome shell(const char *format, ...);
void write_text(const char *name, const char *text);
void leave_folder(void);

#define CLI_SUITE(name) TestSuite(name, .fini = leave_folder, .timeout = 300)

/* Of the CSV on standard output. `where` is "first", "last", or conditions such as "method=rk4,step=10", which pick the
 * first row that meets them; a row or column that is not there fails the test. */
size_t row_count(outcome run);
const char *cell(outcome run, const char *where, const char *column);
const char *cell_at(outcome run, size_t row, const char *column);
double number(outcome run, const char *where, const char *column);

outcome expect_status(outcome run, int status);

/* The status, and that standard error has the word. */
void expect_refusal(outcome run, int status, const char *word);

#define SUCCEED(...) expect_status(shell(__VA_ARGS__), 0)
#define EXPECT_HAS(text, part) cr_expect(strstr(text, part), "no '%s' in:\n%.2000s", part, text)
#define EXPECT_LACKS(text, part) cr_expect(!strstr(text, part), "'%s' in:\n%.2000s", part, text)
#define EXPECT_NEAR(value, expected, tolerance)                                                             \
    cr_expect(fabs((value) - (expected)) <= (tolerance), "%s is %.17g, not %.17g", #value, (double)(value), \
              (double)(expected))
