#include "tests/cli/log_programs.h"

#include <stdio.h>

static const char *or_else(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

void write_log(program p)
{
    const char *f = or_else(p.format, "%.17g");
    char velocities[40] = "";
    if (!p.positions_only)
        snprintf(velocities, sizeof velocities, "printf \",%s,%s\", vx, vy", f, f);
    char text[2000];
    snprintf(text, sizeof text,
             "BEGIN { vx = vy = 20; h = 1/60; n = 60; %s\n print \"t,x,y%s\"\n for (i = 0; i <= n; i++) {\n"
             "printf \"%s,%s,%s\", t, x, y; %s\n print \"\"\n %s\n %s\n t += h } }\n",
             or_else(p.start, ""), p.positions_only ? "" : ",vx,vy", or_else(p.time_format, f), f, f, velocities,
             or_else(p.before_step, ""), p.step);
    write_text("log.awk", text);
    SUCCEED("sed 's|AX|(%s)|g; s|AY|(%s)|g' log.awk >filled.awk && awk -f filled.awk >log.csv",
            or_else(p.ax, "-0.5*vx"), or_else(p.ay, "-9.81 - 0.5*vy"));
}

bool lists(outcome run, const char *column, const char *word)
{
    char all[1000];
    char one[100];
    snprintf(all, sizeof all, "|%s|", cell(run, "first", column));
    snprintf(one, sizeof one, "|%s|", word);
    return strstr(all, one) != NULL;
}
