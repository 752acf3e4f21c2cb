/* Reading and writing a host's arrays, one atom at a time. */
#ifndef LEYDEN_PHYSICS_HOST_ARRAYS_H
#define LEYDEN_PHYSICS_HOST_ARRAYS_H

#include "operations/exchange.h"
#include "physics/fixed_point.h"
#include "physics/sites.h"

/* The largest component in a host's fixed-point array. It leaves a little room below 2^31. */
#define HOST_FORCE_LIMIT 2.1e9

FORMULA double read_entry(const void *array, bool is_float, int64_t index)
{
    return is_float ? (double)((const float *)array)[index] : ((const double *)array)[index];
}

FORMULA void write_entry(void *array, bool is_float, int64_t index, double value)
{
    if (is_float)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

/* A product that is never fused with a later sum, so that a position has the same bits whichever
 * kernel reads it. */
FORMULA double rounded_product(double a, double b)
{
#ifdef __CUDA_ARCH__
    return __dmul_rn(a, b);
#else
    const volatile double product = a * b;
    return product;
#endif
}

FORMULA double source_component(const position_source *source, int64_t index)
{
    const array_view *view = &source->view;
    double value = read_entry(view->data, view->is_float, index);
    if (source->corrections)
        value += read_entry(source->corrections, view->is_float, index);
    return rounded_product(value, view->unit);
}

/* The unwrapped position, in nm, of the atom at a place in the source. */
FORMULA double_vector source_position(const position_source *source, int64_t place)
{
    const int64_t x = place * source->view.atom_stride, step = source->view.component_stride;
    double_vector position = {source_component(source, x), source_component(source, x + step),
                              source_component(source, x + 2 * step)};
    if (source->images) {
        const double_box *box = &source->image_box;
        const int *image = source->images + 3 * place;
        position.x = position.x + rounded_product(image[0], box->ax) +
                     rounded_product(image[1], box->bx) + rounded_product(image[2], box->cx);
        position.y =
            position.y + rounded_product(image[1], box->by) + rounded_product(image[2], box->cy);
        position.z = position.z + rounded_product(image[2], box->cz);
    }
    return position;
}

FORMULA void pack_position(const position_packing *packing, int64_t item)
{
    const int64_t asked = item - packing->count;
    const int64_t location = asked < 0 ? packing->first_location + item : packing->asked[asked];
    const int64_t place = location - packing->first_location;
    store_vector(asked < 0 ? packing->all : packing->sent, asked < 0 ? location : asked,
                 place >= 0 && place < packing->count ? source_position(&packing->source, place)
                                                      : vector_at(packing->all, location));
}

/* `value` is in leyden's units. */
FORMULA void write_component(const array_view *view, bool add, int64_t place, int component,
                             double value)
{
    const int64_t index = place * view->atom_stride + component * view->component_stride;
    if (view->unit != 1)
        value /= view->unit;
    if (view->is_fixed_point) {
        uint64_t *word = (uint64_t *)view->data + index;
        const double held = fmax(fmin(value, HOST_FORCE_LIMIT), -HOST_FORCE_LIMIT); /* NaN too */
        *word = (add ? *word : 0) + (uint64_t)to_fixed(held, FORCE_SCALE);
        return;
    }
    const double before = add ? read_entry(view->data, view->is_float, index) : 0;
    write_entry(view->data, view->is_float, index, before + value);
}

/* No load here waits for another. */
FORMULA bool report_is_sound(const tally *totals, const motion *movement)
{
    return (movement->stale | totals->overflows | totals->split_pairs | totals->full_lists |
            (totals->largest_magnitude > MAGNITUDE_LIMIT)) == 0;
}

FORMULA bool results_are_sound(const atom_arrays *atoms)
{
    return report_is_sound(atoms->totals, atoms->movement);
}

/* Whether forces are single words, and sites plain means. A kernel that passes this on as a
 * constant saves the registers of the other cases. */
FORMULA bool has_usual_forces(const atom_arrays *atoms)
{
    return !atoms->wide_forces && !atoms->sites.has_shapes;
}

FORMULA double_vector force_on(const atom_arrays *atoms, int id, bool is_usual)
{
    const int64_t *x = atoms->forces + atoms->slot_of[id];
    const int64_t stride = atoms->num_slots;
    double_vector force = {(double)x[0] / FORCE_SCALE, (double)x[stride] / FORCE_SCALE,
                           (double)x[2 * stride] / FORCE_SCALE};
    if (!is_usual && atoms->wide_forces) {
        force.x += from_digits(wide_force_of(atoms, atoms->slot_of[id], 0), 3 * stride);
        force.y += from_digits(wide_force_of(atoms, atoms->slot_of[id], 1), 3 * stride);
        force.z += from_digits(wide_force_of(atoms, atoms->slot_of[id], 2), 3 * stride);
    }
    return force;
}

/* A parent gets its share of its sites' forces in one fixed order, and a site gets none. */
FORMULA double_vector force_for_host(const atom_arrays *atoms, const double_box *box, int id,
                                     bool is_usual)
{
    const site_arrays *sites = &atoms->sites;
    double_vector force = force_on(atoms, id, is_usual);
    if (!sites->recipes)
        return force;
    if (sites->recipe_of[id] >= 0)
        force.x = force.y = force.z = 0;
    for (int i = sites->link_starts[id]; i < sites->link_starts[id + 1]; i++) {
        const site_link link = sites->links[i];
        const double_vector on_site = force_on(atoms, link.site, is_usual);
        force = add_scaled(force, link.weight, on_site);
        if (!is_usual && sites->has_shapes)
            force = add_scaled(force, 1,
                               shaped_share(&sites->recipes[sites->recipe_of[link.site]], box,
                                            atoms->positions, id, on_site));
    }
    return force;
}

FORMULA void write_vector(const delivery *results, int place, double_vector v)
{
    write_component(&results->view, results->add, place, 0, v.x);
    write_component(&results->view, results->add, place, 1, v.y);
    write_component(&results->view, results->add, place, 2, v.z);
}

/* Leaves a force that no host can take for a real one. */
FORMULA void spoil_force(const atom_arrays *atoms, const delivery *results, int place)
{
    const int id = results->ids[place];
    if (atoms->magnitudes[atoms->slot_of[id]] > MAGNITUDE_LIMIT)
        *results->culprit = id + 1;
    for (int component = 0; component < 3; component++)
        write_component(&results->view, false, place, component, nan(""));
}

FORMULA void deliver_atom(const atom_arrays *atoms, const delivery *results, int place,
                          bool is_usual)
{
    const int id = results->ids[place];
    if (results->quantity == DELIVER_FORCES) {
        const double_vector none = {0, 0, 0};
        const bool is_unwanted = results->zero_electrodes && atoms->matrix_row_of[id] >= 0;
        write_vector(results, place,
                     is_unwanted ? none : force_for_host(atoms, &results->box, id, is_usual));
        return;
    }
    const int carrier = atoms->sites.recipes ? atoms->sites.charge_atom_of[id] : id;
    if (results->quantity == DELIVER_POSITIONS)
        write_vector(results, place, vector_at(atoms->positions, carrier));
    else if (results->quantity == DELIVER_CHARGES)
        write_component(&results->view, false, place, 0, atoms->charges[carrier]);
    else if (atoms->in_wall && atoms->in_wall[id]) /* whose sum lacks the electrodes' pairs */
        write_component(&results->view, false, place, 0, 0);
    else
        write_component(&results->view, false, place, 0,
                        (double)atoms->potentials[atoms->slot_of[carrier]] / FORCE_SCALE);
}

#endif
