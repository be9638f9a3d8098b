# A throw with drag by position Verlet, whose previous position starts as the position itself. It prints no velocities.
BEGIN {
    print "t x y"
    for (step = 0; step <= steps; step++) {
        printf "%.10f %.10f %.10f\n", step * dt, x, y
        dx = (x - old_x) * (1 - 0.5 * dt)
        dy = (y - old_y) * (1 - 0.5 * dt) - 9.81 * dt * dt
        old_x = x; old_y = y
        x += dx; y += dy
    }
}
