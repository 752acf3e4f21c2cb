/* Averages where each species is along z, how water points, and each electrode atom's charge. */
#ifndef LEYDEN_CLI_ANALYZE_CELL_STRUCTURE_H
#define LEYDEN_CLI_ANALYZE_CELL_STRUCTURE_H

#include "cli/analyze/cell_averages.h"
#include "cli/analyze/species.h"

#include <stdio.h>

/* The molecules of water in one bin, by frame. */
typedef struct {
    block_average count, cosines; /* the latter is their sum */
    block_average both;           /* count + cosines, which gives the covariance of the two */
} water_bin;

typedef struct {
    int electrode, atom;
    double position[3];   /* nm, in the first frame, put in the box */
    block_average charge; /* e */
} electrode_atom;

/* Starts as zeros. Its bins are those of the cell_averages. */
typedef struct {
    species_list species;
    int *species_of;       /* by atom */
    block_average *counts; /* of atoms, by bin and then by species */

    int num_waters;
    water_molecule *waters;
    water_bin *water_bins;

    int num_electrode_atoms;
    electrode_atom *electrode_atoms; /* electrode by electrode */
    double corner[2], sides[2];      /* nm: the rectangle in x and y that holds their positions */

    /* Room for the work on one frame. */
    int *bin_of; /* by atom */
    double *sums;
} cell_structure;

/* Takes the frame that cell_averages_add() has just taken. */
bool cell_structure_add(cell_structure *structure, const cell_averages *averages,
                        const input_files *inputs, const solved_frame *frame);

/* 1/nm^3 */
estimate number_density(const cell_structure *structure, const cell_averages *averages, int species,
                        int bin);

/* The mean of water_cosine() over all molecules that were in the bin; NaN if there were none. */
estimate water_orientation(const cell_structure *structure, int bin);

void cell_structure_free(cell_structure *structure);

void write_density_csv(const cell_structure *structure, const cell_averages *averages,
                       FILE *stream);
void write_electrode_atoms_csv(const leyden_model *model, const cell_structure *structure,
                               FILE *stream);

/* Draws each electrode along z, with its atoms coloured by charge, as SVG. */
bool write_charge_map(const leyden_model *model, const cell_structure *structure,
                      const cell_averages *averages, FILE *stream);

#endif
