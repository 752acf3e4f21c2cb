/* A plain Ewald sum with Gaussian electrodes. The Coulomb energy is half of q M q, where M has a
 * real-space part, summed over images, and a reciprocal part, summed over waves. */
#include "ewald_sum.h"

#include "allocation.h"
#include "geometry.h"

#include <stdlib.h>

/* Both sums end where their Gaussian has fallen to exp(-DECAY^2), or 6e-10. */
static const double DECAY = 4.6;
/* 1/nm; balances the two sums in boxes of a few nm. */
static const double DEFAULT_SPLITTING = 2.5;

/* Stands for the waves k and -k, and adds weight cos(k . r_ij) to M_ij. */
typedef struct wave {
    double vector[3];
    double weight;
} wave;

typedef struct ewald {
    const test_system *system;
    const unsigned char *replaced;
    double splitting, reach;
    int num_waves;
    wave *waves;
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
    const int electrode = system->electrode_of[atom];
    return electrode == NO_ELECTRODE ? 0 : system->electrodes[electrode].gaussian_width;
}

/* All of M_ij but the waves; adds its gradient by the position of atom i. */
static double real_space_entry(const ewald *sum, int i, int j, double gradient[3])
{
    const test_system *system = sum->system;
    const double k = LEYDEN_COULOMB_CONSTANT;
    const double width = hypot(gaussian_width(system, i), gaussian_width(system, j));
    const double background = -k * PI / (box_volume(system->box) * sum->splitting * sum->splitting);
    double entry = background;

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

/* Row a is for atoms[a]. Each row has count + 2 entries: one for each electrode atom, one for the
 * multiplier that holds the total charge, and the right-hand side. */
typedef struct charge_equations {
    int count;
    int *atoms;
    double *entries;
} charge_equations;

static double *row_of(const charge_equations *equations, int a)
{
    return &equations->entries[(int64_t)a * (equations->count + 2)];
}

/* In both of these the electrode atoms' charges are zero. */
static void add_real_space_equations(const ewald *sum, const double *charges,
                                     const charge_equations *equations)
{
    const test_system *system = sum->system;
    double unused[3] = {0};
    for (int a = 0; a < equations->count; a++) {
        const int i = equations->atoms[a];
        const test_electrode *electrode = &system->electrodes[system->electrode_of[i]];
        double *row = row_of(equations, a);
        for (int b = 0; b < equations->count; b++)
            row[b] += real_space_entry(sum, i, equations->atoms[b], unused);
        row[a] += 4 * PI * LEYDEN_COULOMB_CONSTANT * electrode->thomas_fermi_scale;
        double *right = &row[equations->count + 1];
        *right += electrode->potential + dot(system->positions[i], system->field);
        for (int j = 0; j < system->num_atoms; j++)
            if (charges[j] != 0)
                *right -= charges[j] * real_space_entry(sum, i, j, unused);
    }
}

static void add_wave_equations(const ewald *sum, const double *charges,
                               const charge_equations *equations)
{
    double(*phases)[2] = allocate_zeros(sum->system->num_atoms, sizeof *phases);
    for (const wave *k = sum->waves; k < sum->waves + sum->num_waves; k++) {
        double structure[2];
        expand_wave(sum->system, k, charges, phases, structure);
        for (int a = 0; a < equations->count; a++) {
            const double cosine = k->weight * phases[equations->atoms[a]][0];
            const double sine = k->weight * phases[equations->atoms[a]][1];
            double *row = row_of(equations, a);
            for (int b = 0; b < equations->count; b++)
                row[b] +=
                    cosine * phases[equations->atoms[b]][0] + sine * phases[equations->atoms[b]][1];
            row[equations->count + 1] -= cosine * structure[0] + sine * structure[1];
        }
    }
    free(phases);
}

static void add_total_charge_equation(const test_system *system, const double *charges,
                                      const charge_equations *equations)
{
    const int count = equations->count;
    double *last = row_of(equations, count);
    if (system->total_charge_is_free) {
        last[count] = 1;
        return;
    }
    for (int a = 0; a < count; a++)
        last[a] = row_of(equations, a)[count] = 1;
    last[count + 1] = system->total_charge;
    for (int i = 0; i < system->num_atoms; i++)
        last[count + 1] -= charges[i];
}

/* Gauss-Jordan elimination with row pivoting, which leaves a diagonal system. */
static void eliminate(const charge_equations *equations)
{
    const int size = equations->count + 1;
    for (int column = 0; column < size; column++) {
        double *pivot = row_of(equations, column);
        double *largest = pivot;
        for (int a = column + 1; a < size; a++)
            if (fabs(row_of(equations, a)[column]) > fabs(largest[column]))
                largest = row_of(equations, a);
        for (int b = column; b <= size; b++) {
            const double entry = pivot[b];
            pivot[b] = largest[b];
            largest[b] = entry;
        }
        for (int a = 0; a < size; a++) {
            double *row = row_of(equations, a);
            const double factor = a == column ? 0 : row[column] / pivot[column];
            for (int b = column; b <= size; b++)
                row[b] -= factor * pivot[b];
        }
    }
}

static void solve_charges(const ewald *sum, double *charges)
{
    const test_system *system = sum->system;
    charge_equations equations = {.atoms = allocate_zeros(system->num_atoms, sizeof(int))};
    for (int i = 0; i < system->num_atoms; i++)
        if (system->electrode_of[i] != NO_ELECTRODE) {
            equations.atoms[equations.count++] = i;
            charges[i] = 0;
        }
    const int64_t count = equations.count;
    equations.entries = allocate_zeros((count + 1) * (count + 2), sizeof(double));
    add_real_space_equations(sum, charges, &equations);
    add_wave_equations(sum, charges, &equations);
    add_total_charge_equation(system, charges, &equations);
    eliminate(&equations);
    for (int a = 0; a < count; a++)
        charges[equations.atoms[a]] = row_of(&equations, a)[count + 1] / row_of(&equations, a)[a];
    free(equations.entries);
    free(equations.atoms);
}

static void add_real_space(const ewald *sum, results *exact)
{
    for (int i = 0; i < exact->num_atoms; i++)
        for (int j = 0; j <= i; j++) {
            const double product = exact->charges[i] * exact->charges[j] * (i == j ? 0.5 : 1);
            double gradient[3] = {0};
            exact->energies[LEYDEN_TERM_COULOMB] += product * real_space_entry(sum, i, j, gradient);
            for (int x = 0; x < 3; x++) {
                exact->forces[i][x] -= product * gradient[x];
                exact->forces[j][x] += product * gradient[x];
            }
        }
}

static void add_waves(const ewald *sum, results *exact)
{
    double(*phases)[2] = allocate_zeros(exact->num_atoms, sizeof *phases);
    for (const wave *k = sum->waves; k < sum->waves + sum->num_waves; k++) {
        double structure[2];
        expand_wave(sum->system, k, exact->charges, phases, structure);
        exact->energies[LEYDEN_TERM_COULOMB] +=
            k->weight / 2 * (structure[0] * structure[0] + structure[1] * structure[1]);
        for (int i = 0; i < exact->num_atoms; i++) {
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
    ewald sum = {
        .system = system,
        .replaced = replaced,
        .splitting = converged ? DEFAULT_SPLITTING : system->pme_splitting,
        .reach = converged ? DECAY / DEFAULT_SPLITTING : system->cutoff,
    };
    list_waves(&sum);
    if (system->num_electrodes > 0)
        solve_charges(&sum, exact->charges);
    add_real_space(&sum, exact);
    add_waves(&sum, exact);
    free(sum.waves);
}
