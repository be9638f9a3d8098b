"""Heun's method with Euler's as its estimate of the error, on the problem `spring`.

stepbench converge spring --rtol 1e-3,1e-5 --exec 'python3 examples/exec/spring_adaptive.py {rtol} {atol} {t_end}'
"""

import math
import sys


def main() -> None:
    rtol, atol, t_end = map(float, sys.argv[1:])
    t, x, v, h = 0.0, 1.0, 0.0, 0.01
    print("t,x,vx")
    print(t, x, v, sep=",")
    while t < t_end:
        end = min(t + h, t_end)
        h = end - t
        # Heun's step is Euler's and this much more.
        dx, dv = -h * h / 2 * x, -h * h / 2 * v
        error = math.hypot(dx / (atol + rtol * abs(x)), dv / (atol + rtol * abs(v))) / math.sqrt(2)
        if error <= 1:
            t, x, v = end, x + h * v + dx, v - h * x + dv
            print(t, x, v, sep=",")
        h *= min(5.0, 0.9 / math.sqrt(error))


if __name__ == "__main__":
    main()
