/* Files that are compiled into the program, so that it works wherever it is moved. */
#pragma once

typedef struct embedded_file {
    const char *name; /* without its folder */
    const char *text;
} embedded_file;

/* Each list ends with a NULL name. */
extern const embedded_file embedded_headers[], embedded_templates[], embedded_styles[];
