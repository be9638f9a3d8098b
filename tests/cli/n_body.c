#include "tests/cli/shell.h"

CLI_SUITE(n_body);

Test(n_body, a_binary_returns_after_keplers_period)
{
    const outcome run = SUCCEED("stepbench run $SOURCE/examples/binary.ini --method reference --format csv");
    EXPECT_NEAR(number(run, "particle=0,step=100", "x"), 0.25, 1e-12);
    EXPECT_NEAR(number(run, "particle=1,step=200", "x"), 0.75, 1e-12);
    EXPECT_NEAR(number(run, "particle=1,step=200", "y"), 0, 1e-12);
}

Test(n_body, the_energy_is_the_total_one_with_masses_and_softening)
{
    /* One Euler step of 1 leaves the bodies in place, at the speeds 2*125*3/5^3 = 6 and 12. */
    const outcome step = SUCCEED("stepbench converge n-body --vary m=250,125 --vary y=0,3 --set G=2,softening=4"
                                 " --method euler --dt 1 --format csv");
    EXPECT_NEAR(number(step, "first", "energy_error"), (250 * 36 + 125 * 144) / 2.0, 1e-6);
    const outcome fine = SUCCEED("stepbench converge n-body --set m=2,G=0.7,softening=1 --method rk4 --dt 1/256"
                                 " --reference none --format csv");
    cr_expect_lt(number(fine, "first", "energy_error"), 1e-9);
}

/* The values at t = 3 are those of the Test Set for IVP Solvers (Mazzia and Magherini), problem PLEI. */
Test(n_body, the_pleiades_end_at_their_published_places)
{
    const outcome run = SUCCEED("stepbench run $SOURCE/examples/pleiades.ini --method reference --dt 3 --format csv");
    EXPECT_NEAR(number(run, "particle=0,step=1", "x"), 0.3706139143970502, 1e-9);
    EXPECT_NEAR(number(run, "particle=1,step=1", "x"), 3.237284092057233, 1e-9);
    EXPECT_NEAR(number(run, "particle=2,step=1", "x"), -3.222559032418324, 1e-9);
    EXPECT_NEAR(number(run, "particle=0,step=1", "y"), -3.943437585517392, 1e-9);
}

Test(n_body, among_the_planets_rk4_drifts_in_energy_and_leapfrog_does_not)
{
    const char *command = "stepbench converge $SOURCE/examples/outer-solar-system.ini --format csv --t-end";
    const outcome brief = SUCCEED("%s 2e5", command);
    const outcome tenfold = SUCCEED("%s 2e6", command);
    EXPECT_NEAR(number(tenfold, "method=rk4", "energy_error") / number(brief, "method=rk4", "energy_error"), 10, 1);
    EXPECT_NEAR(number(tenfold, "method=leapfrog", "energy_error") / number(brief, "method=leapfrog", "energy_error"),
                1, 0.2);
}

Test(n_body, a_cluster_is_the_first_bodies_of_any_larger_one)
{
    const char *command = "stepbench run n-body --steps 1 --reference none --format csv --set";
    const outcome small = SUCCEED("%s bodies=5", command);
    const outcome large = SUCCEED("%s bodies=600", command);
    cr_expect_eq(row_count(large), 1200);
    cr_expect_eq(number(small, "particle=4,step=0", "x"), number(large, "particle=4,step=0", "x"));
    cr_expect_eq(number(small, "particle=4,step=0", "vz"), number(large, "particle=4,step=0", "vz"));

    const outcome timed = SUCCEED("stepbench bench n-body --method leapfrog --particles 8,40 --format csv");
    cr_expect_eq(number(timed, "first", "particles"), 8);
    cr_expect_eq(number(timed, "last", "particles"), 40);
    EXPECT_LACKS(timed.err, "its own");
}

Test(n_body, what_cannot_be_done_is_refused_with_the_reason)
{
    const char *const cases[][2] = {
        {"run n-body --vary m=1,2", "same place"},
        {"run n-body --vary x=0,1 --vary G=1,2", "cannot vary"},
        {"run n-body --vary x=0,1 --set bodies=2", "lists the bodies"},
        {"run n-body --set m=-1", "negative"},
        {"run n-body --set bodies=2.5", "whole"},
        {"run n-body --set bodies=1001", "--reference none"},
        {"run n-body --set bodies=2001 --reference none --method backward-euler", "dense matrix"},
        {"bench n-body --particles 1M", "limit of 20000"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(shell("stepbench %s", cases[i][0]), 2, cases[i][1]);
    expect_refusal(shell("stepbench run n-body --vary x=0,1"), 3, "singularity"); /* they meet at t = pi/4 */
}
