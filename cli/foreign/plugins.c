#include "cli/foreign/plugins.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/base/memory.h"
#include "cli/foreign/adapters.h"
#include "cli/foreign/watch.h"
#include "cli/input/catalogue.h"
#include "integrators/internal/arrays.h"

enum { MAX_NAME_BYTES = 1000 };

/* A shared object's own step, advance or gamma must come before the C library's. The sanitizers refuse this flag. */
#ifdef __has_feature
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED_LOADER
#endif
#endif
#if defined SANITIZED_LOADER || defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__
enum { OWN_NAMES_FIRST = 0 };
#else
enum { OWN_NAMES_FIRST = RTLD_DEEPBIND };
#endif

typedef struct origin {
    const void *entry; /* a method or a problem */
    const char *path;
} origin;

static origin *origins;
static size_t origin_count;

static const char *plugin_of(const void *entry)
{
    for (size_t i = 0; i < origin_count; i++)
        if (origins[i].entry == entry)
            return origins[i].path;
    return NULL;
}

const char *plugin_of_method(const sb_method *method)
{
    return plugin_of(method);
}

const char *plugin_of_problem(const problem *kind)
{
    return plugin_of(kind);
}

static bool is_source(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".c") == 0;
}

toolchain toolchain_of_plugin(const char *path)
{
    return is_source(path) ? plugin_toolchain() : (toolchain){"unknown", "unknown"};
}

static _Noreturn void refuse_plugin(const char *path, const char *fault)
{
    fail(EXIT_BAD_INPUT, "the plug-in %s %s", path, fault);
}

/* The loader's message starts with the library's name, which for a compiled source means nothing to the user. */
static _Noreturn void refuse_library(const char *path, const char *library)
{
    const char *reason = dlerror();
    const char *prefix = text_of("%s: ", library);
    if (strncmp(reason, prefix, strlen(prefix)) == 0)
        reason += strlen(prefix);
    if (strstr(reason, "undefined symbol"))
        refuse_plugin(path, text_of("does not link: %s. Define it in the plug-in, or give a shared object that is "
                                    "linked with the code that has it.",
                                    reason));
    refuse_plugin(path, text_of("cannot be loaded%s: %s",
                                is_source(path) ? "" : " (it must be a .c file or a shared object)", reason));
}

static const sb_plugin *open_library(const char *path, const char *library)
{
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL | (is_source(path) ? 0 : OWN_NAMES_FIRST));
    if (!handle)
        refuse_library(path, library);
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
    if (is_name_taken(name) || strcasecmp(name, "all") == 0 || strcasecmp(name, reference_method.name) == 0)
        refuse_plugin(path, text_of("uses the name '%s', which is already taken", shortened(name, 60)));
}

static void check_reserved(const char *path, const char *name, const char *type, void *const reserved[4])
{
    for (int i = 0; i < 4; i++)
        if (reserved[i])
            refuse_plugin(path, text_of("sets reserved[%d] in the %s of %s. Leave it at zero: it is kept for later "
                                        "versions of stepbench.",
                                        i, type, name));
}

static void check_method(const char *path, const sb_method *method)
{
    check_name(path, method->name);
    check_reserved(path, method->name, "sb_method", method->reserved);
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
    check_reserved(path, force->name, "sb_plugin_force", force->reserved);
    check_reserved(path, force->name, "sb_force", force->force.reserved);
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
    const plugin_call visit = enter_plugin(index, NULL, true);
    const sb_plugin *plugin = open_library(path, libraries[SB_F64]);
    const sb_plugin *twin = libraries[SB_F32] ? open_library(path, libraries[SB_F32]) : NULL;
    if (!plugin->methods[0] && !plugin->forces[0])
        refuse_plugin(path, "has no methods and no forces");
    for (int i = 0; i < SB_MAX_PLUGIN_ENTRIES && plugin->methods[i]; i++) {
        check_method(path, plugin->methods[i]);
        const sb_method *in_f32 = twin ? twin->methods[i] : NULL;
        if (in_f32)
            check_reserved(path, plugin->methods[i]->name, "sb_method", in_f32->reserved);
        const sb_method *method = adapt_method(index, plugin->methods[i], in_f32);
        add_method(method);
        APPEND(origins, origin_count, ((origin){method, path}));
    }
    for (int i = 0; i < SB_MAX_PLUGIN_ENTRIES && plugin->forces[i]; i++) {
        check_force(path, plugin->forces[i]);
        const sb_plugin_force *in_f32 = twin ? twin->forces[i] : NULL;
        if (in_f32) {
            check_reserved(path, plugin->forces[i]->name, "sb_plugin_force", in_f32->reserved);
            check_reserved(path, plugin->forces[i]->name, "sb_force", in_f32->force.reserved);
        }
        const problem *kind = adapt_force(index, plugin->forces[i], in_f32);
        add_problem(kind);
        APPEND(origins, origin_count, ((origin){kind, path}));
    }
    leave_plugin(&visit);
}

void load_plugins(const options *command_line)
{
    words paths = {0};
    for (const given *use = command_line->plugin.use; use; use = use->next) {
        if (access(use->text, R_OK) != 0)
            refuse_option(use, "cannot read '%s': %s", use->text, strerror(errno));
        APPEND(paths.items, paths.count, use->text);
    }
    if (paths.count == 0)
        return;

    const char **libraries = keep(2 * paths.count, sizeof *libraries);
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (is_source(path))
            compile_plugin(path, &libraries[2 * i]);
        else /* dlopen would look for a bare name among the system's libraries */
            libraries[2 * i] = strchr(path, '/') ? path : text_of("./%s", path);
    }
    start_watch(paths, command_line->timeout.value);
    for (size_t i = 0; i < paths.count; i++)
        load((int)i, paths.items[i], &libraries[2 * i]);
}
