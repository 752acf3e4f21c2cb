/* The laws of LAMMPS's pair styles buck, born and morse. */
#include "io/lammps/styles.h"

#include <math.h>

static const char born_energy[] = "B * exp(offset - rate * r) + (D / r^2 - C) / r^6";
static const char *const born_constants[] = {"B", "offset", "rate", "C", "D", NULL};

/* A exp((sigma - r) / rho) - C / r^6 + D / r^8. B takes in all of exp(sigma / rho) that a float
 * safely holds, so the offset is zero, and costs nothing, for all but the steepest walls. */
static leyden_status derive_born(const double *coefficients, double *constants)
{
    const double rho = coefficients[1];
    if (!(rho > 0))
        return FAIL(LEYDEN_ERROR_FILE, "rho must be a positive number, not %g", rho);
    const double exponent = coefficients[2] / rho, folded = fmin(exponent, 30);
    constants[0] = coefficients[0] * exp(folded);
    constants[1] = exponent - folded;
    constants[2] = 1 / rho;
    constants[3] = coefficients[3];
    constants[4] = coefficients[4];
    return LEYDEN_SUCCESS;
}

/* A exp(-r / rho) - C / r^6 */
static leyden_status derive_buckingham(const double *coefficients, double *constants)
{
    return derive_born((const double[]){coefficients[0], coefficients[1], 0, coefficients[2], 0},
                       constants);
}

/* D0 [exp(-2 alpha (r - r0)) - 2 exp(-alpha (r - r0))] */
static leyden_status derive_morse(const double *coefficients, double *constants)
{
    constants[0] = coefficients[0];
    constants[1] = coefficients[1] * coefficients[2];
    constants[2] = coefficients[1];
    return LEYDEN_SUCCESS;
}

const pair_preset pair_presets[NUM_PRESETS] = {
    {"buckingham", "buck", (const char *const[]){"types", "A", "rho", "C", NULL}, born_energy,
     born_constants, derive_buckingham},
    {"born-mayer-huggins", "born",
     (const char *const[]){"types", "A", "rho", "sigma", "C", "D", NULL}, born_energy,
     born_constants, derive_born},
    {"morse", "morse", (const char *const[]){"types", "D0", "alpha", "r0", NULL},
     "D0 * x * (x - 2); x = exp(offset - rate * r)",
     (const char *const[]){"D0", "offset", "rate", NULL}, derive_morse},
};
