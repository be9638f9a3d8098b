# The explicit methods, in the order that users see them. Each row NAME is a file NAME.h in this folder, which defines
# NAME_step (the formula) and NAME_method (its description).
set(SB_EXPLICIT_METHODS
    euler
    semi_implicit_euler
    trapezoid
    euler_richardson
    rk4
    heun
    rk3
    dopri5
    velocity_verlet
    leapfrog
    forest_ruth
    pefrl
    yoshida6
    blanes_moan
    box2d
    box2d_v2
    bullet
    godot
    jolt
    frame_friction
)
