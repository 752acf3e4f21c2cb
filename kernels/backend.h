/* The one boundary between the engine and a device.
 *
 * Operations may only queue their work. They return no status: a failure sticks to the state, later
 * operations stay safe to call, and wait() reports it. So the engine reaches every collective,
 * whatever happens on one rank. No result may depend on the thread count or on the slice. */
#ifndef LEYDEN_BACKEND_H
#define LEYDEN_BACKEND_H

#include "team.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum backend_status {
    BACKEND_OK,
    BACKEND_OUT_OF_MEMORY,
    BACKEND_FAILED,
    BACKEND_LOST /* queued work will never run */
} backend_status;

/* Asked again and again while a device is waited for; false gives up, which fails the state. */
typedef struct wait_guard {
    bool (*may_wait_on)(void *data, bool is_new_wait);
    void *data;
} wait_guard;

/* Work in different lanes may overlap. */
typedef enum lane { MAIN_LANE, RECIPROCAL_LANE, TILE_LANE, ATOM_LANE, NUM_LANES } lane;

enum { MAX_RECORDINGS = 65, MAX_STAGES = 160, DESCRIPTION_SIZE = 256 };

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

/* The operations that depend on the precision. */
typedef struct precision_table {
    size_t real_size;

    /* Allocates what sorts and lists need for these atoms. Called once, before all below. The
     * team stays where it is, and set_pme_box() follows any change to it. */
    void (*prepare)(void *state, const atom_arrays *atoms, const worker_team *team);
    /* Collective. Runs load_atom() on every slot, and then measure_motion() or else renew_slot().
     * Clears the forces, their magnitudes and the electrodes' potentials. */
    void (*load)(void *state, const atom_arrays *atoms, const frame_input *frame);
    /* Orders atoms by sort_key() of their points, ties by id. Then halves each segment again and
     * again along its longest side, down to clusters. Writes atom_of, slot_of and
     * exclusion_slots; the engine loads again. */
    void (*sort)(void *state, const atom_arrays *atoms, const double_box *box);

    /* Makes room for the list of a slice: `entries` (block, atom) pairs for the rows of each
     * atom_set, or more if the last list needed more. Earlier room is kept. */
    void (*reserve_list)(void *state, const int64_t entries[2]);
    /* Lists what is within `radius` of the slice's rows, and copies points to listed_points. Marks
     * collapsed blocks, of all rows, in atoms->movement, and lists nothing if that is stale. A full
     * list either grows at once, or sets totals->full_lists and grows in reserve_list(). */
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

    /* exception_potential() and exception_terms() over a range that starts on a multiple of
     * RUN_SIZE; the pass's slice is not used. */
    void (*exception_potentials)(void *state, const tile_pass *pass,
                                 const exception_arrays *exceptions, index_range range,
                                 potential_pairs pairs);
    void (*exception_forces)(void *state, const tile_pass *pass, const exception_arrays *exceptions,
                             index_range range);

    /* weighted_pair_terms() over such a range. */
    void (*weighted_pair_forces)(void *state, const tile_pass *pass, const weighted_pair *pairs,
                                 index_range range);

    /* Allocates grids and plans transforms; may be called again with another grid. */
    void (*plan_pme)(void *state, const atom_arrays *atoms, const pme_grid *grid);
    /* Computes the influence function. The PME operations below use this box. */
    void (*set_pme_box)(void *state, const double_box *box, double splitting);
    /* Spreads a set onto an empty grid, or adds it to the grid's charges.
     * largest_charge bounds the electrolyte's charges. */
    void (*spread_charges)(void *state, const atom_arrays *atoms, atom_set set, bool add,
                           double largest_charge);
    /* Turns the charges that are spread into potentials on the grid, and may add their virial. */
    void (*convolve)(void *state, const atom_arrays *atoms, bool with_virial);
    /* Adds the grid's potential at each atom of a set to atoms->potentials. */
    void (*gather_potentials)(void *state, const atom_arrays *atoms, atom_set set);
    /* Adds the grid's forces on all atoms, and half the sum of charge times potential. */
    void (*gather_forces)(void *state, const atom_arrays *atoms, bool with_energy);

    /* Fills the lower triangle of a column-major matrix with matrix_element() + shift, from
     * atoms->matrix_positions. May overwrite the grids. */
    void (*build_matrix)(void *state, const atom_arrays *atoms, const double_box *box,
                         const pair_law *law, const surroundings *around, double shift,
                         double *matrix);
    /* Runs place_solution() on each row; there are no equations on ranks that got it by broadcast.
     */
    void (*place_charges)(void *state, const atom_arrays *atoms,
                          const electrode_equations *equations);
    /* Runs cg_row() on each row. Sums what it returns over each of the own runs, and zeroes the
     * other runs' sums. */
    void (*cg_rows)(void *state, const atom_arrays *atoms, const electrode_equations *equations,
                    const cg_arrays *cg, cg_step step, index_range own_runs);
    /* Runs cg_finish() once. */
    void (*cg_totals)(void *state, const atom_arrays *atoms, const electrode_equations *equations,
                      const cg_arrays *cg, cg_step step);
} precision_table;

typedef struct backend_table {
    /* True if device memory is CPU memory and operations finish before they return. */
    bool is_cpu;

    /* The number of devices in sight; if 0, `reason` says why. */
    int (*count_devices)(char reason[DESCRIPTION_SIZE]);
    /* Text that is the same for two ranks of a node only if they share the device. */
    void (*identify_device)(int device, char identity[DESCRIPTION_SIZE]);
    /* Whether this build's kernels run on the device; if not, `reason` says what to do. It may make
     * the device current. NULL where is_cpu. */
    bool (*has_code_for)(int device, char reason[DESCRIPTION_SIZE]);
    /* The best instruction set here, from 0. Ranks open with the least of theirs. */
    int (*instruction_set)(void);
    /* Returns the state, or NULL. `description` names the device, or else the failure. */
    void *(*open)(int device, int instruction_set, int threads, char description[DESCRIPTION_SIZE]);
    void (*close)(void *state);
    const precision_table *(*precision)(void *state, bool use_double);
    /* Names the backend's libraries by index; false past the last. */
    bool (*dependency)(int index, char description[DESCRIPTION_SIZE]);

    /* Makes the device current for this thread. */
    void (*activate)(void *state);
    /* Gives the thread back what was current before the backend first changed it. NULL where
     * is_cpu. */
    void (*deactivate)(void);
    /* Finishes the main lane's work, then reports and forgets the first failure. */
    backend_status (*wait)(void *state, char message[DESCRIPTION_SIZE]);

    /* Zeros aligned to 64 bytes, or NULL, which is no failure of the state. */
    void *(*allocate)(void *state, size_t bytes, bool pinned);
    void (*release)(void *state, void *pointer, bool pinned);
    size_t (*free_memory)(void *state);
    /* Between any kinds of memory. A source in ordinary CPU memory may be reused at once. */
    void (*copy)(void *state, void *target, const void *source, size_t bytes);

    void (*clear)(void *state, void *target, size_t bytes);

    /* Lanes, recordings and the host's memory; all eight are NULL where is_cpu. */
    /* Whether kernels can use this CPU memory where it is. */
    bool (*is_mapped)(const void *pointer);
    /* What the main lane gets from now on starts after what a stream of the host's has now. */
    void (*follow_stream)(void *state, void *stream);
    void (*use_lane)(void *state, lane which);
    /* What `then` gets from now on starts after what `first` has now. */
    void (*order_lanes)(void *state, lane first, lane then);
    void *(*stream)(void *state); /* of the lane in use, for collectives */
    /* Queues a recording and returns true, or starts to record it and returns false. */
    bool (*replay)(void *state, int recording);
    void (*finish_recording)(void *state, int recording); /* and queues it */
    void (*forget_recordings)(void *state);

    /* Watching a device; all three are NULL where is_cpu. */
    /* From now on waits poll the device and the guard, those in copy() and release() too. */
    void (*guard_waits)(void *state, wait_guard guard);
    /* Finishes the work of the lane in use; false if the device is lost or the guard gave up. */
    bool (*finish_lane)(void *state);
    /* For a profiler: work from here on has this name, or with NULL none. */
    void (*name_work)(void *state, const char *name);

    /* Expressions as kernels; all three are NULL where they are interpreted. The caller frees what
     * the first two return, and NULL is a failure of the state. */
    /* Text that holds all that the binary depends on. */
    char *(*write_law)(void *state, const atom_arrays *atoms, const pair_law *law, bool use_double);
    void *(*compile_law)(void *state, const char *source, size_t *bytes);
    /* tile_forces() runs it from now on. False, which is no failure of the state, if it is refused.
     */
    bool (*load_law)(void *state, const void *binary);

    /* Work from here on belongs to a stage below MAX_STAGES, or to none if that is negative. */
    void (*mark_stage)(void *state, int stage);
    /* After wait(): adds the marked times to `seconds` and forgets them. */
    void (*collect_stages)(void *state, double seconds[MAX_STAGES]);

    /* Writes source_position() of `count` atoms as dense doubles. */
    void (*pack_positions)(void *state, const position_source *source, int count, double *packed);
    /* Collective. Sums the tally on all ranks, and with `with_forces` each force where it is
     * needed. */
    void (*route_forces)(void *state, const atom_arrays *atoms, const force_routes *routes,
                         bool with_forces);
    /* Runs drop_foreign_force() on each slot. */
    void (*drop_foreign_forces)(void *state, const atom_arrays *atoms, const force_routes *routes);
    /* Given magnitudes that are summed over ranks: sets totals->overflows if any slot is out of
     * headroom, and clears totals->largest_magnitude. */
    void (*check_headroom)(void *state, const atom_arrays *atoms);
    /* Runs deliver_atom() on each atom of `results`, which may be NULL, if results_are_sound().
     * Then, given pinned memory for a report, moves totals and movement there and zeroes them. */
    void (*deliver)(void *state, const atom_arrays *atoms, const delivery *results,
                    evaluation_report *report);

    /* Adds single_atom_terms() or own_potential() over ids from a multiple of RUN_SIZE. */
    void (*atom_terms)(void *state, const atom_arrays *atoms, index_range ids,
                       const surroundings *around, atom_output output);
    /* Adds slot_moment() over all slots of a set to its moments. */
    void (*sum_moments)(void *state, const atom_arrays *atoms, atom_set set,
                        const surroundings *around);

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

    /* Overwrites the lower triangle by its Cholesky factor, and waits. Returns -1, or the first
     * row whose pivot is not positive. */
    int (*factor)(void *state, int size, double *matrix);
    /* Overwrites the factor by the whole inverse, both triangles. Takes scratch memory of at most
     * inversion_scratch() bytes. */
    void (*invert)(void *state, int size, double *matrix);
    size_t (*inversion_scratch)(void *state, int size);
    /* Reads the diagonal of a matrix into a vector. */
    void (*read_diagonal)(void *state, int size, const double *matrix, double *diagonal);
    /* Rounds the inverse to floats, as row-major tiles numbered like the atoms' tiles. Diagonal
     * tiles are whole, and what lies past the edge is zero. */
    void (*pack_inverse)(void *state, int size, const double *matrix, float *tiles);
    /* Writes right_hand_side() of each row, and zeroes the solution and its sum. */
    void (*assemble)(void *state, const atom_arrays *atoms, const electrode_equations *equations);
    /* Adds a range of the packed inverse's tiles times the right-hand side to the solution and its
     * sum. `tiles` is the first of the range. */
    void (*apply_inverse)(void *state, const atom_arrays *atoms, const float *tiles,
                          index_range range, const electrode_equations *equations);
    /* Overwrites a vector by A^-1 times it, through two triangular solves. */
    void (*substitute)(void *state, int size, const double *factor, double *vector);
    /* Adds the right-hand side, once substitute() has solved it, to the solution and its sum. */
    void (*round_solution)(void *state, const atom_arrays *atoms,
                           const electrode_equations *equations);

    /* Writes the solution's sum over each constraint's rows. */
    void (*sum_constraints)(void *state, const atom_arrays *atoms,
                            const electrode_equations *equations);

    void (*sum_rows)(void *state, const row_sum_problem *problem);
    /* gather_entry() on each entry, and add_back_target() on each target. */
    void (*restrict_nodes)(void *state, const restriction_tables *tables, bool is_float,
                           const void *nodes, void *elements);
    void (*add_back)(void *state, const restriction_tables *tables, bool is_float,
                     const void *elements, void *nodes);
} backend_table;

static inline index_range even_share(index_range items, int part, int parts)
{
    const int64_t count = items.end - items.begin;
    const index_range share = {items.begin + (int)(count * part / parts),
                               items.begin + (int)(count * (part + 1) / parts)};
    return share;
}

static inline int components_of(delivered_quantity quantity)
{
    return quantity == DELIVER_FORCES || quantity == DELIVER_POSITIONS ? 3 : 1;
}

const backend_table *cpu_backend(void);
const backend_table *cuda_backend(void); /* in builds with CUDA */

#ifdef __cplusplus
}
#endif

#endif
