/* Private to this folder: what the scenes of built-in problems and of models share. */
#pragma once

#include "analysis/internal/scene.h"

/* The assignment that decides each slot, or NULL. */
typedef struct choices {
    const assignment *of[SLOTS];
} choices;

/* Fills in the error, and returns SB_INVALID. */
__attribute__((format(printf, 3, 4))) sb_status sb_refuse_setting(scene_error *error, const assignment *culprit,
                                                                  const char *format, ...);

/* Whether particle `index` has walls that make sense, and starts between them. */
sb_status sb_check_walls(const scene *made, size_t index, const choices *chosen, scene_error *error);

/* The rest of sb_scene_create, for a def with a model. */
sb_status sb_create_model_scene(const scene_def *def, scene *made, scene_error *error);
