/* Holds a run file's units to what its structure says of its own, in words and in numbers. */
#include "io/run_file/reader.h"

#include <stdio.h>

/* Limits that matter in nm stays below, and matter in angstroms exceeds. */
static const double widest_sigma = 1.5, longest_bond = 0.75, widest_spacing = 0.7;
static const double longest_decay = 0.15; /* of an exponential repulsion */
static const double longest_cutoff = 4;

/* Fewer atoms may well be far apart. */
enum { MIN_CROWD = 16, MAX_SAMPLES = 64, CLUE_SIZE = 96 };

/* In every preset, this constant is the exponential's rate. */
enum { RATE = 2 };

static double distance_between(const structure *cell, int first, int second)
{
    double d[3];
    for (int axis = 0; axis < 3; axis++)
        d[axis] = cell->atoms[second].position[axis] - cell->atoms[first].position[axis];
    return sqrt(dot_product(d, d));
}

/* The least distance from any of a sample of atoms to another atom. */
static double closest_approach(const structure *cell)
{
    double closest = INFINITY;
    for (int atom = 0; atom < cell->num_atoms; atom += 1 + cell->num_atoms / MAX_SAMPLES)
        for (int other = 0; other < cell->num_atoms; other++)
            if (other != atom)
                closest = fmin(closest, distance_between(cell, atom, other));
    return closest;
}

/* A bond across the box's boundary tells nothing. */
static bool has_long_bonds(const structure *cell)
{
    const double reach = fmin(cell->box[0], fmin(cell->box[4], cell->box[8])) / 2;
    int balance = 0;
    for (int i = 0; i < cell->num_bonds; i++) {
        const double length =
            distance_between(cell, cell->bonds[i].atoms[0], cell->bonds[i].atoms[1]);
        if (length < reach)
            balance += length > longest_bond ? 1 : -1;
    }
    return balance > 0;
}

/* Describes what could not be so if the run file and its structure were in nm. */
static bool find_sign_of_angstroms(const run_reader *reader, char clue[CLUE_SIZE])
{
    const structure *cell = &reader->cell;
    const double cutoff = reader->model->cutoff;
    for (const structure_pair *pair = cell->pairs; pair < cell->pairs + cell->num_pairs; pair++) {
        if (!pair->preset && pair->epsilon > 0 && pair->sigma > widest_sigma)
            return snprintf(clue, CLUE_SIZE, "a sigma is %g nm", pair->sigma) > 0;
        /* A law that is switched off often has a range of 1. */
        if (pair->preset && pair->constants[0] != 0 && pair->constants[RATE] > 0 &&
            pair->constants[RATE] * longest_decay < 1)
            return snprintf(clue, CLUE_SIZE, "a repulsion decays over %g nm",
                            1 / pair->constants[RATE]) > 0;
    }
    if (has_long_bonds(cell))
        return snprintf(clue, CLUE_SIZE, "most bonds are longer than %g nm", longest_bond) > 0;
    const double closest = cell->is_lammps_data ? closest_approach(cell) : INFINITY;
    if (closest <= widest_spacing)
        return false;
    if (cell->is_lammps_data && cell->num_atoms >= MIN_CROWD)
        return snprintf(clue, CLUE_SIZE, "neighbouring atoms are %.3g nm apart", closest) > 0;
    return cutoff >= longest_cutoff && snprintf(clue, CLUE_SIZE, "the cutoff is %g nm", cutoff) > 0;
}

static leyden_status refuse_title(const run_reader *reader)
{
    const lammps_units *titled = reader->cell.title_units;
    const tree_node *given = run_value(reader->root, "units");
    const tree_node *place = given ? given : run_key(reader->root, "structure");
    if (titled->energy == 0)
        return FAIL_AT(place, LEYDEN_ERROR_UNSUPPORTED,
                       "the title of %s says that its units are %s, and a run file's are real, "
                       "metal or nm: convert the file, and its title",
                       reader->structure_name, titled->name);
    return FAIL_AT(place, LEYDEN_ERROR_MODEL,
                   "the title of %s says that its units are %s, and the run file's are %s: write "
                   "the run file in \"units: %s\", or mend the title",
                   reader->structure_name, titled->name, given ? given->text : "nm by default",
                   titled->name);
}

leyden_status run_check_length_unit(const run_reader *reader)
{
    const lammps_units *titled = reader->cell.title_units;
    if (titled)
        return titled->length == reader->units.length ? LEYDEN_SUCCESS : refuse_title(reader);
    char clue[CLUE_SIZE];
    if (run_key(reader->root, "units") || !find_sign_of_angstroms(reader, clue))
        return LEYDEN_SUCCESS;
    return FAIL_AT(run_key(reader->root, "structure"), LEYDEN_ERROR_MODEL,
                   "without the key \"units\", lengths are in nm, and then %s: for angstroms add "
                   "\"units: real\" or \"units: metal\", and otherwise \"units: nm\"",
                   clue);
}

leyden_status run_check_energy_unit(const run_reader *reader)
{
    const lammps_units *titled = reader->cell.title_units;
    if (titled)
        return titled->energy == reader->units.energy ? LEYDEN_SUCCESS : refuse_title(reader);
    reader->model->stated.assumed_energy = reader->units.energy;
    return LEYDEN_SUCCESS;
}
