/* The direct sum: one atom meets every image of every atom within the cutoff, without a list. It
 * does what tiles cannot, in boxes narrower than two cutoffs and for the shares of single atoms.
 * Each pair is computed twice, once for either atom, so an atom's sums have one owner. */
#ifndef LEYDEN_PHYSICS_DIRECT_PAIRS_H
#define LEYDEN_PHYSICS_DIRECT_PAIRS_H

#include "operations/forces.h"
#include "physics/images.h"
#include "physics/operations.h"
#include "physics/pair_law.h"
#include "physics/slots.h"
#include "physics/tile_virial.h"

/* nm by which bounds are widened, to cover the rounding of a pair's distance. */
#define BOUNDS_MARGIN 1e-4

/* A GPU deals a block's atoms out to the lanes of a warp. A CPU has one lane, which computes a
 * vector of pairs at a time. */
#ifdef __CUDACC__
enum { DIRECT_LANES = BLOCK_SIZE, DIRECT_VECTOR = 1 };
#define VECTORISED
#else
enum { DIRECT_LANES = 1, DIRECT_VECTOR = 8 };
#define VECTORISED _Pragma("omp simd")
#endif
enum { ATOMS_PER_LANE = BLOCK_SIZE / DIRECT_LANES };

/* The box around the points of a block or a segment, by its index in the table of bounds. Padding
 * stands on an atom of its block. */
FORMULA slot_bounds bounds_of_slots(const atom_arrays *atoms, int index)
{
    const int blocks = atoms->num_slots / BLOCK_SIZE;
    const int first = index < blocks ? index * BLOCK_SIZE : (index - blocks) * SEGMENT_SIZE;
    const int end = first + (index < blocks ? (int)BLOCK_SIZE : (int)SEGMENT_SIZE);
    const real4 *points = (const real4 *)atoms->points;
    real4 low = points[first], high = low;
    for (int slot = first + 1; slot < end && slot < atoms->num_slots; slot++) {
        const real4 point = points[slot];
        low.x = real_min(low.x, point.x);
        low.y = real_min(low.y, point.y);
        low.z = real_min(low.z, point.z);
        high.x = real_max(high.x, point.x);
        high.y = real_max(high.y, point.y);
        high.z = real_max(high.z, point.z);
    }
    const slot_bounds bounds = {
        {((double)high.x + low.x) / 2, ((double)high.y + low.y) / 2, ((double)high.z + low.z) / 2},
        {((double)high.x - low.x) / 2 + BOUNDS_MARGIN, ((double)high.y - low.y) / 2 + BOUNDS_MARGIN,
         ((double)high.z - low.z) / 2 + BOUNDS_MARGIN}};
    return bounds;
}

/* A tile_pass by value, in the pair precision. */
typedef struct rounded_pass {
    atom_arrays atoms;
    double_box box;
    real_law law;
    program code; /* of the expressions; no instructions without them */
    real_uniforms uniforms;
    bool with_energy, with_virial;
} rounded_pass;

FORMULA rounded_pass round_pass(const tile_pass *pass)
{
    rounded_pass rounded = {*pass->atoms,       *pass->box, round_law(pass->law),
                            {NULL, 0, 0, NULL}, {{0}},      pass->with_energy,
                            pass->with_virial};
    if (pass->law->expressions) {
        rounded.code = pass->law->expressions->on_device;
        rounded.uniforms = round_uniforms(pass->law->expressions->uniforms);
    }
    return rounded;
}

/* What one atom gets from its pairs. The energies and the virial are whole pairs', of which half is
 * the atom's. */
typedef struct direct_sums {
    double_vector force;
    double potential, lennard_jones, expressions;
    virial_sum virial;
} direct_sums;

FORMULA double direct_coulomb(const atom_arrays *atoms, int slot, const direct_sums *sums)
{
    return ((const real4 *)atoms->points)[slot].w * sums->potential;
}

/* Adds the expressions' energy, and returns their force on the first atom. */
FORMULA real3 add_direct_expressions(const rounded_pass *pass, int slot, int other, real3 d,
                                     direct_sums *sums)
{
    const real r2 = squared_norm(d);
    const pair_geometry geometry = describe_geometry(d, r2, inverse_sqrt(r2));
    const real *values = (const real *)pass->atoms.slot_values;
    const int64_t count = pass->atoms.num_atom_values;
    const program_inputs inputs = {
        {pass->uniforms.of, values + count * slot, values + count * other, geometry.of}};
    real outputs[NUM_PAIR_OUTPUTS] = {0};
    run_program(&pass->code, &inputs, outputs);
    sums->expressions += outputs[PAIR_ENERGY];
    const real central = outputs[PAIR_CENTRAL_FORCE], *own = outputs + PAIR_FIRST_FORCE;
    const real3 force = {central * d.x + own[0], central * d.y + own[1], central * d.z + own[2]};
    return force;
}

/* One lane's atoms of a block whose image is within the cutoff, and their plain Coulomb terms. */
typedef struct near_atoms {
    int count, slots[ATOMS_PER_LANE];
    real r2[ATOMS_PER_LANE], inverse_r[ATOMS_PER_LANE];
    real force[ATOMS_PER_LANE], energy[ATOMS_PER_LANE];
} near_atoms;

/* `d` leads from the image of near atom number i to the slot's atom. */
FORMULA void add_direct_pair(const rounded_pass *pass, bool potential_only, int slot,
                             const near_atoms *near, int i, real3 d, direct_sums *sums)
{
    const real4 *points = (const real4 *)pass->atoms.points;
    const int other = near->slots[i];
    const real r2 = near->r2[i], inverse_r = near->inverse_r[i];
    const real charge = (real)COULOMB_CONSTANT * points[other].w;
    real central = 0;
    if (charge != 0 && r2 < pass->law.squared_coulomb_cutoff &&
        (potential_only || points[slot].w != 0)) {
        const real *widths = (const real *)pass->atoms.squared_widths;
        const real squared_width = widths[slot] + widths[other];
        pair_term term = {near->force[i], near->energy[i]};
        if (gaussians_overlap(r2, squared_width))
            term = add_terms(term, gaussian_term(r2, inverse_r, squared_width));
        sums->potential += charge * term.energy;
        central = points[slot].w * charge * term.force;
    }
    if (potential_only)
        return;
    const real2 *parameters = (const real2 *)pass->atoms.lennard_jones;
    const real2 a = parameters[other], b = parameters[slot];
    if (a.y > 0 && b.y > 0) {
        const pair_term term =
            lennard_jones_pair(&pass->law, form_of_law(&pass->law), a, b, r2, inverse_r);
        sums->lennard_jones += term.energy;
        central += term.force;
    }
    real3 force = {central * d.x, central * d.y, central * d.z};
    if (pass->code.count > 0 && a.y != 0 && b.y != 0) {
        const real3 more = add_direct_expressions(pass, slot, other, d, sums);
        force.x += more.x;
        force.y += more.y;
        force.z += more.z;
    }
    sums->force.x += force.x;
    sums->force.y += force.y;
    sums->force.z += force.z;
    if (pass->with_virial)
        add_half(&sums->virial, virial_of_atom(d, force));
}

/* A bit for each slot of a block that is the atom itself, or has an exception with it. */
FORMULA uint32_t special_slots(const atom_arrays *atoms, int slot, int block)
{
    const int id = atoms->atom_of[slot];
    uint32_t mask = slot / BLOCK_SIZE == block ? 1U << slot % BLOCK_SIZE : 0;
    for (int entry = atoms->exclusion_starts[id]; entry < atoms->exclusion_starts[id + 1];
         entry++) {
        const int other = atoms->slot_of[atoms->exclusion_ids[entry]];
        mask |= other / BLOCK_SIZE == block ? 1U << other % BLOCK_SIZE : 0;
    }
    return mask;
}

/* Whether `d` is the image that an exception takes. Two images are a side or more apart, so no
 * rounding can confuse them. */
FORMULA bool is_nearest_image(const rounded_pass *pass, int slot, int other, real3 d)
{
    const atom_arrays *atoms = &pass->atoms;
    const double_vector nearest =
        minimum_image(&pass->box, difference(vector_at(atoms->positions, atoms->atom_of[slot]),
                                             vector_at(atoms->positions, atoms->atom_of[other])));
    const double_vector image = {d.x, d.y, d.z};
    const double half = shortest_side(&pass->box) / 2;
    return !pass->box.periodic || squared_length(difference(image, nearest)) < half * half;
}

FORMULA bool wall_removes_pair(const atom_arrays *atoms, int slot, int other)
{
    const bool first = holds_wall_atom(atoms, slot), second = holds_wall_atom(atoms, other);
    return (first || second) && (first || slot >= atoms->first_electrode_slot) &&
           (second || other >= atoms->first_electrode_slot);
}

FORMULA image_walk images_near(const rounded_pass *pass, real4 point, const slot_bounds *bounds)
{
    const double cutoff = pass->law.cutoff;
    const double_vector d = {point.x - bounds->centre[0], point.y - bounds->centre[1],
                             point.z - bounds->centre[2]};
    const double_vector reach = {bounds->half[0] + cutoff, bounds->half[1] + cutoff,
                                 bounds->half[2] + cutoff};
    return start_images(&pass->box, d, reach);
}

/* Whether the walk's image of the bounds is within the cutoff of its point. */
FORMULA bool image_is_near(const rounded_pass *pass, const image_walk *walk,
                           const slot_bounds *bounds)
{
    const double_vector d = difference(walk->d, walk->shift);
    const double_vector beyond = {fabs(d.x) - bounds->half[0], fabs(d.y) - bounds->half[1],
                                  fabs(d.z) - bounds->half[2]};
    const double_vector gap = {beyond.x > 0 ? beyond.x : 0, beyond.y > 0 ? beyond.y : 0,
                               beyond.z > 0 ? beyond.z : 0};
    return squared_length(gap) < pass->law.squared_cutoff;
}

FORMULA real3 shifted_separation(real4 point, real4 other, real3 shift)
{
    const real3 d = {point.x - other.x - shift.x, point.y - other.y - shift.y,
                     point.z - other.z - shift.z};
    return d;
}

/* Neither loop has a branch. The last vector also takes what earlier calls left in `near`. */
FORMULA void find_near_atoms(const rounded_pass *pass, real4 point, int first, real3 shift,
                             near_atoms *near)
{
    const real4 *points = (const real4 *)pass->atoms.points;
    int count = 0;
    for (int i = 0; i < ATOMS_PER_LANE; i++) {
        const int other = first + i * DIRECT_LANES;
        const real r2 = squared_norm(shifted_separation(point, points[other], shift));
        near->slots[count] = other;
        near->r2[count] = r2;
        count += r2 < pass->law.squared_cutoff;
    }
    near->count = count;
    for (int start = 0; start < count; start += DIRECT_VECTOR) {
        VECTORISED
        for (int i = start; i < start + DIRECT_VECTOR; i++) {
            near->inverse_r[i] = inverse_sqrt(near->r2[i]);
            const pair_term term =
                coulomb_term(&pass->law, LONG_POLYNOMIAL, near->r2[i], near->inverse_r[i]);
            near->force[i] = term.force;
            near->energy[i] = term.energy;
        }
    }
}

/* Adds the pairs with every image of a lane's atoms in a block. */
FORMULA void add_direct_block(const rounded_pass *pass, const direct_job *job, int slot, int block,
                              int lane, near_atoms *near, direct_sums *sums)
{
    const atom_arrays *atoms = &pass->atoms;
    const real4 *points = (const real4 *)atoms->points;
    const int first = block * BLOCK_SIZE;
    image_walk walk = images_near(pass, points[slot], &job->bounds[block]);
    while (next_image(&pass->box, &walk)) {
        if (!image_is_near(pass, &walk, &job->bounds[block]))
            continue;
        const real3 shift = {(real)walk.shift.x, (real)walk.shift.y, (real)walk.shift.z};
        const uint32_t special = special_slots(atoms, slot, block);
        find_near_atoms(pass, points[slot], first + lane, shift, near);
        for (int i = 0; i < near->count; i++) {
            const int other = near->slots[i];
            const real3 d = shifted_separation(points[slot], points[other], shift);
            if (!is_padding(atoms, other) && !wall_removes_pair(atoms, slot, other) &&
                !(special >> (other - first) & 1 && is_nearest_image(pass, slot, other, d)))
                add_direct_pair(pass, job->output == DIRECT_POTENTIALS, slot, near, i, d, sums);
        }
    }
}

/* One lane's part of the sums of a slot that is no padding. */
FORMULA direct_sums sum_directly(const rounded_pass *pass, const direct_job *job, int slot,
                                 int lane)
{
    const int per_segment = SEGMENT_SIZE / BLOCK_SIZE;
    const real4 point = ((const real4 *)pass->atoms.points)[slot];
    const slot_bounds *segments = job->bounds + pass->atoms.num_slots / BLOCK_SIZE;
    near_atoms near = {0, {0}, {0}, {0}, {0}, {0}};
    direct_sums sums = {{0, 0, 0}, 0, 0, 0, {{0}}};
    for (int block = job->source_blocks.begin; block < job->source_blocks.end;) {
        const int segment = block / per_segment, next = (segment + 1) * per_segment;
        image_walk walk = images_near(pass, point, &segments[segment]);
        const bool is_near = next_image(&pass->box, &walk);
        for (; is_near && block < next && block < job->source_blocks.end; block++)
            add_direct_block(pass, job, slot, block, lane, &near, &sums);
        block = next;
    }
    return sums;
}

#endif
