/* A hash of all that an evaluation depends on. It leaves out names, what the files said of the
 * atoms, and the stored configuration with its origin. Checkpoints store it, so the hash of a model
 * that a release could express must never change: mix a new field in only where it is in use. */
#include "model/model.h"

#include <string.h>

/* Each step is a bijection of the state, so models that differ in one word never collide. */
static void mix(uint64_t *hash, uint64_t word)
{
    const uint64_t product = (*hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    *hash = (product ^ (product >> 29)) + 1;
}

static void mix_integers(uint64_t *hash, size_t count, const int *values)
{
    for (size_t i = 0; i < count; i++)
        mix(hash, (uint64_t)values[i]);
}

static void mix_reals(uint64_t *hash, size_t count, const double *values)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0; /* for both zeros */
        if (values[i] != 0)
            memcpy(&word, &values[i], sizeof word);
        mix(hash, word);
    }
}

static void mix_settings(uint64_t *hash, const leyden_model *model)
{
    const int integers[] = {model->num_atoms,
                            model->num_exceptions,
                            model->num_electrodes,
                            model->num_groups,
                            (int)model->method,
                            model->periodic,
                            model->periodic_exceptions,
                            model->dispersion_correction,
                            (int)model->total_rule,
                            model->num_types,
                            model->num_sites,
                            (int)model->mixing,
                            model->shifts_lennard_jones,
                            (int)model->boundary,
                            model->electrodes_move,
                            (int)model->solver};
    const double reals[] = {model->cutoff,
                            model_lennard_jones_cutoff(model),
                            model->switching_distance,
                            model->dielectric,
                            model->tolerance,
                            model->pme_splitting,
                            model->total_charge,
                            model->slab_vacuum,
                            model->site_slack,
                            model->cg_tolerance,
                            model->thermopotentiostat.temperature,
                            model->thermopotentiostat.time_constant};
    mix_integers(hash, sizeof integers / sizeof *integers, integers);
    mix_reals(hash, sizeof reals / sizeof *reals, reals);
    mix(hash, model->thermopotentiostat.seed);
    mix_integers(hash, 3, model->pme_grid);
    mix_reals(hash, 3, model->external_field);
}

static void mix_atoms(uint64_t *hash, const leyden_model *model)
{
    for (int atom = 0; atom < model->num_atoms; atom++) {
        const bool in_electrode = model->electrode_of[atom] >= 0;
        const double charge = in_electrode ? 0 : model->charges[atom];
        const double hardness = in_electrode && model->hardnesses ? model->hardnesses[atom] : 0;
        mix_reals(hash, 4,
                  (const double[]){charge, hardness, model->sigmas[atom], model->epsilons[atom]});
        if (model_is_in_wall(model, atom))
            mix(hash, (uint64_t)atom);
    }
    if (model->num_types > 0) {
        const size_t num_entries = (size_t)model->num_types * model->num_types;
        mix_integers(hash, model->num_atoms, model->types);
        mix_reals(hash, num_entries, model->pair_sigmas);
        mix_reals(hash, num_entries, model->pair_epsilons);
    }
    for (int i = 0; i < model->num_sites; i++) {
        const model_site *site = &model->sites[i];
        mix_integers(hash, 3, (const int[]){site->atom, site->is_hidden, site->num_parents});
        mix_integers(hash, site->num_parents, site->parents);
        mix_reals(hash, site->num_parents, site->weights);
        if (site_is_shaped(site)) {
            mix_reals(hash, 1, &site->shape.cross_weight);
            mix_reals(hash, 2, site->shape.x_weights);
            mix_reals(hash, 2, site->shape.y_weights);
            mix_reals(hash, 3, site->shape.offset);
        }
    }
}

/* Merging sorts the exceptions, so their order means nothing and their hashes are added. */
static uint64_t hash_exceptions(const leyden_model *model)
{
    uint64_t sum = 0;
    for (int i = 0; i < model->num_exceptions; i++) {
        const model_exception *pair = &model->exceptions[i];
        uint64_t hash = 0;
        mix_reals(&hash, 5,
                  (const double[]){pair->charge_product, pair->coulomb_weight, pair->sigma,
                                   pair->epsilon, pair->lennard_jones_weight});
        mix_integers(&hash, 3, (const int[]){pair->first, pair->second, pair->parts});
        if (pair->parts & PAIR_EXPRESSIONS)
            mix_reals(&hash, 1, &pair->expression_weight);
        sum += hash;
    }
    return sum;
}

static void mix_text(uint64_t *hash, const char *text)
{
    for (; text && *text; text++)
        mix(hash, (unsigned char)*text);
    mix(hash, 0);
}

static void mix_expression(uint64_t *hash, const leyden_model *model, const model_expression *own)
{
    mix_text(hash, own->energy);
    for (int axis = 0; axis < 3; axis++)
        mix_text(hash, own->force[axis]);
    mix_integers(hash, 5,
                 (const int[]){own->is_of_gyration, own->num_variables, own->num_functions,
                               own->is_shifted, own->has_correction});
    mix_reals(
        hash, 4,
        (const double[]){own->cutoff, own->switching_distance, own->length_unit, own->energy_unit});
    for (int i = 0; i < own->num_variables; i++) {
        const model_variable *variable = &own->variables[i];
        mix_text(hash, variable->name);
        mix(hash, variable->group);
        mix_reals(hash, variable->values ? model->num_atoms : 0, variable->values);
    }
    for (int i = 0; i < own->num_functions; i++) {
        const tabulated_function *function = &own->functions[i];
        mix_text(hash, function->name);
        mix_integers(hash, 4,
                     (const int[]){function->sizes[0], function->sizes[1], function->is_spline,
                                   function->is_periodic});
        mix_reals(hash, 2, (const double[]){function->low, function->high});
        mix_reals(hash, count_values(function), function->values);
    }
}

uint64_t model_hash(const leyden_model *model)
{
    uint64_t hash = 0;
    mix_settings(&hash, model);
    mix_atoms(&hash, model);
    mix(&hash, hash_exceptions(model));
    for (int i = 0; i < model->num_electrodes; i++) {
        const model_electrode *electrode = &model->electrodes[i];
        mix(&hash, electrode->count);
        mix_integers(&hash, electrode->count, electrode->atoms);
        mix(&hash, electrode->charge_is_fixed);
        mix_reals(&hash, 4,
                  (const double[]){electrode->potential, electrode->charge,
                                   electrode->gaussian_width, electrode->thomas_fermi_scale});
    }
    for (int i = 0; i < model->num_groups; i++) {
        const model_group *group = &model->groups[i];
        mix(&hash, group->count);
        mix_integers(&hash, group->count, group->atoms);
        mix_reals(&hash, 1, &group->strength);
    }
    for (int i = 0; i < model->num_expressions; i++)
        mix_expression(&hash, model, &model->expressions[i]);
    for (int i = 0; i < model->num_parameters; i++) {
        mix_text(&hash, model->parameters[i].name);
        mix_reals(&hash, 1, &model->parameters[i].value);
    }
    return hash;
}

uint64_t model_fingerprint(const leyden_model *model)
{
    uint64_t hash = model_hash(model);
    mix_reals(&hash, 3, model->origin);
    mix_integers(&hash, 2, (const int[]){model->boundary_at_origin, (int)model->boundary_source});
    return hash;
}
