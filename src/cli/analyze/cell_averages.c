/* What analyze averages over the frames: the profiles along z, and each electrode's state. */
#include "cli/analyze/cell_averages.h"

#include "cli/job.h"

#include <math.h>
#include <stdlib.h>

/* nm. It resolves an electrode atom's Gaussian, and the layers of a liquid. */
static const double DEFAULT_BIN_WIDTH = 0.02;
enum { MAX_DEFAULT_BINS = 2000 };

static bool take_given_bulk(const input_files *inputs, double bottom, cell_averages *averages)
{
    const command_line *arguments = inputs->arguments;
    const double height = inputs->box[8];
    for (int i = 0; i < 2; i++)
        averages->bulk[i] = (arguments->bulk[i] - bottom) / height;
    /* A finite field's cell may start elsewhere than its box, whose images are the same place. */
    if (leyden_model_boundary(inputs->model) == LEYDEN_BOUNDARY_FINITE_FIELD &&
        fabs(bottom - inputs->origin[2]) > 1e-6 * height) {
        const double images = floor(averages->bulk[0] + 1e-6);
        averages->bulk[0] -= images;
        averages->bulk[1] -= images;
    }
    return (averages->bulk[0] > -1e-6 && averages->bulk[1] < 1 + 1e-6) ||
           FAILURE("--bulk %g:%g is not within the box, whose z goes from %g to %g nm",
                   arguments->bulk[0], arguments->bulk[1], bottom, bottom + height);
}

bool cell_averages_create(const command_line *arguments, const input_files *inputs,
                          cell_averages *averages)
{
    const leyden_model *model = inputs->model;
    const size_t num_atoms = (size_t)leyden_model_num_atoms(model);
    const int num_electrodes = leyden_model_num_electrodes(model);
    *averages = (cell_averages){.num_bins = arguments->bins};
    if (!leyden_model_is_periodic(model) || !(inputs->box[8] > 0))
        return FAILURE("a profile needs a box that is periodic along x and y, and %s has none",
                       arguments->system);
    if (averages->num_bins == 0)
        averages->num_bins =
            (int)fmin(fmax(round(inputs->box[8] / DEFAULT_BIN_WIDTH), 2), MAX_DEFAULT_BINS);
    averages->profiles = allocate_array((size_t)averages->num_bins, sizeof *averages->profiles);
    averages->electrodes = allocate_array((size_t)num_electrodes, sizeof *averages->electrodes);
    averages->spans = allocate_array((size_t)num_electrodes, sizeof *averages->spans);
    averages->heights = allocate_array(num_atoms, sizeof *averages->heights);
    averages->widths = allocate_array(num_atoms, sizeof *averages->widths);
    averages->sheets = allocate_array(num_atoms, sizeof *averages->sheets);
    averages->bins = allocate_array((size_t)averages->num_bins, sizeof *averages->bins);
    if (!averages->profiles || !averages->electrodes || !averages->spans || !averages->heights ||
        !averages->widths || !averages->sheets || !averages->bins)
        return false;
    for (int electrode = 0; electrode < num_electrodes; electrode++) {
        int count = 0;
        const int *atoms = leyden_model_electrode_atoms(model, electrode, &count);
        for (int i = 0; i < count; i++)
            averages->widths[atoms[i]] = leyden_model_gaussian_width(model, atoms[i]);
    }
    return true;
}

static double find_bottom(cell_averages *averages, const input_files *inputs,
                          const solved_frame *frame)
{
    const leyden_model *model = inputs->model;
    if (leyden_model_boundary(model) == LEYDEN_BOUNDARY_PERIODIC)
        return inputs->origin[2];
    const int *atoms = leyden_model_electrode_atoms(model, 0, NULL);
    return follow_bottom(&averages->track, &(cell_frame){.num_atoms = leyden_model_num_atoms(model),
                                                         .positions = frame->positions,
                                                         .anchor = atoms ? atoms[0] : -1,
                                                         .origin = inputs->origin[2],
                                                         .height = inputs->box[8],
                                                         .boundary = frame->boundary,
                                                         .is_slab = leyden_model_boundary(model) ==
                                                                    LEYDEN_BOUNDARY_SLAB});
}

static sheet_stack stack_charges(cell_averages *averages, const input_files *inputs,
                                 const solved_frame *frame, double bottom)
{
    sheet_stack stack = {.area = inputs->box[0] * inputs->box[4],
                         .height = inputs->box[8],
                         .is_periodic =
                             leyden_model_boundary(inputs->model) != LEYDEN_BOUNDARY_SLAB,
                         .field = frame->field,
                         .count = leyden_model_num_atoms(inputs->model),
                         .sheets = averages->sheets};
    for (int atom = 0; atom < stack.count; atom++) {
        double height = (frame->positions[3 * (size_t)atom + 2] - bottom) / stack.height;
        if (stack.is_periodic)
            height -= floor(height);
        averages->heights[atom] = height;
        stack.sheets[atom] =
            (charge_sheet){height * stack.height, frame->charges[atom], averages->widths[atom]};
    }
    sheets_sort(&stack);
    return stack;
}

static bool lay_out(cell_averages *averages, const input_files *inputs, const sheet_stack *stack,
                    double bottom)
{
    const leyden_model *model = inputs->model;
    for (int i = 0; i < leyden_model_num_electrodes(model); i++)
        averages->spans[i] = find_electrode_span(model, i, averages->heights);
    /* A field's potential jumps at the boundary, so no mean may be taken across it. */
    const bool wraps =
        leyden_model_boundary(model) == LEYDEN_BOUNDARY_PERIODIC && stack->field == 0;
    if (inputs->arguments->bulk[0] < inputs->arguments->bulk[1])
        return take_given_bulk(inputs, bottom, averages);
    return find_bulk(model, averages->spans, averages->heights, wraps, averages->bulk);
}

bool cell_averages_add(cell_averages *averages, const input_files *inputs,
                       const solved_frame *frame)
{
    const double bottom = find_bottom(averages, inputs, frame);
    const sheet_stack stack = stack_charges(averages, inputs, frame, bottom);
    if (averages->num_frames == 0 && !lay_out(averages, inputs, &stack, bottom))
        return false;
    averages->num_frames++;
    averages->area += (stack.area - averages->area) / averages->num_frames;
    averages->height += (stack.height - averages->height) / averages->num_frames;
    averages->bottom += (bottom - averages->bottom) / averages->num_frames;

    const double bulk = sheets_mean_potential(&stack, averages->bulk[0] * stack.height,
                                              averages->bulk[1] * stack.height);
    sheets_profile(&stack, averages->num_bins, averages->bins);
    for (int i = 0; i < averages->num_bins; i++) {
        const profile_bin *bin = &averages->bins[i];
        block_average *profiles = averages->profiles[i];
        block_average_add(&profiles[ELECTROLYTE_DENSITY], bin->point_density);
        block_average_add(&profiles[ELECTRODE_DENSITY], bin->gaussian_density);
        block_average_add(&profiles[TOTAL_DENSITY], bin->point_density + bin->gaussian_density);
        block_average_add(&profiles[POTENTIAL], bin->potential - bulk);
    }
    for (int i = 0; i < leyden_model_num_electrodes(inputs->model); i++) {
        electrode_averages *electrode = &averages->electrodes[i];
        const double middle = find_electrode_span(inputs->model, i, averages->heights).middle;
        electrode->latest_drop = sheets_potential(&stack, middle * stack.height) - bulk;
        block_average_add(&electrode->drop, electrode->latest_drop);
        block_average_add(&electrode->charge, frame->electrode_charges[i]);
        block_average_add(&electrode->volts, frame->electrode_volts[i]);
    }
    return true;
}

double z_of_fraction(const cell_averages *averages, double fraction)
{
    return averages->bottom + fraction * averages->height;
}

void cell_averages_free(cell_averages *averages)
{
    free(averages->bins);
    free(averages->sheets);
    free(averages->widths);
    free(averages->heights);
    free(averages->spans);
    free(averages->electrodes);
    free(averages->profiles);
}
