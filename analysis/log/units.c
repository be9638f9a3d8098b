/* Converts a log's columns from their printed units to seconds, metres and radians. */
#include <math.h>

#include "analysis/log/log_table.h"

static const double RADIANS_IN_A_DEGREE = 0.017453292519943295;

/* The unit is the fraction over/under. A small one is applied by dividing, because x/1000 is exact more often than
 * x*0.001. */
static void convert_column(table *t, sb_log *log, int column)
{
    const units u = t->source[column].units;
    const double length = (double)(u.length ? u.length : UNIT_BASE) * (u.degrees ? RADIANS_IN_A_DEGREE : 1);
    const double time = (double)(u.time ? u.time : UNIT_BASE);
    const double over = column == LOG_T ? time : length, under = column == LOG_T ? UNIT_BASE : time;
    const double factor = over > under ? over / under : 1, divisor = over > under ? 1 : under / over;
    double *value = log->value[column];
    log->format[column].unit = over / under;
    for (size_t i = 0; value && over != under && i < log->rows; i++) {
        const bool was_finite = isfinite(value[i]);
        const bool must_rise = column == LOG_T && i > 0 && !log->repeat_line;
        value[i] = value[i] * factor / divisor;
        if ((was_finite && !isfinite(value[i])) || (must_rise && value[i] <= value[i - 1]))
            sb_log_refuse(&t->in, 0, "the numbers under %s do not survive the change of unit",
                          sb_log_excerpt(t->source[column].name).text);
    }
}

/* Programs often print only one of an angle and its rate in degrees. If the other has no unit, the rows tell it: the
 * distance that the angle travels must equal the integral of the rate's size, and the wrong unit is off by a factor
 * of 57.3. The choice is made half way, on a logarithmic scale. */
static void infer_angle_unit(table *t, const sb_log *log)
{
    units *angle = &t->source[LOG_X].units, *rate = &t->source[LOG_VX].units;
    const double *time = log->value[LOG_T], *x = log->value[LOG_X], *v = log->value[LOG_VX];
    if (!x || !v || !(angle->degrees || rate->degrees) || (angle->length && rate->length))
        return;
    double by_angle = 0, by_rate = 0;
    for (size_t i = 1; i < log->rows && isfinite(x[i] + v[i]); i++) {
        by_angle += fabs(x[i] - x[i - 1]);
        by_rate += (fabs(v[i]) + fabs(v[i - 1])) / 2 * (time[i] - time[i - 1]);
    }
    by_rate *= rate->time ? (double)UNIT_BASE / (double)rate->time : 1;
    const double halfway = sqrt(57.3);
    units *unstated = angle->length ? rate : angle;
    unstated->degrees = unstated == rate ? by_angle < halfway * by_rate : by_rate < halfway * by_angle;
    unstated->length = UNIT_BASE;
}

void sb_log_convert_units(table *t, sb_log *log)
{
    convert_column(t, log, LOG_T);
    if (!t->state_names)
        infer_angle_unit(t, log);
    log->assumed_radians = t->source[LOG_X].angular && !t->source[LOG_X].units.length;
    for (int c = LOG_X; c < log->columns; c++)
        convert_column(t, log, c);
}
