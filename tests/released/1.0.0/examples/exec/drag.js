// Semi-implicit Euler on the problem `drag`, as a program that stepbench can check.
//
//     stepbench check drag --exec 'node examples/exec/drag.js {dt} {steps}' --expect-order 1
"use strict";

const GRAVITY = -9.81;
const DRAG = 0.5;

/**
 * @param {{x: number, y: number, vx: number, vy: number}} ball
 * @param {number} dt
 */
function update(ball, dt) {
    ball.vx += dt * -DRAG * ball.vx;
    ball.vy += dt * (GRAVITY - DRAG * ball.vy);
    ball.x += dt * ball.vx;
    ball.y += dt * ball.vy;
}

const [dt, steps] = process.argv.slice(2).map(Number);
const ball = { x: 0, y: 0, vx: 20, vy: 20 };
console.log("t,x,y");
for (let i = 0; i <= steps; i++) {
    console.log(`${i * dt},${ball.x},${ball.y}`);
    update(ball, dt);
}
