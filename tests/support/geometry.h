/* Vectors, and periodic images found by listing them all. */
#ifndef TESTS_SUPPORT_GEOMETRY_H
#define TESTS_SUPPORT_GEOMETRY_H

#include "system.h"

#include <math.h>

#define PI 3.14159265358979323846

enum { MAX_IMAGES = 512 };

typedef struct image_list {
    int count;
    double vectors[MAX_IMAGES][3];
} image_list;

static inline double dot(const double u[3], const double v[3])
{
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

static inline double norm(const double v[3])
{
    return sqrt(dot(v, v));
}

static inline double box_volume(const double box[9])
{
    return box[0] * box[4] * box[8];
}

/** Adds so many of each box vector to a position. */
void add_box_vectors(const double box[9], double a, double b, double c, double position[3]);

/** Moves a position into the box, and gives the image flags that lead back. */
void wrap_position(const double box[9], double position[3], int image[3]);

/** Lists each vector to atom i from an image of atom j that is shorter than the radius. */
void find_images(const test_system *system, int i, int j, double radius, image_list *images);

/** The same for atoms i >= j, with each pair of images once: an atom meets half of its own images,
 *  and not itself. Returns the index of the nearest image of another atom, or -1. */
int find_pair_images(const test_system *system, int i, int j, double radius, image_list *images);

/** Gives the shortest vector to atom i from an image of atom j, and returns its length. */
double nearest_image(const test_system *system, int i, int j, double vector[3]);

/** The same for a special pair, which may be told to ignore the box. */
double special_pair_vector(const test_system *system, int i, int j, double vector[3]);

/** Puts a site where its parents' images that are nearest to the first one say. */
void find_site(const test_system *system, const test_site *site, double position[3]);

#endif
