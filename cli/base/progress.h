/* One line on standard error that says how far long work has come. It shows only on a terminal. */
#pragma once

void show_progress(const char *what, double done);
void clear_progress(void);
