/* Declares a function that the page calls. src/engine/module.ts lists the same ones. */
#pragma once

#define EXPORT(name) __attribute__((export_name(#name))) name
