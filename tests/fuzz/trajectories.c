/* Targets that read a trajectory. Its content tells the format, so they differ in their seeds. */
#include "harness.h"

#include <math.h>

enum { MOST_ATOMS = 10000 };

static bool reads_to_the_end(const uint8_t *data, size_t size)
{
    static double positions[3 * MOST_ATOMS];
    leyden_trajectory *trajectory = NULL;
    if (leyden_trajectory_open(write_file("frames", data, size), &trajectory) != LEYDEN_SUCCESS)
        return false;
    const int num_atoms = leyden_trajectory_num_atoms(trajectory);
    EXPECT(num_atoms > 0);
    bool is_sound = num_atoms <= MOST_ATOMS;
    for (int found = 1; is_sound && found;) {
        double box[9] = {0};
        is_sound = leyden_trajectory_read(trajectory, box, positions, &found) == LEYDEN_SUCCESS;
        for (int i = 0; found && i < 3 * num_atoms; i++)
            EXPECT(isfinite(positions[i]));
        for (int i = 0; i < 9; i++)
            EXPECT(isfinite(box[i]));
    }
    leyden_trajectory_close(trajectory);
    return is_sound;
}

bool fuzz_dump(const uint8_t *data, size_t size)
{
    return reads_to_the_end(data, size);
}

bool fuzz_xyz(const uint8_t *data, size_t size)
{
    return reads_to_the_end(data, size);
}

bool fuzz_dcd(const uint8_t *data, size_t size)
{
    return reads_to_the_end(data, size);
}

bool fuzz_xtc(const uint8_t *data, size_t size)
{
    return reads_to_the_end(data, size);
}
