/* Where some atoms lie along a periodic z axis. Binning takes the place of a sort, so that a frame
 * of a million atoms costs milliseconds. */
#include "model/cell_survey.h"
#include "status.h"

#include <math.h>
#include <stdlib.h>

#define LAYER_WIDTH 0.01 /* nm */
#define MAX_LAYERS 65536

typedef struct layer_edge {
    double in_period, as_given;
} layer_edge;

typedef struct height_layer {
    layer_edge low, high;
    int count;
} height_layer;

double height_above(double period, double base, double z)
{
    const double height = z - base - period * floor((z - base) / period);
    return height >= 0 && height < period ? height : 0;
}

bool gap_holds(double period, z_gap gap, double z)
{
    return height_above(period, gap.start, z) <= gap.width;
}

double middle_of_gap(z_gap gap)
{
    return gap.start + gap.width / 2;
}

static void add_to_layer(height_layer *layer, layer_edge atom)
{
    if (layer->count == 0 || atom.in_period < layer->low.in_period)
        layer->low = atom;
    if (layer->count == 0 || atom.in_period > layer->high.in_period)
        layer->high = atom;
    layer->count++;
}

leyden_status profile_create(double period, int num_atoms, const double *positions,
                             const int *kinds, int first_kind, int last_kind,
                             height_profile *profile)
{
    const int size = (int)fmin(ceil(period / LAYER_WIDTH), MAX_LAYERS);
    height_layer *layers = calloc((size_t)size + 1, sizeof *layers);
    *profile = (height_profile){.period = period, .layers = layers};
    if (!layers)
        return OUT_OF_MEMORY;
    for (int atom = 0; atom < num_atoms; atom++) {
        if (kinds[atom] < first_kind || kinds[atom] > last_kind)
            continue;
        const double z = positions[3 * (size_t)atom + 2], in_period = height_above(period, 0, z);
        add_to_layer(&layers[(int)(in_period / period * size)], (layer_edge){in_period, z});
        profile->num_atoms++;
    }
    for (int bin = 0; bin <= size; bin++)
        if (layers[bin].count > 0)
            layers[profile->num_layers++] = layers[bin];
    return LEYDEN_SUCCESS;
}

void profile_release(height_profile *profile)
{
    free(profile->layers);
    profile->layers = NULL;
}

static z_gap gap_above(const height_profile *profile, int layer)
{
    const bool is_last = layer == profile->num_layers - 1;
    const layer_edge below = profile->layers[layer].high;
    const layer_edge above = profile->layers[is_last ? 0 : layer + 1].low;
    return (z_gap){below.as_given, above.in_period - below.in_period + is_last * profile->period,
                   above.as_given};
}

z_gap profile_gap_at(const height_profile *profile, double z)
{
    const double in_period = height_above(profile->period, 0, z);
    int below = profile->num_layers - 1;
    for (int layer = 0; layer < profile->num_layers; layer++)
        if (profile->layers[layer].low.in_period <= in_period)
            below = layer;
    return gap_above(profile, below);
}

z_gap profile_widest_gap(const height_profile *profile, const z_gap *range, double *next_width)
{
    z_gap widest = {0, 0, 0};
    double next = 0;
    for (int layer = 0; layer < profile->num_layers; layer++) {
        const z_gap gap = gap_above(profile, layer);
        if (range && !gap_holds(profile->period, *range, middle_of_gap(gap)))
            continue;
        next = fmax(next, fmin(gap.width, widest.width));
        if (gap.width > widest.width)
            widest = gap;
    }
    if (next_width)
        *next_width = next;
    return widest;
}

int profile_count_in(const height_profile *profile, z_gap range)
{
    int count = 0;
    for (int layer = 0; layer < profile->num_layers; layer++)
        if (gap_holds(profile->period, range, profile->layers[layer].low.in_period))
            count += profile->layers[layer].count;
    return count;
}
