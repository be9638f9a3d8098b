#!/usr/bin/env python3
"""Writes throw.csv: one second of a thrown ball, as a game loop at 60 Hz might log it."""

dt, gravity, drag = 1 / 60, -9.81, 0.3
x, y, vx, vy = 0.0, 1.8, 7.5, 4.2

print("time,pos_x,pos_y,vel_x,vel_y")
for frame in range(61):
    print(f"{frame * dt:.4f},{x:.6f},{y:.6f},{vx:.6f},{vy:.6f}")
    vx += -drag * vx * dt
    vy += (gravity - drag * vy) * dt
    x += vx * dt
    y += vy * dt
