#include "tests/cli/shell.h"

CLI_SUITE(plugins);

/* The template, changed by a sed script. */
static outcome try_template(const char *edit, const char *command)
{
    return shell("stepbench new method | sed '%s' >mine.c && stepbench %s --plugin mine.c", edit, command);
}

Test(plugins, the_method_template_is_semi_implicit_euler_in_both_precisions)
{
    SUCCEED("stepbench new method >'my `file`.c' && stepbench check --plugin my*.c && for p in f64 f32; do"
            "  go() { stepbench run billiards --precision $p --format csv \"$@\" | cut -d, -f2-; };"
            "  go --plugin my*.c >a && go --method semi-implicit-euler >b && cmp a b || exit; done");
}

Test(plugins, they_work_in_every_command)
{
    SUCCEED("stepbench new method >m.c && stepbench new force >f.c && for source in m f; do "
            "cc -shared -fPIC -I\"$SOURCE/integrators/include\" $source.c -o $source.so || exit; done");
    const char *const both = "--plugin m.so --plugin f.so --format csv";
    EXPECT_NEAR(number(SUCCEED("stepbench stability %s", both), "method=my-method", "max_stable_dt"), 2, 1e-9);
    EXPECT_NEAR(number(SUCCEED("stepbench compare my-force --particles 64 %s", both), "method=my-method", "order"), 1,
                0.1);
    cr_expect_str_eq(cell(SUCCEED("stepbench bench --particles 64 %s", both), "first", "isa"), "plugin");
    cr_expect_leq(
        number(SUCCEED("stepbench advise --tolerance 0.1 --particles 64 %s", both), "method=my-method", "error"), 0.1);
    cr_expect_str_eq(cell(SUCCEED("stepbench list problems %s", both), "last", "name"), "my-force");
    /* Without hardening it is a plain spring. */
    EXPECT_NEAR(
        number(SUCCEED("stepbench run my-force --set hardening=0 --vary stiffness=1,4 --method reference --t-end 1 %s",
                       both),
               "last", "x"),
        cos(2), 1e-12);
}

Test(plugins, the_force_template_passes_as_it_is)
{
    const outcome run = SUCCEED("stepbench new force >mine.c && stepbench check --plugin mine.c --format csv");
    EXPECT_NEAR(number(run, "method=rk4,problem=my-force", "value"), 4, 0.2);
}

Test(plugins, a_carried_position_survives_walls_and_a_short_last_step)
{
    const char *const verlet = "--plugin \"$SOURCE/examples/plugins/position_verlet.c\" --format csv";
    cr_expect_lt(number(SUCCEED("stepbench converge bounce --dt 0.07 --t-end 2 %s", verlet), "first", "error"), 1e-12);
    EXPECT_NEAR(number(SUCCEED("stepbench stability %s", verlet), "first", "max_stable_dt"), 2, 1e-6);
}

Test(plugins, take_the_place_of_what_was_built_in_after_the_first_release)
{
    SUCCEED("stepbench new method | sed s/my-method/ralston/ >m.c");
    const outcome named = SUCCEED("stepbench converge spring --plugin m.c --method ralston --format csv");
    EXPECT_NEAR(number(named, "first", "order"), 1, 0.1);
    const outcome all = SUCCEED("stepbench list methods --plugin m.c --method all --format csv");
    cr_expect_eq(row_count(all), row_count(SUCCEED("stepbench list methods --format csv")));
    cr_expect_eq(number(all, "name=ralston", "order"), 1);
}

Test(plugins, faults_are_named)
{
    expect_refusal(try_template("s/sb_add_scaled(body->v/sb_add_scald(body->v/", "check"), 2, "sb_add_scald");
    expect_refusal(try_template("s/stepbench_plugin/other_name/", "check"), 2, "stepbench_plugin");
    expect_refusal(try_template("s/= SB_PLUGIN_ABI/= 99/", "check"), 2, "ABI version 99");
    expect_refusal(try_template("s/\"my-method\"/\"midpoint\"/", "check"), 2, "already taken");
    expect_refusal(try_template("s/.order = 1/.order = 0/", "check"), 2, "--expect-order");
    expect_refusal(try_template("", "run figure-eight"), 2, "one particle at a time");
    expect_refusal(shell("echo words >notes.txt && stepbench check --plugin notes.txt"), 2, "notes.txt");
}

Test(plugins, a_crash_a_hang_or_an_exit_is_status_3)
{
    expect_refusal(try_template("s/const sb_vec3 a =/if (t > 1) __builtin_trap(); &/", "check"), 3,
                   "mine.c (my-method)");
    expect_refusal(try_template("s/const sb_vec3 a =/for (volatile int i = 1; i;); &/", "check --timeout 0.3"), 3,
                   "timed out");
    expect_refusal(try_template("s/const sb_vec3 a =/__builtin_exit(0); &/", "check"), 3, "mine.c");
    expect_refusal(try_template("s/const sb_vec3 a =/body->x.x = __builtin_nan(\"\"); &/", "check drop"), 1,
                   "unstable");
}

Test(plugins, their_prints_and_names_cannot_spoil_the_data)
{
    const outcome run = expect_status(
        try_template("s/const sb_vec3 a =/__builtin_puts(\"noise\"); &/; s/\"my-method\"/\"=SUM(A1),\\\\\"<x>\"/",
                     "run --steps 1 --format csv"),
        0);
    cr_expect_eq(row_count(run), 2);
    cr_expect_str_eq(cell(run, "first", "method"), "'=SUM(A1),\"<x>");
    EXPECT_HAS(run.err, "noise");
}

Test(plugins, compiling_leaves_nothing_behind)
{
    SUCCEED("mkdir tmp && stepbench new method >a.c && echo '(' >b.c && export TMPDIR=$PWD/tmp &&"
            "stepbench list methods --plugin a.c && ! stepbench list methods --plugin b.c && rmdir tmp");
}

static const char build_library[] = "cc -shared -fPIC -I\"$SOURCE/integrators/include\" mine.c -o mine.so";

Test(plugins, names_that_the_c_library_also_has_are_their_own)
{
    SUCCEED("stepbench new method | sed 's/^static sb_status step/sb_status step/; s/update/advance/; "
            "s/^static void advance/double gamma = 1;\\nvoid advance/; s/v, dt, a/v, dt * gamma, a/' >mine.c && %s && "
            "stepbench run orbit --method semi-implicit-euler --format csv | cut -d, -f2- >expected",
            build_library);
    const char *const compare = "--format csv | cut -d, -f2- | cmp - expected";
    SUCCEED("stepbench run orbit --plugin mine.c %s", compare);
    if (!SANITIZED) /* the sanitizers forbid the way of loading that a shared object needs for this */
        SUCCEED("stepbench run orbit --plugin mine.so %s", compare);
}

/* On x86-64 and aarch64 these bits flush subnormal numbers to zero. */
static const char change_mode[] = "#include <fenv.h>\n"
                                  "static void change_mode(void) {\n"
                                  "    fenv_t env;\n"
                                  "    fegetenv(&env);\n"
                                  "#ifdef __x86_64__\n"
                                  "    env.__mxcsr |= 0x8040;\n"
                                  "#elif defined __aarch64__\n"
                                  "    env.__fpcr |= 1 << 24;\n"
                                  "#endif\n"
                                  "    fesetenv(&env);\n"
                                  "}\n";

Test(plugins, their_floating_point_mode_reaches_no_other_method)
{
    const char *const edits[] = {
        "s/^static void update/__attribute__((constructor)) static void load(void) { change_mode(); }\\n&/",
        "s/return sb_each_body/change_mode(); &/",
        "s/return sb_each_body/fesetround(FE_UPWARD); &/",
    };
    const char *const decay = "stepbench run drag --set gy=0,c=30 --t-end 4 --precision f32 --format csv";
    write_text("mode.h", change_mode);
    SUCCEED("%s --method euler | grep ^euler >expected && grep -q 'e-4[0-5]' expected", decay);
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++)
        SUCCEED("stepbench new method | sed '%s' | cat mode.h - >mine.c && "
                "%s --plugin mine.c --method my-method,euler | grep ^euler | cmp - expected",
                edits[i], decay);
}

Test(plugins, a_link_error_names_the_users_file)
{
    const outcome run = try_template("s/return sb_each_body/void wind(void); wind(); &/", "check");
    expect_refusal(run, 2, "mine.c does not link");
    EXPECT_HAS(run.err, "wind");
    EXPECT_LACKS(run.err, "/proc");
    expect_refusal(shell("%s && stepbench check --plugin mine.so", build_library), 2, "mine.so does not link");
}

Test(plugins, a_reserved_field_must_be_zero)
{
    expect_refusal(try_template("s/.step = step,/& .reserved = {0, \"\"},/", "check"), 2,
                   "reserved[1] in the sb_method of my-method");
    static const char force[] = "stepbench new force | sed '%s' >f.c && stepbench check --plugin f.c";
    expect_refusal(shell(force, "s/.t_end = 10,/& .reserved = {\"\"},/"), 2, "reserved[0] in the sb_plugin_force");
    expect_refusal(shell(force, "s/[.]force = {/&.reserved = {\"\"}, /"), 2, "reserved[0] in the sb_force");
}

Test(plugins, bench_names_the_compiler_that_built_them)
{
    write_text("other-cc", "#!/bin/sh\ntest \"$2\" = --version && echo Other 1.0 || exec cc \"$@\"\n");
    SUCCEED("chmod +x other-cc && stepbench new method >mine.c && %s", build_library);
    const char *const bench = "CC='./other-cc -DMINE' stepbench bench --particles 64";
    EXPECT_HAS(SUCCEED("%s --plugin mine.c", bench).out, "Other");
    SUCCEED("%s --plugin mine.c --format json >alone && %s --plugin mine.so --format json >built && "
            "%s --plugin mine.c --against euler --format json >both && python3 -c '\n"
            "import json\n"
            "alone, built, both = (json.load(open(name)) for name in (\"alone\", \"built\", \"both\"))\n"
            "mine, euler = both[\"rows\"]\n"
            "assert alone[\"compiler\"] == mine[\"compiler\"] == \"Other 1.0\" != euler[\"compiler\"]\n"
            "assert \"-DMINE\" in alone[\"flags\"] == mine[\"flags\"] and \"-DMINE\" not in euler[\"flags\"]\n"
            "assert built[\"compiler\"] == built[\"flags\"] == \"unknown\"'",
            bench, bench, bench);
}

Test(plugins, bench_gives_them_one_row_whatever_the_isas)
{
    const outcome run = expect_status(
        try_template("", "bench --particles 64 --isa scalar,auto --method euler --against my-method --format csv"), 0);
    cr_expect_eq(row_count(run), 3);
    for (size_t row = 0; row < 3; row++)
        cr_expect_str_not_empty(cell_at(run, row, "ratio"));
}

Test(plugins, bodies_that_act_on_each_other_cannot_have_walls_of_their_own)
{
    SUCCEED("stepbench new force | sed 's/.ignores_velocity/.coupled = true, &/' >f.c && "
            "stepbench run my-force --plugin f.c --vary x=1,2 --set ymin=-1");
    expect_refusal(shell("stepbench bench my-force --plugin f.c --vary ymin=-1,-2"), 2, "share their walls");
}

static const char game[] = "--plugin \"$SOURCE/examples/plugins/game_plugin.cpp\"";

Test(plugins, cxx_takes_sources_and_headers_from_folders_with_spaces)
{
    SUCCEED("cp -r \"$SOURCE/examples/plugins/game\" 'my game' && go() { stepbench run golf --format csv \"$@\" | "
            "cut -d, -f2-; } && go %s --cflags \"-I'my game' -O1\" --cflags \"'my game'/*.cpp\" >a && "
            "go --method semi-implicit-euler | cmp - a",
            game);
}

/* The template, with its force scaled by the function `gain`, which it only declares. */
static const char with_gain[] = "stepbench new method | sed 's/^static void update/double gain(void);\\n&/; "
                                "s/v, dt, a/v, dt * gain(), a/' >mine.c";

/* After one step of 1 s from rest, the velocity is the gain times g. */
static double gain_of(const char *options)
{
    return number(SUCCEED("stepbench run drop --set gy=1 --dt 1 --steps 1 --format csv %s", options), "last", "vy");
}

Test(plugins, link_with_static_and_shared_libraries_and_with_cxx)
{
    write_text("gain.c", "double gain(void) { int class = GAIN; return class; }\n");
    write_text("other.cpp", "extern \"C\" double gain() { try { throw 5; } catch (int n) { return n; } }\n");
    SUCCEED("%s && mkdir lib && cc -fPIC -c -DGAIN=2 gain.c && ar rc lib/libstatic.a gain.o && "
            "cc -fPIC -shared -DGAIN=3 gain.c -o lib/libshared.so",
            with_gain);
    cr_expect_eq(gain_of("--plugin mine.c --cflags '-Llib -lstatic'"), 2);
    cr_expect_eq(gain_of("--plugin mine.c --cflags '-L lib -lshared'"), 3);
    cr_expect_eq(gain_of("--plugin mine.c --cflags '-DGAIN=4 gain.c'"), 4);
    cr_expect_eq(gain_of("--plugin mine.c --cflags other.cpp"), 5);
    expect_refusal(shell("stepbench run --plugin mine.c"), 2, "--cflags");
}

Test(plugins, two_in_cxx_do_not_share_the_statics_of_inline_functions)
{
    write_text("p.h", "#include <stepbench/plugin.h>\n"
                      "inline double &gain() { static double value = GAIN; return value; }\n"
                      "static void update(sb_body *b, sb_real, sb_real) { b->v.y = sb_real(gain()); }\n"
                      "static const sb_method m = [] { sb_method m{}; m.name = NAME;\n"
                      "    m.step = [](const sb_step *s) { return sb_each_body(s, update); }; return m; }();\n"
                      "const sb_plugin stepbench_plugin = {SB_PLUGIN_ABI, {&m}, {}};\n");
    write_text("a.cc", "#define NAME \"a\"\n#define GAIN 2\n#include \"p.h\"\n");
    write_text("b.cc", "#define NAME \"b\"\n#define GAIN 3\n#include \"p.h\"\n");
    cr_expect_eq(gain_of("--plugin a.cc --plugin b.cc --cflags -O0"), 3);
}

Test(plugins, the_users_optimisation_replaces_ours_and_is_reported)
{
    const char *const bench = "stepbench bench --particles 64 --plugin mine.c";
    const outcome own = SUCCEED("stepbench new method >mine.c && %s --cflags '-O1 -DMINE' --format json", bench);
    EXPECT_HAS(own.out, "-O1 -DMINE");
    EXPECT_LACKS(own.out, "-O3");
    const outcome added = SUCCEED("%s --cflags -DMINE", bench);
    EXPECT_HAS(added.out, "-O3");
    EXPECT_HAS(added.out, "-DMINE");
}

Test(plugins, fast_math_in_their_flags_reaches_no_other_method)
{
    const char *const decay = "stepbench run drag --set gy=0,c=30 --t-end 4 --precision f32 --format csv";
    SUCCEED("%s --method euler | grep ^euler >expected && stepbench new method >mine.c && "
            "%s --plugin mine.c --cflags -Ofast --method my-method,euler | grep ^euler | cmp - expected",
            decay, decay);
}

Test(plugins, flags_come_only_from_the_command_line_and_run_nothing)
{
    write_text("s.ini", "[scenario]\nproblem = drop\ncflags = -O0\n");
    expect_refusal(try_template("", "run s.ini"), 2, "cflags");
    expect_refusal(try_template("", "run --cflags '$(touch ran)'"), 2, "holds a command");
    expect_refusal(try_template("", "run --cflags \"-I'open\""), 2, "open quote");
    expect_refusal(try_template("", "run --cflags missing.c"), 2, "missing.c");
    expect_refusal(shell("test ! -e ran && stepbench run --cflags -O2"), 2, "nothing to compile");
}

Test(plugins, a_kernel_reads_the_parameters_and_gives_our_bits_with_or_without_simd)
{
    SUCCEED("go() { stepbench run $problem --final --format csv \"$@\" | cut -d, -f2-; }; "
            "same() { go --plugin \"$SOURCE/examples/plugins/simd_drag.c\" \"$@\" >a && test $(wc -l <a) -gt 9 && "
            "go --method semi-implicit-euler | cmp - a; }; "
            "problem='drag --set c=0.7,wz=3,gx=1 --vary vx=1:9:21' && same && same --cflags -O1 && "
            "problem='drag --set c=0.7,wz=3 --vary vx=1:9:21 --precision f32' && same && "
            "problem='drag --vary c=0.1:2:21' && same");
}
