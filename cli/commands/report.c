#include <errno.h>
#include <sys/stat.h>
#include <time.h>

#include "cli/base/files.h"
#include "cli/commands/commands.h"
#include "cli/input/arguments.h"
#include "cli/output/gnuplot.h"
#include "cli/report/contents.h"
#include "cli/report/page.h"
#include "cli/studies/motion.h"
#include "integrators/internal/arrays.h"

typedef enum report_file {
    FILE_PAGE,
    FILE_MOTION,
    FILE_CONVERGENCE,
    FILE_ENERGY,
    FILE_STABILITY,
    FILE_COST,
    FILE_WORK,
    FILE_ADVICE,
    FILE_ADAPTIVE,
    FILES
} report_file;

static const char *const file_names[] = {"index.html", "trajectories.csv", "convergence.csv",
                                         "energy.csv", "stability.csv",    "cost.csv",
                                         "work.csv",   "advice.csv",       "adaptive.csv"};

/* Steps of a trajectory that go into its CSV file, for all particles together. */
enum { MOST_SAVED = 4000, MOST_LISTED = 12 };

static void write_setting(FILE *page, const report_contents *facts)
{
    const request *asked = facts->asked;
    begin_section(page, "The problem");
    put_prose(page, text_of("%s: %s.", asked->trial.world.problem->name, asked->trial.world.problem->summary));
    description about = describe_problem(asked->trial.world.problem, &asked->trial.world, asked->trial.t_end);
    const options *all = &asked->options;
    const given *const shown[] = {all->formulas[0].use, all->formulas[1].use, all->formulas[2].use, all->impact.use,
                                  all->snap.use};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        if (shown[i])
            APPEND(about.items, about.count,
                   ((paragraph){shown[i]->name, shown[i]->text, i < COUNT_OF(all->formulas)}));
    APPEND(about.items, about.count, ((paragraph){"measured", describe_request(asked), false}));
    put_description(page, about);
    end_section(page);

    begin_section(page, "The methods");
    put_prose(page, "x is the position, v the velocity, h the step dt, and f the acceleration.");
    for (size_t i = 0; i < asked->methods.count; i++) {
        const sb_method *method = asked->methods.items[i];
        put_heading(page, method->summary ? text_of("%s: %s", method->name, method->summary) : method->name);
        put_description(page, describe_method(method));
    }
    end_section(page);
}

static void write_figure(FILE *page, const char *heading, figure plot, const char *caption, report_file data)
{
    begin_section(page, heading);
    put_figure(page, &plot, caption, file_names[data]);
    end_section(page);
}

static void write_ranking(FILE *page, const advice *plan)
{
    begin_section(page, "The advice");
    put_prose(page, advice_sentence(plan));
    words cells = split("method,dt,steps,error,cost a particle", ',');
    for (const alternative *item = plan->items; item < plan->items + smaller(plan->ranked, MOST_LISTED); item++) {
        const measurement *run = &item->found.run;
        const char *const row[] = {item->method->name, text_of("%.3g", run->dt),
                                   text_of("%llu", (unsigned long long)run->steps), text_of("%.2g", run->error),
                                   duration_text(item->cost_ns)};
        for (size_t i = 0; i < COUNT_OF(row); i++)
            APPEND(cells.items, cells.count, row[i]);
    }
    if (plan->ranked > 0)
        put_grid(page, cells, 5);
    const words exclusions = advice_exclusions(plan);
    for (size_t i = 0; i < exclusions.count; i++)
        put_prose(page, exclusions.items[i]);
    put_link(page, file_names[FILE_ADVICE]);
    end_section(page);
}

static void write_origin(FILE *page, const report_contents *facts)
{
    const words typed = facts->asked->options.typed;
    words line = split("stepbench", ' ');
    for (size_t i = 0; i < typed.count; i++)
        APPEND(line.items, line.count, shell_quoted(typed.items[i]));
    char date[16] = "";
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%Y-%m-%d", gmtime(&now));
    paragraph origin[] = {
        {"command", join(line, " "), true},
        {"machine", text_of("%s, %s", machine_text(facts->asked), isa_text(facts->timed->items)), false},
        {"flags", describe_machine().flags, false},
        {"made", text_of("%s, by stepbench %s", date, sb_version()), false},
    };
    begin_section(page, "How this was made");
    put_description(page, (description){origin, COUNT_OF(origin)});
    put_prose(page, "The costs belong to this machine, and the errors to the mathematics.");
    end_section(page);
}

static void write_page(FILE *page, report_contents *facts)
{
    request *asked = facts->asked;
    const numbers dt = {&facts->dt, 1};
    begin_page(page, text_of("%s: accuracy against speed", asked->label),
               text_of("The aim is an error below %g. %s", facts->plan.goal.tolerance, advice_sentence(&facts->plan)));
    write_setting(page, facts);
    write_figure(page, "Trajectories", motion_figure(asked, dt, VIEW_TRAJECTORY), trajectory_caption(facts),
                 FILE_MOTION);
    write_figure(page, "Convergence", convergence_figure(asked, facts->methods), convergence_caption(facts),
                 FILE_CONVERGENCE);
    if (invariant_count(&asked->trial.world) > 0)
        write_figure(page, asked->trial.world.model ? "Invariants" : "Energy", motion_figure(asked, dt, VIEW_ENERGY),
                     energy_caption(facts), FILE_ENERGY);
    if (facts->regions.count > 0)
        write_figure(page, "Stability", facts->region_plot, stability_caption(facts), FILE_STABILITY);
    write_figure(page, "Cost", cost_figure(asked, facts->timed), cost_caption(facts), FILE_COST);
    write_figure(page, "Work against precision", work_figure(asked, &facts->plan, &facts->work), work_caption(facts),
                 FILE_WORK);
    write_ranking(page, &facts->plan);
    if (facts->gain.methods.count > 0)
        write_figure(page, "Adaptive steps", adaptive_gain_figure(asked, &facts->gain),
                     adaptive_gain_caption(&facts->gain), FILE_ADAPTIVE);
    write_origin(page, facts);
    end_page(page);
}

static void write_data(FILE *out, report_file which, report_contents *facts)
{
    request *asked = facts->asked;
    const uint64_t every = schedule_for(asked, facts->dt).steps * asked->trial.world.count / MOST_SAVED + 1;
    if (which == FILE_MOTION)
        write_motion(out, FORMAT_CSV, asked, (numbers){&facts->dt, 1}, every);
    else if (which == FILE_CONVERGENCE)
        write_convergence(out, FORMAT_CSV, asked, facts->methods);
    else if (which == FILE_ENERGY)
        write_energies(out, asked, facts->dt, every);
    else if (which == FILE_STABILITY)
        write_regions(out, &facts->region_plot);
    else if (which == FILE_WORK)
        write_work(out, &facts->work);
    else if (which == FILE_ADAPTIVE)
        write_convergence(out, FORMAT_CSV, asked, facts->gain.added);
    else if (which == FILE_COST)
        write_costs(out, facts->timed);
    else
        write_advice(out, FORMAT_CSV, asked, &facts->plan, NULL);
}

/* Like mkdir -p. If `really` is false, it only fails where that would. */
static void make_folder(const char *path, bool really)
{
    for (const char *end = path; end; end = *end ? strchrnul(end + 1, '/') : NULL) {
        const char *part = end == path ? (*path == '/' ? "/" : ".") : copy_text(path, (size_t)(end - path));
        struct stat status;
        if (stat(part, &status) == 0 ? S_ISDIR(status.st_mode) || !(errno = ENOTDIR) : really && mkdir(part, 0777) == 0)
            continue;
        if (really || errno != ENOENT)
            fail(EXIT_CANNOT_RUN, "cannot make the folder '%s': %s", path, strerror(errno));
        check_writable(part);
        return;
    }
}

static exit_status report(const options *command_line)
{
    request *asked = open_sole_request(command_line, (request_def){0});
    const char *folder = command_line->out.text;
    if (!folder || !*folder)
        fail(EXIT_BAD_INPUT, "report needs --out DIR, the folder for the page and its data");
    refuse_list(command_line, command_line->dt.use, command_line->dt.values.count);
    check_memory_for(asked, stepping_with(asked, asked->methods.items[0]));
    make_folder(folder, false);
    require_gnuplot();

    open_reference(asked);
    report_contents facts = measure_contents(asked);
    file_to_write files[FILES];
    size_t count = 0;
    for (report_file which = FILE_PAGE; which < FILES; which++) {
        if (which == FILE_ENERGY && invariant_count(&asked->trial.world) == 0)
            continue;
        if ((which == FILE_STABILITY && facts.regions.count == 0) ||
            (which == FILE_ADAPTIVE && facts.gain.methods.count == 0))
            continue;
        files[count].path = text_of("%s/%s", folder, file_names[which]);
        FILE *out = open_buffer(&files[count++].content);
        which == FILE_PAGE ? write_page(out, &facts) : write_data(out, which, &facts);
        close_buffer(out);
    }
    make_folder(folder, true);
    write_files(files, count);
    fprintf(results, "%s\n", printable(files[FILE_PAGE].path));
    sb_benchmark_destroy(facts.timed);
    close_request(asked);
    return EXIT_DONE;
}

const command report_command = {
    "report",
    IN_REPORT,
    "[PROBLEM] --out DIR",
    "All of it, as a page to hand out.",
    "Writes index.html, which needs no network and no other file, with its data beside it as CSV.",
    "report orbit --out orbit-report",
    report,
};
