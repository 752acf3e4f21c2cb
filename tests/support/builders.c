/* Seeded random systems: fluids and capacitors. */
#include "builders.h"

#include "geometry.h"

#include <stdlib.h>
#include <string.h>

static const double SPACING = 0.22;           /* nm between atoms, at least */
static const double ELECTRODE_SPACING = 0.28; /* nm from the fluid to an electrode atom */
/* nm; a float resolves 1e-6 nm in a box of 10 nm. */
static const double CUTOFF_MARGIN = 1e-5;

static bool has_room(const test_system *system, int atom)
{
    image_list images;
    for (int j = 0; j < atom; j++) {
        const double spacing =
            system->electrode_of[j] == NO_ELECTRODE ? SPACING : ELECTRODE_SPACING;
        find_images(system, atom, j, spacing, &images);
        if (images.count > 0)
            return false;
    }
    return true;
}

void fill_with_fluid(test_system *system, int first, double empty_share, random_stream *stream)
{
    for (int i = first; i < system->num_atoms; i++) {
        do {
            const double a = random_between(stream, 0, 1);
            const double b = random_between(stream, 0, 1);
            const double c = random_between(stream, 0, 1 - empty_share);
            memset(system->positions[i], 0, sizeof(double[3]));
            add_box_vectors(system->box, a, b, c, system->positions[i]);
        } while (!has_room(system, i));
        const int nth = i - first;
        if (nth % 2 == 1)
            system->charges[i] = -system->charges[i - 1];
        else if (nth % 14 != 12)
            system->charges[i] = random_between(stream, 0.3, 0.8);
        if (nth % 10 != 9)
            system->sigmas[i] = 0.18 + 0.02 * random_index(stream, 5);
        if (nth % 5 != 4)
            system->epsilons[i] = 0.2 + 0.3 * random_index(stream, 3);
    }
}

void ignore_box_in_special_pairs(test_system *system)
{
    system->periodic_exceptions = false;
    int kept = 0;
    for (int n = 0; n < system->num_pairs; n++) {
        const special_pair pair = system->pairs[n];
        double vector[3];
        const double nearest = nearest_image(system, pair.first, pair.second, vector);
        if (nearest > system->cutoff ||
            special_pair_vector(system, pair.first, pair.second, vector) < nearest + 1e-9)
            system->pairs[kept++] = pair;
    }
    system->num_pairs = kept;
}

bool is_clear_of_cutoffs(const test_system *system, int atom, double margin)
{
    image_list images;
    for (int j = 0; j < system->num_atoms; j++) {
        find_images(system, atom, j, system->cutoff + margin, &images);
        for (int n = 0; n < images.count; n++) {
            const double r = norm(images.vectors[n]);
            if (r > system->cutoff - margin || (system->lennard_jones_cutoff > 0 &&
                                                fabs(r - system->lennard_jones_cutoff) < margin))
                return false;
        }
    }
    return true;
}

static void nudge_until_clear(test_system *system, int atom, random_stream *stream)
{
    while (!is_clear_of_cutoffs(system, atom, CUTOFF_MARGIN))
        for (int x = 0; x < 3; x++)
            system->positions[atom][x] += random_between(stream, -1e-4, 1e-4);
}

void clear_cutoffs(test_system *system)
{
    random_stream stream = {1};
    if (system->cutoff == 0)
        return;
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] == NO_ELECTRODE)
            nudge_until_clear(system, i, &stream);
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE)
            nudge_until_clear(system, i, &stream);
}

/* With a point every 0.1 nm, the grid is as good as a tolerance of 3e-6 would make it. */
static void choose_soft_splitting(test_system *system)
{
    system->pme_splitting = 1.2;
    for (size_t axis = 0; axis < 3; axis++)
        system->pme_grid[axis] = (int)ceil(norm(&system->box[3 * axis]) / 0.1);
    system->tolerance = 3e-6;
}

test_system *build_fluid(fluid_recipe recipe)
{
    random_stream stream = {(uint64_t)recipe.num_atoms * 4 + recipe.method};
    test_system *system = system_create(recipe.num_atoms);
    const bool has_cutoff = recipe.method >= LEYDEN_METHOD_REACTION_FIELD;
    system->method = recipe.method;
    system->periodic = !recipe.isolated && recipe.method != LEYDEN_METHOD_NO_CUTOFF;
    system->cutoff = has_cutoff ? recipe.cutoff : 0;
    system->dielectric = 2;
    memcpy(system->box, recipe.box, sizeof system->box);
    if (recipe.method == LEYDEN_METHOD_PME)
        choose_soft_splitting(system);
    fill_with_fluid(system, 0, recipe.empty_share, &stream);
    clear_cutoffs(system);
    return system;
}

static void place_electrodes(test_system *system, int edge, random_stream *stream)
{
    static const double volts[MAX_TEST_ELECTRODES] = {-0.7, 1.3, 0.4};
    static const double widths[MAX_TEST_ELECTRODES] = {0.05, 0.08, 0.065};
    for (int e = 0, i = 0; e < system->num_electrodes; e++) {
        system->electrodes[e] = (test_electrode){volts[e] * LEYDEN_VOLT, widths[e], 0};
        for (int a = 0; a < edge; a++)
            for (int b = 0; b < edge; b++, i++) {
                for (int x = 0; x < 3; x++)
                    system->positions[i][x] = random_between(stream, -0.015, 0.015);
                add_box_vectors(system->box, (double)a / edge, (double)b / edge, 0.07 + 0.35 * e,
                                system->positions[i]);
                system->electrode_of[i] = e;
                system->charges[i] = 0.25; /* to be ignored */
                system->sigmas[i] = 0.2;
                system->epsilons[i] = 0.3;
            }
    }
}

static void swap_numbers(double *first, double *second)
{
    const double value = *first;
    *first = *second;
    *second = value;
}

static void shuffle_atoms(test_system *system, random_stream *stream)
{
    for (int i = 1; i < system->num_atoms; i++) {
        const int j = random_index(stream, i + 1);
        const int electrode = system->electrode_of[i];
        system->electrode_of[i] = system->electrode_of[j];
        system->electrode_of[j] = electrode;
        for (int x = 0; x < 3; x++)
            swap_numbers(&system->positions[i][x], &system->positions[j][x]);
        swap_numbers(&system->charges[i], &system->charges[j]);
        swap_numbers(&system->sigmas[i], &system->sigmas[j]);
        swap_numbers(&system->epsilons[i], &system->epsilons[j]);
    }
}

test_system *build_capacitor(capacitor_recipe recipe)
{
    static const double rectangular[9] = {2, 0, 0, 0, 2, 0, 0, 0, 3.4};
    static const double triclinic[9] = {2, 0, 0, 0.5, 2, 0, -0.4, 0.6, 3.4};
    const int first = recipe.num_electrodes * recipe.atoms_per_edge * recipe.atoms_per_edge;
    random_stream stream = {(uint64_t)first + (uint64_t)recipe.num_electrolyte};
    test_system *system = system_create(first + recipe.num_electrolyte);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->cutoff = 0.92;
    system->num_electrodes = recipe.num_electrodes;
    memcpy(system->box, recipe.triclinic ? triclinic : rectangular, sizeof system->box);
    if (recipe.upright)
        system->box[6] = system->box[7] = 0;
    place_electrodes(system, recipe.atoms_per_edge, &stream);
    fill_with_fluid(system, first, 0, &stream);
    shuffle_atoms(system, &stream);
    clear_cutoffs(system);
    return system;
}

static special_pair nth_kind_of_pair(int nth)
{
    enum { COULOMB = LEYDEN_PAIR_COULOMB, LENNARD_JONES = LEYDEN_PAIR_LENNARD_JONES };
    static const special_pair kinds[] = {
        {.kind = PAIR_EXCLUSION},
        {.kind = PAIR_EXCEPTION,
         .parts = COULOMB | LENNARD_JONES,
         .charge_product = -0.2,
         .sigma = 0.23,
         .epsilon = 0.7},
        /* The numbers of the part that is not named must be ignored. */
        {.kind = PAIR_EXCEPTION, .parts = COULOMB, .charge_product = 0.3, .sigma = 1, .epsilon = 1},
        {.kind = PAIR_EXCEPTION,
         .parts = LENNARD_JONES,
         .charge_product = 1,
         .sigma = 0.25,
         .epsilon = 0.4},
        {.kind = PAIR_SCALED, .coulomb_weight = 0.8333, .lennard_jones_weight = 0.5},
        {.kind = PAIR_SCALED, .coulomb_weight = 1, .lennard_jones_weight = 0},
        {.kind = PAIR_SCALED, .coulomb_weight = 0, .lennard_jones_weight = 1},
    };
    return kinds[(size_t)nth % (sizeof kinds / sizeof kinds[0])];
}

void add_special_pairs(test_system *system, double shortest, double longest, double share)
{
    random_stream stream = {(uint64_t)system->num_pairs};
    image_list images;
    for (int i = 0; i < system->num_atoms; i++)
        for (int j = 0; j < i; j++) {
            if (random_between(&stream, 0, 1) >= share)
                continue;
            find_images(system, i, j, longest, &images);
            if (images.count != 1 || norm(images.vectors[0]) < shortest)
                continue;
            special_pair pair = nth_kind_of_pair(system->num_pairs);
            pair.first = system->num_pairs % 2 ? i : j;
            pair.second = i + j - pair.first;
            system_add_pair(system, pair);
        }
}

void flow(test_system *system, double distance)
{
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] == NO_ELECTRODE) {
            double *position = system->positions[i];
            position[0] += distance * sin(2 * PI * position[2] / system->box[8]);
            position[1] += 2 * distance;
        }
    clear_cutoffs(system);
}

test_system *build_full_cell(void)
{
    test_system *system = build_capacitor((capacitor_recipe){2, 6, 300, .triclinic = true});
    add_special_pairs(system, 0, 0.33, 0.5);
    system->switching_distance = 0.75;
    system->dispersion_correction = true;
    system->electrodes[0].thomas_fermi_scale = 0.4;
    system->field[2] = -30;
    system->groups[system->num_groups++] = (test_group){1, 2, 170, 40};
    return system;
}

void squeeze_electrodes(test_system *system)
{
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE) {
            double *position = system->positions[i];
            position[0] *= 0.01;
            position[1] *= 0.01;
            position[2] = (0.07 + 0.35 * system->electrode_of[i]) * system->box[8];
        }
}

test_system *build_small_cell(leyden_boundary boundary, int num_electrolyte)
{
    test_system *system = build_capacitor(
        (capacitor_recipe){2, 4, num_electrolyte, .triclinic = true, .upright = true});
    system->boundary = boundary;
    system->tolerance = 1e-5;
    add_special_pairs(system, 0, 0.5, 0.5);
    return system;
}

test_system *build_narrow_cell(leyden_boundary boundary, uint64_t seed)
{
    random_stream stream = {seed};
    test_system *system = system_create(29);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->boundary = boundary;
    system->tolerance = 1e-5;
    system->cutoff = random_between(&stream, 0.95, 2);
    system->num_electrodes = 2;
    system->box[0] = random_between(&stream, 0.75, 0.85);
    system->box[3] = random_between(&stream, -0.3, 0.3);
    system->box[4] = random_between(&stream, 0.85, 0.95);
    for (int x = 0; boundary == LEYDEN_BOUNDARY_PERIODIC && x < 2; x++)
        system->box[6 + x] = random_between(&stream, -0.3, 0.3);
    system->box[8] = 2.2;
    place_electrodes(system, 2, &stream);
    fill_with_fluid(system, 8, 0, &stream);
    shuffle_atoms(system, &stream);
    clear_cutoffs(system);
    add_special_pairs(system, 0, 0.36, 0.8);
    return system;
}

test_system *build_long_cell(leyden_boundary boundary)
{
    enum { ACROSS = 8, ALONG = 72, SHEET = ACROSS * ALONG - 1, METAL = 2 * SHEET };
    static const double box[9] = {2, 0, 0, 0.5, 18, 0, 0, 0, 3.4};
    random_stream stream = {7};
    test_system *system = system_create(METAL + 200);
    system->method = LEYDEN_METHOD_PME;
    system->periodic = true;
    system->cutoff = 0.92;
    system->boundary = boundary;
    system->num_electrodes = 2;
    system->electrodes[0] = (test_electrode){-30, 0.05, 0};
    system->electrodes[1] = (test_electrode){70, 0.06, 0.3};
    memcpy(system->box, box, sizeof box);
    for (int i = 0; i < METAL; i++) {
        const int electrode = i / SHEET, line = i % SHEET / ACROSS, place = i % SHEET % ACROSS;
        const double height = (electrode ? 0.85 : 0.02) + random_between(&stream, 0, 0.02);
        system->electrode_of[i] = electrode;
        add_box_vectors(box, (double)place / ACROSS, (double)line / ALONG, height,
                        system->positions[i]);
    }
    fill_with_fluid(system, METAL, 0.15, &stream);
    shuffle_atoms(system, &stream);
    return system;
}
