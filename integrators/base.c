#include <stepbench/base.h>

const char *sb_version(void)
{
    return SB_VERSION;
}

const char *sb_status_text(sb_status status)
{
    switch (status) {
    case SB_OK: return "no error";
    case SB_INVALID: return "an argument is out of range";
    case SB_UNSUPPORTED: return "this combination is not supported";
    case SB_NO_MEMORY: return "out of memory";
    case SB_SOLVE_FAILED: return "the implicit solve did not converge";
    case SB_ENDLESS_IMPACTS: return "impacts without end";
    case SB_NO_REFERENCE: return "no trustworthy reference";
    case SB_STEP_VANISHED: return "the step has shrunk to nothing";
    case SB_TOO_MANY_STEPS: return "the limit on steps has been reached";
    case SB_STIFF: return "the motion is too stiff for an explicit method";
    case SB_FAILED: return "the method reported a failure";
    }
    return "unknown status";
}
