/* A frame's charges averaged over x and y, and the exact solution of Poisson's equation for them.
 * Heights are in nm from the box's lower face, and potentials in volts, up to one constant. */
#ifndef LEYDEN_CLI_ANALYZE_CHARGE_SHEETS_H
#define LEYDEN_CLI_ANALYZE_CHARGE_SHEETS_H

#include <stdbool.h>

typedef struct {
    double z;      /* within the box, if that is periodic */
    double charge; /* e */
    double width;  /* nm: the density goes as exp(-z^2 / width^2); 0 for a point charge */
} charge_sheet;

typedef struct {
    double area, height;
    bool is_periodic; /* along z; a net charge then has a uniform background */
    double field;     /* V/nm along z, applied from outside */
    int count;
    charge_sheet *sheets;
} sheet_stack;

/* Sorts by height, and joins sheets of one height and width: a flat electrode has one a layer. */
void sheets_sort(sheet_stack *stack);

double sheets_potential(const sheet_stack *stack, double z);

/* The mean between two heights. */
double sheets_mean_potential(const sheet_stack *stack, double low, double high);

typedef struct {
    double point_density, gaussian_density; /* e/nm^3, the mean over the bin */
    double potential;                       /* at its centre */
} profile_bin;

/* Of sorted sheets, in equal bins that fill the box's height. */
void sheets_profile(const sheet_stack *stack, int num_bins, profile_bin *bins);

#endif
