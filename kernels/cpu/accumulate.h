/* Adding to the fixed-point sums from many threads, within the headroom of physics/fixed_point.h.
 * Sums are unsigned, so that one which is out of headroom wraps without undefined behaviour. */
#ifndef LEYDEN_CPU_ACCUMULATE_H
#define LEYDEN_CPU_ACCUMULATE_H

#include "cpu/state.h"
#include "physics/fixed_point.h"
#include "physics/virial.h"

/* Gives each thread forces of its own. False, and a failure of the state, without memory. */
bool cpu_prepare_workers(cpu_state *state, int num_slots);
void cpu_release_workers(cpu_state *state);

/* Moves the workers' forces to the atoms. For all threads of a region, as its last step. */
void cpu_fold_forces(const cpu_state *state, const atom_arrays *atoms);

/* Books a force that is large or not finite, and says whether the caller is to add it. If there are
 * wide forces, this adds it instead. */
bool cpu_claim_headroom(const atom_arrays *atoms, int slot, double x, double y, double z);

static inline void add_atomically(int64_t *sum, int64_t term)
{
    __atomic_fetch_add((uint64_t *)sum, (uint64_t)term, __ATOMIC_RELAXED);
}

static inline void flag_overflow(const atom_arrays *atoms)
{
    __atomic_store_n(&atoms->totals->overflows, 1, __ATOMIC_RELAXED);
}

static inline bool force_fits(const atom_arrays *atoms, int slot, double x, double y, double z)
{
    return (fabs(x) < LARGE_FORCE && fabs(y) < LARGE_FORCE && fabs(z) < LARGE_FORCE) ||
           cpu_claim_headroom(atoms, slot, x, y, z);
}

static inline void add_force(const cpu_worker *worker, const atom_arrays *atoms, int slot, double x,
                             double y, double z)
{
    if (!force_fits(atoms, slot, x, y, z))
        return;
    worker->forces[slot] +=
        (slot_sums){(uint64_t)to_fixed(x, FORCE_SCALE), (uint64_t)to_fixed(y, FORCE_SCALE),
                    (uint64_t)to_fixed(z, FORCE_SCALE), 0};
    worker->touched[(unsigned)slot / BLOCK_SIZE] = true;
}

/* Writes a force below LARGE_FORCE in fixed point. Added to this number, it rounds to a multiple of
 * 1 / FORCE_SCALE, and that multiple is what the sum's bits exceed the number's by. */
static inline __attribute__((always_inline)) void fix_small_force(double x, double y, double z,
                                                                  double w, slot_sums *fixed)
{
    typedef double four_doubles __attribute__((vector_size(sizeof(slot_sums))));
    const four_doubles rounder = (four_doubles){0} + 0x1.8p52 / FORCE_SCALE;
    *fixed = (slot_sums)((four_doubles){x, y, z, w} + rounder) - (slot_sums)rounder;
}

/* For a slot that no other thread adds to during this operation. */
static inline void add_owned_force(const atom_arrays *atoms, int slot, double x, double y, double z)
{
    if (!force_fits(atoms, slot, x, y, z))
        return;
    const int64_t stride = atoms->num_slots;
    uint64_t *sums = (uint64_t *)atoms->forces + slot;
    sums[0] += (uint64_t)to_fixed(x, FORCE_SCALE);
    sums[stride] += (uint64_t)to_fixed(y, FORCE_SCALE);
    sums[2 * stride] += (uint64_t)to_fixed(z, FORCE_SCALE);
}

/* A contribution to a slot's potential in fixed point; 0 and an overflow if it does not fit. */
static inline int64_t fixed_potential(const atom_arrays *atoms, int slot, double potential)
{
    if (fabs(potential) < POTENTIAL_LIMIT)
        return to_fixed(potential, FORCE_SCALE);
    cpu_claim_headroom(atoms, slot, INFINITY, 0, 0);
    return 0;
}

static inline void add_potential(const atom_arrays *atoms, int slot, double potential)
{
    add_atomically(&atoms->potentials[slot], fixed_potential(atoms, slot, potential));
}

/* Adds the whole part of a value below WIDE_LIMIT, and returns the rest. */
static inline double add_digits(int64_t *digits, int64_t stride, double value)
{
    for (int digit = fabs(value) < DIGIT_BASE ? 0 : WIDE_DIGITS - 1; digit >= 0; digit--)
        add_atomically(&digits[digit * stride], take_digit(&value, digit));
    return value;
}

static inline void add_exactly(const atom_arrays *atoms, exact_sum *sum, double value)
{
    if (!(fabs(value) < WIDE_LIMIT))
        flag_overflow(atoms);
    else if (value != 0)
        add_atomically(&sum->fraction, to_fixed(add_digits(sum->digits, 1, value), FRACTION_SCALE));
}

static inline void add_to_tally(const atom_arrays *atoms, tally_sum which, double value)
{
    add_exactly(atoms, &atoms->totals->sums[which], value);
}

static inline void add_to_virial(const atom_arrays *atoms, const virial_sum *sum)
{
    for (int which = 0; which < NUM_VIRIAL_COMPONENTS; which++)
        add_exactly(atoms, &atoms->totals->virial[which], sum->components[which]);
}

/* A contribution to the solution in fixed point; 0 and an overflow if it does not fit. */
static inline uint64_t solution_term(const atom_arrays *atoms, double charge)
{
    if (fabs(charge) < SOLUTION_LIMIT)
        return (uint64_t)to_fixed(charge, SOLUTION_SCALE);
    flag_overflow(atoms);
    return 0;
}

#endif
