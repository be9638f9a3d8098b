/* A game that owns its arrays, and steps them at a fixed rate whatever the length of a frame. */
#include <stdio.h>

#include <stepbench/stepper.h>

enum { SPARKS = 1000, FRAMES = 2000 };

static float x[SPARKS], y[SPARKS], z[SPARKS], vx[SPARKS], vy[SPARKS], vz[SPARKS];

int main(void)
{
    for (int i = 0; i < SPARKS; i++) {
        y[i] = 1;
        vx[i] = (float)i / 200;
        vy[i] = 8;
    }
    const sb_particles sparks = {SPARKS, SB_F32, {x, y, z}, {vx, vy, vz}};

    sb_stepper_def def = sb_default_stepper_def();
    def.method = sb_method_find("euler-richardson");
    def.force.kind = SB_FORCE_LINEAR_DRAG;
    def.force.value[SB_GY] = -9.81;
    def.force.value[SB_C] = 0.4;
    def.walls.min[1] = 0;
    def.walls.restitution = 0.6;
    sb_stepper *stepper;
    sb_status status = sb_stepper_create(&def, &sparks, &stepper);

    const double tick = 1.0 / 60;
    double clock = 0;
    uint64_t ticks = 0;
    for (int frame = 0; frame < FRAMES && status == SB_OK; frame++) {
        clock += frame % 10 ? 0.007 : 0.04; /* a game would read its clock here */
        const uint64_t due = (uint64_t)(clock / tick);
        status = sb_stepper_advance(stepper, tick, ticks, due - ticks);
        ticks = due;
    }
    sb_stepper_destroy(stepper);

    printf("%s; the last spark lies at x = %.3f, y = %.3f\n", sb_status_text(status), (double)x[SPARKS - 1],
           (double)y[SPARKS - 1]);
    return status == SB_OK && y[SPARKS - 1] == 0 ? 0 : 1;
}
