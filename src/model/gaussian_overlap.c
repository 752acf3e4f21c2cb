/* Gaussians that overlap can trade charge at almost no cost, in patterns that alternate from atom
 * to atom. Those patterns are local, so the matrix of a small cluster shows how soft they are. */
#include "model/gaussian_overlap.h"

#include "physics/electrodes.h"
#include "physics/periodic.h"

enum { CLUSTER_ATOMS = 48, SAMPLES = 8, BISECTIONS = 10 };

/* An eigenvalue below this share of the diagonal counts as zero. */
#define LEAST_EIGENVALUE 1e-12

typedef struct neighbourhood {
    int count, atoms[CLUSTER_ATOMS];
    double_vector offsets[CLUSTER_ATOMS]; /* from the centre, nearest first */
    double couplings[CLUSTER_ATOMS][CLUSTER_ATOMS];
} neighbourhood;

static void consider(neighbourhood *near, int atom, double_vector offset)
{
    int place = near->count;
    near->count += near->count < CLUSTER_ATOMS;
    for (; place > 0 && squared_length(near->offsets[place - 1]) > squared_length(offset); place--)
        if (place < CLUSTER_ATOMS) {
            near->atoms[place] = near->atoms[place - 1];
            near->offsets[place] = near->offsets[place - 1];
        }
    if (place < CLUSTER_ATOMS) {
        near->atoms[place] = atom;
        near->offsets[place] = offset;
    }
}

/* The cluster's matrix in open space, scaled to a diagonal of ones. */
static void find_couplings(const leyden_model *model, neighbourhood *near)
{
    for (int i = 0; i < near->count; i++)
        for (int j = 0; j < i; j++) {
            const atom_metal a = model_metal_of(model, near->atoms[i]),
                             b = model_metal_of(model, near->atoms[j]);
            const double r =
                sqrt(fmax(squared_length(difference(near->offsets[i], near->offsets[j])), 1e-30));
            near->couplings[i][j] = COULOMB_CONSTANT *
                                    erf(r / hypot(a.gaussian_width, b.gaussian_width)) / r /
                                    sqrt(metal_stiffness(&a) * metal_stiffness(&b));
        }
}

/* They are if the matrix less that bound has a Cholesky factor. LAPACK's bits would depend on its
 * threads. */
static bool eigenvalues_are_above(const neighbourhood *near, double bound)
{
    double factor[CLUSTER_ATOMS][CLUSTER_ATOMS];
    for (int i = 0; i < near->count; i++)
        for (int j = 0; j <= i; j++) {
            double rest = i == j ? 1 - bound : near->couplings[i][j];
            for (int k = 0; k < j; k++)
                rest -= factor[i][k] * factor[j][k];
            if (i == j && !(rest > 0))
                return false;
            factor[i][j] = i == j ? sqrt(rest) : rest / factor[j][j];
        }
    return true;
}

static int most_coupled_atom(const neighbourhood *near)
{
    int best = 0;
    double strongest = 0;
    for (int i = 0; i < near->count; i++)
        for (int j = 0; j < i; j++)
            if (near->couplings[i][j] > strongest) {
                strongest = near->couplings[i][j];
                best = i;
            }
    return near->atoms[best];
}

static gaussian_overlap overlap_near(const leyden_model *model, const double_box *box,
                                     const double *positions, int centre)
{
    neighbourhood near = {0};
    for (int index = 0; index < model->num_electrodes; index++)
        for (int i = 0; i < model->electrodes[index].count; i++) {
            const int atom = model->electrodes[index].atoms[i];
            consider(&near, atom,
                     minimum_image(box, difference(vector_at(positions, atom),
                                                   vector_at(positions, centre))));
        }
    find_couplings(model, &near);
    double low = LEAST_EIGENVALUE, high = 1;
    if (!eigenvalues_are_above(&near, low))
        return (gaussian_overlap){INFINITY, most_coupled_atom(&near)};
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = sqrt(low * high);
        *(eigenvalues_are_above(&near, middle) ? &low : &high) = middle;
    }
    return (gaussian_overlap){1 / high, most_coupled_atom(&near)};
}

gaussian_overlap estimate_overlap(const leyden_model *model, const double_box *box,
                                  const double *positions)
{
    gaussian_overlap worst = {1, 0};
    for (int index = 0; index < model->num_electrodes; index++) {
        const model_electrode *electrode = &model->electrodes[index];
        const int samples = electrode->count < SAMPLES ? electrode->count : SAMPLES;
        for (int64_t sample = 0; sample < samples; sample++) {
            const int atom = electrode->atoms[(2 * sample + 1) * electrode->count / samples / 2];
            const gaussian_overlap found = overlap_near(model, box, positions, atom);
            if (found.amplification > worst.amplification)
                worst = found;
        }
    }
    return worst;
}
