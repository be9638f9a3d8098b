#include "integrators/runtime/interpreter.h"

#include "integrators/graph/operations.h"
#include "integrators/internal/arrays.h"

enum {
    LARGEST_TILE = 128,     /* particles: enough to pay for interpreting, and few enough to stay in L1 */
    SMALLEST_TILE = 16,     /* one register of floats */
    TILE_BYTES = 256 * 1024 /* a large system gets smaller tiles, to stay in L2 */
};

static instruction decode(const interpreter *self, const node *n, void *slot)
{
    const node *nodes = self->code->nodes;
    instruction made = {.op = (int)n->op, .source = n, .slot = slot, .result = value_of(self, n)};
    int read[3];
    const int count = values_read(nodes, n, read);
    if (is_sum(n->op) && count == 3) {
        const bool product_first = nodes[n->in[0]].is_fused;
        made.op = n->op == OP_ADD ? ADD_PRODUCT : product_first ? SUBTRACT_FROM_PRODUCT : SUBTRACT_PRODUCT;
        if (product_first)
            memcpy(read, (const int[]){read[2], read[0], read[1]}, sizeof read);
    }
    for (int k = 0; k < 3 && count > 0; k++) {
        const node *operand_node = &nodes[read[k < count ? k : 0]];
        made.in[k] = value_of(self, operand_node);
        made.vectors |= (unsigned)operand_node->is_vector << k;
    }
    return made;
}

bool sb_equip_interpreter(interpreter *self, sb_precision precision, bool coupled)
{
    const size_t size = real_size(precision);
    const size_t width = (size_t)self->shape.velocities;
    const size_t scalars = (size_t)self->code->scalar_slots;
    const size_t vectors = (size_t)self->code->vector_slots;
    size_t tile = LARGEST_TILE;
    while (tile > SMALLEST_TILE && (scalars + vectors * width) * tile * size > TILE_BYTES)
        tile /= 2;
    self->tile = self->tile == 0 ? 1 : coupled ? self->tile : smaller(tile, self->tile);

    const size_t scalar_bytes = array_stride(self->tile, precision) * size;
    const size_t vector_bytes = array_stride(self->tile * width, precision) * size;
    const size_t slot_bytes = scalars * scalar_bytes + vectors * vector_bytes;
    char *memory =
        alloc_lines(slot_bytes + (size_t)self->code->count * sizeof(instruction) +
                    (scalars + vectors) * sizeof(operand) + (state_size(self->shape) + width) * sizeof(void *));
    if (!memory)
        return false;
    self->memory = memory;
    self->instructions = self->end = (instruction *)(void *)(memory + slot_bytes);
    self->values = (operand *)(self->instructions + self->code->count);
    self->arguments = (void **)(self->values + scalars + vectors);
    for (const node *n = self->code->nodes; n < self->code->nodes + self->code->count; n++) {
        const size_t place =
            n->is_vector ? scalars * scalar_bytes + (size_t)n->slot * vector_bytes : (size_t)n->slot * scalar_bytes;
        if (!n->is_fused)
            *self->end++ = decode(self, n, memory + place);
    }
    return true;
}
