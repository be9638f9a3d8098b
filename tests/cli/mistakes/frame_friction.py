"""A throw with drag, in which the drag is a factor on each frame that was tuned at 60 Hz."""
import sys

dt, steps = float(sys.argv[1]), int(sys.argv[2])
x, y, vx, vy = 0.0, 0.0, 20.0, 20.0
print("t,x,y,vx,vy")
for step in range(steps + 1):
    print(step * dt, x, y, vx, vy, sep=",")
    vx, vy = vx * 0.992, (vy - 9.81 * dt) * 0.992
    x, y = x + vx * dt, y + vy * dt
