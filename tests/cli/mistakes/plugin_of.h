/* Makes a plug-in of the `update` above it. ORDER is what it declares; a method that carries values also has `begin`.
 */
#pragma once

static sb_status step(const sb_step *particles)
{
    return sb_each_body(particles, update);
}

#ifdef CARRIED
static sb_status start(const sb_step *particles)
{
    return sb_each_body(particles, begin);
}

static const sb_method method = {.name = "mine", .order = ORDER, .carried = CARRIED, .start = start, .step = step};
#else
static const sb_method method = {.name = "mine", .order = ORDER, .step = step};
#endif

const sb_plugin stepbench_plugin = {.abi = SB_PLUGIN_ABI, .methods = {&method}};
