/* A frame's charges averaged over x and y, and the exact solution of Poisson's equation for them.
 *
 * A sheet of charge q at a distance d gives the potential (2 pi k q / area) G(d), with
 * G = -|d| - blur(d) in open space. Between periodic images a height L apart, G gains
 * d^2 / L + L / 6 + width^2 / 2L, which makes its mean zero and its integral periodic. */
#include "cli/analyze/charge_sheets.h"

#include "leyden.h"

#include <math.h>
#include <stdlib.h>

/* In widths; a Gaussian has 2e-17 of its charge further out. */
static const double GAUSSIAN_REACH = 6;

static const double ROOT_PI = 1.7724538509055160273;

static int by_height_and_width(const void *first, const void *second)
{
    const charge_sheet *a = first, *b = second;
    if (a->z != b->z)
        return a->z < b->z ? -1 : 1;
    return (a->width > b->width) - (a->width < b->width);
}

void sheets_sort(sheet_stack *stack)
{
    charge_sheet *sheets = stack->sheets;
    qsort(sheets, (size_t)stack->count, sizeof *sheets, by_height_and_width);
    int kept = 0;
    for (int i = 0; i < stack->count; i++) {
        if (kept > 0 && by_height_and_width(&sheets[kept - 1], &sheets[i]) == 0)
            sheets[kept - 1].charge += sheets[i].charge;
        else
            sheets[kept++] = sheets[i];
    }
    stack->count = kept;
}

/* V/nm for each e. */
static double sheet_field(const sheet_stack *stack)
{
    return 2 * M_PI * LEYDEN_COULOMB_CONSTANT / (LEYDEN_VOLT * stack->area);
}

/* The mean distance from a Gaussian's charge, less that from its centre. */
static double blur(double distance, double width)
{
    if (fabs(distance) >= GAUSSIAN_REACH * width)
        return 0;
    const double x = fabs(distance) / width;
    return width * (exp(-x * x) / ROOT_PI - x * erfc(x));
}

static double periodic_constant(double height, double width)
{
    return height / 6 + width * width / (2 * height);
}

static double green(const sheet_stack *stack, double d, double width)
{
    if (!stack->is_periodic)
        return -fabs(d) - blur(d, width);
    d = remainder(d, stack->height);
    return -fabs(d) - blur(d, width) + d * d / stack->height +
           periodic_constant(stack->height, width);
}

/* From 0 to d. */
static double integral_of_green(const sheet_stack *stack, double d, double width)
{
    double integral = 0;
    if (stack->is_periodic) {
        d = remainder(d, stack->height);
        integral = d * (d * d / (3 * stack->height) + periodic_constant(stack->height, width));
    }
    if (width == 0)
        return integral - d * fabs(d) / 2;
    const double x = d / width;
    return integral -
           width * width * ((x * x / 2 + 0.25) * erf(x) + x * exp(-x * x) / (2 * ROOT_PI));
}

double sheets_potential(const sheet_stack *stack, double z)
{
    double sum = 0;
    for (const charge_sheet *sheet = stack->sheets; sheet < stack->sheets + stack->count; sheet++)
        sum += sheet->charge * green(stack, z - sheet->z, sheet->width);
    return sheet_field(stack) * sum - stack->field * z;
}

double sheets_mean_potential(const sheet_stack *stack, double low, double high)
{
    double sum = 0;
    for (const charge_sheet *sheet = stack->sheets; sheet < stack->sheets + stack->count; sheet++)
        sum += sheet->charge * (integral_of_green(stack, high - sheet->z, sheet->width) -
                                integral_of_green(stack, low - sheet->z, sheet->width));
    return sheet_field(stack) * sum / (high - low) - stack->field * (low + high) / 2;
}

/* Adds the sheet's charge to the bins that it covers, and its blur to their potentials. */
static void add_near_terms(const sheet_stack *stack, const charge_sheet *sheet, int num_bins,
                           profile_bin *bins)
{
    const double step = stack->height / num_bins, reach = GAUSSIAN_REACH * sheet->width;
    const double spare = stack->is_periodic ? num_bins : 0;
    const int first = (int)fmin(fmax(floor((sheet->z - reach) / step), -spare), num_bins - 1);
    const int last = (int)fmax(fmin(floor((sheet->z + reach) / step), num_bins - 1 + spare), 0);
    for (int i = first; i <= last; i++) {
        profile_bin *bin = &bins[(i + num_bins) % num_bins];
        if (sheet->width == 0) {
            bin->point_density += sheet->charge;
            continue;
        }
        const double low = i * step - sheet->z;
        bin->gaussian_density +=
            sheet->charge * (erf((low + step) / sheet->width) - erf(low / sheet->width)) / 2;
        bin->potential -= sheet->charge * blur(low + step / 2, sheet->width);
    }
}

void sheets_profile(const sheet_stack *stack, int num_bins, profile_bin *bins)
{
    const charge_sheet *sheet = stack->sheets, *end = sheet + stack->count;
    const double height = stack->height, step = height / num_bins;
    double charge = 0, dipole = 0, constant = 0;
    for (; sheet < end; sheet++) {
        charge += sheet->charge;
        dipole += sheet->charge * sheet->z;
        constant += sheet->charge *
                    (sheet->z * sheet->z / height + periodic_constant(height, sheet->width));
    }

    /* The sum of q |z - z_i| follows from the charge and the dipole below z. */
    double charge_below = 0, dipole_below = 0;
    sheet = stack->sheets;
    for (int i = 0; i < num_bins; i++) {
        const double z = (i + 0.5) * step;
        for (; sheet < end && sheet->z < z; sheet++) {
            charge_below += sheet->charge;
            dipole_below += sheet->charge * sheet->z;
        }
        bins[i] =
            (profile_bin){.potential = 2 * dipole_below - dipole - z * (2 * charge_below - charge)};
        if (stack->is_periodic)
            bins[i].potential += z * (charge * z - 2 * dipole) / height + constant;
    }

    for (sheet = stack->sheets; sheet < end; sheet++)
        add_near_terms(stack, sheet, num_bins, bins);
    for (int i = 0; i < num_bins; i++) {
        bins[i].point_density /= stack->area * step;
        bins[i].gaussian_density /= stack->area * step;
        bins[i].potential =
            sheet_field(stack) * bins[i].potential - stack->field * (i + 0.5) * step;
    }
}
