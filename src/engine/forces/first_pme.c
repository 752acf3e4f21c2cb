/* The Gaussian splitting, order and spacing that a matrix file of version 1 was built with. The
 * file holds only a hash of them, so this choice is a part of its format, and must never change. */
#include "engine/forces/pme_choice.h"

#include "engine/forces/splitting.h"
#include "physics/inline.h"

enum { WAVES = 64, REFERENCE_ORDER = 5 };

#define WAVE_STEP 0.2        /* in units of the splitting */
#define GRID_POINT_COST 10.0 /* of both transforms, in spline points spread and gathered */
#define TYPICAL_DENSITY 100  /* atoms per nm^3, for the cost alone */

/* The squared Ewald kernel, and that times k^2, integrated over the planes of constant k_x. */
typedef struct kernel_profile {
    double plain[WAVES], weighted[WAVES];
} kernel_profile;

static kernel_profile integrate_kernel(void)
{
    kernel_profile profile = {{0}, {0}};
    for (int i = 0; i < WAVES; i++) {
        for (int j = 0; j < WAVES; j++) {
            const double along = (i + 0.5) * WAVE_STEP, across = (j + 0.5) * WAVE_STEP;
            const double k2 = along * along + across * across;
            const double kernel = 4 * PI * exp(-k2 / 4) / k2;
            const double ring = 2 * PI * across * WAVE_STEP * kernel * kernel;
            profile.plain[i] += ring;
            profile.weighted[i] += ring * k2;
        }
    }
    return profile;
}

/* The squared error of the pair force, integrated over space, from the nearest aliases along each
 * axis. `mesh` is the splitting times the spacing. */
static double reciprocal_error(const kernel_profile *profile, double splitting, double mesh,
                               int order)
{
    double sum = 0;
    for (int i = 0; i < WAVES; i++) {
        const double wave = (i + 0.5) * WAVE_STEP;
        for (int side = -1; side <= 1; side += 2) {
            const double alias = wave + side * 2 * PI / mesh;
            const double share = fmin(pow(wave / alias, 2 * order), 1);
            sum += share * (2 * profile->weighted[i] +
                            fmax(alias * alias - wave * wave, 0) * profile->plain[i]);
        }
    }
    return splitting * 3 * 2 * sum * WAVE_STEP / pow(2 * PI, 3);
}

/* The same measure for the pairs beyond the cutoff (Kolafa and Perram). */
static double real_space_error(double splitting, double cutoff)
{
    return 4 * exp(-2 * pow(splitting * cutoff, 2)) / cutoff;
}

static double widest_mesh(const kernel_profile *profile, double splitting, int order, double budget)
{
    double fine = 1e-4, coarse = 1;
    for (int i = 0; i < 16; i++) {
        const double mesh = sqrt(fine * coarse);
        *(reciprocal_error(profile, splitting, mesh, order) <= budget ? &fine : &coarse) = mesh;
    }
    return fine;
}

pme_choice first_pme(const leyden_model *model, double tolerance)
{
    const kernel_profile profile = integrate_kernel();
    const double cutoff = model->cutoff, reference = sqrt(-log(2 * tolerance)) / cutoff;
    const double allowed =
        real_space_error(reference, cutoff) +
        reciprocal_error(&profile, reference, 1.5 * pow(tolerance, 0.2), REFERENCE_ORDER);
    const int transforms = model->num_electrodes > 0 ? 2 : 1;
    pme_choice best = {0};
    double least_cost = INFINITY;
    for (int order = MIN_SPLINE_ORDER; order <= MAX_SPLINE_ORDER; order++) {
        for (int step = 0; step <= 6; step++) {
            const double splitting = reference * (1 + 0.01 * step);
            const double budget = allowed - real_space_error(splitting, cutoff);
            const double spacing = widest_mesh(&profile, splitting, order, budget) / splitting;
            const double cost =
                TYPICAL_DENSITY * pow(order, 3) + transforms * GRID_POINT_COST / pow(spacing, 3);
            if (cost < least_cost) {
                least_cost = cost;
                best = (pme_choice){gaussian_splitting(splitting, cutoff), spacing, order};
            }
        }
    }
    return best;
}
