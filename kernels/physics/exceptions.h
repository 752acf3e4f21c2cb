/* The pairs that tiles leave out: exclusions, exceptions and scaled pairs. */
#ifndef LEYDEN_PHYSICS_EXCEPTIONS_H
#define LEYDEN_PHYSICS_EXCEPTIONS_H

#include "physics/images.h"
#include "physics/pair_law.h"
#include "physics/virial.h"

typedef struct exception_result {
    real3 force; /* on the first atom; the second gets the opposite */
    real coulomb, lennard_jones;
    real replaced_force, ordinary_force; /* as in a pair_term; the two may see different images */
    bool is_distant; /* it is not periodic, acts, and another image may be nearer */
} exception_result;

FORMULA real3 exception_separation(const atom_arrays *atoms, const double_box *box,
                                   exception_pair pair, bool periodic)
{
    double_vector d = difference(vector_at(atoms->positions, pair.first),
                                 vector_at(atoms->positions, pair.second));
    if (periodic)
        d = minimum_image(box, d);
    const real3 rounded = {(real)d.x, (real)d.y, (real)d.z};
    return rounded;
}

FORMULA void add_pair_force(real3 *sum, real force, real3 d)
{
    sum->x += force * d.x;
    sum->y += force * d.y;
    sum->z += force * d.z;
}

/* The pair law's Coulomb term for two atoms, per unit of k q q. */
FORMULA pair_term ordinary_coulomb(const atom_arrays *atoms, const real_law *law,
                                   exception_pair pair, real r2)
{
    const real squared_width = (real)(atoms->parameters[pair.first].squared_width +
                                      atoms->parameters[pair.second].squared_width);
    const real inverse_r = inverse_sqrt(r2);
    pair_term term = coulomb_term(law, LONG_POLYNOMIAL, r2, inverse_r);
    if (gaussians_overlap(r2, squared_width))
        term = add_terms(term, gaussian_term(r2, inverse_r, squared_width));
    return term;
}

/* Adds the parts that the exception leaves to the pair law. */
FORMULA void add_ordinary_parts(const atom_arrays *atoms, const double_box *box,
                                const real_law *law, exception_pair pair,
                                const exception_kind *kind, real charges, exception_result *result)
{
    const real3 d = exception_separation(atoms, box, pair, true);
    const real r2 = squared_norm(d);
    if (!(r2 < law->squared_cutoff))
        return;
    if (!kind->replaces_coulomb && charges != 0 && r2 < law->squared_coulomb_cutoff) {
        const pair_term term = ordinary_coulomb(atoms, law, pair, r2);
        add_pair_force(&result->force, charges * term.force, d);
        result->ordinary_force += charges * term.force;
        result->coulomb += charges * term.energy;
    }
    const atom_parameters a = atoms->parameters[pair.first], b = atoms->parameters[pair.second];
    if (!kind->replaces_lennard_jones && a.strength > 0 && b.strength > 0) {
        const real2 first = {(real)a.size, (real)a.strength},
                    second = {(real)b.size, (real)b.strength};
        const pair_term term =
            lennard_jones_pair(law, form_of_law(law), first, second, r2, inverse_sqrt(r2));
        add_pair_force(&result->force, term.force, d);
        result->ordinary_force += term.force;
        result->lennard_jones += term.energy;
    }
}

FORMULA exception_kind kind_of_pair(const exception_arrays *exceptions, exception_pair pair)
{
    const exception_kind exclusion = {true, true, 0, 0, 0, 0};
    return pair.kind < 0 ? exclusion : exceptions->kinds[pair.kind];
}

/* Adds the parts that the exception replaces. `product` is that of the atoms' charges. */
FORMULA void add_replacements(const exception_kind *kind, double product, real r2,
                              exception_result *result)
{
    const real inverse_r = inverse_sqrt(r2);
    const double numerator = kind->charge_product + kind->coulomb_weight * product;
    if (kind->replaces_coulomb && numerator != 0) {
        const real energy = (real)(COULOMB_CONSTANT * numerator) * inverse_r;
        result->replaced_force += energy * inverse_r * inverse_r;
        result->coulomb += energy;
    }
    if (kind->replaces_lennard_jones && kind->four_epsilon != 0) {
        const pair_term term =
            lennard_jones_term((real)kind->sigma, (real)kind->four_epsilon, inverse_r * inverse_r);
        result->replaced_force += term.force;
        result->lennard_jones += term.energy;
    }
}

FORMULA exception_result exception_terms(const atom_arrays *atoms, const double_box *box,
                                         const real_law *law, const exception_arrays *exceptions,
                                         exception_pair pair)
{
    const double product = atoms->charges[pair.first] * atoms->charges[pair.second];
    const real charges = (real)(COULOMB_CONSTANT * product);
    const real3 d = exception_separation(atoms, box, pair, exceptions->periodic);
    const real r2 = squared_norm(d);
    const exception_kind *kind = pair.kind < 0 ? NULL : &exceptions->kinds[pair.kind];
    exception_result result = {{0, 0, 0}, 0, 0, 0, 0, false};
    if ((!kind || kind->replaces_coulomb) && law->splitting > 0) {
        const pair_term term = reciprocal_exclusion_term(law, r2);
        result.replaced_force = charges * term.force;
        result.coulomb = charges * term.energy;
    }
    if (kind)
        add_replacements(kind, product, r2, &result);
    add_pair_force(&result.force, result.replaced_force, d);
    result.is_distant = !exceptions->periodic && result.replaced_force != 0 &&
                        (!(r2 < law->squared_cutoff) || box_is_narrow(box, law->cutoff));
    if (kind && (!kind->replaces_coulomb || !kind->replaces_lennard_jones))
        add_ordinary_parts(atoms, box, law, pair, kind, charges, &result);
    return result;
}

/* Whether a pair that is distant has been split by the box. */
FORMULA bool is_split(const atom_arrays *atoms, const double_box *box, const real_law *law,
                      exception_pair pair)
{
    return spans_box(box, law->squared_cutoff, vector_at(atoms->positions, pair.first),
                     vector_at(atoms->positions, pair.second));
}

FORMULA void add_exception_virial(virial_sum *sum, const atom_arrays *atoms, const double_box *box,
                                  const exception_arrays *exceptions, exception_pair pair,
                                  const exception_result *result)
{
    const double_vector d = difference(vector_at(atoms->positions, pair.first),
                                       vector_at(atoms->positions, pair.second));
    const double_vector nearest = minimum_image(box, d);
    add_central_virial(sum, result->replaced_force, exceptions->periodic ? nearest : d);
    if (result->ordinary_force != 0)
        add_central_virial(sum, result->ordinary_force, nearest);
}

/* The pair's Coulomb energy per unit of k q q. A fixed charge product is no part of it. */
FORMULA real exception_coupling(const atom_arrays *atoms, const double_box *box,
                                const real_law *law, const exception_arrays *exceptions,
                                exception_pair pair)
{
    const exception_kind kind = kind_of_pair(exceptions, pair);
    const real r2 = squared_norm(
        exception_separation(atoms, box, pair, exceptions->periodic || !kind.replaces_coulomb));
    if (!kind.replaces_coulomb)
        return r2 < law->squared_coulomb_cutoff ? ordinary_coulomb(atoms, law, pair, r2).energy : 0;
    return (law->splitting > 0 ? reciprocal_exclusion_term(law, r2).energy : 0) +
           (kind.coulomb_weight != 0 ? (real)kind.coulomb_weight * inverse_sqrt(r2) : 0);
}

/* The potential of the pair's second atom at its first, if `pairs` includes it. */
FORMULA real exception_potential(const atom_arrays *atoms, const double_box *box,
                                 const real_law *law, const exception_arrays *exceptions,
                                 exception_pair pair, potential_pairs pairs)
{
    if (pairs != AMONG_ALL &&
        (atoms->matrix_row_of[pair.first] < 0 ||
         (atoms->matrix_row_of[pair.second] >= 0) != (pairs == AMONG_ELECTRODES)))
        return 0;
    const real charge = (real)(COULOMB_CONSTANT * atoms->charges[pair.second]);
    return charge == 0 ? 0 : charge * exception_coupling(atoms, box, law, exceptions, pair);
}

FORMULA exception_pair reversed_pair(exception_pair pair)
{
    const exception_pair reversed = {pair.second, pair.first, pair.kind};
    return reversed;
}

#endif
