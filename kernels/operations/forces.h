/* What a backend does for engine/forces: tiles, exceptions, reciprocal space and gyration. */
#ifndef LEYDEN_OPERATIONS_FORCES_H
#define LEYDEN_OPERATIONS_FORCES_H

#include "physics/slots.h"
#include "team.h"

/* One pass over the tiles of a slice. */
typedef struct tile_pass {
    const atom_arrays *atoms;
    const double_box *box;
    const pair_law *law; /* without a cutoff there is no list, no box and no electrode */
    tile_slice slice;
    bool with_energy;
    bool with_virial;          /* only with the energy */
    bool skip_electrode_pairs; /* leave out pairs of two electrode atoms */
} tile_pass;

typedef struct pair_counts {
    int64_t computed;      /* with the lanes that are masked, empty or beyond the cutoff */
    int64_t within_cutoff; /* and not masked */
} pair_counts;

/* A box around some slots' points. A table has one for each block, and then for each segment. */
typedef struct slot_bounds {
    double centre[3], half[3];
} slot_bounds;

static inline int count_bounds(const atom_arrays *atoms)
{
    return atoms->num_slots / BLOCK_SIZE + count_segments(atoms);
}

/* An atom's shares are its energy, and then the components of its virial. */
enum { SHARE_OF_ENERGY, SHARE_OF_VIRIAL, NUM_SHARES = SHARE_OF_VIRIAL + NUM_VIRIAL_COMPONENTS };

typedef enum direct_output {
    DIRECT_FORCES, /* with the energy and the virial, if the pass has them */
    DIRECT_POTENTIALS,
    DIRECT_SHARES
} direct_output;

/* What the atoms of some blocks do to some slots. */
typedef struct direct_job {
    direct_output output;
    index_range slots, source_blocks;
    const slot_bounds *bounds;
    exact_sum *shares; /* [id][NUM_SHARES] */
} direct_job;

typedef enum term_list { EXCEPTION_TERMS, WEIGHTED_TERMS, SINGLE_ATOM_TERMS } term_list;

/* A range of terms whose energy and virial go to their atoms. */
typedef struct share_job {
    term_list terms;
    index_range range;
    exception_arrays exceptions;
    const weighted_pair *weighted_pairs;
    surroundings around;
    exact_sum *shares; /* [id][NUM_SHARES] */
} share_job;

typedef struct force_operations {
    /* Makes room for the list of a slice: `entries` (block, atom) pairs for the rows of each
     * atom_set, or more if the last list needed more. */
    void (*reserve_list)(void *state, const int64_t entries[2]);
    /* Lists what is within `radius` of the slice's rows, and copies points to listed_points. Marks
     * collapsed blocks, of all that are held, in atoms->movement, and lists nothing if that is
     * stale. A full list either grows at once, or sets totals->full_lists and grows in
     * reserve_list(). */
    void (*build_list)(void *state, const tile_pass *pass, double radius);
    /* How often the list has grown. */
    int64_t (*list_growths)(void *state);
    /* Adds the real-space potentials of some pairs of the slice's tiles. */
    void (*tile_potentials)(void *state, const tile_pass *pass, potential_pairs pairs);
    /* Adds the forces, energies and virial of the slice's rows of one set. Pairs of two electrode
     * atoms never share a floating-point sum with other pairs. */
    void (*tile_forces)(void *state, const tile_pass *pass, atom_set rows);
    /* Adds the pairs that tile_forces() visits to `counts`, which is in device memory. */
    void (*count_pairs)(void *state, const tile_pass *pass, atom_set rows, pair_counts *counts);

    /* exception_potential() and exception_terms() over a range; the pass's slice is not used.
     * Each pair's energy and virial are rounded alone, so any worker may have any pair. */
    void (*exception_potentials)(void *state, const tile_pass *pass,
                                 const exception_arrays *exceptions, index_range range,
                                 potential_pairs pairs);
    void (*exception_forces)(void *state, const tile_pass *pass, const exception_arrays *exceptions,
                             index_range range);

    /* weighted_pair_terms() over a range that starts on a multiple of RUN_SIZE. */
    void (*weighted_pair_forces)(void *state, const tile_pass *pass, const weighted_pair *pairs,
                                 index_range range);

    /* Fills the table of bounds from the present points. */
    void (*bound_slots)(void *state, const atom_arrays *atoms, slot_bounds *bounds);
    /* Adds sum_directly() of each of the job's slots; the pass's slice is not used. */
    void (*direct_pairs)(void *state, const tile_pass *pass, const direct_job *job);
    /* Adds share_term() over the job's range. It needs the moments of both sets. */
    void (*share_terms)(void *state, const tile_pass *pass, const share_job *job);

    /* Allocates grids and plans transforms; may be called again with another grid. The operations
     * of PME without a range work on this rank's part, as physics/grid_parts.h gives it. */
    void (*plan_pme)(void *state, const atom_arrays *atoms, const pme_grid *grid);
    /* Computes the influence function. The PME operations below use this box. */
    void (*set_pme_box)(void *state, const double_box *box, ewald_splitting splitting);
    /* Multiplies the influence function by wave_virial_factor(), until set_pme_box() renews it. */
    void (*weigh_influence)(void *state, int component);
    /* Spreads a set for the next convolution. The electrolyte's charges stay on the grid for later
     * ones too. The electrodes' replace them in that one convolution, or with `add` join them.
     * largest_charge bounds the electrolyte's charges. */
    void (*spread_charges)(void *state, const atom_arrays *atoms, atom_set set, bool add,
                           double largest_charge);
    /* The three stages that turn the charges into potentials, on the rank's planes or sheets. The
     * second goes along a, through the influence function and back, and may add the virial. */
    void (*start_planes)(void *state, const spectrum_parts *parts);
    void (*filter_sheets)(void *state, const atom_arrays *atoms, const spectrum_parts *parts,
                          bool with_virial);
    void (*finish_planes)(void *state, const spectrum_parts *parts);
    void (*copy_lines)(void *state, const line_copy *copy, void *messages);
    /* Adds what the rank's planes put at each atom of a set to atoms->potentials. Each plane's part
     * is rounded alone. */
    void (*gather_potentials)(void *state, const atom_arrays *atoms, atom_set set);
    /* Adds the grid's forces on all atoms, and half the sum of charge times potential. */
    void (*gather_forces)(void *state, const atom_arrays *atoms, bool with_energy);

    /* Adds single_atom_terms() or own_potential() over the slots of a slice's rows. */
    void (*atom_terms)(void *state, const atom_arrays *atoms, tile_slice slice,
                       const surroundings *around, atom_output output);

    /* Sums member_moment() over each run of the range, and zeroes the other runs' sums. */
    void (*sum_gyration)(void *state, const gyration_arrays *groups, gyration_moment moment,
                         index_range runs);
    /* Runs finish_moment() on each group. */
    void (*finish_gyration)(void *state, const gyration_arrays *groups, gyration_moment moment);
    /* Runs apply_gyration_function() once. */
    void (*gyration_function)(void *state, const gyration_arrays *groups,
                              const double uniforms[MAX_UNIFORMS]);
    void (*gyration_forces)(void *state, const atom_arrays *atoms, const gyration_arrays *groups,
                            index_range runs);

    /* Expressions as kernels; all three are NULL where they are interpreted. The caller frees what
     * the first two return, and NULL is a failure of the state. */
    /* Text that holds all that the binary depends on. */
    char *(*write_law)(void *state, const atom_arrays *atoms, const pair_law *law, bool use_double);
    void *(*compile_law)(void *state, const char *source, size_t *bytes);
    /* tile_forces() runs it from now on. False, which is no failure of the state, if it is refused.
     */
    bool (*load_law)(void *state, const void *binary);
} force_operations;

#endif
