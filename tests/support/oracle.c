/* Adds up the right answer: pairs, the Ewald sum, and the terms that have a closed form. */
#include "oracle.h"

#include "allocation.h"
#include "double_loop.h"
#include "ewald_sum.h"
#include "geometry.h"

#include <stdlib.h>
#include <string.h>

static void add_energy(oracle *answer, leyden_term term, double energy)
{
    answer->exact->energies[term] += energy;
    answer->energy_scales[term] += fabs(energy);
}

static void add_own_energy(oracle *answer, int atom, leyden_term term, double energy)
{
    add_energy(answer, term, energy);
    answer->exact->atom_energies[atom] += energy;
}

static void add_electrode_terms(const test_system *system, oracle *answer)
{
    for (int i = 0; i < system->num_atoms; i++) {
        const int e = system->electrode_of[i];
        if (e == NO_ELECTRODE)
            continue;
        const double q = answer->exact->charges[i];
        const double screening = system_metal_of(system, i).thomas_fermi_scale;
        answer->exact->electrode_charges[e] += q;
        if (!system->held[e].is_held)
            add_own_energy(answer, i, LEYDEN_TERM_ELECTRODE_POTENTIAL,
                           -q * system->electrodes[e].potential);
        add_own_energy(answer, i, LEYDEN_TERM_THOMAS_FERMI,
                       2 * PI * LEYDEN_COULOMB_CONSTANT * screening * q * q);
        add_own_energy(answer, i, LEYDEN_TERM_HARDNESS, system->hardnesses[i] * q * q / 2);
        answer->exact->potentials[i] +=
            (4 * PI * LEYDEN_COULOMB_CONSTANT * screening + system->hardnesses[i]) * q;
    }
}

static void add_field(const test_system *system, oracle *answer)
{
    const double *field = answer->exact->field;
    for (int i = 0; i < system->num_atoms; i++) {
        const double q = answer->exact->charges[i];
        const double potential = -dot(system->positions[i], field);
        add_own_energy(answer, i, LEYDEN_TERM_EXTERNAL_FIELD, q * potential);
        answer->exact->potentials[i] += potential;
        answer->potential_scales[i] += fabs(potential);
        for (int x = 0; x < 3; x++)
            answer->exact->forces[i][x] += q * field[x];
        answer->force_scales[i] += fabs(q) * norm(field);
    }
}

/* Rg^2 is also the sum of r_ij^2 over pairs, over n^2, which needs no centre. */
static double add_group(const test_system *system, const test_group *group, oracle *answer)
{
    const int end = group->first + group->count * group->stride;
    const double n = group->count;
    long double squares = 0;
    for (int i = group->first; i < end; i += group->stride)
        for (int j = group->first; j < i; j += group->stride)
            for (int x = 0; x < 3; x++) {
                const double d = system->positions[i][x] - system->positions[j][x];
                squares += d * d;
            }
    const double radius = sqrt((double)squares) / n;
    add_energy(answer, LEYDEN_TERM_GYRATION, group->strength * radius);
    if (radius == 0)
        return 0;
    for (int i = group->first; i < end; i += group->stride) {
        for (int j = group->first; j < end; j += group->stride)
            for (int x = 0; x < 3; x++)
                answer->exact->forces[i][x] -= group->strength / (n * n * radius) *
                                               (system->positions[i][x] - system->positions[j][x]);
        answer->force_scales[i] += fabs(group->strength) / n;
    }
    return radius;
}

static oracle *add_up(const test_system *system)
{
    oracle *answer = allocate_zeros(1, sizeof *answer);
    results *exact = results_create(system->num_atoms);
    answer->exact = exact;
    answer->force_scales = allocate_zeros(system->num_atoms, sizeof(double));
    answer->potential_scales = allocate_zeros(system->num_atoms, sizeof(double));
    answer->closest_distance = 1;
    memcpy(exact->field, system->field, sizeof exact->field);
    memcpy(exact->charges, system->charges, (size_t)system->num_atoms * sizeof(double));

    unsigned char *replaced = tabulate_replaced_parts(system);
    if (system->method == LEYDEN_METHOD_PME)
        add_ewald_sum(system, replaced, exact);
    if (system->method != LEYDEN_METHOD_NONE)
        add_double_loop(system, replaced, answer);
    free(replaced);
    add_electrode_terms(system, answer);
    add_field(system, answer);
    for (int g = 0; g < system->num_groups; g++)
        exact->radii[g] = add_group(system, &system->groups[g], answer);
    for (int term = 1; term < NUM_TERMS; term++)
        exact->energies[LEYDEN_TERM_TOTAL] += exact->energies[term];
    return answer;
}

static void wrap_electrodes(test_system *system)
{
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE) {
            const double height = system->positions[i][2] - system->origin[2];
            add_box_vectors(system->box, 0, 0, -floor(height / system->box[8]),
                            system->positions[i]);
        }
}

static void pass_to_parents(const test_site *site, oracle *answer)
{
    double(*forces)[3] = answer->exact->forces;
    double *energies = answer->exact->atom_energies;
    for (int p = 0; p < site->num_parents; p++) {
        for (int x = 0; x < 3; x++)
            forces[site->parents[p]][x] += site->weights[p] * forces[site->atom][x];
        answer->force_scales[site->parents[p]] +=
            fabs(site->weights[p]) * answer->force_scales[site->atom];
        energies[site->parents[p]] += site->weights[p] * energies[site->atom];
    }
    energies[site->atom] = 0;
    memset(forces[site->atom], 0, sizeof(double[3]));
}

oracle *oracle_create(const test_system *system)
{
    test_system placed = *system;
    placed.positions = allocate_zeros(system->num_atoms, sizeof(double[3]));
    memcpy(placed.positions, system->positions, (size_t)system->num_atoms * sizeof(double[3]));
    const test_site *end = system->sites + system->num_sites;
    for (const test_site *site = system->sites; site < end; site++)
        if (site->atom != HIDDEN_SITE)
            find_site(system, site, placed.positions[site->atom]);
    if (system->boundary == LEYDEN_BOUNDARY_FINITE_FIELD)
        wrap_electrodes(&placed);
    oracle *answer = add_up(&placed);
    for (const test_site *site = system->sites; site < end; site++)
        if (site->atom != HIDDEN_SITE)
            pass_to_parents(site, answer);
    free(placed.positions);
    return answer;
}

void oracle_destroy(oracle *answer)
{
    free(answer->potential_scales);
    free(answer->force_scales);
    results_destroy(answer->exact);
    free(answer);
}
