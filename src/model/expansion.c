/* Turns the hidden sites of four-site water into atoms. As in LAMMPS's TIP4P pair styles, a site
 * stands in for its oxygen in all that is Coulomb, with the oxygen's exclusions and weights. */
#include "model/boundary.h"
#include "model/fields.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

/* Gives a table one more row and column, of zeros. */
static leyden_status widen_table(size_t num_types, double **table)
{
    double *wide = calloc((num_types + 1) * (num_types + 1), sizeof *wide);
    if (!wide)
        return OUT_OF_MEMORY;
    for (size_t row = 0; row < num_types; row++)
        memcpy(wide + row * (num_types + 1), *table + row * num_types, num_types * sizeof *wide);
    free(*table);
    *table = wide;
    return LEYDEN_SUCCESS;
}

static leyden_status add_site_type(leyden_model *model, int first_site)
{
    if (model->num_types == 0)
        return LEYDEN_SUCCESS;
    TRY(widen_table(model->num_types, &model->pair_sigmas));
    TRY(widen_table(model->num_types, &model->pair_epsilons));
    for (int atom = first_site; atom < model->num_atoms; atom++)
        model->types[atom] = model->num_types;
    model->num_types++;
    return LEYDEN_SUCCESS;
}

static void place_site(leyden_model *model, const model_site *site)
{
    double *position = &model->positions[3 * (size_t)site->atom];
    memcpy(position, &model->positions[3 * (size_t)site->parents[0]], 3 * sizeof *position);
    for (int i = 1; i < site->num_parents; i++) {
        double separation[3], shifts[3];
        model_nearest_image(model, site->parents[0], site->parents[i], separation, shifts);
        for (int axis = 0; axis < 3; axis++)
            position[axis] += site->weights[i] * separation[axis];
    }
}

/* `carriers` receives, for each atom of the host, the atom that has its charge. */
static leyden_status create_site_atoms(leyden_model *model, int first_site, int *carriers)
{
    for (int atom = 0; atom < first_site; atom++)
        carriers[atom] = atom;
    for (int i = 0, next_atom = first_site; i < model->num_sites; i++) {
        model_site *site = &model->sites[i];
        if (site->atom >= 0)
            continue;
        const int oxygen = site->parents[0];
        site->atom = carriers[oxygen] = next_atom++;
        model->charges[site->atom] = model->charges[oxygen];
        model->charges[oxygen] = 0;
        if (model->file_ids)
            model->file_ids[site->atom] = model->file_ids[oxygen];
        if (model->positions)
            place_site(model, site);
        TRY(leyden_model_add_exclusion(model, oxygen, site->atom));
    }
    return LEYDEN_SUCCESS;
}

/* The oxygen's own record stays, and adds nothing to Coulomb once its charge product is 0. The
 * site's names both parts, so that an excluded pair is excluded whole. */
static leyden_status hand_over_exceptions(leyden_model *model, int count, const int *carriers)
{
    for (int i = 0; i < count; i++) {
        const model_exception pair = model->exceptions[i];
        const int first = carriers[pair.first], second = carriers[pair.second];
        if (!(pair.parts & LEYDEN_PAIR_COULOMB) || (first == pair.first && second == pair.second))
            continue;
        model->exceptions[i].charge_product = model->exceptions[i].coulomb_weight = 0;
        const model_exception moved = {.parts = LEYDEN_PAIR_COULOMB | LEYDEN_PAIR_LENNARD_JONES,
                                       .charge_product = pair.charge_product,
                                       .coulomb_weight = pair.coulomb_weight};
        TRY(model_record_exception(model, first, second, moved));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status fill_sites(const leyden_model *model, int *carriers, leyden_model *expanded)
{
    TRY(add_site_type(expanded, model->num_atoms));
    TRY(create_site_atoms(expanded, model->num_atoms, carriers));
    return hand_over_exceptions(expanded, model->num_exceptions, carriers);
}

leyden_status model_expand(const leyden_model *model, leyden_model **expanded)
{
    int num_hidden = 0;
    for (int i = 0; i < model->num_sites; i++)
        num_hidden += model->sites[i].atom < 0;
    TRY(model_repeat(model, &(copy_plan){model->num_atoms, 1, num_hidden}, expanded));
    for (int atom = model->num_atoms; atom < model->num_atoms + num_hidden; atom++) {
        (*expanded)->electrode_of[atom] = -1;
        if (model->species_of)
            (*expanded)->species_of[atom] = -1;
    }
    model_infer_boundary(*expanded);
    if (num_hidden == 0)
        return LEYDEN_SUCCESS;

    int *carriers = calloc(model->num_atoms, sizeof *carriers);
    const leyden_status status = carriers ? fill_sites(model, carriers, *expanded) : OUT_OF_MEMORY;
    free(carriers);
    if (status != LEYDEN_SUCCESS) {
        leyden_model_destroy(*expanded);
        *expanded = NULL;
    }
    return status;
}
