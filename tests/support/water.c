/* Grows four-site water from the atoms of a capacitor's fluid. */
#include "water.h"

#include "builders.h"
#include "geometry.h"

#include <string.h>

enum { NUM_MOLECULES = 24, NUM_IONS = 10 };
static const double HYDROGEN_CHARGE = 0.52, SITE_WEIGHT = 0.128;
static const double BOND = 0.096;     /* nm */
static const double CLEARANCE = 0.15; /* nm from a hydrogen to all but its oxygen */

static bool hydrogen_fits(const test_system *system, int hydrogen, int oxygen)
{
    image_list images;
    for (int j = 0; j < hydrogen; j++) {
        find_images(system, hydrogen, j, CLEARANCE, &images);
        if (j != oxygen && images.count > 0)
            return false;
    }
    const double z = system->positions[hydrogen][2];
    return z > 0 && z < system->box[8];
}

static void attach_hydrogen(test_system *system, int hydrogen, int oxygen, random_stream *stream)
{
    do {
        double arm[3];
        for (int x = 0; x < 3; x++)
            arm[x] = random_between(stream, -1, 1);
        for (int x = 0; x < 3; x++)
            system->positions[hydrogen][x] =
                system->positions[oxygen][x] + BOND * arm[x] / norm(arm);
    } while (!hydrogen_fits(system, hydrogen, oxygen));
    system->charges[hydrogen] = HYDROGEN_CHARGE;
}

static void add_molecule(test_system *system, int oxygen, int hydrogen, int site,
                         random_stream *stream)
{
    const int atoms[4] = {oxygen, hydrogen, hydrogen + 1, site};
    attach_hydrogen(system, hydrogen, oxygen, stream);
    attach_hydrogen(system, hydrogen + 1, oxygen, stream);
    system->charges[oxygen] = 0;
    system->charges[site == HIDDEN_SITE ? oxygen : site] = -2 * HYDROGEN_CHARGE;
    system->sigmas[oxygen] = 0.24;
    system->epsilons[oxygen] = 0.65;
    for (int i = 1; i < (site == HIDDEN_SITE ? 3 : 4); i++)
        for (int j = 0; j < i; j++)
            system_add_pair(system, (special_pair){PAIR_EXCLUSION, atoms[i], .second = atoms[j]});
    system->sites[system->num_sites++] = (test_site){
        site, 3, {oxygen, hydrogen, hydrogen + 1}, {1 - 2 * SITE_WEIGHT, SITE_WEIGHT, SITE_WEIGHT}};
}

/* The Coulomb part of an oxygen's pair belongs to its site. */
static void add_scaled_pair(test_system *system, const test_site *site, int ion)
{
    const bool is_hidden = site->atom == HIDDEN_SITE;
    system_add_pair(system, (special_pair){PAIR_SCALED, site->parents[0], ion,
                                           .coulomb_weight = is_hidden ? 0.4 : 1,
                                           .lennard_jones_weight = 0.5});
    if (!is_hidden)
        system_add_pair(system, (special_pair){PAIR_SCALED, site->atom, ion, .coulomb_weight = 0.4,
                                               .lennard_jones_weight = 1});
}

static int nearest_ion(const test_system *dry, int oxygen)
{
    int nearest = system_atom_of(dry, NO_ELECTRODE, NUM_MOLECULES);
    double vector[3];
    for (int n = 1; n < NUM_IONS; n++) {
        const int ion = system_atom_of(dry, NO_ELECTRODE, NUM_MOLECULES + n);
        if (nearest_image(dry, ion, oxygen, vector) < nearest_image(dry, nearest, oxygen, vector))
            nearest = ion;
    }
    return nearest;
}

static test_system *copy_with_room(const test_system *dry, int more_atoms)
{
    test_system *system = system_create(dry->num_atoms + more_atoms);
    system->method = dry->method;
    system->periodic = dry->periodic;
    system->boundary = dry->boundary;
    system->cutoff = dry->cutoff;
    system->num_electrodes = dry->num_electrodes;
    memcpy(system->electrodes, dry->electrodes, sizeof dry->electrodes);
    memcpy(system->box, dry->box, sizeof dry->box);
    for (int i = 0; i < dry->num_atoms; i++) {
        memcpy(system->positions[i], dry->positions[i], sizeof(double[3]));
        system->electrode_of[i] = dry->electrode_of[i];
        system->sigmas[i] = dry->sigmas[i];
        system->epsilons[i] = dry->epsilons[i];
    }
    return system;
}

test_system *build_water_cell(leyden_boundary boundary, site_form form)
{
    test_system *dry = build_capacitor(
        (capacitor_recipe){2, 4, NUM_MOLECULES + NUM_IONS, .triclinic = true, .upright = true});
    dry->boundary = boundary;
    test_system *system = copy_with_room(dry, (form == SITES_HIDDEN ? 2 : 3) * NUM_MOLECULES);
    system->tolerance = 1e-5;
    random_stream stream = {4};
    for (int n = 0; n < NUM_MOLECULES; n++)
        add_molecule(system, system_atom_of(dry, NO_ELECTRODE, n), dry->num_atoms + 2 * n,
                     form == SITES_HIDDEN ? HIDDEN_SITE : dry->num_atoms + 2 * NUM_MOLECULES + n,
                     &stream);
    for (int n = 0; n < NUM_IONS; n++)
        system->charges[system_atom_of(dry, NO_ELECTRODE, NUM_MOLECULES + n)] = n % 2 ? 0.8 : -0.8;
    add_scaled_pair(system, &system->sites[0], nearest_ion(dry, system->sites[0].parents[0]));
    system_destroy(dry);
    return system;
}
