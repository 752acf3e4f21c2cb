/* The reciprocal lattice of a periodic box. */
#include "cli/analyze/reciprocal_lattice.h"

#include <math.h>
#include <stddef.h>

void reciprocal_vectors(const double box[9], double vectors[3][3], double widths[3])
{
    const double volume = box[0] * box[4] * box[8];
    for (size_t i = 0; i < 3; i++) {
        const double *u = &box[3 * ((i + 1) % 3)];
        const double *v = &box[3 * ((i + 2) % 3)];
        vectors[i][0] = (u[1] * v[2] - u[2] * v[1]) / volume;
        vectors[i][1] = (u[2] * v[0] - u[0] * v[2]) / volume;
        vectors[i][2] = (u[0] * v[1] - u[1] * v[0]) / volume;
        widths[i] = 1 / hypot(hypot(vectors[i][0], vectors[i][1]), vectors[i][2]);
    }
}
