/* The reciprocal lattice of a periodic box. */
#ifndef LEYDEN_CLI_ANALYZE_RECIPROCAL_LATTICE_H
#define LEYDEN_CLI_ANALYZE_RECIPROCAL_LATTICE_H

/* The vectors whose dot products with a position are its fractions of a, b and c, in 1/nm, and the
 * distances between the box's opposite faces, in nm. */
void reciprocal_vectors(const double box[9], double vectors[3][3], double widths[3]);

#endif
