#include "bench/internal/counters.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *explain(int error)
{
    if (error == EACCES || error == EPERM)
        return "the system forbids perf_event_open (see kernel.perf_event_paranoid, or the container's rules)";
    if (error == ENOSYS)
        return "this kernel has no perf_event_open";
    return "this CPU or virtual machine does not offer these hardware counters";
}

counters sb_counters_open_events(uint32_t type, const uint64_t config[COUNTERS])
{
    counters events = {0};
    for (int i = 0; i < COUNTERS; i++) {
        struct perf_event_attr attributes = {
            .type = type,
            .size = sizeof attributes,
            .config = config[i],
            .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
            .inherit = 1,
            .exclude_kernel = 1,
            .exclude_hv = 1,
        };
        events.file[i] = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
        if (events.file[i] < 0)
            events.refusal = explain(errno);
    }
    return events;
}

counters sb_counters_open(void)
{
    const uint64_t config[] = {PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CACHE_MISSES};
    return sb_counters_open_events(PERF_TYPE_HARDWARE, config);
}

counter_totals sb_counters_read(const counters *events)
{
    counter_totals totals = {0};
    for (int i = 0; events && i < COUNTERS; i++) {
        uint64_t reading[3];
        if (events->file[i] >= 0 && read(events->file[i], reading, sizeof reading) == sizeof reading) {
            totals.of[i].count = (double)reading[0];
            totals.of[i].enabled_ns = (double)reading[1];
            totals.of[i].running_ns = (double)reading[2];
        }
    }
    return totals;
}

void sb_counters_add(counter_totals *sum, counter_totals before, counter_totals after, double weight)
{
    for (int i = 0; i < COUNTERS; i++) {
        sum->of[i].count += weight * (after.of[i].count - before.of[i].count);
        sum->of[i].enabled_ns += weight * (after.of[i].enabled_ns - before.of[i].enabled_ns);
        sum->of[i].running_ns += weight * (after.of[i].running_ns - before.of[i].running_ns);
    }
}

double sb_counter_estimate(const counter_totals *sum, int counter)
{
    const double running = sum->of[counter].running_ns;
    return running > 0 ? sum->of[counter].count * (sum->of[counter].enabled_ns / running) : (double)NAN;
}

void sb_counters_close(counters *events)
{
    for (int i = 0; i < COUNTERS; i++) {
        if (events->file[i] >= 0)
            close(events->file[i]);
        events->file[i] = -1;
    }
}
