#include "tests/cli/shell.h"

CLI_SUITE(check);

/* RK4 as a plug-in, with the place of its second stage as a macro. */
static void write_rk4(const char *half)
{
    write_text("rk4.c", "#include <stepbench/plugin.h>\n"
                        "#include \"half.h\"\n"
                        "static void update(sb_body *b, sb_real t, sb_real h) {\n"
                        "    const double ahead[] = {HALF, 0.5, 1, 0}, weight[] = {1, 2, 2, 1};\n"
                        "    sb_vec3 x = b->x, v = b->v, x0 = x, v0 = v;\n"
                        "    for (int i = 0; i < 4; i++) {\n"
                        "        const sb_vec3 a = sb_acceleration(b, t + (i ? ahead[i - 1] : 0) * h, x, v);\n"
                        "        b->x = sb_add_scaled(b->x, weight[i] * h / 6, v);\n"
                        "        b->v = sb_add_scaled(b->v, weight[i] * h / 6, a);\n"
                        "        x = sb_add_scaled(x0, ahead[i] * h, v);\n"
                        "        v = sb_add_scaled(v0, ahead[i] * h, a);\n"
                        "    }\n"
                        "}\n"
                        "static sb_status step(const sb_step *s) { return sb_each_body(s, update); }\n"
                        "static const sb_method m = {.name = \"mine\", .order = 4, .step = step};\n"
                        "const sb_plugin stepbench_plugin = {SB_PLUGIN_ABI, {&m}};\n");
    SUCCEED("echo '#define HALF %s' >half.h", half);
}

Test(check, a_coefficient_that_is_off_by_a_thousandth_fails)
{
    write_rk4("0.5");
    SUCCEED("stepbench check --plugin rk4.c && stepbench check --plugin rk4.c --baseline b.json --update && cp b.json "
            "before");
    SUCCEED("mv rk4.c moved.c && stepbench check --plugin moved.c --baseline b.json");

    write_rk4("0.501");
    expect_refusal(shell("stepbench check --plugin rk4.c"), 1, "order 4 is declared");
    const outcome run =
        expect_status(shell("stepbench check --plugin rk4.c --baseline b.json --junit j.xml --format csv"), 1);
    cr_expect_str_eq(cell(run, "problem=orbit,quantity=error", "status"), "fail");
    EXPECT_HAS(run.err, "times worse");
    EXPECT_HAS(run.err, "see: stepbench converge drop --plugin rk4.c --method mine");
    SUCCEED("cmp b.json before && test $(xmllint --xpath 'count(//failure)' j.xml) = $(xmllint --xpath "
            "'string(/*/@failures)' j.xml)");
}

static outcome check_against_scaled_errors(double factor, const char *options)
{
    SUCCEED("stepbench check orbit --method heun --baseline b.json --update && python3 -c '\n"
            "import json\n"
            "all = json.load(open(\"b.json\"))\n"
            "all[\"problems\"][\"orbit\"][\"methods\"][\"heun\"][\"runs\"][0][\"error\"] *= %g\n"
            "json.dump(all, open(\"b.json\", \"w\"))'",
            factor);
    return shell("stepbench check orbit --method heun --baseline b.json --format csv %s", options);
}

Test(check, slack_is_how_much_worse_an_error_may_get)
{
    cr_expect_eq(check_against_scaled_errors(0.995, "").status, 0);
    cr_expect_eq(check_against_scaled_errors(0.98, "").status, 1);
    cr_expect_eq(check_against_scaled_errors(0.98, "--slack 3%").status, 0);
    cr_expect_eq(check_against_scaled_errors(1, "--slack 0").status, 0);
    cr_expect_str_eq(cell(check_against_scaled_errors(1.5, ""), "quantity=error", "status"), "improved");
    expect_refusal(shell("stepbench check --slack 5"), 2, "5%");
}

Test(check, it_never_passes_falsely)
{
    SUCCEED("stepbench check drag spring --method euler,rk4 --baseline b.json --update");
    expect_refusal(shell("stepbench check drag --method euler,rk4 --baseline b.json"), 1, "was not run");
    expect_refusal(shell("stepbench check drag spring --method euler,rk4,heun --baseline b.json"), 1, "no entry");
    expect_refusal(shell("stepbench check drag spring --method euler,rk4 --set c=0.25 --baseline b.json"), 2,
                   "c was 0.5");
    expect_refusal(shell("stepbench check drag spring --method euler,rk4 --precision f32 --baseline b.json"), 2,
                   "precision");
    expect_refusal(shell("stepbench check drag spring --method euler,rk4 --dt 0.1 --baseline b.json"), 2,
                   "other settings");
    expect_refusal(shell("stepbench check --method ''"), 2, "method");
    expect_refusal(shell("stepbench check drag spring --method euler,rk4 --baseline b.json --junit ./b.json"), 2,
                   "is the baseline");
    SUCCEED("stepbench check drop --junit j.xml && ! stepbench check drop --expect-order 1 --exec false --junit j.xml "
            "&& test ! -e j.xml");
    expect_refusal(shell("stepbench check --baseline missing.json"), 3, "missing.json");
    expect_refusal(shell("stepbench check spring --method euler --set k=1e30 --dt 0.1 --baseline n.json --update"), 1,
                   "not written");
    SUCCEED("test ! -e n.json && test ! -e missing.json");
}

Test(check, a_damaged_or_later_baseline_is_named_and_kept)
{
    SUCCEED("stepbench check drop --baseline good.json --update");
    const char *const damages[] = {"head -c 300", "sed 's/\"version\": 1/\"version\": 2/'",
                                   "sed 's/\"final_error\"/\"final\"/'", "sed 's/\"dt\": /\"dt\": -/'",
                                   "sed 's/exact/fine/'"};
    for (size_t i = 0; i < sizeof damages / sizeof *damages; i++) {
        SUCCEED("%s <good.json >bad.json && cp bad.json before", damages[i]);
        expect_refusal(shell("stepbench check drop --baseline bad.json"), 2, "bad.json");
        expect_refusal(shell("stepbench check drop --baseline bad.json --update"), 2, "bad.json");
        SUCCEED("cmp bad.json before");
    }
}

/* This file was written by format version 1, and must never be remade. */
Test(check, a_version_1_baseline_still_holds)
{
    const outcome run = SUCCEED("stepbench check bounce --method euler,rk4 --baseline "
                                "\"$SOURCE/tests/fuzz/seeds/baseline/bounce.json\" --format csv");
    cr_expect_eq(row_count(run), 14);
}

Test(check, round_off_does_not_flap)
{
    SUCCEED("stepbench check drop --method rk4 --baseline b.json --update &&"
            "sed -i -E 's/\"(final_|energy_)?error\": [^,]*/\"\\1error\": 0.0/' b.json &&"
            "stepbench check drop --method rk4 --baseline b.json --format csv");
}

Test(check, a_body_at_rest_checks_nothing)
{
    expect_refusal(shell("stepbench check spring --set x=0 --method euler --expect-order 4"), 2, "nothing moves");
    expect_refusal(shell("stepbench check drop --set gy=0 --method euler"), 2, "nothing moves");
}

Test(check, recording_a_method_that_does_not_converge_warns)
{
    const outcome run = SUCCEED("stepbench check cannon --snap 1 --method rk4 --baseline b.json --update");
    EXPECT_HAS(run.err, "warning");
    EXPECT_HAS(run.err, "wrong-limit");
    EXPECT_LACKS(SUCCEED("stepbench check drag --method rk4 --baseline b.json --update").err, "warning");
}

Test(check, junit_cases_have_names_of_their_own)
{
    SUCCEED("stepbench check orbit --method heun --baseline b.json --update &&"
            "stepbench check orbit --method heun --baseline b.json --expect-order 2 --junit j.xml");
    cr_expect_str_eq(SUCCEED("grep -o '<testcase [^>]*' j.xml | sort | uniq -d").out, "");
    cr_expect_str_eq(SUCCEED("grep -c 'name=\"heun order' j.xml").out, "2\n");
}

Test(check, the_largest_double_survives_the_baseline)
{
    const char *const run = "stepbench check drop --set ymax=1.7976931348623157e308 --method euler --baseline b.json";
    SUCCEED("%s --update && %s", run, run);
}

Test(check, all_means_what_it_meant_to_the_release_that_wrote_the_baseline)
{
    SUCCEED("python3 -c 'import json, sys; old = json.load(sys.stdin); old[\"problems\"] = {\"drop\": "
            "old[\"problems\"][\"drop\"]}; json.dump(old, sys.stdout)' "
            "<\"$SOURCE/tests/released/1.0.0/results/baseline.json\" >b.json");
    const char *const run = "stepbench check drop --baseline b.json --format csv --method";
    EXPECT_LACKS(SUCCEED("%s all", run).out, "ralston");
    expect_refusal(shell("%s all,ralston", run), 1, "ralston on drop: has no entry");
    EXPECT_HAS(SUCCEED("%s all --update >log && %s all", run, run).out, "ralston");
    expect_refusal(shell("%s euler --update >log 2>&1 && %s all", run, run), 1, "ralston on drop: has no entry");
}

Test(check, round_off_before_the_slope_settles_is_no_failure)
{
    EXPECT_HAS(SUCCEED("stepbench check --method dop853").err, "warning: dop853 on orbit meets round-off");
    expect_refusal(shell("stepbench check drop orbit --method dop853"), 1, "dop853 on orbit");
}
