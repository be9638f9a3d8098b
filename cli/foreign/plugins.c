#include "cli/foreign/plugins.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/base/memory.h"
#include "cli/foreign/adapters.h"
#include "cli/foreign/compile.h"
#include "cli/foreign/libraries.h"
#include "cli/foreign/watch.h"
#include "cli/input/catalogue.h"
#include "integrators/internal/arrays.h"
#include "integrators/internal/names.h"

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

typedef struct plugin_file {
    const char *path;
    bool is_rival;            /* of --against-plugin, whose names stay out of the catalogue */
    build_flags flags;        /* for a source */
    const char *libraries[2]; /* by precision */
    toolchain built_by;       /* once it has been asked for */
    void *handle;             /* of the f64 build */
} plugin_file;

typedef struct origin {
    const void *entry; /* a method or a problem */
    plugin_file *file;
} origin;

static origin *origins;
static size_t origin_count;
static methods rivals;

static plugin_file *file_of(const void *entry)
{
    for (size_t i = 0; i < origin_count; i++)
        if (origins[i].entry == entry)
            return origins[i].file;
    return NULL;
}

const char *plugin_of_method(const sb_method *method)
{
    return file_of(method) ? file_of(method)->path : NULL;
}

const char *plugin_of_problem(const problem *kind)
{
    return file_of(kind) ? file_of(kind)->path : NULL;
}

toolchain toolchain_of_plugin(const void *method_or_problem)
{
    plugin_file *file = file_of(method_or_problem);
    if (!file->built_by.compiler)
        file->built_by = is_source(file->path) ? describe_build(&file->flags) : (toolchain){"unknown", "unknown"};
    return file->built_by;
}

const char *build_text(const void *method_or_problem)
{
    const plugin_file *file = file_of(method_or_problem);
    const toolchain used = toolchain_of_plugin(method_or_problem);
    return text_of("%s (compiler: %s%s)", file->path, used.compiler,
                   file->flags.users.count > 0 ? text_of("; flags: %s", used.flags) : "");
}

const sb_method *rival_named(const char *name)
{
    for (size_t i = 0; i < rivals.count; i++)
        if (method_answers_to(rivals.items[i], name))
            return rivals.items[i];
    return NULL;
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
        refuse_plugin(path, text_of("does not link: %s. %s", reason,
                                    is_source(path) ? "Give the source or the library that has it with --cflags."
                                                    : "Link it with the code that has it."));
    refuse_plugin(path, text_of("cannot be loaded%s: %s",
                                is_source(path) ? "" : " (it must be a .c or .cpp file, or a shared object)", reason));
}

static const sb_plugin *open_library(plugin_file *file, sb_precision precision)
{
    const char *path = file->path;
    const char *library = file->libraries[precision];
    /* The linker has bound a source's own names, but it cannot bind those of the user's shared libraries. */
    const bool is_bound = is_source(path) && file->flags.users.count == 0;
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL | (is_bound ? 0 : OWN_NAMES_FIRST));
    if (precision == SB_F64)
        file->handle = handle;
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

static void check_name(const plugin_file *file, const char *name)
{
    const char *path = file->path;
    if (!name || !*name || strnlen(name, MAX_NAME_BYTES + 1) > MAX_NAME_BYTES)
        refuse_plugin(path,
                      text_of("has an entry whose name is missing, or past the limit of %d bytes", MAX_NAME_BYTES));
    if ((!file->is_rival && is_name_taken(name)) || strcasecmp(name, "all") == 0 ||
        strcasecmp(name, reference_method.name) == 0)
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

static void check_method(const plugin_file *file, const sb_method *method)
{
    const char *path = file->path;
    check_name(file, method->name);
    check_reserved(path, method->name, "sb_method", method->reserved);
    const words aliases = split(method->aliases ? method->aliases : "", ' ');
    for (size_t i = 0; i < aliases.count; i++)
        if (*aliases.items[i])
            check_name(file, aliases.items[i]);
    if (!method->step)
        refuse_plugin(path, text_of("gives %s no step function", method->name));
    if (method->carried < 0 || method->carried > SB_MAX_CARRIED || method->scratch < 0 ||
        method->scratch > SB_MAX_SCRATCH)
        refuse_plugin(path, text_of("takes %s past the limit of %d carried or %d scratch arrays", method->name,
                                    SB_MAX_CARRIED, SB_MAX_SCRATCH));
}

static void check_force(const plugin_file *file, const sb_plugin_force *force)
{
    const char *path = file->path;
    check_name(file, force->name);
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

static void load(int index, plugin_file *file)
{
    const char *path = file->path;
    const plugin_call visit = enter_plugin(index, NULL, true);
    const sb_plugin *plugin = open_library(file, SB_F64);
    const sb_plugin *twin = file->libraries[SB_F32] ? open_library(file, SB_F32) : NULL;
    if (!plugin->methods[0] && !plugin->forces[0])
        refuse_plugin(path, "has no methods and no forces");
    for (int i = 0; i < SB_MAX_PLUGIN_ENTRIES && plugin->methods[i]; i++) {
        check_method(file, plugin->methods[i]);
        const sb_method *in_f32 = twin ? twin->methods[i] : NULL;
        if (in_f32)
            check_reserved(path, plugin->methods[i]->name, "sb_method", in_f32->reserved);
        const sb_method *method = adapt_method(index, plugin->methods[i], in_f32);
        if (file->is_rival)
            APPEND(rivals.items, rivals.count, method);
        else
            add_method(method);
        APPEND(origins, origin_count, ((origin){method, file}));
    }
    for (int i = 0; i < SB_MAX_PLUGIN_ENTRIES && plugin->forces[i] && !file->is_rival; i++) {
        check_force(file, plugin->forces[i]);
        const sb_plugin_force *in_f32 = twin ? twin->forces[i] : NULL;
        if (in_f32) {
            check_reserved(path, plugin->forces[i]->name, "sb_plugin_force", in_f32->reserved);
            check_reserved(path, plugin->forces[i]->name, "sb_force", in_f32->force.reserved);
        }
        const problem *kind = adapt_force(index, plugin->forces[i], in_f32);
        add_problem(kind);
        APPEND(origins, origin_count, ((origin){kind, file}));
    }
    leave_plugin(&visit);
}

typedef struct plugin_files {
    plugin_file *items;
    size_t count;
} plugin_files;

static void add_files(plugin_files *all, const given *first, const given *cflags, const options *command_line)
{
    const given *rival = command_line->against_plugin.use;
    for (const given *use = first; use; use = use->next) {
        if (access(use->text, R_OK) != 0)
            refuse_option(use, "cannot read '%s': %s", use->text, strerror(errno));
        plugin_file file = {use->text, use == rival};
        if (is_source(file.path))
            file.flags = flags_for(file.path, cflags, rival != NULL);
        else /* dlopen would look for a bare name among the system's libraries */
            file.libraries[SB_F64] = strchr(file.path, '/') ? file.path : text_of("./%s", file.path);
        APPEND(all->items, all->count, file);
    }
}

static void require_source(const given *cflags, const plugin_file *files, size_t count, const char *files_option)
{
    for (size_t i = 0; i < count; i++)
        if (is_source(files[i].path))
            return;
    if (cflags)
        refuse_option(cflags, "there is nothing to compile with them: give %s a .c or .cpp file", files_option);
}

/* The old build's time means nothing if it runs the new build's code. */
static void check_rival_is_apart(plugin_files all, const options *command_line)
{
    const plugin_file *rival = &all.items[all.count - 1];
    for (const plugin_file *file = all.items; file < rival; file++) {
        const char *library = clashing_library(file->handle, rival->handle);
        if (library)
            refuse_plugin(rival->path, text_of("and %s each have a %s of their own, but a process can load only one "
                                               "of that name. Link its sources, or a static library.",
                                               file->path, library));
    }
    if (rival->flags.names_code && !command_line->against_cflags.use)
        note("%s is built with the same --cflags, so a change in the files that they name is in both builds and goes "
             "unseen; --against-cflags names the old ones",
             rival->path);
}

void load_plugins(const options *command_line)
{
    const given *cflags = command_line->cflags.use;
    const given *rival = command_line->against_plugin.use;
    const given *rival_cflags = command_line->against_cflags.use;
    plugin_files all = {0};
    add_files(&all, command_line->plugin.use, cflags, command_line);
    const size_t own = all.count;
    add_files(&all, rival, rival_cflags ? rival_cflags : cflags, command_line);
    require_source(cflags, all.items, rival_cflags ? own : all.count, "--plugin");
    require_source(rival_cflags, rival ? &all.items[own] : NULL, all.count - own, "--against-plugin");
    if (all.count == 0)
        return;

    words paths = {0};
    for (plugin_file *file = all.items; file < all.items + all.count; file++) {
        if (is_source(file->path))
            compile_plugin(file->path, &file->flags, file->libraries);
        APPEND(paths.items, paths.count, file->path);
    }
    start_watch(paths, command_line->timeout.value);
    for (size_t i = 0; i < all.count; i++)
        load((int)i, &all.items[i]);
    if (rival)
        check_rival_is_apart(all, command_line);
}
