/* Numbers and lists. The first byte picks the option. */
#include "cli/base/numbers.h"

#include "cli/input/values.h"
#include "tests/fuzz/refusals.h"

static void check_round_trip(double value)
{
    const double back = strtod(exact_text(value, (char[NUMBER_SIZE]){0}), NULL);
    HOLDS(isnan(value) ? isnan(back) : back == value && !signbit(back) == !signbit(value));
}

static void parse(buffer text)
{
    static const option_id ids[] = {OPT_DT, OPT_PARTICLES, OPT_SLACK, OPT_SNAP, OPT_MATH, OPT_STEPS, OPT_SET, OPT_VARY};
    double bits = 0;
    memcpy(&bits, text.data, text.size < sizeof bits ? text.size : sizeof bits);
    check_round_trip(bits);
    if (text.size == 0)
        return;

    const option_id id = ids[(unsigned char)text.data[0] % 8];
    options all = {.command = "fuzz"};
    add_given(&all, (given){.id = id, .text = text.data + 1});
    const assignments settings = read_assignments(&all);
    for (const assignment *each = settings.items; each && each < settings.items + settings.count; each++) {
        HOLDS(*each->name && each->count >= 1 && each->count <= (each->varies ? MAX_SCENE_PARTICLES : 1));
        HOLDS(isfinite(each->values[0]) && isfinite(each->values[each->count / 2]));
    }
    const numbers list = settings.count ? (numbers){0} : list_option(&all, id, 1);
    for (size_t i = 0; i < list.count; i++) {
        HOLDS(isfinite(list.items[i]) && (list.items[i] > 0 || id == OPT_SLACK || id == OPT_MATH));
        check_round_trip(list.items[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return try_parser(parse, data, size);
}
