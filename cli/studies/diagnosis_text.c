#include "cli/base/memory.h"
#include "cli/studies/diagnosis_report.h"

static const char *hypothesis_name(const diagnosis *known, const hypothesis *tried)
{
    const bool in_f32 = tried->how.precision == SB_F32 && known->found.f32_is_proven;
    return text_of("%s%s", tried->how.method->name, in_f32 ? " in f32" : "");
}

static const char *precision_text(const identification *found)
{
    if (!precision_is_unknown(found))
        return "";
    return " The file strays from it by a little more than its digits allow: either a parameter given here is rounded, "
           "or the program uses f32. To tell which, give the parameters with all their digits, or print more.";
}

static const char *odd_dt_text(const diagnosis *known)
{
    if (!needs_odd_dt(known))
        return "";
    return text_of(" It matches only with a dt a little off the %.6g that the times suggest. If that is the dt, "
                   "something else differs: print more digits.",
                   known->plain.asked.times.dt);
}

static const char *match_text(const diagnosis *known)
{
    const identification *found = &known->found;
    const char *name = hypothesis_name(known, &found->best);
    if (found->match_count == 1 && known->accuracy.equals_truth)
        return text_of("This is %s, or anything else that is as accurate.", name);
    if (found->match_count == 1)
        return text_of("This is %s.", name);
    const char *others =
        found->match_count == 2 ? "the other match" : text_of("the %zu other matches", found->match_count - 1);
    if (isnan(known->accuracy.error))
        return text_of("This is %s, or one that the file cannot tell from it.", name);
    if (!known->accuracy.matches_differ)
        return text_of("This is %s; here it agrees with %s to round-off.", name, others);
    if (found->best.how.precision == SB_F32)
        return text_of("This may be %s, but round-off hides how it differs from %s: log a run with a larger dt.", name,
                       others);
    return text_of("This may be %s, but the digits are too few to tell it from %s: print more, or log a longer run or "
                   "a larger dt.",
                   name, others);
}

/* The better method runs in f64, locates impacts and does not snap, which may be all that it changes. */
static const char *better_name(const diagnosis *known)
{
    const sb_stepping *how = &known->found.best.how;
    return text_of("%s%s%s%s", known->accuracy.better->name,
                   how->precision == SB_F32 && known->found.f32_is_proven ? " in f64" : "",
                   known->plain.data.walled && how->impact != SB_IMPACT_LOCATE ? " with --impact locate" : "",
                   how->snap > 0 ? " without --snap" : "");
}

static const char *accuracy_text(const diagnosis *known)
{
    const log_accuracy *accuracy = &known->accuracy;
    const bool partly = accuracy->rows_compared < known->plain.data.finite_rows;
    const char *span = partly ? text_of(" over the first %zu rows", accuracy->rows_compared) : "";
    if (accuracy->equals_truth)
        return " The file equals the true motion, to within its digits and round-off.";
    if (accuracy->blows_up)
        return text_of(" It blows up: take a smaller dt, or %s.",
                       accuracy->better && !partly ? better_name(known) : "an implicit method if the force is stiff");
    if (accuracy->digits_dominate && precision_is_unknown(&known->found))
        return " Most of the error comes from that or from the file's rounding, not from the method.";
    if (accuracy->digits_dominate)
        return " Most of the error comes from the file's rounding, not from the method.";
    if (!accuracy->better)
        return "";
    if (isinf(accuracy->gain))
        return text_of(" At this dt, %s would be exact to round-off%s.", better_name(known), span);
    return text_of(" At this dt, %s would be %s times closer%s.", better_name(known), factor_text(accuracy->gain),
                   span);
}

/* With a digit or two more than its error leaves certain. An error in the last of many digits is not worth telling. */
static const char *value_text(const estimate *fitted, size_t i)
{
    const double value = fitted->best.value[i];
    const double error = fitted->error[i];
    if (!(error > 1e-6 * fabs(value)) || error < 1e-12)
        return text_of("%s = %.7g", fitted->best.of[i]->name, fabs(value) < 1e-12 && error > fabs(value) ? 0 : value);
    const int digits = (int)fmax(1, floor(log10(fmax(fabs(value), error))) - floor(log10(error)) + 2);
    return text_of("%s = %.*g +/- %.2g", fitted->best.of[i]->name, digits, value, error);
}

static const char *fitted_text(const diagnosis *known)
{
    const estimate *fitted = &known->fitted;
    words values = {0};
    words unknown = {0};
    words vague = {0};
    for (size_t i = 0; i < fitted->best.count; i++) {
        const parameter *one = fitted->best.of[i];
        if (fitted->is_determined[i])
            APPEND(values.items, values.count, value_text(fitted, i));
        else
            APPEND(unknown.items, unknown.count, one->name);
        /* An error that is larger than the value says little, unless both are small beside the value given. */
        if (fitted->is_determined[i] && fitted->error[i] > fmax(fabs(fitted->best.value[i]), fabs(one->value)) &&
            one->value != 0)
            APPEND(vague.items, vague.count, one->name);
    }
    return text_of("%s%s%s%s", values.count ? text_of(" The fit gives %s.", join(values, ", ")) : "",
                   unknown.count
                       ? text_of(" The data do not determine %s: other values fit just as well.", join(unknown, ", "))
                       : "",
                   vague.count ? text_of(" The data hardly determine %s.", join(vague, ", ")) : "",
                   values.count && isnan(fitted->error[0]) ? " The rows are too few to test the fit." : "");
}

static const char *other_fits_text(const diagnosis *known)
{
    const size_t others = marked_names(known, known->matches).count - known->found.match_count;
    if (others == 0 || known->fits.count < 2)
        return "";
    const explanation *next = &known->fits.of[1];
    return text_of(" With other values, %zu more method%s, such as %s %s.", others, others > 1 ? "s match" : " matches",
                   next->best.how.method->name, change_text(next));
}

static const char *measured_text(const diagnosis *known)
{
    const size_t others = marked_names(known, known->why.nearest).count - 1;
    return text_of("No method matches. The best fit is by %s%s, and misses the positions by %.2g (root mean square).",
                   known->given.space.methods[known->fitted.method]->name,
                   others ? text_of(", or %zu other%s", others, others > 1 ? "s" : "") : "", known->fitted.residual);
}

const char *finding_text(const diagnosis *known)
{
    if (known->refusal)
        return known->refusal;
    const char *verdict = known->found.match_count > 0 ? match_text(known)
                          : known->is_measured         ? measured_text(known)
                                                       : mismatch_text(known);
    const bool fit_failed = known->asked->options.fit.use && known->fitted.best.count == 0;
    return text_of("%s%s%s%s%s%s", verdict, odd_dt_text(known),
                   fit_failed ? " The fit found no values under which a run stays finite." : fitted_text(known),
                   other_fits_text(known), precision_text(&known->found), accuracy_text(known));
}
