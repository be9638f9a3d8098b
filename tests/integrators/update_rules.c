/* Each method's step against a plain statement of its equations, in one dimension. */
#include "support.h"

SUITE(update_rules);

typedef long double number;

typedef struct point {
    number x, v;
    number a;      /* for the methods that hand it on */
    number before; /* the last step's x or v, for the methods that look back */
} point;

typedef point rule(point s, number t, number h);

static const number damping = 0.8;

/* Nonlinear in all three arguments, so that a stage in the wrong place or at the wrong time shows. */
static number f(number t, number x, number v)
{
    return cosl(2 * t) * (1 + x) - x * x * x - 0.3L * v * v * v - damping * v;
}

static void accelerate(const sb_force_batch *batch)
{
    for (int axis = 0; axis < 3; axis++)
        ((double *)batch->a[axis])[0] = f(batch->t, *(double *)batch->at.x[axis], *(double *)batch->at.v[axis]);
}

static double linear_damping(const sb_force *force, sb_precision precision, size_t particle, double t)
{
    (void)force, (void)precision, (void)particle, (void)t;
    return damping;
}

static void expect_rule(const char *name, rule *step, double h)
{
    const sb_force force = {.kind = SB_FORCE_CALLBACK, .accelerate = accelerate, .damping = linear_damping};
    const sb_stepper_def def = def_of(sb_method_find(name), force);
    const sb_state start = {{0.9, -0.2, 0.4}, {0.3, 1.2, -0.7}};
    const int steps = h < 1 ? 6 : 2;
    cr_assert_not_null(def.method, "%s", name);
    const sb_state end = fly(&def, start, h, steps);
    for (int axis = 0; axis < 3; axis++) {
        point s = {start.x[axis], start.v[axis], f(0, start.x[axis], start.v[axis])};
        for (int i = 0; i < steps; i++)
            s = step(s, i * (number)h, h);
        EXPECT_NEAR(end.x[axis], s.x, 1e-14 * fmax(1, fabsl(s.x)), name);
        EXPECT_NEAR(end.v[axis], s.v, 1e-14 * fmax(1, fabsl(s.v)), name);
    }
}

/* Defines a test of the method `name`, followed by the body of its rule. */
#define RULE(test, name)                      \
    static rule test##_rule;                  \
    Test(update_rules, test)                  \
    {                                         \
        expect_rule(name, test##_rule, 0.15); \
    }                                         \
    static point test##_rule(point s, number t, number h)

static point at(number x, number v)
{
    return (point){.x = x, .v = v};
}

RULE(euler, "euler")
{
    return at(s.x + h * s.v, s.v + h * f(t, s.x, s.v));
}

RULE(semi_implicit_euler, "semi-implicit-euler")
{
    const number v = s.v + h * f(t, s.x, s.v);
    return at(s.x + h * v, v);
}

RULE(trapezoid, "trapezoid")
{
    const number v = s.v + h * f(t, s.x, s.v);
    return at(s.x + h * (s.v + v) / 2, v);
}

/* A Butcher tableau: row i leads to stage i, and row `stages` to the end. A stage's time is its row's sum. */
static point runge_kutta(point s, number t, number h, int stages, const number tableau[][6])
{
    number dx[6];
    number dv[6];
    for (int i = 0;; i++) {
        point stage = s;
        number time = t;
        for (int j = 0; j < i; j++) {
            stage.x += h * tableau[i][j] * dx[j];
            stage.v += h * tableau[i][j] * dv[j];
            time += h * tableau[i][j];
        }
        if (i == stages)
            return stage;
        dx[i] = stage.v;
        dv[i] = f(time, stage.x, stage.v);
    }
}

RULE(euler_richardson, "euler-richardson")
{
    return runge_kutta(s, t, h, 2, (const number[][6]){{0}, {0.5}, {0, 1}});
}

RULE(heun, "heun")
{
    return runge_kutta(s, t, h, 2, (const number[][6]){{0}, {1}, {0.5, 0.5}});
}

RULE(rk3, "rk3")
{
    return runge_kutta(s, t, h, 3, (const number[][6]){{0}, {0.5}, {-1, 2}, {1.L / 6, 2.L / 3, 1.L / 6}});
}

RULE(rk4, "rk4")
{
    static const number tableau[][6] = {{0}, {0.5}, {0, 0.5}, {0, 0, 1}, {1.L / 6, 1.L / 3, 1.L / 3, 1.L / 6}};
    return runge_kutta(s, t, h, 4, tableau);
}

RULE(dopri5, "dopri5")
{
    static const number tableau[][6] = {
        {0},
        {1.L / 5},
        {3.L / 40, 9.L / 40},
        {44.L / 45, -56.L / 15, 32.L / 9},
        {19372.L / 6561, -25360.L / 2187, 64448.L / 6561, -212.L / 729},
        {9017.L / 3168, -355.L / 33, 46732.L / 5247, 49.L / 176, -5103.L / 18656},
        {35.L / 384, 0, 500.L / 1113, 125.L / 192, -2187.L / 6784, 11.L / 84},
    };
    return runge_kutta(s, t, h, 6, tableau);
}

RULE(ralston, "ralston")
{
    return runge_kutta(s, t, h, 2, (const number[][6]){{0}, {2.L / 3}, {0.25, 0.75}});
}

RULE(bs3, "rk23")
{
    return runge_kutta(s, t, h, 3, (const number[][6]){{0}, {0.5}, {0, 0.75}, {2.L / 9, 1.L / 3, 4.L / 9}});
}

RULE(ab2, "ab2")
{
    const number a = f(t, s.x, s.v);
    const number v_old = t == 0 ? s.v : s.before;
    return (point){s.x + h * (3 * s.v - v_old) / 2, s.v + h * (3 * a - s.a) / 2, a, s.v};
}

RULE(stormer, "stormer")
{
    const number a = f(t, s.x, s.v);
    const number x = 2 * s.x - (t == 0 ? s.x - h * s.v + h * h * a / 2 : s.before) + h * h * a;
    return (point){x, (x - s.x) / h + h * a / 2, a, s.x};
}

RULE(rapier, "rapier")
{
    const number b = f(t, s.x, s.v) + damping * s.v;
    for (int sub_step = 0; sub_step < 4; sub_step++) {
        s.v += h / 4 * b;
        s.x += h / 4 * s.v;
    }
    return at(s.x, s.v / (1 + h * damping));
}

RULE(chipmunk, "chipmunk")
{
    return at(s.x + h * s.v, s.v * expl(-h * damping) + h * (f(t, s.x, s.v) + damping * s.v));
}

RULE(open_dynamics, "open-dynamics")
{
    const number u = s.v + h * (f(t, s.x, s.v) + damping * s.v);
    return at(s.x + h * u, u * (1 - h * damping));
}

RULE(velocity_verlet, "velocity-verlet")
{
    const number x = s.x + h * s.v + h * h * s.a / 2;
    const number a = f(t + h, x, s.v + h * s.a);
    return (point){x, s.v + h * (s.a + a) / 2, a};
}

RULE(leapfrog, "leapfrog")
{
    const number x_mid = s.x + h * s.v / 2;
    const number v = s.v + h * f(t + h / 2, x_mid, s.v);
    return at(x_mid + h * v / 2, v);
}

static point leapfrogs(point s, number t, number h, int count, const number shares[])
{
    for (int i = 0; i < count; t += shares[i++] * h)
        s = leapfrog_rule(s, t, shares[i] * h);
    return s;
}

RULE(forest_ruth, "forest-ruth")
{
    const number theta = 1 / (2 - cbrtl(2));
    return leapfrogs(s, t, h, 3, (number[]){theta, 1 - 2 * theta, theta});
}

RULE(yoshida6, "yoshida6")
{
    const number w1 = -1.17767998417887L, w2 = 0.235573213359357L, w3 = 0.784513610477560L;
    return leapfrogs(s, t, h, 7, (number[]){w3, w2, w1, 1 - 2 * (w1 + w2 + w3), w1, w2, w3});
}

/* Drifts (the even shares) and kicks (the odd ones) in turn, out to the middle share and back again. */
static point palindrome(point s, number t, number h, int middle, const number shares[])
{
    for (int i = 0; i <= 2 * middle; i++) {
        const number length = h * shares[i <= middle ? i : 2 * middle - i];
        if (i % 2 == 0) {
            s.x += length * s.v;
            t += length;
        } else {
            s.v += length * f(t, s.x, s.v);
        }
    }
    return s;
}

RULE(pefrl, "pefrl")
{
    const number xi = 0.1786178958448091L, lambda = -0.2123418310626054L, chi = -0.06626458266981849L;
    return palindrome(s, t, h, 4, (number[]){xi, (1 - 2 * lambda) / 2, chi, lambda, 1 - 2 * (chi + xi)});
}

RULE(blanes_moan, "blanes-moan")
{
    const number a1 = 0.245298957184271L, a2 = 0.604872665711080L;
    const number b1 = 0.0829844064174052L, b2 = 0.396309801498368L, b3 = -0.0390563049223486L;
    s.v += b1 * h * s.a;
    s = palindrome(s, t, h, 5, (number[]){a1, b2, a2, b3, 0.5L - a1 - a2, 1 - 2 * (b1 + b2 + b3)});
    s.a = f(t + h, s.x, s.v);
    s.v += b1 * h * s.a;
    return s;
}

/* At this step length the implicit equations are contractions, which plain iteration solves. */
enum { ITERATIONS = 200 };

RULE(backward_euler, "backward-euler")
{
    point end = s;
    for (int i = 0; i < ITERATIONS; i++)
        end = at(s.x + h * end.v, s.v + h * f(t + h, end.x, end.v));
    return end;
}

RULE(implicit_trapezoid, "implicit-trapezoid")
{
    point end = s;
    for (int i = 0; i < ITERATIONS; i++)
        end = at(s.x + h * (s.v + end.v) / 2, s.v + h * (f(t, s.x, s.v) + f(t + h, end.x, end.v)) / 2);
    return end;
}

RULE(implicit_midpoint, "implicit-midpoint")
{
    point end = s;
    for (int i = 0; i < ITERATIONS; i++)
        end = at(s.x + h * (s.v + end.v) / 2, s.v + h * f(t + h / 2, (s.x + end.x) / 2, (s.v + end.v) / 2));
    return end;
}

/* With c the damping and b the rest of the force. The second length makes h c greater than 1. */
#define ENGINE_RULE(test, name, new_velocity)                        \
    static point test##_rule(point s, number t, number h)            \
    {                                                                \
        const number c = damping, v = s.v, b = f(t, s.x, v) + c * v; \
        return at(s.x + h * (new_velocity), new_velocity);           \
    }                                                                \
    Test(update_rules, test)                                         \
    {                                                                \
        expect_rule(name, test##_rule, 0.15);                        \
        expect_rule(name, test##_rule, 1.5);                         \
    }

// clang-format off
ENGINE_RULE(box2d, "box2d", v / (1 + h * c) + h * b)
ENGINE_RULE(box2d_v2, "box2d-v2", (v + h * b) / (1 + h * c))
ENGINE_RULE(bullet, "bullet", v * expl(-h * c) + h * b)
ENGINE_RULE(godot, "godot", v * fmaxl(0, 1 - h * c) + h * b)
ENGINE_RULE(jolt, "jolt", (v + h * b) * fmaxl(0, 1 - h * c))
ENGINE_RULE(frame_friction, "frame-friction", (v + h * b) * expl(-h * c))
// clang-format on
