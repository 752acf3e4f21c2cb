/* The oracle for pair forces: a plain loop over all pairs of atoms. */
#include "double_loop.h"

#include "allocation.h"
#include "geometry.h"

/* An energy, its derivative by distance, and the magnitudes of the summands in each. */
typedef struct pair_term {
    double energy, slope;
    double energy_scale, slope_scale;
} pair_term;

typedef struct pair_sums {
    const test_system *system;
    oracle *answer;
    /* Wide, so that carbon's 1e9 kJ/mol leaves the digits of the rest alone. */
    long double energies[NUM_TERMS];
} pair_sums;

static int replaced_parts(const test_system *system, const special_pair *pair)
{
    bool coulomb = true;
    bool lennard_jones = true;
    if (pair->kind == PAIR_EXCEPTION) {
        coulomb = pair->parts != LEYDEN_PAIR_LENNARD_JONES;
        lennard_jones = pair->parts != LEYDEN_PAIR_COULOMB;
    } else if (pair->kind == PAIR_SCALED) {
        coulomb = pair->coulomb_weight != 1;
        lennard_jones = pair->lennard_jones_weight != 1;
    }
    if (system->electrode_of[pair->first] != NO_ELECTRODE ||
        system->electrode_of[pair->second] != NO_ELECTRODE)
        coulomb = false;
    return (coulomb ? LEYDEN_PAIR_COULOMB : 0) | (lennard_jones ? LEYDEN_PAIR_LENNARD_JONES : 0);
}

unsigned char *tabulate_replaced_parts(const test_system *system)
{
    const int64_t n = system->num_atoms;
    unsigned char *replaced = allocate_zeros(n * n, 1);
    for (int p = 0; p < system->num_pairs; p++) {
        const special_pair *pair = &system->pairs[p];
        replaced[pair->first * n + pair->second] |= (unsigned char)replaced_parts(system, pair);
        replaced[pair->second * n + pair->first] |= (unsigned char)replaced_parts(system, pair);
    }
    return replaced;
}

static double mixed_sigma(const test_system *system, int i, int j)
{
    if (system->num_types > 0)
        return system->pair_sigmas[system->types[i] * system->num_types + system->types[j]];
    if (system->mixing == LEYDEN_MIXING_GEOMETRIC)
        return sqrt(system->sigmas[i] * system->sigmas[j]);
    return (system->sigmas[i] + system->sigmas[j]) / 2;
}

static double mixed_epsilon(const test_system *system, int i, int j)
{
    if (system->num_types > 0)
        return system->pair_epsilons[system->types[i] * system->num_types + system->types[j]];
    return sqrt(system->epsilons[i] * system->epsilons[j]);
}

static double coulomb_reach(const test_system *system)
{
    return system->method == LEYDEN_METHOD_NO_CUTOFF ? INFINITY : system->cutoff;
}

static double lennard_jones_reach(const test_system *system)
{
    return system->lennard_jones_cutoff > 0 ? system->lennard_jones_cutoff : coulomb_reach(system);
}

static double sixth_power(double x)
{
    return x * x * x * x * x * x;
}

static pair_term lennard_jones_term(double sigma, double epsilon, double r)
{
    const double attraction = 4 * epsilon * sixth_power(sigma / r);
    const double repulsion = attraction * sixth_power(sigma / r);
    return (pair_term){repulsion - attraction, (6 * attraction - 12 * repulsion) / r,
                       repulsion + attraction, (6 * attraction + 12 * repulsion) / r};
}

/* The quintic that goes from 1 to 0 with no slope or curvature at its ends. */
static double switching_function(const test_system *system, double r, double *slope)
{
    *slope = 0;
    if (system->switching_distance < 0 || r <= system->switching_distance)
        return 1;
    const double length = lennard_jones_reach(system) - system->switching_distance;
    const double t = (r - system->switching_distance) / length;
    *slope = -30 * t * t * (1 - t) * (1 - t) / length;
    return 1 - 10 * pow(t, 3) + 15 * pow(t, 4) - 6 * pow(t, 5);
}

static pair_term ordinary_lennard_jones(const test_system *system, int i, int j, double r)
{
    const double sigma = mixed_sigma(system, i, j);
    const double epsilon = mixed_epsilon(system, i, j);
    pair_term term = lennard_jones_term(sigma, epsilon, r);
    if (system->shift)
        term.energy -= lennard_jones_term(sigma, epsilon, lennard_jones_reach(system)).energy;
    double slope = 0;
    const double factor = switching_function(system, r, &slope);
    term.slope = term.slope * factor + term.energy * slope;
    term.energy *= factor;
    return term;
}

static pair_term coulomb_term(double charge_product, double r)
{
    const double energy = LEYDEN_COULOMB_CONSTANT * charge_product / r;
    return (pair_term){energy, -energy / r, fabs(energy), fabs(energy) / r};
}

static pair_term ordinary_coulomb(const test_system *system, double charge_product, double r)
{
    pair_term term = coulomb_term(charge_product, r);
    if (system->method == LEYDEN_METHOD_PME) {
        /* The Ewald sum has the values, and leaves the scales to this loop. */
        term.energy = term.slope = 0;
    } else if (system->method == LEYDEN_METHOD_REACTION_FIELD) {
        /* Onsager's field in a cavity, shifted to no energy at the cutoff. */
        const double cutoff = system->cutoff;
        const double strength = LEYDEN_COULOMB_CONSTANT * charge_product;
        const double field =
            (system->dielectric - 1) / (2 * system->dielectric + 1) / (cutoff * cutoff * cutoff);
        term.energy += strength * (field * (r * r - cutoff * cutoff) - 1 / cutoff);
        term.slope += 2 * strength * field * r;
        term.energy_scale += 2 * fabs(strength) / cutoff;
    }
    return term;
}

static void add_term(pair_sums *sums, leyden_term name, int i, int j, const double vector[3],
                     pair_term term)
{
    oracle *answer = sums->answer;
    const double r = norm(vector);
    sums->energies[name] += term.energy;
    answer->energy_scales[name] += term.energy_scale;
    answer->exact->atom_energies[i] += term.energy / 2;
    answer->exact->atom_energies[j] += term.energy / 2;
    for (int x = 0; x < 3; x++) {
        answer->exact->forces[i][x] -= term.slope * vector[x] / r;
        answer->exact->forces[j][x] += term.slope * vector[x] / r;
    }
    answer->force_scales[i] += term.slope_scale;
    answer->force_scales[j] += term.slope_scale;
    answer->closest_distance = fmin(answer->closest_distance, r);
}

/* The term is that of two unit charges. */
static void add_potentials(oracle *answer, int i, int j, pair_term term)
{
    results *exact = answer->exact;
    exact->potentials[i] += term.energy * exact->charges[j];
    exact->potentials[j] += term.energy * exact->charges[i];
    answer->potential_scales[i] += term.energy_scale * fabs(exact->charges[j]);
    answer->potential_scales[j] += term.energy_scale * fabs(exact->charges[i]);
}

static void add_ordinary_pair(pair_sums *sums, int i, int j, int replaced_in_nearest)
{
    const test_system *system = sums->system;
    const double *charges = sums->answer->exact->charges;
    image_list images;
    const int nearest = find_pair_images(system, i, j, coulomb_reach(system), &images);
    for (int n = 0; n < images.count; n++) {
        const int replaced = n == nearest ? replaced_in_nearest : 0;
        const double *vector = images.vectors[n];
        const double r = norm(vector);
        if (!(replaced & LEYDEN_PAIR_COULOMB)) {
            add_term(sums, LEYDEN_TERM_COULOMB, i, j, vector,
                     ordinary_coulomb(system, charges[i] * charges[j], r));
            add_potentials(sums->answer, i, j, ordinary_coulomb(system, 1, r));
        }
        if (!(replaced & LEYDEN_PAIR_LENNARD_JONES) && r < lennard_jones_reach(system))
            add_term(sums, LEYDEN_TERM_LENNARD_JONES, i, j, vector,
                     ordinary_lennard_jones(system, i, j, r));
    }
}

static void add_special_pair(pair_sums *sums, special_pair pair)
{
    const test_system *system = sums->system;
    const int i = pair.first;
    const int j = pair.second;
    if (pair.kind == PAIR_EXCLUSION)
        return;
    if (pair.kind == PAIR_SCALED) {
        pair.charge_product = pair.coulomb_weight * system->charges[i] * system->charges[j];
        pair.sigma = mixed_sigma(system, i, j);
        pair.epsilon = pair.lennard_jones_weight * mixed_epsilon(system, i, j);
    }
    double vector[3];
    const double r = special_pair_vector(system, i, j, vector);
    const int parts = replaced_parts(system, &pair);
    if (parts & LEYDEN_PAIR_COULOMB)
        add_term(sums, LEYDEN_TERM_COULOMB, i, j, vector, coulomb_term(pair.charge_product, r));
    if (parts & LEYDEN_PAIR_COULOMB && pair.kind == PAIR_SCALED)
        add_potentials(sums->answer, i, j, coulomb_term(pair.coulomb_weight, r));
    if (parts & LEYDEN_PAIR_LENNARD_JONES)
        add_term(sums, LEYDEN_TERM_LENNARD_JONES, i, j, vector,
                 lennard_jones_term(pair.sigma, pair.epsilon, r));
}

/* The integral of r^(2 - power) times the share that switching and the cutoff take away. */
static double missing_integral(const test_system *system, int power)
{
    const double cutoff = lennard_jones_reach(system);
    double integral = pow(cutoff, 3 - power) / (power - 3);
    if (system->switching_distance < 0)
        return integral;
    /* Simpson's rule, whose integrand is zero at the first point. */
    const int steps = 20000;
    const double step = (cutoff - system->switching_distance) / steps;
    for (int n = 1; n <= steps; n++) {
        const double r = system->switching_distance + n * step;
        const double weight = n == steps ? 1 : 2 + 2 * (n % 2);
        double slope = 0;
        integral +=
            weight * step / 3 * pow(r, 2 - power) * (1 - switching_function(system, r, &slope));
    }
    return integral;
}

/* N^2 / 2 mean pairs in a uniform fluid. As in OpenMM, the mean pairs each atom with itself too. */
static double dispersion_correction(const test_system *system)
{
    const double n = system->num_atoms;
    const double repulsion = missing_integral(system, 12);
    const double attraction = missing_integral(system, 6);
    long double sum = 0;
    for (int i = 0; i < system->num_atoms; i++)
        for (int j = 0; j <= i; j++) {
            const double sigma6 = sixth_power(mixed_sigma(system, i, j));
            sum += 4 * mixed_epsilon(system, i, j) * sigma6 * (sigma6 * repulsion - attraction);
        }
    const double mean = (double)sum / (n * (n + 1) / 2);
    return n * n / 2 * 4 * PI * mean / box_volume(system->box);
}

void add_double_loop(const test_system *system, const unsigned char *replaced, oracle *answer)
{
    pair_sums sums = {.system = system, .answer = answer};
    for (int i = 0; i < system->num_atoms; i++)
        for (int j = 0; j <= i; j++)
            add_ordinary_pair(&sums, i, j, replaced[(int64_t)i * system->num_atoms + j]);
    for (int p = 0; p < system->num_pairs; p++)
        add_special_pair(&sums, system->pairs[p]);
    if (system->dispersion_correction && system->periodic) {
        const double correction = dispersion_correction(system);
        sums.energies[LEYDEN_TERM_DISPERSION_CORRECTION] = correction;
        answer->energy_scales[LEYDEN_TERM_DISPERSION_CORRECTION] = fabs(correction);
    }
    for (int term = 0; term < NUM_TERMS; term++)
        answer->exact->energies[term] += (double)sums.energies[term];
}
