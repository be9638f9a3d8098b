/* Numbers and lists. The first byte picks the option. */
#include "cli/base/numbers.h"

#include "cli/input/arguments.h"
#include "tests/fuzz/refusals.h"

static void check_round_trip(double value)
{
    const double back = strtod(exact_text(value, (char[NUMBER_SIZE]){0}), NULL);
    HOLDS(isnan(value) ? isnan(back) : back == value && !signbit(back) == !signbit(value));
}

static void check_positive(numbers list)
{
    for (size_t i = 0; i < list.count; i++) {
        HOLDS(isfinite(list.items[i]) && list.items[i] > 0);
        check_round_trip(list.items[i]);
    }
}

static void parse(buffer text)
{
    static char *const names[] = {"--dt", "--particles", "--slack", "--snap", "--math", "--steps", "--set", "--vary"};
    double bits = 0;
    memcpy(&bits, text.data, text.size < sizeof bits ? text.size : sizeof bits);
    check_round_trip(bits);
    if (text.size == 0)
        return;

    options all = {.command = "bench", .command_bit = IN_BENCH | IN_CHECK};
    read_arguments(&all, 2, (char *[]){names[(unsigned char)text.data[0] % 8], text.data + 1});
    const assignment_list settings = all.set.use ? all.set : all.vary;
    for (const assignment *each = settings.items; each && each < settings.items + settings.count; each++) {
        HOLDS(*each->name && each->count >= 1 && each->count <= (each->varies ? MAX_SCENE_PARTICLES : 1));
        HOLDS(isfinite(each->values[0]) && isfinite(each->values[each->count / 2]));
    }
    check_positive(all.dt.values);
    check_positive(all.particles.values);
    check_positive((numbers){&all.snap.value, all.snap.use != NULL});
    check_positive((numbers){&all.steps.value, all.steps.use != NULL});
    HOLDS(all.slack.value >= 0 && isfinite(all.slack.value));
    for (size_t i = 0; i < all.math.count; i++)
        HOLDS(choice_name(MATHS, all.math.items[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return try_parser(parse, data, size);
}
