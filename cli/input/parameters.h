/* The settings of a request, as parameters that a diagnosis may change. */
#pragma once

#include "analysis/internal/explanation.h"
#include "cli/input/request.h"

/* An inquiry that lacks only its log. */
inquiry inquiry_of(const request *asked);

/* Those that --fit names, with their given values. Fails with status 2 for one that cannot be fitted. */
parameter_values parameters_to_fit(const request *asked, const inquiry *stated);
