/* A hash of all that an evaluation depends on. It leaves out names, what the files said of the
 * atoms, and the stored configuration with its origin. Checkpoints store it, so the hash of a model
 * that a release could express must never change: mix a new field in only where it is in use. */
#include "model/fields.h"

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

static void mix_atoms(uint64_t *hash, const leyden_model *model)
{
    for (int atom = 0; atom < model->num_atoms; atom++) {
        const bool in_electrode = model->electrode_of[atom] >= 0;
        const double charge = in_electrode ? 0 : model->charges[atom];
        const atom_metal metal = model_metal_of(model, atom);
        mix_reals(
            hash, 4,
            (const double[]){charge, metal.hardness, model->sigmas[atom], model->epsilons[atom]});
        if (model->gaussian_widths || model->thomas_fermi_scales)
            mix_reals(hash, 2, (const double[]){metal.gaussian_width, metal.thomas_fermi_scale});
        if (model_is_in_wall(model, atom))
            mix(hash, (uint64_t)atom);
    }
}

static void mix_sites(uint64_t *hash, const leyden_model *model)
{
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

static void mix_by_hand(uint64_t *hash, const leyden_model *model, const model_field *field)
{
    if (field->offset == offsetof(leyden_model, lennard_jones_cutoff))
        mix_reals(hash, 1, (const double[]){model_lennard_jones_cutoff(model)});
    else if (field->offset == offsetof(leyden_model, charges))
        mix_atoms(hash, model);
    else if (field->offset == offsetof(leyden_model, sites))
        mix_sites(hash, model);
    else if (field->offset == offsetof(leyden_model, exceptions))
        mix(hash, hash_exceptions(model));
}

/* Takes the fields that have one of the `rules`. */
static void mix_record(uint64_t *hash, const leyden_model *model, unsigned rules,
                       const model_field *fields, const void *record)
{
    for (const model_field *field = fields; field->size > 0; field++) {
        if (field->rules & FIELD_HASHED_BY_HAND)
            mix_by_hand(hash, model, field);
        const char *values = field->rules & rules ? field_values(field, record) : NULL;
        const size_t length = values ? field_length(field, record, model->num_atoms) : 0;
        for (size_t i = 0; i < length; i++) {
            const void *value = values + i * field->size;
            if (field->type == FIELD_FLAG)
                mix(hash, *(const bool *)value);
            else if (field->type == FIELD_INTEGER)
                mix_integers(hash, 1, value);
            else if (field->type == FIELD_WORD)
                mix(hash, *(const uint64_t *)value);
            else if (field->type == FIELD_REAL)
                mix_reals(hash, 1, value);
            else if (field->type == FIELD_TEXT)
                mix_text(hash, *(char *const *)value);
            else
                mix_record(hash, model, rules, field->members, value);
        }
    }
}

uint64_t model_hash(const leyden_model *model)
{
    uint64_t hash = 0;
    mix_record(&hash, model, FIELD_HASHED, model_fields, model);
    return hash;
}

uint64_t model_fingerprint(const leyden_model *model)
{
    uint64_t hash = 0;
    mix_record(&hash, model, FIELD_HASHED | FIELD_COMPARED, model_fields, model);
    return hash;
}
