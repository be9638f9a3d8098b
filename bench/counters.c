#include "bench/counters.h"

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

counters counters_open_events(uint32_t type, const uint64_t config[COUNTERS])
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

counters counters_open(void)
{
    const uint64_t config[] = {PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS, PERF_COUNT_HW_CACHE_MISSES};
    return counters_open_events(PERF_TYPE_HARDWARE, config);
}

void counters_read(const counters *events, double count[COUNTERS])
{
    for (int i = 0; i < COUNTERS; i++) {
        struct {
            uint64_t value, enabled, running;
        } reading;
        count[i] = NAN;
        /* With more events than counters, the kernel counts each for a part of the time. */
        if (events && events->file[i] >= 0 && read(events->file[i], &reading, sizeof reading) == sizeof reading)
            count[i] = (double)reading.value * ((double)reading.enabled / (double)reading.running);
    }
}

void counters_close(counters *events)
{
    for (int i = 0; i < COUNTERS; i++) {
        if (events->file[i] >= 0)
            close(events->file[i]);
        events->file[i] = -1;
    }
}
