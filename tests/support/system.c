/* A model as plain data, and its translation into calls of leyden.h. */
#include "system.h"

#include "allocation.h"
#include "assertions.h"

#include <stdlib.h>

test_system *system_create(int num_atoms)
{
    test_system *system = allocate_zeros(1, sizeof *system);
    *system = (test_system){
        .num_atoms = num_atoms,
        .positions = allocate_zeros(num_atoms, sizeof(double[3])),
        .charges = allocate_zeros(num_atoms, sizeof(double)),
        .sigmas = allocate_zeros(num_atoms, sizeof(double)),
        .epsilons = allocate_zeros(num_atoms, sizeof(double)),
        .hardnesses = allocate_zeros(num_atoms, sizeof(double)),
        .types = allocate_zeros(num_atoms, sizeof(int)),
        .electrode_of = allocate_zeros(num_atoms, sizeof(int)),
        .periodic_exceptions = true,
        .switching_distance = -1,
        .dielectric = 78.3,
        .tolerance = 5e-4,
    };
    for (int i = 0; i < num_atoms; i++)
        system->electrode_of[i] = NO_ELECTRODE;
    return system;
}

void system_destroy(test_system *system)
{
    free(system->pairs);
    free(system->electrode_of);
    free(system->types);
    free(system->thomas_fermi_scales);
    free(system->gaussian_widths);
    free(system->hardnesses);
    free(system->epsilons);
    free(system->sigmas);
    free(system->charges);
    free(system->positions);
    free(system);
}

void system_add_pair(test_system *system, special_pair pair)
{
    const size_t count = (size_t)system->num_pairs;
    if ((count & (count - 1)) == 0) { /* the room doubles at each power of two */
        special_pair *pairs = realloc(system->pairs, (2 * count + 1) * sizeof pair);
        if (pairs == NULL)
            abort();
        system->pairs = pairs;
    }
    system->pairs[system->num_pairs++] = pair;
}

int system_atom_of(const test_system *system, int electrode, int nth)
{
    for (int i = 0, seen = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] == electrode && seen++ == nth)
            return i;
    ck_abort_msg("electrode %d has no atom number %d", electrode, nth);
    return 0;
}

test_electrode system_metal_of(const test_system *system, int atom)
{
    if (system->electrode_of[atom] == NO_ELECTRODE)
        return (test_electrode){0};
    test_electrode metal = system->electrodes[system->electrode_of[atom]];
    if (system->gaussian_widths)
        metal.gaussian_width = system->gaussian_widths[atom];
    if (system->thomas_fermi_scales)
        metal.thomas_fermi_scale = system->thomas_fermi_scales[atom];
    return metal;
}

static void set_pair_law(leyden_model *model, const test_system *system)
{
    assert_success(leyden_model_set_method(model, system->method, system->cutoff));
    assert_success(leyden_model_set_periodic(model, system->periodic));
    assert_success(leyden_model_set_charges(model, system->charges));
    assert_success(leyden_model_set_lennard_jones(model, system->sigmas, system->epsilons));
    assert_success(leyden_model_set_mixing(model, system->mixing));
    if (system->num_types > 0)
        assert_success(leyden_model_set_pair_table(model, system->num_types, system->types,
                                                   system->pair_sigmas, system->pair_epsilons));
    assert_success(leyden_model_set_lennard_jones_shift(model, system->shift));
    assert_success(leyden_model_set_lennard_jones_cutoff(model, system->lennard_jones_cutoff));
    assert_success(leyden_model_set_switching_distance(model, system->switching_distance));
    assert_success(leyden_model_set_dispersion_correction(model, system->dispersion_correction));
    assert_success(leyden_model_set_dielectric(model, system->dielectric));
    assert_success(leyden_model_set_tolerance(model, system->tolerance));
    if (system->pme_splitting > 0)
        assert_success(
            leyden_model_set_pme_parameters(model, system->pme_splitting, system->pme_grid));
    assert_success(leyden_model_set_periodic_exceptions(model, system->periodic_exceptions));
}

static leyden_status add_pair(leyden_model *model, const special_pair *pair)
{
    if (pair->kind == PAIR_EXCLUSION)
        return leyden_model_add_exclusion(model, pair->first, pair->second);
    if (pair->kind == PAIR_EXCEPTION)
        return leyden_model_add_exception(model, pair->first, pair->second, pair->parts,
                                          pair->charge_product, pair->sigma, pair->epsilon);
    return leyden_model_add_scaled_pair(model, pair->first, pair->second, pair->coulomb_weight,
                                        pair->lennard_jones_weight);
}

static void add_electrodes(leyden_model *model, const test_system *system)
{
    int *atoms = allocate_zeros(system->num_atoms, sizeof *atoms);
    for (int e = 0; e < system->num_electrodes; e++) {
        const test_electrode *electrode = &system->electrodes[e];
        int count = 0;
        /* Backwards, as nothing asks for sorted ids. */
        for (int i = system->num_atoms - 1; i >= 0; i--)
            if (system->electrode_of[i] == e)
                atoms[count++] = i;
        assert_success(leyden_model_add_electrode(model, NULL, count, atoms, electrode->potential,
                                                  electrode->gaussian_width,
                                                  electrode->thomas_fermi_scale));
    }
    free(atoms);
    for (int i = 0; i < system->num_atoms; i++)
        if (system->hardnesses[i] != 0) {
            assert_success(leyden_model_set_hardness(model, system->hardnesses));
            break;
        }
    if (system->gaussian_widths)
        assert_success(leyden_model_set_gaussian_widths(model, system->gaussian_widths));
    if (system->thomas_fermi_scales)
        assert_success(leyden_model_set_thomas_fermi_scales(model, system->thomas_fermi_scales));
    assert_success(leyden_model_set_moving_electrodes(model, system->electrodes_move));
}

static void set_control(leyden_model *model, const test_system *system)
{
    for (int e = 0; e < system->num_electrodes; e++)
        if (system->held[e].is_held)
            assert_success(leyden_model_fix_electrode_charge(model, e, system->held[e].charge));
    if (system->time_constant > 0)
        assert_success(leyden_model_set_thermopotentiostat(model, system->temperature,
                                                           system->time_constant, system->seed));
    if (system->total_charge_is_free)
        assert_success(leyden_model_free_total_charge(model));
    else if (system->total_is_of_electrodes)
        assert_success(leyden_model_fix_electrode_total(model, system->total_charge));
    else if (system->total_charge != 0)
        assert_success(leyden_model_fix_total_charge(model, system->total_charge));
}

static leyden_status add_site(leyden_model *model, const test_site *site)
{
    const int *parents = site->parents;
    if (site->atom == HIDDEN_SITE)
        return leyden_model_add_four_site_water(model, parents[0], parents[1], parents[2],
                                                site->weights[1]);
    return leyden_model_add_virtual_site(model, site->atom, site->num_parents, parents,
                                         site->weights);
}

static void add_group(leyden_model *model, const test_group *group)
{
    int *atoms = allocate_zeros(group->count, sizeof *atoms);
    for (int i = 0; i < group->count; i++)
        atoms[i] = group->first + i * group->stride;
    assert_success(leyden_model_add_gyration_group(model, group->count, atoms, group->strength));
    free(atoms);
}

leyden_model *system_model(const test_system *system)
{
    leyden_model *model = NULL;
    assert_success(leyden_model_create(system->num_atoms, &model));
    set_pair_law(model, system);
    for (int p = 0; p < system->num_pairs; p++)
        assert_success(add_pair(model, &system->pairs[p]));
    add_electrodes(model, system);
    set_control(model, system);
    for (int s = 0; s < system->num_sites; s++)
        assert_success(add_site(model, &system->sites[s]));
    assert_success(leyden_model_set_boundary(model, system->boundary));
    assert_success(leyden_model_set_boundary_at_origin(model, system->boundary_at_origin));
    assert_success(leyden_model_set_slab_vacuum(model, system->slab_vacuum));
    assert_success(leyden_model_set_origin(model, system->origin));
    assert_success(leyden_model_set_external_field(model, system->field));
    for (int g = 0; g < system->num_groups; g++)
        add_group(model, &system->groups[g]);
    return model;
}
