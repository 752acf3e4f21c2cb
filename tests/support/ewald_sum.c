/* A plain Ewald sum with Gaussian electrodes. The Coulomb energy is half of q M q, where M has a
 * real-space part, summed over images, and a reciprocal part, summed over waves. A slab
 * has the two-dimensional sum (Parry, Surf. Sci. 49, 433, 1975), with no vacuum to converge in. */
#include "ewald_sum.h"

#include "allocation.h"
#include "charge_equations.h"
#include "geometry.h"

#include <stdlib.h>

/* Both sums end where their Gaussian has fallen to exp(-DECAY^2), or 6e-10. */
static const double DECAY = 4.6;
/* 1/nm; balances the two sums in boxes of a few nm. */
static const double DEFAULT_SPLITTING = 2.5;
/* 1/nm; a slab's waves cost more, as they are summed for each pair. */
static const double SLAB_SPLITTING = 1.4;

/* Stands for the waves k and -k, and adds weight cos(k . r_ij) to M_ij. */
typedef struct wave {
    double vector[3];
    double weight;
} wave;

typedef struct ewald {
    const test_system *system;
    const unsigned char *replaced;
    double splitting, reach;
    int num_waves, num_planar_waves; /* a slab has only the second kind */
    wave *waves, *planar_waves;
} ewald;

/* The vector whose products with a, b and c are 2 pi times the indices. */
static void wave_vector(const double box[9], int a, int b, int c, double k[3])
{
    k[0] = 2 * PI * a / box[0];
    k[1] = (2 * PI * b - k[0] * box[3]) / box[4];
    k[2] = (2 * PI * c - k[0] * box[6] - k[1] * box[7]) / box[8];
}

static void list_waves(ewald *sum)
{
    const double *box = sum->system->box;
    const double longest = 2 * sum->splitting * DECAY;
    const int most_a = (int)(longest * norm(&box[0]) / (2 * PI));
    const int most_b = (int)(longest * norm(&box[3]) / (2 * PI));
    const int most_c = (int)(longest * norm(&box[6]) / (2 * PI));
    sum->waves =
        allocate_zeros((int64_t)(most_a + 1) * (2 * most_b + 1) * (2 * most_c + 1), sizeof(wave));
    for (int a = 0; a <= most_a; a++)
        for (int b = a == 0 ? 0 : -most_b; b <= most_b; b++)
            for (int c = a == 0 && b == 0 ? 1 : -most_c; c <= most_c; c++) {
                wave next;
                wave_vector(box, a, b, c, next.vector);
                const double k2 = dot(next.vector, next.vector);
                next.weight = 8 * PI * LEYDEN_COULOMB_CONSTANT / (box_volume(box) * k2) *
                              exp(-k2 / (4 * sum->splitting * sum->splitting));
                if (k2 < longest * longest)
                    sum->waves[sum->num_waves++] = next;
            }
}

static void list_planar_waves(ewald *sum)
{
    const double *box = sum->system->box;
    const double longest = 2 * sum->splitting * DECAY;
    const int most_a = (int)(longest * norm(&box[0]) / (2 * PI));
    const int most_b = (int)(longest * norm(&box[3]) / (2 * PI));
    sum->planar_waves = allocate_zeros((int64_t)(most_a + 1) * (2 * most_b + 1), sizeof(wave));
    for (int a = 0; a <= most_a; a++)
        for (int b = a == 0 ? 1 : -most_b; b <= most_b; b++) {
            wave next;
            wave_vector(box, a, b, 0, next.vector);
            next.vector[2] = 0;
            next.weight = 2 * PI * LEYDEN_COULOMB_CONSTANT / (box[0] * box[4] * norm(next.vector));
            if (norm(next.vector) < longest)
                sum->planar_waves[sum->num_planar_waves++] = next;
        }
}

/* The potential of a sheet of Gaussians, whose gradient it adds. Far from the sheet it is
 * -2 pi k |z| / A with no constant, which settles the energy of a charged slab. */
static double sheet_potential(const ewald *sum, int i, int j, double gradient[3])
{
    const test_system *system = sum->system;
    const double alpha = sum->splitting;
    double d[3];
    for (int x = 0; x < 3; x++)
        d[x] = system->positions[i][x] - system->positions[j][x];
    const double z = d[2];
    const double slope = -2 * PI * LEYDEN_COULOMB_CONSTANT / (system->box[0] * system->box[4]);
    double potential =
        slope * (z * erf(alpha * z) + exp(-alpha * alpha * z * z) / (alpha * sqrt(PI)));
    gradient[2] += slope * erf(alpha * z);
    for (int n = 0; n < sum->num_planar_waves; n++) {
        const wave *k = &sum->planar_waves[n];
        const double h = norm(k->vector);
        const double angle = dot(k->vector, d);
        const double above = k->weight * exp(h * z) * erfc(h / (2 * alpha) + alpha * z);
        const double below = k->weight * exp(-h * z) * erfc(h / (2 * alpha) - alpha * z);
        potential += cos(angle) * (above + below);
        for (int x = 0; x < 2; x++)
            gradient[x] -= k->vector[x] * sin(angle) * (above + below);
        gradient[2] += h * cos(angle) * (above - below);
    }
    return potential;
}

/* Returns factor erf(decay r) / r, with its limit at r = 0, and adds its gradient. */
static double smooth_potential(double factor, double decay, const double vector[3],
                               double gradient[3])
{
    const double r = norm(vector);
    const double peak = 2 * decay / sqrt(PI);
    if (r == 0)
        return factor * peak;
    const double value = erf(decay * r) / r;
    for (int x = 0; x < 3; x++)
        gradient[x] += factor * (peak * exp(-decay * decay * r * r) - value) * vector[x] / (r * r);
    return factor * value;
}

/* Returns factor erfc(decay r) / r and adds its gradient. */
static double screened_potential(double factor, double decay, const double vector[3],
                                 double gradient[3])
{
    const double r = norm(vector);
    const double value = erfc(decay * r) / r;
    const double slope = -(2 * decay / sqrt(PI) * exp(-decay * decay * r * r) + value) / r;
    for (int x = 0; x < 3; x++)
        gradient[x] += factor * slope * vector[x] / r;
    return factor * value;
}

static double gaussian_width(const test_system *system, int atom)
{
    return system_metal_of(system, atom).gaussian_width;
}

/* All of M_ij but the waves in three dimensions; adds its gradient by the position of atom i. */
static double real_space_entry(const ewald *sum, int i, int j, double gradient[3])
{
    const test_system *system = sum->system;
    const double k = LEYDEN_COULOMB_CONSTANT;
    const double width = hypot(gaussian_width(system, i), gaussian_width(system, j));
    const double background = -k * PI / (box_volume(system->box) * sum->splitting * sum->splitting);
    double entry = system->boundary == LEYDEN_BOUNDARY_SLAB ? sheet_potential(sum, i, j, gradient)
                                                            : background;

    /* An atom with itself and a replaced pair lose their nearest image, from the waves too. */
    double skipped_distance = -1;
    if (i == j || sum->replaced[(int64_t)i * system->num_atoms + j] & LEYDEN_PAIR_COULOMB) {
        double vector[3];
        skipped_distance = nearest_image(system, i, j, vector) + 1e-9;
        special_pair_vector(system, i, j, vector);
        entry += smooth_potential(-k, sum->splitting, vector, gradient);
    }
    if (i == j && width > 0)
        entry += 2 * k / (sqrt(2 * PI) * gaussian_width(system, i));

    image_list images;
    find_images(system, i, j, sum->reach, &images);
    for (int n = 0; n < images.count; n++) {
        if (norm(images.vectors[n]) <= skipped_distance)
            continue;
        entry += screened_potential(k, sum->splitting, images.vectors[n], gradient);
        if (width > 0)
            entry += screened_potential(-k, 1 / width, images.vectors[n], gradient);
    }
    return entry;
}

/* Gives each atom's phase factor, and the structure factor of the charges. */
static void expand_wave(const test_system *system, const wave *k, const double *charges,
                        double (*phases)[2], double structure[2])
{
    structure[0] = structure[1] = 0;
    for (int i = 0; i < system->num_atoms; i++) {
        const double angle = dot(k->vector, system->positions[i]);
        phases[i][0] = cos(angle);
        phases[i][1] = sin(angle);
        structure[0] += charges[i] * phases[i][0];
        structure[1] += charges[i] * phases[i][1];
    }
}

/* In both of these the electrode atoms' charges are zero. */
static void add_real_space_equations(const ewald *sum, const double *charges,
                                     const charge_equations *equations)
{
    const test_system *system = sum->system;
    double unused[3] = {0};
    for (int a = 0; a < equations->count; a++) {
        const int i = equations->atoms[a];
        double *row = charge_equation(equations, a);
        for (int b = 0; b < equations->count; b++)
            row[b] += real_space_entry(sum, i, equations->atoms[b], unused);
        double *right = &row[equations->size];
        for (int j = 0; j < system->num_atoms; j++)
            if (charges[j] != 0)
                *right -= charges[j] * real_space_entry(sum, i, j, unused);
    }
}

static void add_wave_equations(const ewald *sum, const double *charges,
                               const charge_equations *equations)
{
    double(*phases)[2] = allocate_zeros(sum->system->num_atoms, sizeof *phases);
    for (int n = 0; n < sum->num_waves; n++) {
        const wave *k = &sum->waves[n];
        double structure[2];
        expand_wave(sum->system, k, charges, phases, structure);
        for (int a = 0; a < equations->count; a++) {
            const double cosine = k->weight * phases[equations->atoms[a]][0];
            const double sine = k->weight * phases[equations->atoms[a]][1];
            double *row = charge_equation(equations, a);
            for (int b = 0; b < equations->count; b++)
                row[b] +=
                    cosine * phases[equations->atoms[b]][0] + sine * phases[equations->atoms[b]][1];
            row[equations->size] -= cosine * structure[0] + sine * structure[1];
        }
    }
    free(phases);
}

static void solve_charges(const ewald *sum, results *exact)
{
    charge_equations equations = charge_equations_create(sum->system, exact->charges);
    add_real_space_equations(sum, exact->charges, &equations);
    add_wave_equations(sum, exact->charges, &equations);
    charge_equations_solve(&equations, sum->system, exact);
    charge_equations_destroy(&equations);
}

static void add_real_space(const ewald *sum, results *exact)
{
    for (int i = 0; i < exact->num_atoms; i++)
        for (int j = 0; j <= i; j++) {
            const double product = exact->charges[i] * exact->charges[j] * (i == j ? 0.5 : 1);
            double gradient[3] = {0};
            const double entry = real_space_entry(sum, i, j, gradient);
            exact->energies[LEYDEN_TERM_COULOMB] += product * entry;
            exact->potentials[i] += exact->charges[j] * entry;
            if (j != i)
                exact->potentials[j] += exact->charges[i] * entry;
            for (int x = 0; x < 3; x++) {
                exact->forces[i][x] -= product * gradient[x];
                exact->forces[j][x] += product * gradient[x];
            }
        }
}

static void add_waves(const ewald *sum, results *exact)
{
    double(*phases)[2] = allocate_zeros(exact->num_atoms, sizeof *phases);
    for (int n = 0; n < sum->num_waves; n++) {
        const wave *k = &sum->waves[n];
        double structure[2];
        expand_wave(sum->system, k, exact->charges, phases, structure);
        exact->energies[LEYDEN_TERM_COULOMB] +=
            k->weight / 2 * (structure[0] * structure[0] + structure[1] * structure[1]);
        for (int i = 0; i < exact->num_atoms; i++) {
            exact->potentials[i] +=
                k->weight * (phases[i][0] * structure[0] + phases[i][1] * structure[1]);
            const double push = k->weight * exact->charges[i] *
                                (phases[i][1] * structure[0] - phases[i][0] * structure[1]);
            for (int x = 0; x < 3; x++)
                exact->forces[i][x] += push * k->vector[x];
        }
    }
    free(phases);
}

void add_ewald_sum(const test_system *system, const unsigned char *replaced, results *exact)
{
    const bool converged = system->pme_splitting == 0;
    const bool is_slab = system->boundary == LEYDEN_BOUNDARY_SLAB;
    const double splitting = is_slab ? SLAB_SPLITTING : DEFAULT_SPLITTING;
    ewald sum = {
        .system = system,
        .replaced = replaced,
        .splitting = converged ? splitting : system->pme_splitting,
        .reach = converged ? DECAY / splitting : system->cutoff,
    };
    if (is_slab)
        list_planar_waves(&sum);
    else
        list_waves(&sum);
    if (system->num_electrodes > 0 && !system->keeps_charges)
        solve_charges(&sum, exact);
    add_real_space(&sum, exact);
    add_waves(&sum, exact);
    /* The potentials are still those of this sum alone. */
    for (int i = 0; i < exact->num_atoms; i++)
        exact->atom_energies[i] += exact->charges[i] * exact->potentials[i] / 2;
    free(sum.planar_waves);
    free(sum.waves);
}
