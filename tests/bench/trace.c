#include "tests/bench/trace.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <string.h>

#if defined(__x86_64__) && defined(NDEBUG)

enum { TRAP_FLAG = 0x100, MOST_PARTICLES = 256 };

/* What the signal handler reads and writes. */
static trace seen;
static const sb_particles *watched;
static double speeds_before[MOST_PARTICLES];

typedef enum opcode_map { MAP_OTHER, MAP_0F, MAP_0F38 } opcode_map;

/* Skips an instruction's prefixes. See "Instruction Format" in volume 2 of Intel's manual. */
static opcode_map find_opcode(const uint8_t *code, uint8_t *byte)
{
    while (*code == 0x66 || *code == 0xF2 || *code == 0xF3 || (*code & 0xF0) == 0x40) /* the type, and REX */
        code++;
    switch (*code) {
    case 0x0F: /* SSE2 */ *byte = code[1]; return MAP_0F;
    case 0xC5: /* AVX, with a prefix of two bytes */ *byte = code[2]; return MAP_0F;
    case 0xC4: /* AVX, with a prefix of three bytes that names the map */
        *byte = code[3];
        return (code[1] & 0x1F) <= MAP_0F38 ? code[1] & 0x1F : MAP_OTHER;
    default: return MAP_OTHER;
    }
}

static void count_instruction(const uint8_t *code, operation_counts *count)
{
    enum { SQRT = 0x51, ADD = 0x58, MUL = 0x59, SUB = 0x5C, DIV = 0x5E };
    uint8_t byte = 0;
    const opcode_map map = find_opcode(code, &byte);
    if (map == MAP_0F) {
        count->adds += byte == ADD || byte == SUB;
        count->multiplies += byte == MUL;
        count->roots += byte == SQRT;
        count->divisions += byte == DIV;
    } else if (map == MAP_0F38) { /* fused multiply-adds are 98 to 9F, A8 to AF and B8 to BF */
        count->multiplies += byte >= 0x98 && byte <= 0xBF && byte & 8;
    }
}

/* While the trap flag is set, this runs before each instruction. */
static void on_trap(int signal, siginfo_t *about, void *context)
{
    (void)signal, (void)context;
    const double roots = seen.executed.roots;
    count_instruction(about->si_addr, &seen.executed);
    if (seen.executed.roots > roots && memcmp(watched->v[0], speeds_before, watched->count * sizeof(double)) == 0)
        seen.roots_before_any_store++;
}

bool can_trace(void)
{
    return true;
}

trace trace_step(const sb_stepper_def *def, size_t count)
{
    sb_particles particles;
    sb_stepper *stepper;
    cr_assert(count <= MOST_PARTICLES && sb_particles_alloc(&particles, count, SB_F64) == SB_OK);
    for (size_t i = 0; i < count; i++)
        sb_particles_set(&particles, i, (sb_state){{1, 2, 3}, {0.5, -1, 2}});
    cr_assert(sb_stepper_create(def, &particles, &stepper) == SB_OK && sb_stepper_step(stepper, 0, 0.05) == SB_OK);

    seen = (trace){0};
    watched = &particles;
    memcpy(speeds_before, particles.v[0], count * sizeof(double));
    cr_assert_eq(sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL), 0);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
    const sb_status status = sb_stepper_step(stepper, 0.05, 0.05);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~(uint64_t)TRAP_FLAG);
    watched = NULL;

    cr_assert_eq(status, SB_OK);
    sb_stepper_destroy(stepper);
    sb_particles_free(&particles);
    return seen;
}

#else

bool can_trace(void)
{
    return false;
}

trace trace_step(const sb_stepper_def *def, size_t count)
{
    (void)def, (void)count;
    cr_assert_fail("this build cannot be traced");
    return (trace){0};
}

#endif
