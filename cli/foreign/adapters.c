#include "cli/foreign/adapters.h"

#include "cli/base/memory.h"
#include "cli/foreign/watch.h"
#include "integrators/internal/arrays.h"

typedef struct method_adapter {
    sb_method outside;       /* first, so that a step's method is the adapter */
    const sb_method *own[2]; /* by precision */
    int plugin;
} method_adapter;

/* `create` is not told the precision, so each build gets a workspace. */
typedef struct workspaces {
    const method_adapter *adapter;
    void *of[2];
} workspaces;

static sb_status call(const sb_step *step, bool starts)
{
    const method_adapter *adapter = (const method_adapter *)step->method;
    sb_step inner = *step;
    inner.method = adapter->own[step->particles.precision];
    inner.workspace =
        step->workspace ? ((workspaces *)step->workspace)->of[inner.method != adapter->own[SB_F64]] : NULL;
    const plugin_call visit = enter_plugin(adapter->plugin, adapter->outside.name, step->t == 0);
    const sb_status status = (starts ? inner.method->start : inner.method->step)(&inner);
    leave_plugin(&visit);
    const bool understood = status == SB_OK || status == SB_SOLVE_FAILED || (status == SB_UNSUPPORTED && step->coupled);
    return understood ? status : SB_FAILED;
}

static sb_status step(const sb_step *step)
{
    return call(step, false);
}

static sb_status start(const sb_step *step)
{
    return call(step, true);
}

static void destroy(void *workspace)
{
    workspaces *both = workspace;
    const plugin_call visit = enter_plugin(both->adapter->plugin, both->adapter->outside.name, true);
    for (int i = 0; i < 2; i++)
        if (both->of[i] && both->adapter->own[i]->destroy)
            both->adapter->own[i]->destroy(both->of[i]);
    leave_plugin(&visit);
    free(both);
}

static void *create(const sb_method *method, size_t coupled_count)
{
    const method_adapter *adapter = (const method_adapter *)method;
    workspaces *both = calloc(1, sizeof *both);
    if (!both)
        return NULL;
    both->adapter = adapter;
    bool made = true;
    const plugin_call visit = enter_plugin(adapter->plugin, method->name, true);
    for (int i = 0; i < (adapter->own[0] == adapter->own[1] ? 1 : 2); i++)
        made = made && (both->of[i] = adapter->own[i]->create(adapter->own[i], coupled_count));
    leave_plugin(&visit);
    if (made)
        return both;
    destroy(both);
    return NULL;
}

const sb_method *adapt_method(int plugin, const sb_method *method, const sb_method *twin)
{
    const bool twinned = twin && !has_precision(method->precisions, SB_F32) &&
                         has_precision(twin->precisions, SB_F32) && twin->step && !twin->start == !method->start &&
                         !twin->create == !method->create && twin->carried == method->carried &&
                         twin->scratch == method->scratch;
    method_adapter *adapter = keep(1, sizeof *adapter);
    *adapter = (method_adapter){*method, {method, twinned ? twin : method}, plugin};
    adapter->outside.precisions = twinned ? SB_HAS_F64 | SB_HAS_F32 : method->precisions;
    adapter->outside.step = step;
    adapter->outside.start = method->start ? start : NULL;
    adapter->outside.create = method->create ? create : NULL;
    adapter->outside.destroy = destroy;
    return &adapter->outside;
}

/* What the adapted force's `user` points to. */
typedef struct force_adapter {
    const sb_plugin_force *own[2]; /* by precision */
    int plugin;
} force_adapter;

static void accelerate(const sb_force_batch *batch)
{
    const force_adapter *adapter = batch->force->user;
    const sb_plugin_force *own = adapter->own[batch->at.precision];
    sb_force force = *batch->force;
    sb_force_batch inner = *batch;
    force.user = own->force.user;
    inner.force = &force;
    const plugin_call visit = enter_plugin(adapter->plugin, own->name, batch->t == 0);
    own->force.accelerate(&inner);
    leave_plugin(&visit);
}

static double damping(const sb_force *outside, sb_precision precision, size_t particle, double t)
{
    const force_adapter *adapter = outside->user;
    const sb_plugin_force *own = adapter->own[precision];
    sb_force force = *outside;
    force.user = own->force.user;
    const plugin_call visit = enter_plugin(adapter->plugin, own->name, false);
    const double c = own->force.damping(&force, precision, particle, t);
    leave_plugin(&visit);
    return c;
}

static double potential(const problem *kind, const double *parameters, const sb_state *state)
{
    const force_adapter *adapter = kind->force.user;
    const plugin_call visit = enter_plugin(adapter->plugin, kind->name, false);
    const double energy = adapter->own[SB_F64]->potential(parameters, state);
    leave_plugin(&visit);
    return energy;
}

const problem *adapt_force(int plugin, const sb_plugin_force *force, const sb_plugin_force *twin)
{
    const bool twinned = twin && !has_precision(force->force.precisions, SB_F32) &&
                         has_precision(twin->force.precisions, SB_F32) && twin->force.accelerate &&
                         !twin->force.damping == !force->force.damping;
    force_adapter *adapter = keep(1, sizeof *adapter);
    *adapter = (force_adapter){{force, twinned ? twin : force}, plugin};
    const double *x = force->start.x;
    const double *v = force->start.v;
    problem *kind = keep(1, sizeof *kind);
    *kind = (problem){
        .name = force->name,
        .summary = force->summary ? force->summary : "a plug-in's force",
        .acceleration = "the plug-in's own code",
        .reference = "GSL",
        .t_end = force->t_end > 0 ? force->t_end : 10,
        .defaults = {{"x", x[0]}, {"y", x[1]}, {"z", x[2]}, {"vx", v[0]}, {"vy", v[1]}, {"vz", v[2]}},
        .own_names = force->parameters,
        .force = force->force,
        .potential = force->potential && !force->force.coupled ? potential : NULL,
    };
    memset((void *)kind->force.each, 0, sizeof kind->force.each);
    kind->force.kind = SB_FORCE_CALLBACK;
    kind->force.accelerate = accelerate;
    kind->force.damping = force->force.damping ? damping : NULL;
    kind->force.user = adapter;
    kind->force.precisions = twinned ? SB_HAS_F64 | SB_HAS_F32 : force->force.precisions;
    return kind;
}
