"""Velocity Verlet on the problem `spring`, as a program that stepbench can check.

stepbench check spring --exec 'python3 examples/exec/spring.py {dt} {steps}' --expect-order 2
"""

import sys


def step(x: float, v: float, dt: float) -> tuple[float, float]:
    v -= dt / 2 * x
    x += dt * v
    return x, v - dt / 2 * x


def main() -> None:
    dt, steps = float(sys.argv[1]), int(sys.argv[2])
    x, v = 1.0, 0.0
    print("t,x,vx")
    for i in range(steps + 1):
        print(i * dt, x, v, sep=",")
        x, v = step(x, v, dt)


if __name__ == "__main__":
    main()
