/* Periodic images found by listing them all, whatever the box's tilt. */
#include "geometry.h"

#include <check.h>
#include <string.h>

void add_box_vectors(const double box[9], double a, double b, double c, double position[3])
{
    for (int x = 0; x < 3; x++)
        position[x] += a * box[x] + b * box[3 + x] + c * box[6 + x];
}

void wrap_position(const double box[9], double position[3], int image[3])
{
    for (int axis = 2; axis >= 0; axis--) {
        image[axis] = (int)floor(position[axis] / box[3 * axis + axis]);
        for (int x = 0; x < 3; x++)
            position[x] -= image[axis] * box[3 * axis + x];
    }
}

static void subtract_positions(const test_system *system, int i, int j, double vector[3])
{
    for (int x = 0; x < 3; x++)
        vector[x] = system->positions[i][x] - system->positions[j][x];
}

static void keep_if_within(const double vector[3], double radius, image_list *images)
{
    if (dot(vector, vector) >= radius * radius)
        return;
    if (images->count == MAX_IMAGES)
        ck_abort_msg("too many images within %g nm", radius);
    else
        memcpy(images->vectors[images->count++], vector, sizeof(double[3]));
}

/* The least n for which offset + n period is not below -radius. */
static int first_image(double offset, double period, double radius)
{
    return (int)ceil((-radius - offset) / period);
}

/* Only c changes z, and then only b changes y, so the loops cover the cube around the sphere. */
void find_images(const test_system *system, int i, int j, double radius, image_list *images)
{
    const double *box = system->box;
    double d[3];
    subtract_positions(system, i, j, d);
    images->count = 0;
    if (!system->periodic) {
        keep_if_within(d, radius, images);
        return;
    }
    for (int c = first_image(d[2], box[8], radius); d[2] + c * box[8] <= radius; c++) {
        if (c != 0 && system->boundary == LEYDEN_BOUNDARY_SLAB)
            continue;
        const double y = d[1] + c * box[7];
        for (int b = first_image(y, box[4], radius); y + b * box[4] <= radius; b++) {
            const double x = d[0] + c * box[6] + b * box[3];
            for (int a = first_image(x, box[0], radius); x + a * box[0] <= radius; a++) {
                const double vector[3] = {x + a * box[0], y + b * box[4], d[2] + c * box[8]};
                keep_if_within(vector, radius, images);
            }
        }
    }
}

int find_pair_images(const test_system *system, int i, int j, double radius, image_list *images)
{
    find_images(system, i, j, radius, images);
    if (i == j) { /* they come in order, so the first half are the opposites of the last */
        images->count /= 2;
        return -1;
    }
    int nearest = -1;
    for (int n = 0; n < images->count; n++)
        if (nearest < 0 || norm(images->vectors[n]) < norm(images->vectors[nearest]))
            nearest = n;
    return nearest;
}

double nearest_image(const test_system *system, int i, int j, double vector[3])
{
    /* A brick with these edges holds an image of every point. */
    const double brick[3] = {system->box[0], system->box[4], system->box[8]};
    image_list images;
    find_images(system, i, j, 0.501 * norm(brick), &images);
    subtract_positions(system, i, j, vector);
    for (int n = 0; n < images.count; n++)
        if (dot(images.vectors[n], images.vectors[n]) < dot(vector, vector))
            memcpy(vector, images.vectors[n], sizeof(double[3]));
    return norm(vector);
}

double special_pair_vector(const test_system *system, int i, int j, double vector[3])
{
    if (system->periodic_exceptions)
        return nearest_image(system, i, j, vector);
    subtract_positions(system, i, j, vector);
    return norm(vector);
}

void find_site(const test_system *system, const test_site *site, double position[3])
{
    memcpy(position, system->positions[site->parents[0]], sizeof(double[3]));
    for (int p = 1; p < site->num_parents; p++) {
        double arm[3];
        nearest_image(system, site->parents[p], site->parents[0], arm);
        for (int x = 0; x < 3; x++)
            position[x] += site->weights[p] * arm[x];
    }
}
