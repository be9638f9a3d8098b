/* Where the latest mistake in a student's text is. The function that found it returns its message. */
#pragma once

#include <stddef.h>

/* src/engine/mistake.ts reads this as four 32-bit words. */
typedef struct mistake_place {
    size_t line;           /* from 1; 0 if it is at no line of the text */
    size_t offset, length; /* of the offending word, in bytes */
    size_t assignment;     /* from 1, if that of the race is at fault; otherwise 0 */
} mistake_place;

mistake_place *last_mistake(void);
