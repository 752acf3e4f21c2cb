/* Seeded motion about a configuration, as fast as that of water at 300 K in steps of 2 fs.
 *
 * An atom's displacement is a sum of circular motions. Three are long shear waves, which carry
 * atoms far enough to outdate a neighbour list and yet carry neighbours together. The fourth is a
 * small, fast rattle of the atom's own, like a libration. The distance d of two atoms changes by
 *     3 WAVE_RADIUS (2 pi / MIN_WAVELENGTH + 1 / FADE_DISTANCE) d + 2 RATTLE_RADIUS
 * at most, which is 0.35 d + 0.015 nm. */
#include "cli/bench/thermal_motion.h"

#include "cli/job.h"
#include "orientation.h"

#include <math.h>
#include <stdlib.h>

enum { NUM_WAVES = 3, NUM_CIRCLES = NUM_WAVES + 1, NUM_RATTLE_FREQUENCIES = 16 };

static const double TIME_STEP = 0.002;      /* ps */
static const double WAVE_RADIUS = 0.045;    /* nm */
static const double MIN_WAVELENGTH = 4;     /* nm; a narrower box moves as a whole */
static const double FADE_DISTANCE = 1;      /* nm, over which waves die out towards an electrode */
static const double RATTLE_RADIUS = 0.0075; /* nm */

/* Radians/ps. They give a root mean square speed of 1.7 nm/ps, near that of rigid water's atoms. */
static const double wave_frequencies[NUM_WAVES] = {14.1, 17.3, 20.9};
static double rattle_frequency(int index)
{
    return 100 + 4.3 * index;
}

typedef struct {
    double centre[3];
    double cosine[NUM_CIRCLES][3]; /* nm; what the cosine and the sine of each phase multiply */
    double sine[NUM_CIRCLES][3];
} atom_path;

struct thermal_motion {
    const int *ids;
    int count;
    atom_path *paths;
};

/* Uniform in [0, 1), and a function of its arguments alone: the finaliser of SplitMix64. */
static double random_fraction(int atom, int draw)
{
    uint64_t bits = (4 * (uint64_t)atom + (uint64_t)draw + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

/* Sets a circle in the plane of two orthonormal vectors. */
static void set_circle(atom_path *path, int circle, const double u[3], const double v[3],
                       double radius, double phase)
{
    const double c = radius * cos(phase);
    const double s = radius * sin(phase);
    for (int axis = 0; axis < 3; axis++) {
        path->cosine[circle][axis] = c * u[axis] + s * v[axis];
        path->sine[circle][axis] = c * v[axis] - s * u[axis];
    }
}

static void set_rattle(atom_path *path, int atom)
{
    const double cos_polar = 2 * random_fraction(atom, 0) - 1;
    const double sin_polar = sqrt(1 - cos_polar * cos_polar);
    const double azimuth = 2 * M_PI * random_fraction(atom, 1);
    const double u[3] = {cos_polar * cos(azimuth), cos_polar * sin(azimuth), -sin_polar};
    const double v[3] = {-sin(azimuth), cos(azimuth), 0};
    set_circle(path, NUM_WAVES, u, v, RATTLE_RADIUS, 2 * M_PI * random_fraction(atom, 2));
}

/* One along each axis. In a periodic box they are vectors of the reciprocal lattice. */
static void choose_wave_vectors(const leyden_model *model, double vectors[NUM_WAVES][3])
{
    const double cube[9] = {MIN_WAVELENGTH, 0, 0, 0, MIN_WAVELENGTH, 0, 0, 0, MIN_WAVELENGTH};
    const bool periodic = leyden_model_is_periodic(model) && leyden_model_box(model);
    double widths[3];
    reciprocal_vectors(periodic ? leyden_model_box(model) : cube, vectors, widths);
    for (int wave = 0; wave < NUM_WAVES; wave++)
        for (int axis = 0; axis < 3; axis++)
            vectors[wave][axis] *= 2 * M_PI * floor(widths[wave] / MIN_WAVELENGTH);
}

static void set_paths(thermal_motion *motion, const leyden_model *model, const double *distances)
{
    static const double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double vectors[NUM_WAVES][3];
    choose_wave_vectors(model, vectors);
    for (int i = 0; i < motion->count; i++) {
        const int atom = motion->ids[i];
        const double *r = leyden_model_positions(model) + 3 * (size_t)atom;
        atom_path *path = &motion->paths[i];
        for (int axis = 0; axis < 3; axis++)
            path->centre[axis] = r[axis];
        if (distances[i] == 0)
            continue;
        for (int wave = 0; wave < NUM_WAVES; wave++) {
            const double *k = vectors[wave];
            set_circle(path, wave, axes[(wave + 1) % 3], axes[(wave + 2) % 3],
                       WAVE_RADIUS * distances[i] / FADE_DISTANCE,
                       k[0] * r[0] + k[1] * r[1] + k[2] * r[2]);
        }
        set_rattle(path, atom);
    }
}

thermal_motion *thermal_motion_create(const leyden_model *model, const int *ids, int count)
{
    thermal_motion *motion = allocate_array(1, sizeof *motion);
    atom_path *paths = allocate_array((size_t)count, sizeof *paths);
    double *distances = allocate_array((size_t)count, sizeof *distances);
    if (motion && paths && distances &&
        electrode_distances(model, ids, count, FADE_DISTANCE, distances)) {
        *motion = (thermal_motion){.ids = ids, .count = count, .paths = paths};
        set_paths(motion, model, distances);
    } else {
        free(paths);
        free(motion);
        motion = NULL;
    }
    free(distances);
    return motion;
}

void thermal_motion_positions(const thermal_motion *motion, int frame, double *positions)
{
    enum { NUM_FREQUENCIES = NUM_WAVES + NUM_RATTLE_FREQUENCIES };
    double cosines[NUM_FREQUENCIES];
    double sines[NUM_FREQUENCIES];
    for (int i = 0; i < NUM_FREQUENCIES; i++) {
        const double frequency =
            i < NUM_WAVES ? wave_frequencies[i] : rattle_frequency(i - NUM_WAVES);
        cosines[i] = cos(frequency * TIME_STEP * frame);
        sines[i] = sin(frequency * TIME_STEP * frame);
    }
    for (int i = 0; i < motion->count; i++) {
        const atom_path *path = &motion->paths[i];
        const int rattle = NUM_WAVES + motion->ids[i] % NUM_RATTLE_FREQUENCIES;
        for (int axis = 0; axis < 3; axis++) {
            double x = path->centre[axis];
            for (int circle = 0; circle < NUM_CIRCLES; circle++) {
                const int f = circle < NUM_WAVES ? circle : rattle;
                x += path->cosine[circle][axis] * cosines[f] + path->sine[circle][axis] * sines[f];
            }
            positions[3 * (size_t)i + (size_t)axis] = x;
        }
    }
}

void thermal_motion_destroy(thermal_motion *motion)
{
    if (motion)
        free(motion->paths);
    free(motion);
}
