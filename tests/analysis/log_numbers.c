#include <math.h>
#include <stdlib.h>

#include "tests/analysis/log_support.h"

TestSuite(log_numbers, .timeout = 120);

Test(log_numbers, rounding_follows_the_column)
{
    static const char significant[] = "t,x,vx\n0,0.396,20\n0.25,1.2345678,20\n0.5,20,20\n";
    static const struct {
        const char *text;
        log_column column;
        size_t row;
        double rounding;
    } cases[] = {
        {significant, LOG_X, 1, 5e-8},
        {significant, LOG_X, 2, 5e-7},
        {significant, LOG_VX, 0, 5e-7},
        {significant, LOG_T, 1, 5e-8},
        {"t,x\n0,0.396\n1,0.12345678\n2,20\n", LOG_X, 0, 5e-9},
        {"t,x\n0,0.000100\n1,0.330579\n2,12.500000\n", LOG_X, 0, 5e-7},
        {"t,x\n0,0.000100\n1,0.330579\n2,12.500000\n", LOG_X, 2, 5e-7},
        {"t,x\n0,1.250e-03\n1,1.000e+03\n", LOG_X, 0, 5e-7},
        {"t,x\n0,1.250e-03\n1,1.000e+03\n", LOG_X, 1, 0.5},
        {"t,x (mm)\n0,1.25\n1,100\n2,7\n", LOG_X, 1, 5e-4},
        {"t,x\n0.00,0\n0.02,1.2345678\n0.04,3\n", LOG_T, 1, 5e-3},
        {"t (ms),x\n0,0\n17,1.2345678\n33,3\n", LOG_T, 1, 5e-4},
        {"t,x,y\n0,0.123456,1.0\n1,0.200000,1.0\n", LOG_Y, 0, 0.05},
        {"t,x,vx\n0,0,7\n0.0333333,0,0\n0.0666667,0,0\n0.1,0,0\n", LOG_X, 1, 5e-8},
        {"t,x,vx\n0,0,7\n0.0333333,0,0\n0.0666667,0,0\n0.1,0,0\n", LOG_VX, 0, 5e-6},
        {"t,x,vx\n0,0.5,3\n1,0.123456,3\n2,0.25,-3\n3,0.7,-3\n", LOG_VX, 2, 5e-6},
        {"t,x\n0,4\n0.0333333,4\n0.0666667,5\n0.1,5\n", LOG_X, 1, 0.5},
        {"t,x\n0,4\n0.0333333,9\n0.0666667,12\n0.1,12\n", LOG_X, 1, 0.5},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        sb_log log = read_good(cases[i].text, (sb_log_options){0});
        const double rounding = sb_log_rounding(&log, cases[i].column, cases[i].row);
        cr_expect_float_eq(rounding / cases[i].rounding, 1, 1e-12, "case %zu has %g", i, rounding);
        sb_log_free(&log);
    }
}

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 11;
}

Test(log_numbers, random_tables_read_as_strtod_does_and_within_their_rounding)
{
    enum { ROWS = 40 };
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    uint64_t seed = 1;
    for (int round = 0; round < 1000; round++) {
        const char *line_end = line_ends[next_random(&seed) % 3];
        const int digits = 2 + next_random(&seed) % 20, exponent = (int)(next_random(&seed) % 90) - 45;
        const char separator = ",;\t| "[next_random(&seed) % 5];
        const bool decimal_comma = separator != ',' && next_random(&seed) % 2;
        char text[ROWS * 80], cell[64];
        double exact[ROWS], printed[ROWS];
        int length = sprintf(text, "t%cx%s", separator, line_end);
        for (int row = 0; row < ROWS; row++) {
            exact[row] = ldexp(next_random(&seed) * 0x1p-52 - 1, exponent + row % 8);
            sprintf(cell, round % 3 == 0 ? "%.*f" : round % 3 == 1 ? "%.*g" : "%.*e", digits, exact[row]);
            printed[row] = strtod(cell, NULL);
            if (decimal_comma && strchr(cell, '.'))
                *strchr(cell, '.') = ',';
            length += sprintf(text + length, "%d%c%s%s", row, separator, cell, line_end);
        }
        sb_log log = read_good(text, (sb_log_options){0});
        cr_assert_eq(log.rows, ROWS);
        int wrong = memcmp(log.value[LOG_X], printed, sizeof printed) != 0;
        for (int row = 0; row < ROWS; row++) /* reading adds up to half an ulp to the printing */
            wrong += fabs(printed[row] - exact[row]) > sb_log_rounding(&log, LOG_X, row) + fabs(exact[row]) * 0x1p-52;
        cr_assert_eq(wrong, 0, "%s", text);
        sb_log_free(&log);
    }
}

Test(log_numbers, hard_cases_round_to_nearest)
{
    static const char *const cells[] = {"9007199254740993",        "9007199254740993.0000000000001", "4.9e-324",
                                        "1.7976931348623157e308",  "2.2250738585072011e-308",        "1e23",
                                        "0.000000000000000000001", "18446744073709551616",           "0e99999999999"};
    for (size_t i = 0; i < COUNT(cells); i++) {
        char text[80];
        sprintf(text, "t,x\n0,%s\n", cells[i]);
        sb_log log = read_good(text, (sb_log_options){0});
        cr_expect_eq(log.value[LOG_X][0], strtod(cells[i], NULL), "%s", cells[i]);
        sb_log_free(&log);
    }
}

Test(log_numbers, a_long_table_keeps_every_row_and_line_number)
{
    enum { ROWS = 50000 };
    char *text = malloc(ROWS * 20);
    int length = sprintf(text, "t,x\r\n");
    for (int row = 0; row < ROWS; row++)
        length += sprintf(text + length, "%d,%d\r\n", row, -row);
    sb_log log = read_good(text, (sb_log_options){0});
    cr_expect(log.rows == ROWS && log.value[LOG_X][ROWS - 1] == 1 - ROWS);
    sb_log_free(&log);

    sb_log_error error;
    length += sprintf(text + length, "0,0");
    cr_expect_eq(read_bytes(text, length, (sb_log_options){0}, &log, &error), SB_INVALID);
    cr_expect_eq(error.line, ROWS + 2);
    free(text);
}
