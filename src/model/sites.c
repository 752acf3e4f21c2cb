/* Virtual sites: those that are atoms of the host, and the hidden ones of four-site water. */
#include "model/arguments.h"
#include "status.h"

#include <math.h>
#include <stdlib.h>

/* Forgives weights that were written with six decimals. */
static const double weight_sum_tolerance = 2e-6;

bool site_is_shaped(const model_site *site)
{
    const double *offset = site->shape.offset;
    return site->shape.cross_weight != 0 || offset[0] != 0 || offset[1] != 0 || offset[2] != 0;
}

int model_num_host_atoms(const leyden_model *model)
{
    int count = model->num_atoms;
    for (int i = 0; i < model->num_sites; i++)
        count -= model->sites[i].is_hidden && model->sites[i].atom >= 0;
    return count;
}

static leyden_status check_site(const leyden_model *model, const model_site *site)
{
    TRY(model_check_ids(model, site->num_parents, site->parents));
    double sum = 0;
    for (int i = 0; i < site->num_parents; i++) {
        TRY(model_check_value("a weight", site->weights[i], RANGE_FINITE));
        sum += site->weights[i];
        if (site->parents[i] == site->atom)
            return FAIL(LEYDEN_ERROR_ARGUMENT, "it cannot be its own parent");
        if (site->parents[i] == site->parents[(i + 1) % site->num_parents])
            return FAIL(LEYDEN_ERROR_ARGUMENT, "atom %d is named twice", site->parents[i]);
    }
    if (!(fabs(sum - 1) <= weight_sum_tolerance))
        return FAIL(LEYDEN_ERROR_ARGUMENT, "the weights sum to %.9g, and must sum to 1", sum);
    return LEYDEN_SUCCESS;
}

static leyden_status add_site(leyden_model *model, const model_site *site)
{
    TRY(check_site(model, site));
    if (model->num_sites == model->num_atoms)
        return FAIL(LEYDEN_ERROR_MODEL, "there are more sites than atoms, so one is given twice");
    if (model->num_sites == model->site_capacity) {
        const int capacity = 2 * model->num_sites + 64;
        model_site *sites = realloc(model->sites, capacity * sizeof *sites);
        if (!sites)
            return FAIL(LEYDEN_ERROR_MEMORY, "no memory for %d sites", capacity);
        model->sites = sites;
        model->site_capacity = capacity;
    }
    model->sites[model->num_sites++] = *site;
    return LEYDEN_SUCCESS;
}

static leyden_status add_visible_site(leyden_model *model, int site, int num_parents,
                                      const int *parents, const double *weights, site_shape shape)
{
    TRY(model_check_ids(model, 1, &site));
    if (num_parents < 2 || num_parents > 3)
        return FAIL(LEYDEN_ERROR_ARGUMENT, "virtual site %d has %d parents, and must have 2 or 3",
                    site, num_parents);
    model_site added = {.atom = site, .num_parents = num_parents, .shape = shape};
    for (int i = 0; i < num_parents; i++) {
        added.parents[i] = parents[i];
        added.weights[i] = weights[i];
    }
    TRY_FOR(add_site(model, &added), "virtual site %d", site);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_add_virtual_site(leyden_model *model, int site, int num_parents,
                                            const int *parents, const double *weights)
{
    REQUIRE(model);
    REQUIRE(parents);
    REQUIRE(weights);
    return add_visible_site(model, site, num_parents, parents, weights, (site_shape){0});
}

leyden_status leyden_model_add_out_of_plane_site(leyden_model *model, int site,
                                                 const int parents[3], const double weights[3])
{
    REQUIRE(model);
    REQUIRE(parents);
    REQUIRE(weights);
    TRY(model_check_value("the weight of a site's cross product", weights[2], RANGE_FINITE));
    const double in_plane[3] = {1 - weights[0] - weights[1], weights[0], weights[1]};
    return add_visible_site(model, site, 3, parents, in_plane,
                            (site_shape){.cross_weight = weights[2]});
}

/* Weights that sum to 0 are those of the arms from the first parent. */
static leyden_status take_axis(int site, int num_parents, const double *weights, double of_arms[2])
{
    double sum = 0;
    for (int i = 0; i < num_parents && i < 3; i++) {
        sum += weights[i];
        if (i > 0)
            of_arms[i - 1] = weights[i];
    }
    if (num_parents <= 3 && !(fabs(sum) <= weight_sum_tolerance))
        return FAIL(LEYDEN_ERROR_ARGUMENT,
                    "virtual site %d: the weights of an axis sum to %.9g, and must sum to 0", site,
                    sum);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_add_local_site(leyden_model *model, int site, int num_parents,
                                          const int *parents, const double *origin_weights,
                                          const double *x_weights, const double *y_weights,
                                          const double offset[3])
{
    REQUIRE(model);
    REQUIRE(parents);
    REQUIRE(origin_weights);
    REQUIRE(x_weights);
    REQUIRE(y_weights);
    REQUIRE(offset);
    site_shape shape = {.offset = {offset[0], offset[1], offset[2]}};
    TRY(model_check_value("a site's offset", offset[0] + offset[1] + offset[2], RANGE_FINITE));
    TRY(take_axis(site, num_parents, x_weights, shape.x_weights));
    TRY(take_axis(site, num_parents, y_weights, shape.y_weights));
    return add_visible_site(model, site, num_parents, parents, origin_weights, shape);
}

leyden_status leyden_model_add_four_site_water(leyden_model *model, int oxygen, int first_hydrogen,
                                               int second_hydrogen, double weight)
{
    REQUIRE(model);
    TRY(model_check_ids(model, 3, (const int[]){oxygen, first_hydrogen, second_hydrogen}));
    const model_site added = {.atom = -1,
                              .is_hidden = true,
                              .num_parents = 3,
                              .parents = {oxygen, first_hydrogen, second_hydrogen},
                              .weights = {1 - 2 * weight, weight, weight}};
    TRY_FOR(add_site(model, &added), "the water of oxygen atom %d", oxygen);
    return LEYDEN_SUCCESS;
}
