/* Virtual sites: how each is placed, and the table that passes its force to its parents. */
#include "engine/atoms/atoms.h"

leyden_status atoms_set_up_sites(atom_system *atoms, memory_pool *scratch)
{
    const leyden_model *model = atoms->model;
    if (model->num_sites == 0)
        return LEYDEN_SUCCESS;
    memory_pool *pool = &atoms->queue->pool;
    const size_t by_id = (size_t)model->num_atoms * sizeof(int);
    const size_t recipe_bytes = (size_t)model->num_sites * sizeof(site_recipe);
    const size_t link_bytes = (size_t)3 * model->num_sites * sizeof(site_link);
    site_recipe *recipes = pool_allocate(scratch, LEYDEN_MEMORY_HOST, recipe_bytes);
    site_link *links = pool_allocate(scratch, LEYDEN_MEMORY_HOST, link_bytes);
    int *recipe_of = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_id);
    int *starts = pool_allocate(scratch, LEYDEN_MEMORY_HOST, by_id + sizeof(int));
    int *charge_atom_of = atoms->charge_atom_of = pool_allocate(pool, LEYDEN_MEMORY_HOST, by_id);
    TRY(pool_status(scratch));
    TRY(pool_status(pool));

    for (int id = 0; id < model->num_atoms; id++) {
        recipe_of[id] = -1;
        charge_atom_of[id] = id;
    }
    for (int index = 0; index < model->num_sites; index++) {
        const model_site *site = &model->sites[index];
        recipe_of[site->atom] = index;
        if (site->is_hidden)
            charge_atom_of[site->parents[0]] = site->atom;
        recipes[index].num_parents = site->num_parents;
        recipes[index].shape = site->shape;
        atoms->arrays.sites.has_shapes |= site_is_shaped(site);
        recipes[index].slack = site->is_hidden ? 0 : model->site_slack;
        for (int i = 0; i < site->num_parents; i++) {
            recipes[index].parents[i] = site->parents[i];
            recipes[index].weights[i] = site->weights[i];
            starts[site->parents[i]]++;
        }
    }
    for (int id = 0; id < model->num_atoms; id++)
        starts[id + 1] += starts[id];
    for (const model_site *site = model->sites; site < model->sites + model->num_sites; site++)
        for (int i = 0; i < site->num_parents; i++)
            links[--starts[site->parents[i]]] = (site_link){site->atom, site->weights[i]};

    site_arrays *sites = &atoms->arrays.sites;
    sites->recipes = pool_upload(pool, recipes, recipe_bytes);
    sites->recipe_of = pool_upload(pool, recipe_of, by_id);
    sites->charge_atom_of = pool_upload(pool, charge_atom_of, by_id);
    sites->link_starts = pool_upload(pool, starts, by_id + sizeof(int));
    sites->links = pool_upload(pool, links, link_bytes);
    return pool_status(pool);
}
