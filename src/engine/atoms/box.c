/* Boxes, as kernels take them, and how far two differ. */
#include "engine/atoms/box.h"

#include "physics/periodic.h"

double_box make_box(const double vectors[9])
{
    const double *v = vectors;
    return (double_box){v[0],
                        v[3],
                        v[4],
                        v[6],
                        v[7],
                        v[8],
                        1 / v[0],
                        1 / v[4],
                        1 / v[8],
                        true,
                        v[3] != 0 || v[6] != 0 || v[7] != 0};
}

/* Leaves a tilt just past a half alone: a hexagonal cell must not flip with a file's rounding. */
static double excess_tilt(double tilt, double length)
{
    return fabs(tilt) > 0.501 * length ? rint(tilt / length) : 0;
}

double_box reduce_box(double_box box)
{
    box.bx -= excess_tilt(box.bx, box.ax) * box.ax;
    const double along_b = excess_tilt(box.cy, box.by);
    box.cx -= along_b * box.bx;
    box.cy -= along_b * box.by;
    box.cx -= excess_tilt(box.cx, box.ax) * box.ax;
    box.triclinic = box.bx != 0 || box.cx != 0 || box.cy != 0;
    return box;
}

double box_distance(const double_box *a, const double_box *b)
{
    const double differences[] = {a->ax - b->ax, a->bx - b->bx, a->by - b->by,
                                  a->cx - b->cx, a->cy - b->cy, a->cz - b->cz};
    double largest = 0;
    for (int i = 0; i < 6; i++)
        largest = fmax(largest, fabs(differences[i]));
    return largest;
}

double_box box_map(const double_box *from, const double_box *to)
{
    if (box_distance(from, to) == 0)
        return (double_box){.ax = 1, .by = 1, .cz = 1};
    const double_vector x =
        combine_vectors(to, fractional_coordinates(from, (double_vector){1, 0, 0}));
    const double_vector y =
        combine_vectors(to, fractional_coordinates(from, (double_vector){0, 1, 0}));
    const double_vector z =
        combine_vectors(to, fractional_coordinates(from, (double_vector){0, 0, 1}));
    return (double_box){.ax = x.x, .bx = y.x, .by = y.y, .cx = z.x, .cy = z.y, .cz = z.z};
}

double strain_of(const double_box *map)
{
    const double stretch = fmax(fabs(map->ax - 1), fmax(fabs(map->by - 1), fabs(map->cz - 1)));
    return stretch + sqrt(squared_length((double_vector){map->bx, map->cx, map->cy}));
}
