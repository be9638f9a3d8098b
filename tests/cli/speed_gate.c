/* No test may depend on a clock, so these limits are far from any ratio that two builds of one file can have. */
#include "tests/cli/shell.h"

CLI_SUITE(speed_gate);

/* old.c is the template, and new.c is that after a sed script. */
static outcome gate(const char *edit, const char *options)
{
    return shell("stepbench new method >old.c && sed '%s' old.c >new.c && "
                 "stepbench bench --particles 300 --t-end 1 --plugin new.c --format csv %s",
                 edit, options);
}

static const char skips_some[] = "s/^    const sb_vec3 a =/if (body->step->first + body->index >= 290) return; &/";

Test(speed_gate, pairs_each_row_with_its_namesake)
{
    const outcome run = expect_status(
        gate("", "--against-plugin old.c --method my-method,rk4 --precision f64,f32 --max-ratio 1000 --junit j.xml"),
        0);
    cr_expect_eq(row_count(run), 4);
    const char *const mine = "method=my-method,precision=f32";
    cr_expect_str_eq(cell(run, mine, "gate"), "pass");
    cr_expect(number(run, mine, "ratio_low") < number(run, mine, "ratio") &&
              number(run, mine, "ratio") < number(run, mine, "ratio_high"));
    cr_expect_gt(number(run, mine, "against_ns"), 0);
    cr_expect_str_empty(cell(run, "method=rk4", "ratio"));
    EXPECT_LACKS(run.err, "should");
    EXPECT_HAS(SUCCEED("xmllint --noout j.xml && cat j.xml").out, "tests=\"2\" failures=\"0\"");
}

Test(speed_gate, fails_a_ratio_above_the_limit)
{
    const outcome run = gate("", "--against-plugin old.c --max-ratio 0.001 --junit j.xml");
    expect_refusal(run, 1, "as long as old.c");
    cr_expect_str_eq(cell(run, "first", "gate"), "fail");
    EXPECT_HAS(SUCCEED("xmllint --noout j.xml && cat j.xml").out, "<failure message=\"my-method on drag: it takes");
    expect_refusal(shell("stepbench bench --particles 64 --method rk4 --against euler --max-ratio 0.001 --roofline"), 1,
                   "as long as euler");
}

Test(speed_gate, skipped_work_fails_the_gate_and_warns_without_it)
{
    const char *const fault = "10 of the 300 have not moved by t = 1; the first is particle 290";
    expect_refusal(gate(skips_some, "--against-plugin old.c --max-ratio 1000"), 1, fault);
    EXPECT_HAS(expect_status(gate(skips_some, ""), 0).err, fault);
    expect_refusal(gate("s/.order = 1/.order = 2/", "--against-plugin old.c --max-ratio 1000"), 1, "order 1.0, not 2");
}

Test(speed_gate, substeps_of_a_bounded_length_are_not_skipped_work)
{
    expect_status(
        gate("s|^    const sb_vec3 a =|const int n = (int)(dt / 0.0002) + 1; dt /= n; for (int i = 0; i < n; i++) {&|; "
             "s|^    body->x = .*|&}|",
             "--against-plugin new.c --max-ratio 1000"),
        0);
}

Test(speed_gate, each_build_can_have_its_own_sources)
{
    const char *const asks_gain = "s/^static void update/double gain(void);\\n&/; s/v, dt, a/v, dt * gain(), a/";
    write_text("gain.c", "double gain(void) { return 1; }\n");
    EXPECT_HAS(expect_status(gate(asks_gain, "--cflags gain.c --against-plugin new.c"), 0).err, "--against-cflags");
    expect_refusal(gate(asks_gain, "--cflags gain.c --against-plugin new.c --against-cflags -O1"), 2, "does not link");
    SUCCEED("mkdir a b && cc -fPIC -shared gain.c -o a/libgain.so && cp a/libgain.so b");
    expect_refusal(gate(asks_gain, "--cflags '-La -lgain' --against-plugin new.c --against-cflags '-Lb -lgain'"), 2,
                   "each have a libgain.so");
}

Test(speed_gate, a_gate_that_would_check_nothing_is_refused)
{
    expect_refusal(gate("s/my-method/renamed/", "--against-plugin old.c --max-ratio 2"), 2, "matched by name");
    expect_refusal(gate("", "--max-ratio 2"), 2, "needs a ratio");
    expect_refusal(gate("", "--against my-method --max-ratio 2"), 2, "no row has another");
    expect_refusal(gate("", "--against euler --against-plugin old.c"), 2, "not both");
    expect_refusal(gate("", "--against-plugin old.c --junit j.xml"), 2, "--max-ratio");
    write_text("s.ini", "[scenario]\nproblem = drop\nagainst-plugin = old.c\n");
    expect_refusal(gate("", "s.ini"), 2, "command line only");
}
