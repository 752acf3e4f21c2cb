/* Averages where each species is along z, how water points, and each electrode atom's charge. */
#include "cli/analyze/cell_structure.h"

#include "cli/job.h"
#include "cli/output/csv.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, DIGITS = 10 };

/* A rectangle with the sides a_x and b_y holds one image of each atom, even if the box leans. */
static void place_atom(const cell_averages *averages, const input_files *inputs,
                       electrode_atom *entry)
{
    const double *position = inputs->positions + 3 * (size_t)entry->atom, *box = inputs->box;
    const double z = z_of_fraction(averages, averages->heights[entry->atom]);
    const double along_c = round((position[2] - z) / box[8]);
    const double y = position[1] - along_c * box[7];
    const double along_b = floor((y - inputs->origin[1]) / box[4] + 1e-6);
    const double x = position[0] - along_c * box[6] - along_b * box[3];
    entry->position[0] = x - box[0] * floor((x - inputs->origin[0]) / box[0] + 1e-6);
    entry->position[1] = y - along_b * box[4];
    entry->position[2] = z;
}

static bool list_electrode_atoms(cell_structure *structure, const cell_averages *averages,
                                 const input_files *inputs)
{
    for (size_t axis = 0; axis < 2; axis++) {
        structure->corner[axis] = inputs->origin[axis];
        structure->sides[axis] = inputs->box[4 * axis];
    }
    for (int electrode = 0; electrode < leyden_model_num_electrodes(inputs->model); electrode++) {
        int count = 0;
        const int *atoms = leyden_model_electrode_atoms(inputs->model, electrode, &count);
        for (int i = 0; i < count; i++) {
            electrode_atom *entries =
                extend_array(structure->electrode_atoms, (size_t)structure->num_electrode_atoms,
                             sizeof *entries);
            if (!entries)
                return false;
            structure->electrode_atoms = entries;
            electrode_atom *entry = &entries[structure->num_electrode_atoms++];
            *entry = (electrode_atom){.electrode = electrode, .atom = atoms[i]};
            place_atom(averages, inputs, entry);
        }
    }
    return true;
}

static bool begin(cell_structure *structure, const cell_averages *averages,
                  const input_files *inputs, const solved_frame *frame)
{
    const size_t num_atoms = (size_t)leyden_model_num_atoms(inputs->model);
    const size_t num_bins = (size_t)averages->num_bins;
    structure->species_of = allocate_array(num_atoms, sizeof *structure->species_of);
    structure->bin_of = allocate_array(num_atoms, sizeof *structure->bin_of);
    structure->waters = allocate_array(num_atoms / 3, sizeof *structure->waters);
    if (!structure->species_of || !structure->bin_of || !structure->waters ||
        !find_waters(inputs, frame->positions, structure->waters, &structure->num_waters))
        return false;
    list_species(inputs->model, averages->widths, structure->waters, structure->num_waters,
                 &structure->species, structure->species_of);
    const size_t num_counts = num_bins * (size_t)structure->species.count;
    structure->counts = allocate_array(num_counts, sizeof *structure->counts);
    structure->water_bins = allocate_array(num_bins, sizeof *structure->water_bins);
    structure->sums = allocate_array(num_counts + 2 * num_bins, sizeof *structure->sums);
    return structure->counts && structure->water_bins && structure->sums &&
           list_electrode_atoms(structure, averages, inputs);
}

static int bin_of_height(const cell_averages *averages, const input_files *inputs, double height)
{
    if (leyden_model_boundary(inputs->model) != LEYDEN_BOUNDARY_SLAB)
        height -= floor(height);
    return (int)fmin(fmax(height * averages->num_bins, 0), averages->num_bins - 1);
}

static void find_bins(cell_structure *structure, const cell_averages *averages,
                      const input_files *inputs, const solved_frame *frame)
{
    for (int atom = 0; atom < leyden_model_num_atoms(inputs->model); atom++)
        structure->bin_of[atom] = bin_of_height(averages, inputs, averages->heights[atom]);
    /* The heights are the charges', and four-site water has its oxygen elsewhere. */
    for (int i = 0; i < structure->num_waters; i++) {
        const size_t oxygen = (size_t)structure->waters[i].oxygen, z = 3 * oxygen + 2;
        const double offset = (inputs->positions[z] - frame->positions[z]) / inputs->box[8];
        structure->bin_of[oxygen] =
            bin_of_height(averages, inputs, averages->heights[oxygen] + (offset - round(offset)));
    }
}

bool cell_structure_add(cell_structure *structure, const cell_averages *averages,
                        const input_files *inputs, const solved_frame *frame)
{
    if (averages->num_frames == 1 && !begin(structure, averages, inputs, frame))
        return false;
    find_bins(structure, averages, inputs, frame);
    const size_t num_bins = (size_t)averages->num_bins;
    const size_t num_counts = num_bins * (size_t)structure->species.count;
    double *counts = structure->sums, *waters = counts + num_counts, *cosines = waters + num_bins;
    memset(counts, 0, (num_counts + 2 * num_bins) * sizeof *counts);
    for (int atom = 0; atom < leyden_model_num_atoms(inputs->model); atom++)
        counts[structure->bin_of[atom] * structure->species.count + structure->species_of[atom]]++;
    for (int i = 0; i < structure->num_waters; i++) {
        const int bin = structure->bin_of[structure->waters[i].oxygen];
        waters[bin]++;
        cosines[bin] += water_cosine(inputs, &structure->waters[i]);
    }

    for (size_t i = 0; i < num_counts; i++)
        block_average_add(&structure->counts[i], counts[i]);
    for (size_t bin = 0; structure->num_waters > 0 && bin < num_bins; bin++) {
        block_average_add(&structure->water_bins[bin].count, waters[bin]);
        block_average_add(&structure->water_bins[bin].cosines, cosines[bin]);
        block_average_add(&structure->water_bins[bin].both, waters[bin] + cosines[bin]);
    }
    for (int i = 0; i < structure->num_electrode_atoms; i++) {
        electrode_atom *entry = &structure->electrode_atoms[i];
        block_average_add(&entry->charge, frame->charges[entry->atom]);
    }
    return true;
}

estimate number_density(const cell_structure *structure, const cell_averages *averages, int species,
                        int bin)
{
    return scale_estimate(
        block_average_result(&structure->counts[bin * structure->species.count + species]),
        averages->num_bins / (averages->area * averages->height));
}

/* The mean is c = <S>/<N>, and its error that of (S - cN)/<N>. At each length of blocks,
 * var(S - cN) = (1 + c) var(S) + c (1 + c) var(N) - c var(S + N). */
estimate water_orientation(const cell_structure *structure, int bin)
{
    const water_bin *water = &structure->water_bins[bin];
    const double count = water->count.levels[0].mean;
    if (!(count > 0))
        return (estimate){NAN, NAN, false};
    const double mean = water->cosines.levels[0].mean / count;
    block_average residual = water->cosines;
    for (int l = 0; l < NUM_BLOCK_LEVELS; l++) {
        double *squares = &residual.levels[l].squared_deviations;
        *squares = fmax((1 + mean) * (*squares + mean * water->count.levels[l].squared_deviations) -
                            mean * water->both.levels[l].squared_deviations,
                        0);
    }
    estimate result = scale_estimate(block_average_result(&residual), 1 / count);
    if (count * (double)water->count.levels[0].count < 1.5)
        result.error = NAN; /* one molecule, once */
    return result;
}

void cell_structure_free(cell_structure *structure)
{
    free(structure->electrode_atoms);
    free(structure->sums);
    free(structure->water_bins);
    free(structure->counts);
    free(structure->waters);
    free(structure->bin_of);
    free(structure->species_of);
}

void write_density_csv(const cell_structure *structure, const cell_averages *averages, FILE *stream)
{
    const int count = structure->species.count;
    fputs("z (nm)", stream);
    for (int i = 0; i < 2 * count; i++) {
        char heading[SPECIES_NAME_SIZE + 16];
        snprintf(heading, sizeof heading, "%s%s (1/nm^3)", structure->species.names[i % count],
                 i < count ? "" : " error");
        csv_add_text(stream, heading);
    }
    fputs(structure->num_waters > 0 ? ",water cosine,water cosine error" : "", stream);
    fputs(",format_version\n", stream);
    for (int bin = 0; bin < averages->num_bins; bin++) {
        fprintf(stream, "%.*g", DIGITS, z_of_fraction(averages, (bin + 0.5) / averages->num_bins));
        for (int i = 0; i < 2 * count; i++) {
            const estimate density = number_density(structure, averages, i % count, bin);
            csv_add_number(stream, i < count ? density.value : density.error, DIGITS);
        }
        if (structure->num_waters > 0) {
            const estimate cosine = water_orientation(structure, bin);
            csv_add_estimate(stream, cosine, DIGITS);
        }
        fprintf(stream, ",%d\n", FORMAT_VERSION);
    }
}

void write_electrode_atoms_csv(const leyden_model *model, const cell_structure *structure,
                               FILE *stream)
{
    fputs("id,electrode,x (nm),y (nm),z (nm),charge (e),charge error (e),format_version\n", stream);
    for (int i = 0; i < structure->num_electrode_atoms; i++) {
        const electrode_atom *entry = &structure->electrode_atoms[i];
        const estimate charge = block_average_result(&entry->charge);
        fprintf(stream, "%" PRId64, leyden_model_file_id(model, entry->atom));
        csv_add_text(stream, leyden_model_electrode_name(model, entry->electrode));
        for (int axis = 0; axis < 3; axis++)
            csv_add_number(stream, entry->position[axis], DIGITS);
        csv_add_estimate(stream, charge, DIGITS);
        fprintf(stream, ",%d\n", FORMAT_VERSION);
    }
}
