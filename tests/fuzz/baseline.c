/* A baseline is refused, or is written and read again with the same entries. */
#include "cli/check/baseline.h"

#include "tests/fuzz/refusals.h"

static void parse(buffer text)
{
    const baseline first = parse_baseline("fuzz.json", text);
    const baseline second = parse_baseline("again.json", print_baseline(&first));
    HOLDS(first.count > 0 && second.count == first.count);
    for (const record *entry = first.records; entry < first.records + first.count; entry++) {
        const record *again = find_record(&second, entry->problem, entry->method);
        HOLDS(again && again->verdict == entry->verdict && again->run_count == entry->run_count);
        HOLDS(fabs(again->runs->errors[ERROR_LARGEST] - entry->runs->errors[ERROR_LARGEST]) <=
              1e-14 * entry->runs->errors[ERROR_LARGEST] + DBL_MIN);
        settings_difference(json_object_get(first.settings, entry->problem),
                            json_object_get(second.settings, entry->problem));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    return try_parser(parse, data, size);
}
