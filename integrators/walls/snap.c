#include "integrators/runtime/isa.h"
#include "integrators/walls/walls.h"

/* Floats are snapped as doubles, since a float holds a quantum such as 0.1 too roughly to count many of them. */
static void snap_floats(const isa_code *code, float *x, size_t count, const snap_grid *grid)
{
    double widened[WALL_TILE];
    for (size_t done = 0; done < count; done += WALL_TILE) {
        const size_t length = smaller(WALL_TILE, count - done);
        for (size_t i = 0; i < length; i++)
            widened[i] = x[done + i];
        code->snap(widened, length, grid);
        for (size_t i = 0; i < length; i++)
            x[done + i] = (float)widened[i];
    }
}

void sb_snap_positions(const sb_job *job, const evaluator *force, sb_isa isa, double quantum, const sb_walls *walls)
{
    const isa_code *code = sb_find_isa_code(job->count == 1 ? SB_ISA_SCALAR : isa, SB_F64);
    for (size_t k = 0; k < (size_t)force->shape.positions; k++) {
        const bounds wall = bounds_of(walls, k);
        const snap_grid grid = {quantum, wall.min, wall.max, real_epsilon(force->precision)};
        void *x = real_at(job->arrays[k], force->precision, job->offset);
        if (force->precision == SB_F64)
            code->snap(x, job->count, &grid);
        else
            snap_floats(code, x, job->count, &grid);
    }
}
