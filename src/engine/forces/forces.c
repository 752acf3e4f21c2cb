/* Sets up the terms of the energy, and joins them for potentials and for the atoms' shares. */
#include "engine/forces/forces.h"

#include "engine/forces/pair_law.h"

leyden_status forces_set_up(force_field *forces, atom_system *atoms, const work_sharing *sharing,
                            const leyden_model *original, bool keeps_first_pme,
                            memory_pool *scratch)
{
    work_queue *queue = atoms->queue;
    *forces = (force_field){
        .tiles = {.queue = queue, .atoms = atoms, .sharing = sharing},
        .exceptions = {.queue = queue, .atoms = atoms, .sharing = sharing},
        .expressions = {.queue = queue, .atoms = atoms},
        .reciprocal = {.queue = queue, .atoms = atoms, .keeps_first_pme = keeps_first_pme},
        .gyration = {.queue = queue, .atoms = atoms, .sharing = sharing}};
    queue_defer(queue, (idle_work){tiles_work_on_backlog, &forces->tiles});
    TRY(model_dispersion_coefficient(original, &forces->dispersion_energy));
    TRY(model_dispersion_virial(original, &forces->dispersion_virial));
    TRY(name_purpose("the atoms' arrays", tiles_set_up(&forces->tiles)));
    TRY(name_purpose("exclusions and exceptions", exceptions_set_up(&forces->exceptions, scratch)));
    TRY(name_purpose("expressions", expressions_set_up(&forces->expressions, scratch)));
    TRY(name_purpose(
        "gyration groups",
        gyration_set_up(&forces->gyration, forces->expressions.gyration_function, scratch)));
    TRY(forces_adopt_accuracy(forces, forces->accuracy, scratch));
    const double tolerance = accuracy_pme_tolerance(atoms, forces->accuracy);
    if (original->method == LEYDEN_METHOD_PME && tolerance > original->tolerance)
        device_warn(queue->device, "a tolerance of %g needs double precision: using %g",
                    original->tolerance, tolerance);
    return LEYDEN_SUCCESS;
}

leyden_status forces_adopt_accuracy(force_field *forces, accuracy_choice choice,
                                    memory_pool *scratch)
{
    tile_forces *tiles = &forces->tiles;
    forces->accuracy = choice;
    forces->reciprocal.choice = accuracy_choose_pme(tiles->atoms, choice, &forces->reciprocal.cell,
                                                    forces->reciprocal.keeps_first_pme);
    TRY(name_purpose("the table of pairs",
                     tiles_set_up_law(tiles, forces->reciprocal.choice.splitting, scratch)));
    return name_purpose("expressions",
                        expressions_join_law(&forces->expressions, &tiles->law, scratch));
}

void forces_adopt_cell(force_field *forces, pme_cell cell)
{
    reciprocal_space *space = &forces->reciprocal;
    space->cell = cell;
    space->choice =
        accuracy_choose_pme(space->atoms, forces->accuracy, &cell, space->keeps_first_pme);
    set_splitting(&forces->tiles.law, space->choice.splitting);
}

bool forces_keep_accuracy(force_field *forces, accuracy_choice choice)
{
    const bool is_same = accuracy_is_same(forces->accuracy, choice);
    if (is_same)
        forces->accuracy = choice;
    return is_same;
}

void forces_release(force_field *forces)
{
    gyration_release(&forces->gyration);
    expressions_release(&forces->expressions);
}

void forces_add_pair_potentials(const force_field *forces, const tile_pass *pass,
                                potential_pairs pairs)
{
    begin_stage(forces->tiles.queue, STAGE_ELECTRODE_POTENTIALS);
    tiles_add_potentials(&forces->tiles, pass, pairs);
    exceptions_add_potentials(&forces->exceptions, pass, pairs);
}

void forces_find_all_potentials(const force_field *forces, const tile_pass *pass)
{
    work_queue *queue = forces->tiles.queue;
    const atom_arrays *atoms = pass->atoms;
    begin_stage(queue, STAGE_TILES);
    queue_clear(queue, atoms->potentials, (size_t)atoms->num_slots * sizeof(int64_t));
    tiles_add_potentials(&forces->tiles, pass, AMONG_ALL);
    begin_stage(queue, STAGE_EXCEPTIONS);
    exceptions_add_potentials(&forces->exceptions, pass, AMONG_ALL);
    sum_moments(&forces->exceptions, ELECTROLYTE_ATOMS);
    sum_moments(&forces->exceptions, ELECTRODE_ATOMS);
    add_single_atom_terms(&forces->exceptions, ATOM_POTENTIALS);
    reciprocal_add_potentials(&forces->reciprocal, atoms->potentials);
    sum_at_all(queue, atoms->potentials, atoms->num_slots);
}

size_t share_bytes(const atom_arrays *atoms)
{
    return NUM_SHARES * ((size_t)atoms->num_atoms * sizeof(exact_sum) +
                         (size_t)atoms->num_slots * sizeof(int64_t));
}

int64_t *share_potentials(const atom_arrays *atoms, exact_sum *shares, int share)
{
    return (int64_t *)(shares + (size_t)atoms->num_atoms * NUM_SHARES) +
           (size_t)share * atoms->num_slots;
}

leyden_status forces_reserve_shares(force_field *forces)
{
    return name_purpose("the energy and the virial by atom",
                        reserve_staging(&forces->tiles.queue->pool, &forces->shares,
                                        LEYDEN_MEMORY_DEVICE,
                                        share_bytes(&forces->tiles.atoms->arrays)));
}

void forces_find_shares(const force_field *forces, const tile_pass *pass, bool with_virials)
{
    work_queue *queue = forces->tiles.queue;
    exact_sum *shares = forces->shares.data;
    const size_t bytes = share_bytes(pass->atoms);
    begin_stage(queue, STAGE_TILES);
    queue_clear(queue, shares, bytes);
    tiles_add_shares(&forces->tiles, pass, shares);
    begin_stage(queue, STAGE_EXCEPTIONS);
    sum_moments(&forces->exceptions, ELECTROLYTE_ATOMS);
    sum_moments(&forces->exceptions, ELECTRODE_ATOMS);
    exceptions_add_shares(&forces->exceptions, pass, shares);
    for (int share = 0; share < (with_virials ? NUM_SHARES : SHARE_OF_VIRIAL); share++)
        reciprocal_add_share(&forces->reciprocal, share,
                             share_potentials(pass->atoms, shares, share));
    sum_at_all(queue, shares, (int64_t)(bytes / sizeof(int64_t)));
}
