/* An exported file compiles cleanly, and is the method. */
#include "tests/cli/shell.h"

CLI_SUITE(exporting);

#define STRICTLY "-O1 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wdouble-promotion -Werror -ffp-contract=off"

/* awk reads both tables' numbers, and prints them alike. */
static void expect_strict_bits(const char *arguments, const char *compiler)
{
    SUCCEED(
        "numbers() { awk -F, -v first=$1 'NR > 1 { for (i = first; i < first + 7; i++) printf \"%%.17g\\n\", $i }'; };"
        "stepbench export %s --t-end 0.5 >k.c && %s " STRICTLY " -DSTEPBENCH_DEMO k.c -o k -lm &&"
        "./k 0.1 9 | numbers 1 >exported && test $(wc -l <exported) = 70 &&"
        "stepbench run %s --dt 0.1 --steps 9 --format csv | numbers 4 | cmp - exported",
        arguments, compiler, arguments);
}

Test(exporting, it_has_the_bits_of_strict_math)
{
    const char *const cases[] = {
        "golf --set wx=3,vz=1",
        "orbit --method pefrl --precision f32",
        "spring --set c=0.3,f=2,y=1 --method velocity-verlet",
        "skydiver --set t_open=0.3 --method bullet --precision f32",
        "pendulum --method dopri5",
        "drop --method godot",
        "cyclotron --method \"$SOURCE/examples/methods/boris.ini\"",
        "custom --ax '-sign(x) - -min(vx, k)/(2/max(y, 3))' --ay 'abs(x)^1.5*(t <= 0.3) - (vx - vy)' --set k=0.1,x=1",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_strict_bits(cases[i], "cc -std=c11");
}

/* One variable is of first order, and has the name of a keyword of C. */
Test(exporting, a_model_keeps_its_bits_and_its_columns)
{
    write_text("m.ini",
               "[scenario]\nt_end = 1\n[model]\nint' = -k*int + q'\nq'' = -sin(q) - int*t\n[set]\nk = 2\nq = 1\n");
    const outcome run = SUCCEED("stepbench run m.ini --method heun --dt 0.125 --format csv");
    const outcome demo = SUCCEED("stepbench export m.ini --method heun >k.c && cc " STRICTLY
                                 " -DSTEPBENCH_DEMO k.c -o k -lm && ./k 0.125 8");
    const char *const columns[] = {"t", "q", "vq", "int"};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
        cr_expect_eq(number(demo, "last", columns[i]), number(run, "last", columns[i]), "%s", columns[i]);
}

Test(exporting, it_is_also_cpp_and_suits_clang)
{
    write_text("m.ini", "[start]\nd = h*v\nn = 0\n[step]\nn += 1\nd += h^2*f(t, x, v)/max(n, 1)\nx += d\n");
    const char *const compilers[] = {"c++ -x c++", "clang -std=c99", "clang++ -x c++"};
    for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++)
        if (shell("%s -c -o /dev/null - <<<'#include <math.h>'", compilers[i]).status == 0)
            expect_strict_bits("skydiver --method m.ini --precision f32", compilers[i]);
    expect_strict_bits("skydiver --method m.ini", "cc");
}

Test(exporting, gcc_vectorises_its_loop)
{
    if (shell("gcc -fopt-info-vec -E - </dev/null").status != 0)
        cr_skip_test("there is no gcc");
    EXPECT_HAS(SUCCEED("stepbench export golf >k.c && gcc -O3 -fno-math-errno -fopt-info-vec -c k.c").err,
               "loop vectorized");
}

Test(exporting, its_comment_has_the_equations_and_the_measured_order)
{
    const outcome run = SUCCEED("stepbench export orbit --method \"$SOURCE/examples/methods/mistyped.ini\"");
    EXPECT_HAS(run.out, "a4 = -1, 1, 1");
    EXPECT_HAS(run.out, "a = -mu*x/|x|^3");
    EXPECT_HAS(run.out, "order 2.0");
}

Test(exporting, a_users_text_stays_in_the_comment)
{
    write_text("m.ini", "[method]\nname = mine */ oops /* ?"
                        "?/\nsummary = \xe2\x80\xae**// oops \\\n"
                        "[step]\noops = f(t, x, v)\nv += h*oops\nx += h*v\n");
    expect_strict_bits("custom --ax '-int*x - main' --set int=2,main=1 --method m.ini", "cc -std=c11");
    EXPECT_LACKS(SUCCEED("cc -E -P k.c").out, "oops");
}

Test(exporting, what_cannot_be_exported_is_refused_with_the_reason)
{
    write_text("many.ini", "[scenario]\nproblem = drag\n[vary]\nc = 1, 2\n");
    const char *const cases[][2] = {
        {"--method backward-euler", "implicit"},
        {"--method gsl-rk8pd", "written in C"},
        {"bounce", "walls"},
        {"figure-eight", "coupled"},
        {"--snap 0.1", "snap"},
        {"many.ini", "varies"},
        {"--method euler,rk4", "one method"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(shell("stepbench export %s", cases[i][0]), 2, cases[i][1]);
}
