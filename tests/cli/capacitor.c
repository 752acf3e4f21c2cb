/* The capacitor of config/ in the scratch folder: frames of it, and the program's results. */
#include "capacitor.h"

#include "../support/allocation.h"
#include "../support/assertions.h"
#include "json_values.h"

#include <stdio.h>
#include <stdlib.h>

static void write_record(FILE *file, const void *data, size_t size)
{
    const int32_t marker = (int32_t)size;
    fwrite(&marker, sizeof marker, 1, file);
    fwrite(data, size, 1, file);
    fwrite(&marker, sizeof marker, 1, file);
}

static void write_header(FILE *file, int num_frames)
{
    const struct {
        char kind[4];
        int32_t words[20];
    } header = {{'C', 'O', 'R', 'D'}, {[0] = num_frames, [2] = 1, [10] = 1, [19] = 24}};
    const struct {
        int32_t lines;
        char text[80];
    } title = {1, "capacitor"};
    const int32_t num_atoms = CAPACITOR_ATOMS;
    write_record(file, &header, sizeof header);
    write_record(file, &title, sizeof title);
    write_record(file, &num_atoms, sizeof num_atoms);
}

void write_capacitor_frames(const char *path, frame_motion motion, int first, int last)
{
    leyden_model *model = NULL;
    assert_success(leyden_model_read("system.xml", &model));
    assert_success(leyden_model_read_state(model, "state.xml"));
    const double *box = leyden_model_box(model);
    const double cell[6] = {10 * box[0], 0, 10 * box[4], 0, 0, 10 * box[8]};
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    write_header(file, last - first + 1);
    for (int frame = first; frame <= last; frame++) {
        write_record(file, cell, sizeof cell);
        for (int axis = 0; axis < 3; axis++) {
            float angstroms[CAPACITOR_ATOMS];
            for (int i = 0; i < CAPACITOR_ATOMS; i++) {
                double x = leyden_model_positions(model)[3 * i + axis];
                if (axis == 0 && i >= 2 * CAPACITOR_PLATE_ATOMS)
                    x += frame * (motion == LEAP ? 0.8 : 0.04);
                angstroms[i] = (float)(10 * (axis == 0 && motion == WRAPPED ? fmod(x, box[0]) : x));
            }
            if (motion == COLLIDE && frame == last)
                angstroms[CAPACITOR_ATOMS - 1] = angstroms[CAPACITOR_ATOMS - 2];
            write_record(file, angstroms, sizeof angstroms);
        }
    }
    ck_assert_int_eq(fclose(file), 0);
    leyden_model_destroy(model);
}

static double *read_values(const char *path, const char *key, int count)
{
    double *values = allocate_zeros(count, sizeof *values);
    json_t *json = read_json_file(path);
    numbers_of(json, key, count, values);
    json_decref(json);
    return values;
}

double results_differ_by(const char *path, int copies, const char *reference_path, const char *key)
{
    const int count = strcmp(key, "forces") == 0 ? 3 * CAPACITOR_ATOMS : CAPACITOR_ATOMS;
    double *values = read_values(path, key, copies * count);
    double *reference = read_values(reference_path, key, count);
    double difference = 0;
    double size = 0;
    for (int i = 0; i < copies * count; i++) {
        difference = hypot(difference, values[i] - reference[i % count]);
        size = hypot(size, reference[i % count]);
    }
    free(reference);
    free(values);
    return difference / size;
}
