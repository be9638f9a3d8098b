#include "cli/foreign/plugins.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/base/memory.h"
#include "cli/foreign/adapters.h"
#include "cli/foreign/compile.h"
#include "cli/foreign/watch.h"
#include "cli/input/catalogue.h"
#include "cli/input/values.h"
#include "integrators/arrays.h"

enum { MAX_NAME_BYTES = 1000 };

double foreign_time_limit(const options *all)
{
    return one_option(all, OPT_TIMEOUT, 60);
}

static _Noreturn void refuse_plugin(const char *path, const char *fault)
{
    fail(EXIT_BAD_INPUT, "the plug-in %s %s", path, fault);
}

static const sb_plugin *open_library(const char *path, const char *library)
{
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    if (!handle)
        refuse_plugin(path, text_of("cannot be loaded (it must be a .c file or a shared object): %s", dlerror()));
    const sb_plugin *plugin = dlsym(handle, "stepbench_plugin");
    if (!plugin)
        refuse_plugin(path, "lacks the symbol stepbench_plugin; 'stepbench new method' shows how to define it");
    if (plugin->abi != SB_PLUGIN_ABI)
        refuse_plugin(path, text_of("has ABI version %d, and this stepbench has version %d: set .abi to SB_PLUGIN_ABI, "
                                    "and compile it again",
                                    plugin->abi, SB_PLUGIN_ABI));
    return plugin;
}

static void check_name(const char *path, const char *name)
{
    if (!name || !*name || strnlen(name, MAX_NAME_BYTES + 1) > MAX_NAME_BYTES)
        refuse_plugin(path,
                      text_of("has an entry whose name is missing, or past the limit of %d bytes", MAX_NAME_BYTES));
    if (find_method(name) || find_problem(name) || strcasecmp(name, "all") == 0 ||
        strcasecmp(name, reference_method.name) == 0)
        refuse_plugin(path, text_of("uses the name '%s', which is already taken", shortened(name, 60)));
}

static void check_method(const char *path, const sb_method *method)
{
    check_name(path, method->name);
    const words aliases = split(method->aliases ? method->aliases : "", ' ');
    for (size_t i = 0; i < aliases.count; i++)
        if (*aliases.items[i])
            check_name(path, aliases.items[i]);
    if (!method->step)
        refuse_plugin(path, text_of("gives %s no step function", method->name));
    if (method->carried < 0 || method->carried > SB_MAX_CARRIED || method->scratch < 0 ||
        method->scratch > SB_MAX_SCRATCH)
        refuse_plugin(path, text_of("takes %s past the limit of %d carried or %d scratch arrays", method->name,
                                    SB_MAX_CARRIED, SB_MAX_SCRATCH));
}

static void check_force(const char *path, const sb_plugin_force *force)
{
    check_name(path, force->name);
    if (!force->force.accelerate || !has_precision(force->force.precisions, SB_F64))
        refuse_plugin(path, text_of("gives %s no accelerate function in f64, which the reference needs", force->name));
    slot_names names = sb_names_of(&sb_custom_problem);
    for (int slot = 0; slot < SB_MAX_PARAMETERS && force->parameters[slot]; slot++) {
        if (sb_slot_named(&names, force->parameters[slot]) >= 0)
            refuse_plugin(path,
                          text_of("uses the parameter name '%s', which is already taken", force->parameters[slot]));
        names.of[slot] = force->parameters[slot];
    }
}

static void load(int index, const char *path, const char *const libraries[2])
{
    const int outer = enter_plugin(index, NULL, true);
    const sb_plugin *plugin = open_library(path, libraries[SB_F64]);
    const sb_plugin *twin = libraries[SB_F32] ? open_library(path, libraries[SB_F32]) : NULL;
    if (!plugin->methods[0] && !plugin->forces[0])
        refuse_plugin(path, "has no methods and no forces");
    for (int i = 0; i < SB_MAX_PLUGIN_ENTRIES && plugin->methods[i]; i++) {
        check_method(path, plugin->methods[i]);
        add_method(adapt_method(index, plugin->methods[i], twin ? twin->methods[i] : NULL));
    }
    for (int i = 0; i < SB_MAX_PLUGIN_ENTRIES && plugin->forces[i]; i++) {
        check_force(path, plugin->forces[i]);
        add_problem(adapt_force(index, plugin->forces[i], twin ? twin->forces[i] : NULL));
    }
    leave_plugin(outer);
}

void load_plugins(const options *command_line)
{
    const double seconds = foreign_time_limit(command_line);
    words paths = {0};
    for (const given *use = command_line->of[OPT_PLUGIN]; use; use = use->next) {
        if (access(use->text, R_OK) != 0)
            refuse_option(use, "cannot read '%s': %s", use->text, strerror(errno));
        APPEND(paths.items, paths.count, use->text);
    }
    if (paths.count == 0)
        return;

    const char **libraries = keep(2 * paths.count, sizeof *libraries);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        const char *ending = strrchr(path, '.');
        if (ending && strcmp(ending, ".c") == 0)
            compile_plugin(path, &libraries[2 * i]);
        else /* dlopen would look for a bare name among the system's libraries */
            libraries[2 * i] = strchr(path, '/') ? path : text_of("./%s", path);
    }
    start_watch(paths, seconds);
    for (size_t i = 0; i < paths.count; i++)
        load((int)i, paths.items[i], &libraries[2 * i]);
}
