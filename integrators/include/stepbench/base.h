/* What every stepbench header shares: the version, status codes and precisions.
 *
 * Units are yours: any consistent set works. Nothing in the libraries prints, exits or keeps mutable global state. */
#ifndef STEPBENCH_BASE_H
#define STEPBENCH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SB_VERSION "1.1.0"

#ifdef __cplusplus
#define SB_LINKAGE extern "C"
#else
#define SB_LINKAGE extern
#endif

#define SB_API SB_LINKAGE __attribute__((visibility("default")))

/* Later versions may add codes: treat anything but SB_OK as a failure. */
typedef enum sb_status {
    SB_OK,
    SB_INVALID,         /* an argument is out of range or NaN, arrays overlap, or a `reserved` field is not zero */
    SB_UNSUPPORTED,     /* this CPU, build, method or force cannot do what was asked */
    SB_NO_MEMORY,       /* an allocation failed; nothing has leaked */
    SB_SOLVE_FAILED,    /* an implicit method's equation has no solution that Newton's method can find */
    SB_ENDLESS_IMPACTS, /* a particle met the walls more than SB_MAX_IMPACTS times in one step */
    SB_NO_REFERENCE,    /* the true motion cannot be computed to a trustworthy accuracy */
    SB_FAILED,          /* code of the caller's reported a failure of its own */
    SB_STEP_VANISHED,   /* an adaptive step became too short to move the clock: the motion is probably singular there */
    SB_TOO_MANY_STEPS,  /* an adaptive run spent its `max_steps` */
    SB_STIFF            /* an explicit method's steps are held so short by stability that it would spend them */
} sb_status;

/* The type of the state and of all arithmetic in a step. */
typedef enum sb_precision { SB_F64, SB_F32 } sb_precision;

/* Bits for the `precisions` field of a method or force. A field left at 0 means SB_HAS_F64. */
enum { SB_HAS_F64 = 1 << SB_F64, SB_HAS_F32 = 1 << SB_F32 };

/* The library's SB_VERSION, which can be later than the header's. */
SB_API const char *sb_version(void);

/* A static phrase in English. Never NULL. */
SB_API const char *sb_status_text(sb_status status);

#endif
