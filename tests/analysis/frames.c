/* Patterns of frames, and the tables that they are read from. */
#include <stdlib.h>

#include "analysis/internal/schedule.h"
#include "tests/analysis/log_support.h"

TestSuite(frames, .timeout = 120);

Test(frames, bad_lengths_are_refused)
{
    const double bad[][2] = {{1, 0}, {1, -1}, {1, NAN}, {1, HUGE_VAL}, {1, 1e-10}};
    sb_frames *frames;
    for (size_t i = 0; i < COUNT(bad); i++)
        cr_expect(sb_frames_create(bad[i], 2, &frames) == SB_INVALID && !frames, "%zu", i);
    cr_expect_eq(sb_frames_create(bad[0], 0, &frames), SB_INVALID);
}

Test(frames, the_last_frame_is_cut_only_if_it_must_be)
{
    sb_frames *frames;
    cr_assert_eq(sb_frames_create((double[]){10, 10, 40}, 3, &frames), SB_OK);
    const struct {
        double t_end, last;
        uint64_t steps;
        bool is_cut;
    } cases[] = {
        {6, 4, 3, false}, {7, 1, 4, false}, {9, 1, 6, true}, {0.5, 0.5, 1, true}, {6e9 + 2, 1, 3000000002, false}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        schedule plan;
        cr_assert(make_schedule(2, frames, cases[i].t_end, &plan));
        cr_expect(plan.steps == cases[i].steps && plan.last_dt == cases[i].last && plan.is_cut == cases[i].is_cut,
                  "%zu", i);
    }
    sb_frames_destroy(frames);
}

/* Euler's method falls short by g/2 times the sum of the steps' squares. */
Test(frames, a_trial_measures_on_them)
{
    sb_trial_def def = sb_default_trial_def();
    def.problem = "drop";
    sb_trial *trial;
    sb_frames *frames;
    cr_assert_eq(sb_trial_create(&def, &trial), SB_OK);
    cr_assert_eq(sb_frames_create((double[]){1, 3}, 2, &frames), SB_OK);
    sb_errors errors;
    cr_assert_eq(sb_trial_measure_error(trial, &(sb_stepping){sb_method_find("euler"), .frames = frames}, 0.5, &errors),
                 SB_OK);
    cr_expect_float_eq(errors.final_error, 9.81 / 2 * 4 * (0.25 * 0.25 + 0.75 * 0.75), 1e-12);
    sb_frames_destroy(frames);
    sb_trial_destroy(trial);
}

static sb_status read_frames(const char *text, const char *column, frame_times *frames, sb_log_error *error)
{
    FILE *stream = fmemopen((void *)text, strlen(text), "r");
    const sb_status status = sb_log_read_frames(stream, column, frames, error);
    fclose(stream);
    return status;
}

#define PRESENTMON_1                                                                                 \
    "Application,ProcessID,SwapChainAddress,Runtime,TimeInSeconds,msInPresentAPI,msBetweenPresents," \
    "msBetweenDisplayChange\n"

Test(frames, profilers_tables_are_read)
{
    const struct {
        bool has_unit;
        const char *text, *column;
    } tables[] = {
        {false, "10.5\n30\n"},
        {true, "# my game\r\n10.5 ms\r\n30 ms\r\n"},
        {true, "Frame time (ms)\n10,5\n30\n"},
        {true, "frame;time (s);dt (us)\n0;0;0\n1;0,0105;10500\n2;0,0405;30000\n"},
        {true, "frame dt\n# ms\n1 10.5ms\n2 30ms\n"},
        {true, "| n | delta |\n|---|---|\n| | ms |\n| 1 | 10.5 |\n| 2 | 30 |\n"},
        {true, "frame=1 dt=10.5ms\nframe=2 dt=30ms\n"},
        {true,
         PRESENTMON_1 "a.exe,7,0x1F,DXGI,0,0.1,NA,0\na.exe,7,0x1F,DXGI,1,0.1,10.5,16\na.exe,7,0x1F,DXGI,2,0.1,30,33\n"},
        {true, "MSBETWEENPRESENTS,MSINPRESENTAPI\n10.5,1\n30,1\n"},
        {false,
         "Application,CPUStartTime,FrameTime,CPUBusy,GPUTime,DisplayedTime\na.exe,0,10.5,4,5,NA\na.exe,9,30,4,5,16\n"},
        {false, "os,cpu,ram\nLinux,Zen 4,16000\nfps,frametime,cpu_load,elapsed\n95,10.5,7,100\n33,30,7,200\n"},
        {false, "EVENTS,FrameTime,GameThreadTime,MaxFrameTime\n,10.5,4,0\nGC,30,4,0,12\n"
                "EVENTS,FrameTime,GameThreadTime,MaxFrameTime,New\n[HasHeaderRowAtEnd],1\n"},
        {true, "Frame, Time (ms)\n  1,   0.000\n  2,  10.500\n  3,  40.500\n"},
        {true, "frame,cpu_ms,gpu_ms\n1,3,10.5\n2,3,30\n", "GPU_ms"},
    };
    for (size_t i = 0; i < COUNT(tables); i++) {
        frame_times frames;
        sb_log_error error;
        cr_assert_eq(read_frames(tables[i].text, tables[i].column, &frames, &error), SB_OK, "%s: %s", tables[i].text,
                     error.message);
        const double unit = tables[i].has_unit ? 1000 : 1;
        cr_expect(frames.count == 2 && frames.in_seconds == tables[i].has_unit && frames.lengths[0] == 10.5 / unit &&
                      frames.lengths[1] == 30 / unit,
                  "%s", tables[i].text);
        free(frames.lengths);
    }
}

Test(frames, what_is_ambiguous_or_damaged_is_named)
{
    const char *const tables[][2] = {
        {"cpu frame time,gpu frame time\n1,2\n", "could be the frame time"},
        {"frame,cpu_ms,gpu_ms\n1,3,10.5\n2,3,30\n", "no header names a frame time"},
        {"1,16\n2,17\n", "two columns"},
        {"time\n16\n33\n50\n", "could be a clock"},
        {"fps\n60\n30\n", "unit"},
        {"dt (ticks)\n60\n30\n", "unit"},
        {"dt\n16\nNA\n17\n", "a hole"},
        {"dt\n16\n-3\n", "not a frame time"},
        {"dt\n16ms\n1s\n", "unit of the first row"},
        {"dt\n0\n0\n", "above zero"},
        {"dt (us)\n16,667\n33,333\n", "thousands"},
        {"dt\n16.667\n16.670\n16.669\n16.6", "cut off"},
        {PRESENTMON_1 "a.exe,7,0x1F,DXGI,1,0.1,10,16\ndwm.exe,8,0x2F,DXGI,2,0.1,30,33\n", "several programs"},
    };
    for (size_t i = 0; i < COUNT(tables); i++) {
        frame_times frames;
        sb_log_error error;
        cr_expect_eq(read_frames(tables[i][0], NULL, &frames, &error), SB_INVALID, "%s", tables[i][0]);
        cr_expect(strstr(error.message, tables[i][1]), "%s: %s", tables[i][0], error.message);
        free(frames.lengths);
    }
}
