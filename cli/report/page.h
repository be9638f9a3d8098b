/* The report's HTML. Every text that comes in is escaped here. */
#pragma once

#include "cli/base/memory.h"
#include "cli/output/figure.h"
#include "cli/studies/description.h"

void begin_page(FILE *page, const char *title, const char *lead);
void end_page(FILE *page);

void begin_section(FILE *page, const char *heading);
void end_section(FILE *page);

void put_prose(FILE *page, const char *text);
/* To a file beside the page. */
void put_link(FILE *page, const char *name);

void put_heading(FILE *page, const char *text);
void put_description(FILE *page, description all);

/* The picture is inside the page. `data` names the CSV file beside it. */
void put_figure(FILE *page, figure *plot, const char *caption, const char *data);

/* The first `columns` cells are the headings. */
void put_grid(FILE *page, words cells, size_t columns);
