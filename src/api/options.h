/* The options' defaults, and how ranks compare them. */
#ifndef LEYDEN_API_OPTIONS_H
#define LEYDEN_API_OPTIONS_H

#include "engine/queue/options.h"

leyden_options options_or_defaults(const leyden_options *options);

/* Of the options that all ranks must share. */
uint64_t options_fingerprint(const leyden_options *options);

#endif
