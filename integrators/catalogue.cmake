# The built-in methods, in the order that users see them. Each is a file in methods/.
set(SB_METHODS
    euler
    semi-implicit-euler
    trapezoid
    euler-richardson
    rk4
    heun
    rk3
    dopri5
    velocity-verlet
    leapfrog
    forest-ruth
    pefrl
    yoshida6
    blanes-moan
    box2d
    box2d-v2
    bullet
    godot
    jolt
    frame-friction
    backward-euler
    implicit-trapezoid
    implicit-midpoint
)

# These follow them. To keep the build short, their kernels are built only for particles in arrays that share their
# parameters, and between walls only without SIMD. Other kernels are compiled when they are needed.
set(SB_FURTHER_METHODS
    ralston
    bs3
    tsit5
    dop853
    gauss4
    radau5
    ab2
    stormer
    rapier
    chipmunk
    open-dynamics
)

# The forces that are fused into each of them when the library is built. Each is a file in forces/.
set(SB_FORCES gravity linear-drag quadratic-drag spring central)

# These have no kernels until a run compiles them, as a user's formula has none. So they add nothing to a build's time.
set(SB_UNFUSED_FORCES skydiver pendulum cyclotron arenstorf)
