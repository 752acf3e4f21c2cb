/* Finds the molecules of water in a model, whatever its files call their atoms. */
#include "cli/analyze/water_molecules.h"

#include "cli/job.h"

#include <math.h>
#include <stdlib.h>

/* nm. Flexible bonds stay within this range, and five-site water has its sites at 0.07 nm. */
static const double SHORTEST_BOND = 0.08, LONGEST_BOND = 0.12;
enum { MAX_SITES = 6 };

typedef struct {
    int parent; /* towards the molecule's first atom, which is its own parent */
    int next;   /* the molecule's next atom; 0 after the last */
} molecule_link;

/* To the nearest image, for points that are close. Returns the distance. */
static double separation(const double box[9], const double *from, const double *to, double way[3])
{
    for (int axis = 0; axis < 3; axis++)
        way[axis] = to[axis] - from[axis];
    for (size_t vector = 3; vector-- > 0;) {
        const double images = round(way[vector] / box[4 * vector]);
        for (size_t axis = 0; axis <= vector; axis++)
            way[axis] -= images * box[3 * vector + axis];
    }
    return sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
}

static int first_atom(molecule_link *links, int atom)
{
    while (links[atom].parent != atom) {
        links[atom].parent = links[links[atom].parent].parent;
        atom = links[atom].parent;
    }
    return atom;
}

static void link_molecules(const leyden_model *model, molecule_link *links)
{
    const int num_atoms = leyden_model_num_atoms(model);
    for (int atom = 0; atom < num_atoms; atom++)
        links[atom].parent = atom;
    int pair[2];
    double weights[2];
    for (int i = 0; leyden_model_scaled_pair(model, i, pair, weights); i++) {
        const int a = first_atom(links, pair[0]), b = first_atom(links, pair[1]);
        links[a > b ? a : b].parent = a > b ? b : a;
    }
    for (int atom = num_atoms - 1; atom > 0; atom--) {
        const int first = first_atom(links, atom);
        if (first != atom) {
            links[atom].next = links[first].next;
            links[first].next = atom;
        }
    }
}

/* Whether two atoms of equal positive charge are a bond away from `oxygen`, and all others nearer.
 */
static bool is_water(const input_files *inputs, const double *charge_positions, const int *atoms,
                     int count, int oxygen, water_molecule *water)
{
    int num_hydrogens = 0;
    water->oxygen = oxygen;
    for (int i = 0; i < count; i++) {
        double way[3];
        const double distance = separation(inputs->box, inputs->positions + 3 * (size_t)oxygen,
                                           charge_positions + 3 * (size_t)atoms[i], way);
        if (distance < SHORTEST_BOND)
            continue;
        if (distance > LONGEST_BOND || num_hydrogens == 2)
            return false;
        water->hydrogens[num_hydrogens++] = atoms[i];
    }
    const double *charges = leyden_model_charges(inputs->model);
    return num_hydrogens == 2 && charges[water->hydrogens[0]] > 0 &&
           fabs(charges[water->hydrogens[0]] - charges[water->hydrogens[1]]) < 1e-3;
}

bool find_waters(const input_files *inputs, const double *charge_positions, water_molecule *waters,
                 int *count)
{
    const int num_atoms = leyden_model_num_atoms(inputs->model);
    molecule_link *links = allocate_array((size_t)num_atoms, sizeof *links);
    if (!links)
        return false;
    link_molecules(inputs->model, links);
    *count = 0;
    for (int first = 0; first < num_atoms; first++) {
        if (links[first].parent != first)
            continue;
        int atoms[MAX_SITES + 1] = {first}, size = 1;
        for (int atom = links[first].next; atom && size <= MAX_SITES; atom = links[atom].next)
            atoms[size++] = atom;
        for (int i = 0; i < size && size <= MAX_SITES; i++) {
            water_molecule water;
            if (is_water(inputs, charge_positions, atoms, size, atoms[i], &water)) {
                waters[(*count)++] = water;
                break;
            }
        }
    }
    free(links);
    return true;
}

double water_cosine(const input_files *inputs, const water_molecule *water)
{
    double bonds[2][3];
    for (int i = 0; i < 2; i++)
        separation(inputs->box, inputs->positions + 3 * (size_t)water->oxygen,
                   inputs->positions + 3 * (size_t)water->hydrogens[i], bonds[i]);
    const double z = bonds[0][2] + bonds[1][2];
    const double length = hypot(hypot(bonds[0][0] + bonds[1][0], bonds[0][1] + bonds[1][1]), z);
    return length > 0 ? z / length : 0;
}
