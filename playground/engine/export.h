/* Declares a function that the page calls. src/engine/module.ts lists the same ones. */
#pragma once

#define EXPORT(name) __attribute__((export_name(#name))) name

/* meter.c may abandon a call at any point. So what could take long notes this failure first, and its outcome after. */
#define TOO_MUCH_WORK "a step needs more work than the page allows"
