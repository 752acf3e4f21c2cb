/* The oracle's linear equations for electrode charges, solved by plain elimination. */
#include "charge_equations.h"

#include "allocation.h"
#include "geometry.h"

#include <stdlib.h>

charge_equations charge_equations_create(const test_system *system, double *charges)
{
    charge_equations equations = {.atoms = allocate_zeros(system->num_atoms, sizeof(int))};
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE) {
            equations.atoms[equations.count++] = i;
            charges[i] = 0;
        }
    equations.size = equations.count + system->num_electrodes + 1;
    equations.entries =
        allocate_zeros((int64_t)equations.size * (equations.size + 1), sizeof(double));
    return equations;
}

void charge_equations_destroy(charge_equations *equations)
{
    free(equations->entries);
    free(equations->atoms);
}

double *charge_equation(const charge_equations *equations, int a)
{
    return &equations->entries[(int64_t)a * (equations->size + 1)];
}

/* The derivative of the field along z by an electrode's potential. */
static double field_per_potential(const test_system *system, int electrode)
{
    if (system->boundary != LEYDEN_BOUNDARY_FINITE_FIELD)
        return 0;
    const double own = system->positions[system_atom_of(system, electrode, 0)][2];
    const double other = system->positions[system_atom_of(system, 1 - electrode, 0)][2];
    return (own > other ? -1 : 1) / system->box[8];
}

static void complete_atom_rows(const charge_equations *equations, const test_system *system)
{
    for (int a = 0; a < equations->count; a++) {
        const int i = equations->atoms[a];
        const int own = system->electrode_of[i];
        double *row = charge_equation(equations, a);
        row[a] += 4 * PI * LEYDEN_COULOMB_CONSTANT * system_metal_of(system, i).thomas_fermi_scale +
                  system->hardnesses[i];
        for (int e = 0; e < system->num_electrodes; e++)
            row[equations->count + e] =
                -(e == own) - system->positions[i][2] * field_per_potential(system, e);
        row[equations->size - 1] = -1;
        row[equations->size] += dot(system->positions[i], system->field);
    }
}

static void fill_electrode_row(const charge_equations *equations, const test_system *system, int e)
{
    double *row = charge_equation(equations, equations->count + e);
    if (system->held[e].is_held) {
        for (int a = 0; a < equations->count; a++)
            row[a] = system->electrode_of[equations->atoms[a]] == e;
        row[equations->size] = system->held[e].charge;
    } else {
        row[equations->count + e] = 1;
        row[equations->size] = system->electrodes[e].potential;
    }
}

static void fill_last_row(const charge_equations *equations, const test_system *system,
                          const double *charges)
{
    double *row = charge_equation(equations, equations->size - 1);
    bool all_are_held = true;
    for (int e = 0; e < system->num_electrodes; e++)
        all_are_held = all_are_held && system->held[e].is_held;
    if (all_are_held) {
        for (int e = 0; e < system->num_electrodes; e++)
            row[equations->count + e] = 1;
    } else if (system->total_charge_is_free) {
        row[equations->size - 1] = 1;
    } else {
        for (int a = 0; a < equations->count; a++)
            row[a] = 1;
        row[equations->size] = system->total_charge;
        for (int i = 0; i < system->num_atoms && !system->total_is_of_electrodes; i++)
            row[equations->size] -= charges[i];
    }
}

/* Gauss-Jordan elimination with row pivoting, which leaves a diagonal system. */
static void eliminate(const charge_equations *equations)
{
    const int size = equations->size;
    for (int column = 0; column < size; column++) {
        double *pivot = charge_equation(equations, column);
        double *largest = pivot;
        for (int a = column + 1; a < size; a++)
            if (fabs(charge_equation(equations, a)[column]) > fabs(largest[column]))
                largest = charge_equation(equations, a);
        for (int b = column; b <= size; b++) {
            const double entry = pivot[b];
            pivot[b] = largest[b];
            largest[b] = entry;
        }
        for (int a = 0; a < size; a++) {
            double *row = charge_equation(equations, a);
            const double factor = a == column ? 0 : row[column] / pivot[column];
            for (int b = column; b <= size; b++)
                row[b] -= factor * pivot[b];
        }
    }
}

static double unknown(const charge_equations *equations, int a)
{
    const double *row = charge_equation(equations, a);
    return row[equations->size] / row[a];
}

void charge_equations_solve(const charge_equations *equations, const test_system *system,
                            results *exact)
{
    complete_atom_rows(equations, system);
    for (int e = 0; e < system->num_electrodes; e++)
        fill_electrode_row(equations, system, e);
    fill_last_row(equations, system, exact->charges);
    eliminate(equations);
    for (int a = 0; a < equations->count; a++)
        exact->charges[equations->atoms[a]] = unknown(equations, a);
    for (int e = 0; e < system->num_electrodes; e++) {
        exact->electrode_potentials[e] = system->held[e].is_held
                                             ? unknown(equations, equations->count + e)
                                             : system->electrodes[e].potential;
        exact->field[2] += field_per_potential(system, e) * exact->electrode_potentials[e];
    }
}
