/* leyden: nonbonded forces and constant-potential electrode charges on many GPUs.
 * This header is the whole public API.
 *
 * Units are nm, kJ/mol, e and ps. Atoms have global ids from 0. A box is nine numbers, the
 * vectors a, b and c in turn, with a along x and b in the xy plane.
 *
 * A call that fails returns a status other than LEYDEN_SUCCESS and leaves its handle usable, unless
 * a rank is lost; leyden_error_message() names the cause. The library never exits, aborts or
 * prints. Every rank of the communicator must make a call that is marked collective, in the same
 * order, and all get the same status and message. One thread at a time may use a handle. */
#ifndef LEYDEN_H
#define LEYDEN_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LEYDEN_VERSION_MAJOR 0
#define LEYDEN_VERSION_MINOR 2
#define LEYDEN_VERSION_PATCH 0

/** One volt in kJ/mol/e. */
#define LEYDEN_VOLT 96.48533212331002
/** 1/(4 pi epsilon_0) in kJ nm/(mol e^2). */
#define LEYDEN_COULOMB_CONSTANT 138.93545764438198

/* ---- Status ---- */

typedef enum leyden_status {
    LEYDEN_SUCCESS = 0,
    LEYDEN_ERROR_ARGUMENT = 1,    /**< a bad argument, or a call out of order */
    LEYDEN_ERROR_MODEL = 2,       /**< the model contradicts itself */
    LEYDEN_ERROR_FILE = 3,        /**< a file is missing, truncated or malformed */
    LEYDEN_ERROR_UNSUPPORTED = 4, /**< a force or option that leyden does not implement */
    LEYDEN_ERROR_GEOMETRY = 5,    /**< the box or the positions cannot be evaluated */
    LEYDEN_ERROR_SINGULAR = 6,    /**< the electrode matrix has no usable factorisation */
    LEYDEN_ERROR_MEMORY = 7,      /**< host or device memory is too small */
    LEYDEN_ERROR_DEVICE = 8,      /**< no such device, or the device failed */
    LEYDEN_ERROR_COMMUNICATION = 9,
    LEYDEN_ERROR_CONVERGENCE = 10 /**< conjugate gradients did not reach their tolerance */
} leyden_status;

/** The cause of this thread's latest failure, valid until its next one. */
const char *leyden_error_message(void);

typedef enum leyden_breakdown {
    LEYDEN_INTACT = 0,
    LEYDEN_BROKEN = 1,          /**< another rank reports it */
    LEYDEN_BROKEN_REPORTING = 2 /**< this is the rank to print the message */
} leyden_breakdown;

/** Whether a call of this thread's has failed because a rank, or the GPU of one among several, is
 *  lost. That is LEYDEN_ERROR_COMMUNICATION, and breaks the context: later calls fail at once, and
 *  destroying it waits for no one. No collective would end, so the host should call MPI_Abort(). */
leyden_breakdown leyden_last_breakdown(void);

/** The library's version, "major.minor.patch". */
const char *leyden_version(void);

/** The libraries that leyden was built on, by index from 0: "FFTW 3.3.10". NULL past the last.
 *  The text is valid until this thread's next call. */
const char *leyden_dependency(int index);

/* ---- Model: what is simulated ---- */

typedef struct leyden_model leyden_model;

typedef enum leyden_method {
    LEYDEN_METHOD_NONE = 0,           /**< no pair forces at all */
    LEYDEN_METHOD_NO_CUTOFF = 1,      /**< every pair; not periodic */
    LEYDEN_METHOD_REACTION_FIELD = 2, /**< periodic or not */
    LEYDEN_METHOD_PME = 3             /**< periodic; the method that electrodes need */
} leyden_method;

/** The parts of a pair's interaction; combine them with |. */
enum { LEYDEN_PAIR_COULOMB = 1, LEYDEN_PAIR_LENNARD_JONES = 2 };

/** Creates a model of uncharged atoms that do not interact, without a box. */
leyden_status leyden_model_create(int num_atoms, leyden_model **model);

/** Reads a YAML run file, or an OpenMM System from XML, gzipped or not. Bonded forces are left to
 * the host (leyden_model_host_force); any other force that leyden cannot compute is an error. */
leyden_status leyden_model_read(const char *path, leyden_model **model);

/** The same, for a host that has groups of its own. A run file's selections may name them, where
 *  the file defines no group of that name.
 *  @param names   one for each group; letter case matters
 *  @param counts  atoms in each group
 *  @param ids     each group's atoms in turn, by leyden_model_file_id() */
leyden_status leyden_model_read_with_groups(const char *path, int num_groups,
                                            const char *const *names, const int *counts,
                                            const int64_t *ids, leyden_model **model);

/** Reads an OpenMM System from XML in memory. A message gives its place as "XML:line: ". */
leyden_status leyden_model_read_xml(const char *text, leyden_model **model);

/** Takes the model's positions, box and global parameters from an OpenMM State in XML, gzipped or
 *  not. */
leyden_status leyden_model_read_state(leyden_model *model, const char *path);

/** Accepts NULL, as every destroy function does. */
void leyden_model_destroy(leyden_model *model);

/** A model with charges or Lennard-Jones needs this call, if only with LEYDEN_METHOD_NONE.
 *  @param cutoff  nm; ignored by the methods that have none. It may be above half the box, at a
 * cost in speed: every image within it counts, and exceptions replace the nearest alone */
leyden_status leyden_model_set_method(leyden_model *model, leyden_method method, double cutoff);

/** Says whether space is periodic. A new model's is not; PME needs it to be. */
leyden_status leyden_model_set_periodic(leyden_model *model, int periodic);

/** @param charges  e, one for each atom; those of electrode atoms are ignored */
leyden_status leyden_model_set_charges(leyden_model *model, const double *charges);

/** Pairs take the geometric mean of epsilon, and mix sigma by leyden_model_set_mixing().
 *  Replaces a table of pairs.
 *  @param sigmas    nm, one for each atom
 *  @param epsilons  kJ/mol, one for each atom */
leyden_status leyden_model_set_lennard_jones(leyden_model *model, const double *sigmas,
                                             const double *epsilons);

typedef enum leyden_mixing {
    LEYDEN_MIXING_ARITHMETIC = 0,
    LEYDEN_MIXING_GEOMETRIC = 1
} leyden_mixing;

/** @param mixing  of sigma; the default is arithmetic */
leyden_status leyden_model_set_mixing(leyden_model *model, leyden_mixing mixing);

/** Gives Lennard-Jones coefficients by pair of types, in place of each atom's own.
 *  @param types     one for each atom, from 0
 *  @param sigmas    nm, num_types x num_types, symmetric
 *  @param epsilons  kJ/mol, likewise */
leyden_status leyden_model_set_pair_table(leyden_model *model, int num_types, const int *types,
                                          const double *sigmas, const double *epsilons);

/** Subtracts from each pair's Lennard-Jones energy its value at the cutoff. Off by default. */
leyden_status leyden_model_set_lennard_jones_shift(leyden_model *model, int enabled);

/** Ends Lennard-Jones before the method's cutoff.
 *  @param cutoff  nm; 0, the default, stands for the method's cutoff */
leyden_status leyden_model_set_lennard_jones_cutoff(leyden_model *model, double cutoff);

/** Takes Lennard-Jones smoothly to zero between a distance and its cutoff.
 *  @param distance  nm; negative, the default, for a sharp cutoff */
leyden_status leyden_model_set_switching_distance(leyden_model *model, double distance);

/** Adds the mean Lennard-Jones energy beyond the cutoff of a periodic model. Off by default. */
leyden_status leyden_model_set_dispersion_correction(leyden_model *model, int enabled);

/** @param dielectric  relative permittivity beyond a reaction field's cutoff; default 78.3 */
leyden_status leyden_model_set_dielectric(leyden_model *model, double dielectric);

/** Sets PME's accuracy, and forgets parameters from leyden_model_set_pme_parameters().
 *  @param tolerance  as OpenMM's Ewald error tolerance, from 1e-12 to 0.1; default 5e-4 */
leyden_status leyden_model_set_tolerance(leyden_model *model, double tolerance);

/** Fixes PME's Gaussian splitting and grid, with splines of order 5, in place of a tolerance, which
 * is faster.
 *  @param splitting  1/nm
 *  @param grid       points along a, b and c; rounded up to sizes that transform quickly */
leyden_status leyden_model_set_pme_parameters(leyden_model *model, double splitting,
                                              const int grid[3]);

/** Removes the interaction of two atoms.
 *
 *  Exclusions, exceptions and scaled pairs never touch an electrode atom's electrostatics. Each
 *  part of a pair may be named once; a repeat is an error when a context is created. */
leyden_status leyden_model_add_exclusion(leyden_model *model, int first, int second);

/** Replaces parts of the interaction of two atoms by plain Coulomb or Lennard-Jones terms
 *  without a cutoff.
 *  @param parts           LEYDEN_PAIR_COULOMB, LEYDEN_PAIR_LENNARD_JONES or both
 *  @param charge_product  e^2
 *  @param sigma           nm
 *  @param epsilon         kJ/mol */
leyden_status leyden_model_add_exception(leyden_model *model, int first, int second, int parts,
                                         double charge_product, double sigma, double epsilon);

/** An exception whose terms are the two atoms' own, times a weight each. It follows later
 *  changes of their charges. A weight of exactly 1 leaves that part an ordinary pair's. */
leyden_status leyden_model_add_scaled_pair(leyden_model *model, int first, int second,
                                           double coulomb_weight, double lennard_jones_weight);

/** Says whether exclusions, exceptions and scaled pairs use the minimum image (the default) or
 *  the unwrapped positions. With the latter, a pair that is within the cutoff only by another image
 *  is an error. */
leyden_status leyden_model_set_periodic_exceptions(leyden_model *model, int periodic);

/** Names the wall: uncharged atoms of the solid, such as the layers behind an electrode. They
 *  interact with the electrolyte alone, and neither with each other nor with electrode atoms,
 *  whatever exceptions and expressions say. Tail corrections take no notice of the wall, and its
 *  atoms' potentials are given as 0. A charged wall atom, or a method without a cutoff, is an error
 *  when a context is created.
 *  @param atoms  replace the wall so far, and may be none; electrode atoms among them are ignored
 */
leyden_status leyden_model_set_wall(leyden_model *model, int count, const int *atoms);

/** Adds an electrode; electrodes are numbered from 0 in the order of these calls.
 *  @param name                UTF-8, copied; NULL gives "electrode 0" and so on
 *  @param potential           kJ/mol/e; LEYDEN_VOLT converts from volts
 *  @param gaussian_width      nm; an atom's charge density goes as exp(-r^2 / width^2)
 *  @param thomas_fermi_scale  1/nm: screening length squared over atomic volume; 0 for none
 *  @return LEYDEN_ERROR_MODEL if it has no atoms, or one of them is already in an electrode */
leyden_status leyden_model_add_electrode(leyden_model *model, const char *name, int count,
                                         const int *atoms, double potential, double gaussian_width,
                                         double thomas_fermi_scale);

/** Holds the total charge of the whole cell by the electrodes' charges. The default holds 0.
 *  @param charge  e */
leyden_status leyden_model_fix_total_charge(leyden_model *model, double charge);

/** Lets the total charge take the value of least energy, against a neutralising background. */
leyden_status leyden_model_free_total_charge(leyden_model *model);

/** Holds the sum of the electrodes' own charges, whatever the electrolyte's is. With 0 this is
 *  LAMMPS's `symm on`.
 *  @param charge  e */
leyden_status leyden_model_fix_electrode_total(leyden_model *model, double charge);

/** Holds an electrode at a total charge, and leaves its potential to be solved for. A floating
 *  electrode is one that is held at 0. If all electrodes are held so, their potentials have mean
 *  zero and the total charge follows; one that was fixed otherwise is an error.
 *  @param charge  e */
leyden_status leyden_model_fix_electrode_charge(leyden_model *model, int electrode, double charge);

/** Adds the energy hardness * q^2 / 2 for each electrode atom.
 *  @param hardnesses  kJ/mol/e^2, one for each atom; ignored in the electrolyte */
leyden_status leyden_model_set_hardness(leyden_model *model, const double *hardnesses);

/** Gives each electrode atom a Gaussian width of its own, in place of its electrode's. A width of 0
 *  in an electrode is an error when a context is created.
 *  @param widths  nm, one for each atom; finite and not negative, and ignored in the electrolyte */
leyden_status leyden_model_set_gaussian_widths(leyden_model *model, const double *widths);

/** Gives each electrode atom a Thomas-Fermi scale of its own, in place of its electrode's.
 *  @param scales  1/nm, one for each atom; ignored in the electrolyte */
leyden_status leyden_model_set_thomas_fermi_scales(leyden_model *model, const double *scales);

/** Says that electrode atoms move, so that LEYDEN_SOLVER_AUTO builds no matrix. */
leyden_status leyden_model_set_moving_electrodes(leyden_model *model, int moving);

/** Puts a model's two electrodes under the thermopotentiostat of Deissenbeck et al. Their
 *  potentials give the target voltage, and the first evaluation's charges. From the first
 *  leyden_advance() on their charges are held, and that call moves charge between them.
 *  @param temperature    K
 *  @param time_constant  ps */
leyden_status leyden_model_set_thermopotentiostat(leyden_model *model, double temperature,
                                                  double time_constant, uint64_t seed);

typedef enum leyden_boundary {
    LEYDEN_BOUNDARY_PERIODIC = 0,    /**< the default */
    LEYDEN_BOUNDARY_SLAB = 1,        /**< not periodic along z; needs a fixed total charge */
    LEYDEN_BOUNDARY_FINITE_FIELD = 2 /**< periodic, with the field along z that two electrodes'
                                          potentials imply */
} leyden_boundary;

/** What a PME model does along z. A slab needs the box vector c along z. It and a finite field need
 * a total charge that is not free, and their boundary lies in the empty gap that the atoms leave
 *  along z, wherever the box's origin is. An OpenMM System whose field matches its electrodes'
 *  voltage is read as a finite field. */
leyden_status leyden_model_set_boundary(leyden_model *model, leyden_boundary boundary);

/** Says that the boundary is at the box's lower face, even if the atoms leave a gap elsewhere. A
 *  slab's positions then never count as wrapped along z. Off by default. */
leyden_status leyden_model_set_boundary_at_origin(leyden_model *model, int enabled);

/** @param vacuum  nm between a slab's images; 0, the default, takes it from the tolerance */
leyden_status leyden_model_set_slab_vacuum(leyden_model *model, double vacuum);

/** Makes an atom a virtual site: a weighted mean of two or three others, by the minimum image.
 *  The position that a host gives it is ignored; its force goes to its parents and comes as zero.
 *  @param weights  sum to 1 */
leyden_status leyden_model_add_virtual_site(leyden_model *model, int site, int num_parents,
                                            const int *parents, const double *weights);

/** Makes an atom a virtual site like OpenMM's OutOfPlaneSite. With u and v from the first parent to
 *  the other two, it is at that parent + weights[0] u + weights[1] v + weights[2] u x v. */
leyden_status leyden_model_add_out_of_plane_site(leyden_model *model, int site,
                                                 const int parents[3], const double weights[3]);

/** Makes an atom a virtual site like OpenMM's LocalCoordinatesSite, at a fixed place in the axes of
 *  two or three parents. Each list of weights has one for each parent.
 *  @param origin_weights  of the axes' origin; they sum to 1
 *  @param x_weights       of a vector along the x axis; they sum to 0
 *  @param y_weights       likewise of one in the xy plane, on the side of positive y
 *  @param offset          nm, along those axes */
leyden_status leyden_model_add_local_site(leyden_model *model, int site, int num_parents,
                                          const int *parents, const double *origin_weights,
                                          const double *x_weights, const double *y_weights,
                                          const double offset[3]);

/** Moves a water molecule's oxygen charge to a site that hosts never see, as LAMMPS's TIP4P does.
 *  @param weight  of each hydrogen: the site is at O + weight (H1 - O) + weight (H2 - O) */
leyden_status leyden_model_add_four_site_water(leyden_model *model, int oxygen, int first_hydrogen,
                                               int second_hydrogen, double weight);

/** Applies a uniform field to every charge.
 *  @param field  kJ/mol/nm/e */
leyden_status leyden_model_set_external_field(leyden_model *model, const double field[3]);

/** Adds the energy strength * Rg, with Rg the unweighted radius of gyration of distinct atoms.
 *  Groups are numbered from 0 in the order of these calls, and may overlap.
 *  @param strength  kJ/mol/nm; 0 only measures Rg */
leyden_status leyden_model_add_gyration_group(leyden_model *model, int count, const int *atoms,
                                              double strength);

/** Stores a starting configuration for hosts to read back. Evaluations do not use it.
 *  @param box        nm, or NULL to keep the present one
 *  @param positions  nm, x, y and z of each atom in turn, or NULL to keep the present ones */
leyden_status leyden_model_set_configuration(leyden_model *model, const double box[9],
                                             const double *positions);

/** Sets the box's lower corner, which a context starts from. It places a finite field's boundary
 *  where the atoms cannot, as with liquid on both sides of the electrodes. The default is zero.
 *  @param origin  nm */
leyden_status leyden_model_set_origin(leyden_model *model, const double origin[3]);

/** Creates a model of counts[0] x counts[1] x counts[2] copies of one that has a configuration.
 *  Copy (i, j, k) is number (i * counts[1] + j) * counts[2] + k and holds consecutive ids. Each
 *  electrode grows to hold all its copies, and each copy gets its own gyration groups. */
leyden_status leyden_model_replicate(const leyden_model *model, const int counts[3],
                                     leyden_model **replica);

/* These return 0 or NULL for what the model does not have. Pointers live until it changes. */
int leyden_model_num_atoms(const leyden_model *model);
int leyden_model_num_electrodes(const leyden_model *model);
int leyden_model_num_gyration_groups(const leyden_model *model);
int leyden_model_is_periodic(const leyden_model *model);
const char *leyden_model_electrode_name(const leyden_model *model, int electrode);
/** @param count  receives the number of ids; may be NULL */
const int *leyden_model_electrode_atoms(const leyden_model *model, int electrode, int *count);
const double *leyden_model_box(const leyden_model *model);
const double *leyden_model_origin(const leyden_model *model);
const double *leyden_model_positions(const leyden_model *model);
leyden_boundary leyden_model_boundary(const leyden_model *model);
/** Whether the model may be meant as a finite field and cannot say so: it is an OpenMM System with
 *  two electrodes at one potential, and leyden_model_set_boundary() has not been called. */
int leyden_model_boundary_is_ambiguous(const leyden_model *model);
/** Whether its user has named the boundary, as by a run file's key. That then holds, whatever a
 *  frame says of its own periodicity. */
int leyden_model_boundary_is_stated(const leyden_model *model);
int leyden_model_electrode_charge_is_fixed(const leyden_model *model, int electrode);
/** The width of the electrode's Gaussians, nm; the largest if its atoms have their own. */
double leyden_model_electrode_width(const leyden_model *model, int electrode);
/** The width of one atom's Gaussian, nm; 0 outside the electrodes. */
double leyden_model_gaussian_width(const leyden_model *model, int atom);
int leyden_model_has_thermopotentiostat(const leyden_model *model);
/** K; 0 without a thermopotentiostat. */
double leyden_model_thermopotentiostat_temperature(const leyden_model *model);
/** The atom's element or type label, if its file gave or implied one. */
const char *leyden_model_species(const leyden_model *model, int atom);
/** What the model's file calls the atom: a LAMMPS id, or else its index from 0. */
int64_t leyden_model_file_id(const leyden_model *model, int atom);
/** The atom's type in a run file's structure, from 1. */
int leyden_model_file_type(const leyden_model *model, int atom);
/** How many bonds a run file's structure has. */
int64_t leyden_model_file_bonds(const leyden_model *model);
/** e, one for each atom; those of electrode atoms mean nothing. */
const double *leyden_model_charges(const leyden_model *model);
/** The model's exclusions and scaled pairs, by index from 0. An exception's weights come as 0.
 *  @param atoms    receives the two, the lower first
 *  @param weights  receives those of Coulomb and of Lennard-Jones
 *  @return 1, or 0 past the last */
int leyden_model_scaled_pair(const leyden_model *model, int index, int atoms[2], double weights[2]);
/** The Lennard-Jones coefficients of an ordinary pair of two atoms, which may be the same.
 *  @param sigma    nm
 *  @param epsilon  kJ/mol */
leyden_status leyden_model_pair_coefficients(const leyden_model *model, int first, int second,
                                             double *sigma, double *epsilon);
/** The paths of the files that leyden_model_read() read, by index from 0: the one that it was
 *  given, and then a run file's structure. */
const char *leyden_model_source(const leyden_model *model, int index);
/** If the structure's box had to be turned so that a lies along x and b in the xy plane: the
 *  model's x, y and z in the file's coordinates, row by row. The model's box, positions and field
 *  are the turned ones, and a force f is f[0] x + f[1] y + f[2] z in the file's coordinates. */
const double *leyden_model_axes(const leyden_model *model);
/** Advice from reading the model's files, by index from 0. */
const char *leyden_model_warning(const leyden_model *model, int index);
/** The kinds of force in the model's file that are left to the host, by index from 0. */
const char *leyden_model_host_force(const leyden_model *model, int index);

/* ---- Expressions: energies that a model gives as text ---- */

/** Adds an energy for each pair of atoms, in the syntax of OpenMM's CustomNonbondedForce:
 *  "sqrt(a1 * a2) * exp(-x); x = r / rho". It may use the distance r, the first atom's position
 *  less the second's as dx, dy and dz, and the names that the calls below give. It must not change
 *  when the atoms are exchanged. Expressions of both kinds are numbered from 0 in the order of
 *  their calls. Their names are looked up when a context is created.
 *
 *  A pair has its expressions as it has Lennard-Jones: none if that is excluded or replaced, and
 *  by the weight of a scaled pair.
 *
 *  @return LEYDEN_ERROR_MODEL for a syntax error, with its column */
leyden_status leyden_model_add_pair_expression(leyden_model *model, const char *energy);

/** Adds an energy that is a function of radii of gyration: "k / 2 * (rg - rg0)^2".
 *  @param names   what the expression calls each radius
 *  @param groups  the gyration group of each */
leyden_status leyden_model_add_gyration_expression(leyden_model *model, const char *energy,
                                                   int count, const char *const *names,
                                                   const int *groups);

/** Defines a global parameter for all expressions, or changes its value. Parameters are numbered
 *  from 0 in the order of their first calls. */
leyden_status leyden_model_set_parameter(leyden_model *model, const char *name, double value);

/** Gives each atom a parameter, which a pair expression calls name1 and name2. */
leyden_status leyden_model_set_atom_parameter(leyden_model *model, int expression, const char *name,
                                              const double *values);

/** Gives an expression a function of one or two indices from 0, as OpenMM's Discrete1D and
 *  Discrete2D. An index is rounded to the nearest whole number.
 *  @param second_size  0 for one index
 *  @param values       name(i, j) is values[i + first_size * j] */
leyden_status leyden_model_add_table(leyden_model *model, int expression, const char *name,
                                     int first_size, int second_size, const double *values);

/** Gives an expression a natural cubic spline through evenly spaced values from `low` to `high`, as
 *  OpenMM's Continuous1D. It is zero outside that range.
 *  @param periodic  repeats it instead; the first and last values must then be equal */
leyden_status leyden_model_add_spline(leyden_model *model, int expression, const char *name,
                                      int count, const double *values, double low, double high,
                                      int periodic);

/** Ends a pair expression before the method's cutoff, or takes it smoothly to zero.
 *  @param cutoff              nm; 0, the default, stands for the method's
 *  @param switching_distance  nm; negative, the default, for a sharp cutoff */
leyden_status leyden_model_set_expression_cutoff(leyden_model *model, int expression, double cutoff,
                                                 double switching_distance);

/** Subtracts from each pair's energy its value at the cutoff. Off by default. */
leyden_status leyden_model_set_expression_shift(leyden_model *model, int expression, int enabled);

/** Adds a pair expression's mean energy beyond its cutoff to the dispersion correction of a
 *  periodic model. Off by default. */
leyden_status leyden_model_set_expression_correction(leyden_model *model, int expression,
                                                     int enabled);

/** Says what units an expression is written in. Both are 1 by default.
 *  @param length  in nm: 0.1 if it takes r in angstroms
 *  @param energy  in kJ/mol */
leyden_status leyden_model_set_expression_units(leyden_model *model, int expression, double length,
                                                double energy);

/** Gives a pair expression the force on its first atom, in place of the energy's gradient. The
 *  second atom gets the same with the atoms exchanged, which need not be the opposite. Such a model
 *  has no virial.
 *  @param force  x, y and z; each may use the energy's definitions */
leyden_status leyden_model_set_expression_force(leyden_model *model, int expression,
                                                const char *const force[3]);

/** Weighs the expressions of two atoms, whatever becomes of their Lennard-Jones term.
 *  @param weight  0 excludes them, and 1 keeps them whole */
leyden_status leyden_model_add_expression_weight(leyden_model *model, int first, int second,
                                                 double weight);

int leyden_model_num_expressions(const leyden_model *model);
/** NULL past the last. */
const char *leyden_model_parameter_name(const leyden_model *model, int parameter);
double leyden_model_parameter(const leyden_model *model, int parameter);

/* ---- Trajectories ---- */

typedef struct leyden_trajectory leyden_trajectory;

/** Opens DCD, a LAMMPS dump or extended XYZ in angstroms, or XTC in nm, gzipped or not. */
leyden_status leyden_trajectory_open(const char *path, leyden_trajectory **trajectory);

/** The same, and holds each frame to a model: its atoms' ids, species, types and charges, its units
 *  and its periodicity. A dump's lengths are in the units of the model's run file. The file may
 *  leave out frozen electrodes and the wall, which then keep the model's positions. The trajectory
 *  does not need the model afterwards. */
leyden_status leyden_trajectory_open_for_model(const char *path, const leyden_model *model,
                                               leyden_trajectory **trajectory);

/** How many positions a frame gives: with a model, those of all its atoms. */
int leyden_trajectory_num_atoms(const leyden_trajectory *trajectory);

/** Reads the next frame.
 *  @param box        nm; left as it is if the file has no box
 *  @param positions  nm, x, y and z of each atom in turn
 *  @param found      receives 1, or 0 at the end of the file
 *  @return LEYDEN_ERROR_FILE if the frame is damaged. A last frame that is cut off, after whole
 *          ones, only ends the file and leaves a warning. */
leyden_status leyden_trajectory_read(leyden_trajectory *trajectory, double box[9],
                                     double *positions, int *found);

/* Of the latest frame; NULL, or -1 for the step, if the file does not say. */
const double *leyden_trajectory_origin(const leyden_trajectory *trajectory);
int64_t leyden_trajectory_step(const leyden_trajectory *trajectory);
/** e, as the run recorded them, in the order of the positions; NaN for an atom that is left out. */
const double *leyden_trajectory_charges(const leyden_trajectory *trajectory);
/** As leyden_model_axes(), if the frame's box had to be turned. */
const double *leyden_trajectory_axes(const leyden_trajectory *trajectory);

/** Advice, once the end is reached; NULL if there is none. */
const char *leyden_trajectory_warning(const leyden_trajectory *trajectory);

void leyden_trajectory_close(leyden_trajectory *trajectory);

/* ---- Options: how it is computed ---- */

typedef struct leyden_options leyden_options;

typedef enum leyden_backend {
    LEYDEN_BACKEND_AUTO = 0, /**< CUDA if every rank has a GPU, else the CPU; the default */
    LEYDEN_BACKEND_CPU = 1,
    LEYDEN_BACKEND_CUDA = 2
} leyden_backend;

typedef enum leyden_precision {
    LEYDEN_PRECISION_MIXED =
        0, /**< float pairs and exact sums, unless floats are too coarse; the default */
    LEYDEN_PRECISION_DOUBLE = 1
} leyden_precision;

typedef enum leyden_solver {
    LEYDEN_SOLVER_AUTO = 0, /**< the default: what the run file says, or else the matrix, unless
                                 it is too large or the electrodes keep moving */
    LEYDEN_SOLVER_MATRIX = 1,
    LEYDEN_SOLVER_CG = 2 /**< conjugate gradients */
} leyden_solver;

/** Receives advice that is no error. Rank 0 alone calls it. */
typedef void (*leyden_warning_handler)(const char *message, void *user_data);

/** Follows long work. Rank 0 alone calls it; a task's last call has a fraction of 1. */
typedef void (*leyden_progress_handler)(const char *task, double fraction, void *user_data);

leyden_status leyden_options_create(leyden_options **options);
void leyden_options_destroy(leyden_options *options);

/** The texts that describe an option. */
typedef enum leyden_option_field {
    LEYDEN_OPTION_NAME = 0,        /**< as Python and Fortran spell it: "sharing" */
    LEYDEN_OPTION_KEYWORD = 1,     /**< as LAMMPS and, with hyphens, the program do: "share" */
    LEYDEN_OPTION_PLACEHOLDER = 2, /**< stands for the value in a line of help: "N" */
    LEYDEN_OPTION_VALUES = 3,      /**< what it accepts as text: "mixed or double" */
    LEYDEN_OPTION_UNIT = 4,        /**< "nm", "kJ/mol/e", "s", or empty */
    LEYDEN_OPTION_HELP = 5
} leyden_option_field;

/** Lists the options that can be set by name, by index from 0. NULL past the last. */
const char *leyden_option_text(int index, leyden_option_field field);

/** The usual word for a value of an option: "cg" for "solver" and LEYDEN_SOLVER_CG. NULL if the
 *  value has none. */
const char *leyden_option_word(const char *name, int value);

/** Sets an option from text, as a user would write it.
 *  @param name  the option's name or its keyword
 *  @param text  one of its words, a number in its unit, or a path
 *  @return LEYDEN_ERROR_ARGUMENT, with a message that says which names or values there are */
leyden_status leyden_options_set(leyden_options *options, const char *name, const char *text);

/** Set and get any option but a path, as the number that its own function below would take. */
leyden_status leyden_options_set_number(leyden_options *options, const char *name, double value);
leyden_status leyden_options_get(const leyden_options *options, const char *name, double *value);

leyden_status leyden_options_set_backend(leyden_options *options, leyden_backend backend);
leyden_status leyden_options_set_precision(leyden_options *options, leyden_precision precision);
leyden_status leyden_options_set_solver(leyden_options *options, leyden_solver solver);

/** @param count  threads for each rank of the CPU backend; 0, the default, takes OMP_NUM_THREADS,
 *                or else the rank's share of the cores that it may run on */
leyden_status leyden_options_set_threads(leyden_options *options, int count);

enum { LEYDEN_ANY_GPU = -1, LEYDEN_CURRENT_GPU = -2 };

/** Names this rank's GPU; ranks may name different ones.
 *  @param gpu  its number among those that the process sees; LEYDEN_ANY_GPU, the default, to spread
 *              the ranks of a node over its GPUs; or LEYDEN_CURRENT_GPU for the CUDA context that
 *              is current when the leyden context is created. The host's stream and device arrays
 *              are then those of that CUDA context, which must outlive leyden's. */
leyden_status leyden_options_set_gpu(leyden_options *options, int gpu);

enum { LEYDEN_EVERY_RANK = 0, LEYDEN_ONE_PER_GPU = -1 };

/** Says how many of a context's ranks are workers, which have a device and compute. The others
 *  are hosts alone: each sends its positions to one worker, and gets its own results back.
 *  Workers are spread evenly over the nodes. With a service, its ranks are the workers.
 *  @param count  at most the number of ranks; LEYDEN_EVERY_RANK, the default; or
 *                LEYDEN_ONE_PER_GPU, which on the CPU backend is every rank */
leyden_status leyden_options_set_workers(leyden_options *options, int count);

/** Chooses the worker that builds and factors the electrode matrix and solves with it.
 *  @param rank  among the workers; default 0 */
leyden_status leyden_options_set_solver_rank(leyden_options *options, int rank);

/** Chooses the worker that does whatever of reciprocal space is not shared.
 *  @param rank  among the workers; default 0 */
leyden_status leyden_options_set_reciprocal_rank(leyden_options *options, int rank);

/** Work that one worker can do alone or all can share; combine them with |. No bit of any result
 *  depends on the choice. */
enum {
    LEYDEN_SHARE_NOTHING = 0,
    LEYDEN_SHARE_SOLVE = 1, /**< the inverse of the matrix, in mixed precision only. Conjugate
                               gradients are always shared, and the statistic says so */
    LEYDEN_SHARE_GRID = 2,  /**< PME's spreading, transforms and gathering */
    LEYDEN_SHARE_AUTO = 4   /**< each where its size makes that pay, but not the grid if a
                                 reciprocal rank is chosen; the default */
};

leyden_status leyden_options_set_sharing(leyden_options *options, int sharing);

/** Says whether slices follow the workers' measured times, as they do by default. No bit of any
 *  result depends on it. */
leyden_status leyden_options_set_balancing(leyden_options *options, int enabled);

/** Limits each wait for other ranks, or for a GPU. Past the limit the call fails with a message
 *  that names the rank that does not answer, and the context is broken. A rank that is busy for
 *  longer, in the host's code or in building the electrode matrix, counts as one that has failed.
 *  @param seconds  INFINITY for no limit; 0, the default, takes LEYDEN_TIMEOUT from the
 *                  environment, and without that there is no limit */
leyden_status leyden_options_set_timeout(leyden_options *options, double seconds);

/** The timeout over the ranks of a communicator. Each context has a watch of its own, and a host
 *  needs this handle only to put its own MPI calls under the same one. NULL is a watch without a
 *  limit. */
typedef struct leyden_watch leyden_watch;

/** Collective. Gives NULL if neither options nor environment have a timeout on any rank.
 *  @param options  NULL for the defaults */
leyden_status leyden_watch_create(const leyden_options *options, MPI_Comm comm,
                                  leyden_watch **watch);

/** Contexts that share the watch keep it for as long as they need it. */
void leyden_watch_destroy(leyden_watch *watch);

/** MPI_Wait() with the timeout, for a request among the watch's ranks. After a failure the request
 *  is still pending, and its buffers are still MPI's. */
leyden_status leyden_watch_wait(leyden_watch *watch, MPI_Request *request);

/** Has a context share a watch, in place of a timeout of its own. The watch must be over all the
 *  ranks that create the context, and one thread at a time may use what shares it. */
leyden_status leyden_options_set_watch(leyden_options *options, leyden_watch *watch);

/** @param padding  nm that the neighbour list reaches past the cutoff; negative, the default,
 *                  lets leyden choose */
leyden_status leyden_options_set_padding(leyden_options *options, double padding);

/** Sets the neighbour list's first size. A list that is too small grows.
 *  @param entries  on each rank; 0, the default, estimates it from the density */
leyden_status leyden_options_set_list_capacity(leyden_options *options, int64_t entries);

/** @param distance  nm that an electrode atom or a box vector may move before the electrode
 *                   matrix is built anew; default 1e-5 */
leyden_status leyden_options_set_electrode_tolerance(leyden_options *options, double distance);

/** Says when conjugate gradients have converged, and when they have failed.
 *  @param tolerance       kJ/mol/e, the root mean square error of the electrode atoms' potentials;
 *                         0, the default, takes it from the run file or from PME's tolerance
 *  @param max_iterations  0 for the default, 1000 */
leyden_status leyden_options_set_convergence(leyden_options *options, double tolerance,
                                             int max_iterations);

/** Keeps the factorisation in a file. One that matches the electrodes, the box and PME's
 *  parameters is read in place of building it; a stale or damaged one is replaced, with a warning.
 * A file of another kind is left alone.
 *  @param path  copied; NULL, the default, for none */
leyden_status leyden_options_set_matrix_file(leyden_options *options, const char *path);

/** @param bytes  the most that the electrode matrix may take; 0, the default, is what is free */
leyden_status leyden_options_set_matrix_memory(leyden_options *options, int64_t bytes);

leyden_status leyden_options_set_warning_handler(leyden_options *options,
                                                 leyden_warning_handler handler, void *user_data);
leyden_status leyden_options_set_progress_handler(leyden_options *options,
                                                  leyden_progress_handler handler, void *user_data);

/* ---- Devices: a rank's GPU, or its CPU cores ---- */

typedef struct leyden_device leyden_device;

/** On the CPU backend all three are ordinary memory. */
typedef enum leyden_memory {
    LEYDEN_MEMORY_HOST = 0,
    LEYDEN_MEMORY_DEVICE = 1, /**< its writers must have finished, or be in leyden_set_stream()'s */
    LEYDEN_MEMORY_PINNED = 2  /**< CPU memory that the device copies quickly */
} leyden_memory;

typedef enum leyden_type {
    LEYDEN_DOUBLE = 0,
    LEYDEN_FLOAT = 1,
    /** For a host's forces only: 64-bit integers, with 2^32 steps in a unit. A component beyond
     *  2.1e9 units, which would not fit, is written as that limit. */
    LEYDEN_FIXED_POINT = 2
} leyden_type;

typedef enum leyden_write_mode { LEYDEN_OVERWRITE = 0, LEYDEN_ADD = 1 } leyden_write_mode;

/** Gives each rank a device, for work without a model. A context has one of its own.
 *
 *  Collective. Unless the options name a GPU, the job's ranks on a node take the visible ones in
 *  turn, whatever communicators they are in. No call changes the caller's current CUDA context.
 *
 *  @param options  NULL for the defaults */
leyden_status leyden_device_create(const leyden_options *options, MPI_Comm comm,
                                   leyden_device **device);

/** Free its memory and its restrictions first. */
void leyden_device_destroy(leyden_device *device);

/** LEYDEN_BACKEND_CPU or LEYDEN_BACKEND_CUDA. */
leyden_backend leyden_device_backend(const leyden_device *device);

/** The GPU's number, for cudaSetDevice(); -1 on the CPU backend. */
int leyden_device_gpu(const leyden_device *device);

/** For people: "GPU 0, NVIDIA H100 80GB HBM3" or "8 threads, AVX2". */
const char *leyden_device_name(const leyden_device *device);

/** For people: why LEYDEN_BACKEND_AUTO chose the CPU. Empty in every other case. */
const char *leyden_device_fallback_reason(const leyden_device *device);

/** Allocates memory that is filled with zeros. */
leyden_status leyden_allocate(leyden_device *device, leyden_memory memory, size_t bytes,
                              void **pointer);
void leyden_free(leyden_device *device, leyden_memory memory, void *pointer);

/** Copies between any two kinds of memory, and returns when it is done. */
leyden_status leyden_copy(leyden_device *device, void *target, const void *source, size_t bytes);

/* ---- Pair reduction and restriction ---- */

/** Sums the rows of an array of pairs: sums[i][c] is the sum over j of pairs[i][j][c].
 *  The order of the additions depends on the size alone, and they are made in double precision.
 *  @param components     1 or 3
 *  @param with_diagonal  0 leaves out j = i, whatever is stored there */
leyden_status leyden_sum_rows(leyden_device *device, leyden_memory memory, leyden_type type,
                              int size, int components, int with_diagonal, const void *pairs,
                              void *sums);

/** A gather from a vector of nodes into element order, and its transpose.
 *
 *  An element vector is dense: component c of point p of element e is at
 *  (e * element_size + p) * components + c. */
typedef struct leyden_restriction leyden_restriction;

/** Component c of point p of element e comes from the node vector's entry
 *  offsets[e * element_size + p] + c * component_stride.
 *  @param node_length  entries in a node vector
 *  @param offsets      CPU memory, copied; may repeat */
leyden_status leyden_restriction_create(leyden_device *device, int num_elements, int element_size,
                                        int components, int64_t component_stride,
                                        int64_t node_length, const int64_t *offsets,
                                        leyden_restriction **restriction);

/** Component c of point p of element e comes from the node vector's entry
 *  p * strides[0] + c * strides[1] + e * strides[2]. */
leyden_status leyden_restriction_create_strided(leyden_device *device, int num_elements,
                                                int element_size, int components,
                                                int64_t node_length, const int64_t strides[3],
                                                leyden_restriction **restriction);

/** Overwrites elements with R nodes. */
leyden_status leyden_restriction_apply(const leyden_restriction *restriction, leyden_memory memory,
                                       leyden_type type, const void *nodes, void *elements);

/** Adds the transpose of R times elements to nodes, in one fixed order. */
leyden_status leyden_restriction_add_transpose(const leyden_restriction *restriction,
                                               leyden_memory memory, leyden_type type,
                                               const void *elements, void *nodes);

void leyden_restriction_destroy(leyden_restriction *restriction);

/* ---- Context: a model at work on the ranks of a communicator ---- */

typedef struct leyden_context leyden_context;

/** Collective; every rank gives the same model and options, which are copied.
 *  @param options  NULL for the defaults */
leyden_status leyden_context_create(const leyden_model *model, const leyden_options *options,
                                    MPI_Comm comm, leyden_context **context);

/** Collective. Call it before MPI_Finalize(). */
void leyden_context_destroy(leyden_context *context);

/** The rank's device, which the context owns. NULL on a rank that is no worker. */
leyden_device *leyden_context_device(leyden_context *context);

/* Of the workers, on every rank. */
int leyden_context_num_workers(const leyden_context *context);
leyden_backend leyden_context_backend(const leyden_context *context);
/** The first worker's leyden_device_name(). */
const char *leyden_context_device_name(const leyden_context *context);

/** Names the atoms that this rank gives positions for and gets forces on, in its own order.
 *
 *  Collective. Call it before the first evaluation and again after atoms migrate. Each id must be
 *  on exactly one rank; a rank may have none. Forgets this rank's image flags, bound forces
 *  and bound corrections. */
leyden_status leyden_set_local_atoms(leyden_context *context, int count, const int *ids);

/** Gives the image flags of a host that wraps its atoms: the unwrapped position is
 *  position + images[0] a + images[1] b + images[2] c. Radii of gyration and the external field
 *  need it.
 *  @param images  CPU memory, copied: three for each local atom; NULL for all zero */
leyden_status leyden_set_images(leyden_context *context, const int *images);

typedef enum leyden_array {
    LEYDEN_ARRAY_POSITIONS = 0,
    LEYDEN_ARRAY_FORCES = 1,
    LEYDEN_ARRAY_CHARGES = 2, /**< of leyden_get_charges() */
    LEYDEN_ARRAY_POTENTIALS = 3
} leyden_array;

/** Describes one of this rank's arrays. Component c of local atom i is the entry
 *  i * atom_stride + c * component_stride. The default is dense doubles in CPU memory: strides
 *  3 and 1 (1 and 1 for the scalars). Entries between those are left alone. */
leyden_status leyden_describe_array(leyden_context *context, leyden_array array, leyden_type type,
                                    leyden_memory memory, int64_t atom_stride,
                                    int64_t component_stride);

/** @param unit  the size of the array's unit in leyden's: 0.1 for positions in angstroms;
 *               default 1. The box is always in nm. */
leyden_status leyden_set_array_unit(leyden_context *context, leyden_array array, double unit);

/** Says whether forces overwrite the host's array (the default) or are added to it. */
leyden_status leyden_set_force_mode(leyden_context *context, leyden_write_mode mode);

/** Has every successful evaluation with LEYDEN_FORCES write its forces here, which is faster
 *  than leyden_get_forces() for device memory. NULL ends that. */
leyden_status leyden_bind_forces(leyden_context *context, void *forces);

/** Names a second array with the type, layout and unit of the positions, which is added to them in
 *  every evaluation. It is for hosts that keep a position as two floats. NULL ends that. */
leyden_status leyden_bind_corrections(leyden_context *context, const void *corrections);

/** Names the CUDA stream in which the host works on its device arrays. leyden then waits, on the
 *  device, for what that stream holds before it reads or writes one of them. Without a GPU this
 *  does nothing.
 *  @param stream  a cudaStream_t of the rank's GPU; NULL is the legacy default stream */
leyden_status leyden_set_stream(leyden_context *context, void *stream);

/** Sets the potential of one electrode, from the next evaluation on.
 *
 *  Collective. Keeps the factorisation, so it is cheap enough to call at every step.
 *
 *  @param potential  kJ/mol/e; LEYDEN_VOLT converts from volts
 *  @return LEYDEN_ERROR_ARGUMENT if the electrode is unknown or its charge is what is controlled */
leyden_status leyden_set_potential(leyden_context *context, int electrode, double potential);

/** Sets the charge of an electrode that is held at one, or is under a thermopotentiostat, from
 *  the next evaluation on. Collective, and as cheap as leyden_set_potential(). Under a
 * thermopotentiostat, the other electrode takes the rest of the total.
 *  @param charge  e */
leyden_status leyden_set_electrode_charge(leyden_context *context, int electrode, double charge);

/** Sets the uniform external field, from the next evaluation on. Collective, and as cheap as
 *  leyden_set_potential().
 *  @param field  kJ/mol/nm/e; zero along z in a finite field, where the potentials decide that */
leyden_status leyden_set_field(leyden_context *context, const double field[3]);

/** Changes a global parameter of the expressions, from the next evaluation on. Collective, and
 *  compiles nothing. */
leyden_status leyden_set_parameter(leyden_context *context, const char *name, double value);

/** A global parameter's present value, which a checkpoint may have set. Not collective. */
leyden_status leyden_get_parameter(const leyden_context *context, const char *name, double *value);

/** Moves the box's lower corner, from the next evaluation on. Collective.
 *  @param origin  nm */
leyden_status leyden_set_origin(leyden_context *context, const double origin[3]);

/** Advances the thermopotentiostat from the latest evaluation; without one it does nothing.
 *
 *  Collective. Call it once a step. Its random numbers depend on the seed and the step alone.
 *
 *  @param length  of the step, ps */
leyden_status leyden_advance(leyden_context *context, int64_t step, double length);

/** Writes all that it takes to go on to the bit, on any number of ranks: the electrodes' settings,
 *  the field, the electrolyte's charges, the solver's history, and the positions behind order, list
 * and matrix. Collective; rank 0 writes the file, whole or not at all, and replaces no file of
 * another kind. Call it after the step's leyden_advance(), because it holds no results. */
leyden_status leyden_write_checkpoint(leyden_context *context, const char *path);

/** Continues from a checkpoint of the same model. With another backend or other options, the
 *  electrodes' state is kept and the bits may differ. Collective; a refused file changes nothing.
 */
leyden_status leyden_read_checkpoint(leyden_context *context, const char *path);

/** Changes charges outside the electrodes and the wall, from the next evaluation on.
 *
 *  Collective. Each rank names any atoms, or none; ranks that name one atom must agree.
 *
 *  @param charges  e, dense doubles in CPU memory */
leyden_status leyden_set_charges(leyden_context *context, int count, const int *ids,
                                 const double *charges);

/** What an evaluation is to give; combine them with |. Charges and radii always come. */
enum {
    LEYDEN_FORCES = 1,
    LEYDEN_ENERGY = 2,
    LEYDEN_NO_ELECTRODE_FORCES = 4, /**< forces on electrode atoms come as zero, which saves time */
    LEYDEN_POTENTIALS = 8,
    LEYDEN_VIRIAL = 16,           /**< implies LEYDEN_ENERGY */
    LEYDEN_CHARGE_POSITIONS = 32, /**< needed for them only on ranks that are no workers */
    /** Bound forces are written at the end of the evaluation, in the order of the host's stream, so
     *  the host may add its own forces to them between the two halves. For forces alone on one GPU
     *  the end then seldom waits for them, and the host queues its next work while the GPU is busy.
     *  If such an evaluation fails after all, every force is written as NaN or as the largest
     *  integer, and the next evaluation, result or checkpoint gives the error. */
    LEYDEN_IN_STREAM = 64,
    LEYDEN_ATOM_ENERGIES = 128, /**< implies LEYDEN_ENERGY */
    LEYDEN_ATOM_VIRIALS = 256   /**< implies LEYDEN_VIRIAL */
};

/** Solves for the electrode charges and computes what is requested.
 *
 *  Collective, with the same box and request on every rank.
 *
 *  @param box        nm; may change between calls; ignored, and may be NULL, if not periodic
 *  @param positions  of the local atoms, inside the box or not
 *  @return LEYDEN_ERROR_GEOMETRY for a box that is tiny against the cutoff, a position that is not
 *          finite, or atoms on top of each other */
leyden_status leyden_evaluate(leyden_context *context, const double box[9], const void *positions,
                              int request);

/** The two halves of leyden_evaluate(), both collective. A GPU works between them, while the
 *  host does its own work. Positions must be left alone until the end, and so must bound forces
 *  without LEYDEN_IN_STREAM. */
leyden_status leyden_evaluate_begin(leyden_context *context, const double box[9],
                                    const void *positions, int request);
leyden_status leyden_evaluate_end(leyden_context *context);

/* Results of the latest evaluation. None of these calls is collective. They fail with
 * LEYDEN_ERROR_ARGUMENT if that evaluation failed or was not asked for the result. */

/** @param forces  kJ/mol/nm, on the local atoms */
leyden_status leyden_get_forces(leyden_context *context, void *forces);

/** @param charges  e, of the local atoms */
leyden_status leyden_get_charges(leyden_context *context, void *charges);

/** The electrostatic potential at each atom: the derivative by its charge of the Coulomb,
 *  Thomas-Fermi, hardness and field energies. Across an electrode it is uniform. An oxygen of
 *  four-site water gets its site's.
 *  @param potentials  kJ/mol/e, at the local atoms */
leyden_status leyden_get_potentials(leyden_context *context, void *potentials);

/** Where the charges were: the host's positions, unwrapped, with virtual sites in their places and
 *  each oxygen of four-site water at its site.
 *  @param positions  nm, dense doubles in CPU memory, of the local atoms */
leyden_status leyden_get_charge_positions(leyden_context *context, double *positions);

/** Each atom's share of the energy: half of each of its pairs, half its charge times the potential
 *  of reciprocal space, and its own terms. A virtual site's share goes to its parents. The shares
 *  add up to the total less the dispersion correction and gyration, which belong to no atom.
 *  @param energies  kJ/mol, dense doubles in CPU memory, of the local atoms */
leyden_status leyden_get_atom_energies(leyden_context *context, double *energies);

/** Each atom's share of leyden_get_virial(), by the same rules.
 *  @param virials  kJ/mol, dense doubles in CPU memory: xx, yy, zz, xy, xz, yz of each local atom
 */
leyden_status leyden_get_atom_virials(leyden_context *context, double *virials);

typedef enum leyden_term {
    LEYDEN_TERM_TOTAL = 0,
    LEYDEN_TERM_LENNARD_JONES = 1, /**< with exceptions */
    LEYDEN_TERM_DISPERSION_CORRECTION = 2,
    LEYDEN_TERM_COULOMB = 3, /**< all of it, for point and Gaussian charges */
    LEYDEN_TERM_THOMAS_FERMI = 4,
    LEYDEN_TERM_ELECTRODE_POTENTIAL = 5, /**< minus the sum of charge times applied potential */
    LEYDEN_TERM_EXTERNAL_FIELD = 6,
    LEYDEN_TERM_GYRATION = 7, /**< with its expressions */
    LEYDEN_TERM_HARDNESS = 8,
    LEYDEN_TERM_PAIR_EXPRESSIONS = 9
} leyden_term;

/** A term's name in snake case, "lennard_jones". NULL past the last term. */
const char *leyden_term_name(leyden_term term);

/** @param energy  kJ/mol, of the whole system */
leyden_status leyden_get_energy(leyden_context *context, leyden_term term, double *energy);

/** The virial tensor of the whole system: minus the derivative of the energy by a uniform strain of
 *  box and atoms, which for pairs is the sum of separation times force. The pressure tensor is
 *  this plus the sum of m v v, over the volume. An external or finite field has no part in it, and
 *  the dispersion correction's part is the mean virial beyond the cutoff.
 *  @param virial  kJ/mol; symmetric, row by row */
leyden_status leyden_get_virial(leyden_context *context, double virial[9]);

/** @param charge     e, or NULL
 *  @param potential  kJ/mol/e, or NULL */
leyden_status leyden_get_electrode(leyden_context *context, int electrode, double *charge,
                                   double *potential);

/** The empty cell's capacitance matrix at the latest evaluation: entry (i, j) is the derivative of
 *  electrode i's charge by electrode j's potential, with the electrolyte still, all electrodes held
 *  at potentials, and the total charge fixed if the model's is. Collective, unlike its neighbours.
 *  @param capacitances  e^2 mol/kJ, a row for each electrode; times LEYDEN_VOLT it is e/V */
leyden_status leyden_get_capacitances(leyden_context *context, double *capacitances);

/** @param field  kJ/mol/nm/e: the external field, with a finite field's */
leyden_status leyden_get_field(leyden_context *context, double field[3]);

/** @param radius  nm */
leyden_status leyden_get_radius_of_gyration(leyden_context *context, int group, double *radius);

/* ---- The service: workers in a program of their own, beside the host in one MPI job ---- */

/** Gives a host the communicator of its own ranks, to use in place of MPI_COMM_WORLD. If the job
 *  has a service, that computes for every context created on these ranks in this order, and ends
 * when the host calls MPI_Finalize().
 *
 *  Collective over MPI_COMM_WORLD. Call it once, before any other use of that communicator.
 *
 *  @param hosts  lives until MPI_Finalize(), which frees it */
leyden_status leyden_join(MPI_Comm *hosts);

/** In place of leyden_join(), for a host that has itself called MPI_Comm_split() once on
 *  MPI_COMM_WORLD, as `lmp -m 0` does. All other ranks of the job must be the service.
 *
 *  Collective over `hosts`. The service ends when `hosts` is freed, or at leyden_disconnect().
 *  After that it calls MPI_Barrier() on MPI_COMM_WORLD, and so must the host.
 *
 *  @param timeout  seconds to wait for the service */
leyden_status leyden_connect(MPI_Comm hosts, double timeout);

/** Ends the service, if there is one. Contexts that it still serves fail from then on, and may
 *  only be destroyed. Every rank of the host calls it, but none waits for another. */
void leyden_disconnect(void);

/** The ranks of the service that this host is connected to; 0 without one. */
int leyden_service_size(void);

typedef struct leyden_service leyden_service;

/** The service's side of leyden_join() and leyden_connect(). Collective over MPI_COMM_WORLD, and
 *  waits for the host without a limit.
 *  @return LEYDEN_ERROR_COMMUNICATION if the job has no host */
leyden_status leyden_service_open(leyden_service **service);

/** Computes for the host until that ends, and then destroys the service.
 *  @param options  NULL, or those whose backend and threads replace the host's where they are set
 */
leyden_status leyden_service_run(leyden_service *service, const leyden_options *options);

/** Gives a serial host all ranks of a communicator as workers. Rank 0 is the leader: it returns at
 *  once and runs the host, and the other ranks, its followers, share the work of every context that
 *  it creates on MPI_COMM_SELF. The leader is worker 0, so its arrays may be on its GPU.
 *
 *  Collective, and at most once. Followers wait between calls without a limit, and return when the
 *  leader calls leyden_disconnect() or MPI_Finalize(). To the other functions they are a service.
 *  A context whose options ask for one worker is left to the leader alone.
 *
 *  @param is_leader  1 on rank 0, and 0 on the others */
leyden_status leyden_lead(MPI_Comm comm, int *is_leader);

/* ---- What a context chose and did ---- */

typedef enum leyden_statistic {
    LEYDEN_STATISTIC_EVALUATIONS = 0, /**< that succeeded */
    LEYDEN_STATISTIC_SORTS = 1,
    LEYDEN_STATISTIC_LIST_BUILDS = 2,
    LEYDEN_STATISTIC_LIST_GROWTHS = 3, /**< on this rank */
    LEYDEN_STATISTIC_MATRIX_BUILDS = 4,
    LEYDEN_STATISTIC_START_TILE_INDEX = 5, /**< this rank's slice */
    LEYDEN_STATISTIC_NUM_TILE_INDICES = 6,
    LEYDEN_STATISTIC_PME_GRID_A = 7, /**< 0 without PME, or before the first evaluation */
    LEYDEN_STATISTIC_PME_GRID_B = 8,
    LEYDEN_STATISTIC_PME_GRID_C = 9,
    LEYDEN_STATISTIC_PME_ORDER = 10,
    LEYDEN_STATISTIC_REPEATS = 11,    /**< evaluations done again, as a list was full or too old */
    LEYDEN_STATISTIC_ITERATIONS = 12, /**< of conjugate gradients, in all evaluations */
    LEYDEN_STATISTIC_COMPILATIONS = 13,  /**< of kernels for expressions, on this rank */
    LEYDEN_STATISTIC_REBALANCINGS = 14,  /**< how often the slices have moved */
    LEYDEN_STATISTIC_SHARING = 15,       /**< LEYDEN_SHARE_SOLVE and LEYDEN_SHARE_GRID, as in use */
    LEYDEN_STATISTIC_ATOMS_LOADED = 16,  /**< on this rank, summed over the evaluations */
    LEYDEN_STATISTIC_BYTES_RECEIVED = 17 /**< by this rank from the other workers, so far */
} leyden_statistic;

leyden_status leyden_get_statistic(const leyden_context *context, leyden_statistic statistic,
                                   int64_t *value);

typedef enum leyden_setting {
    LEYDEN_SETTING_CUTOFF = 0,  /**< nm; 0 for none */
    LEYDEN_SETTING_PADDING = 1, /**< nm */
    LEYDEN_SETTING_SPLITTING =
        2, /**< 1/nm; 0 without PME. The grid's part of 1/r is 2/sqrt(pi) times this at r = 0 */
    LEYDEN_SETTING_SLAB_VACUUM = 3,  /**< nm, at the latest evaluation */
    LEYDEN_SETTING_CG_TOLERANCE = 4, /**< kJ/mol/e */
    LEYDEN_SETTING_BOTTOM = 5, /**< nm: the z of the boundary below a slab or a finite field, at the
                                   latest evaluation; that of the origin in a periodic cell */
    LEYDEN_SETTING_COULOMB_RANGE = 6 /**< nm, at which PME's pairs end; 0 without PME. It and the
                                        splitting are chosen with the grid */
} leyden_setting;

leyden_status leyden_get_setting(const leyden_context *context, leyden_setting setting,
                                 double *value);

/** The solver now in use; LEYDEN_SOLVER_AUTO if there are no electrodes. */
leyden_solver leyden_context_solver(const leyden_context *context);

/** For people: why it is that one. */
const char *leyden_context_solver_reason(const leyden_context *context);

/** Turns timing by stage on or off on this rank; turning it on clears the times. Timed stages run
 *  one after another, so an evaluation takes longer than otherwise. No result changes. */
leyden_status leyden_set_stage_timing(leyden_context *context, int enabled);

/** The stages' names in snake case, by index from 0. NULL past the last. */
const char *leyden_stage_name(int index);

/** @param seconds  that this rank has spent in the stage since timing was turned on */
leyden_status leyden_get_stage_time(const leyden_context *context, int index, double *seconds);

/** The least memory traffic that a stage of the latest evaluation needed on this rank.
 *
 *  "solve" reads one triangle of the matrix: once as floats in mixed precision, twice as doubles in
 *  double precision. A compressed inverse counts its tiles once and its modes twice. In
 *  "pme_transforms" each FFT reads its input and writes its output once, and each convolution reads
 *  the influence function once. Other stages give 0. */
leyden_status leyden_get_stage_bytes(leyden_context *context, int index, int64_t *bytes);

/** Counts the pairs of the latest evaluation's "tiles" stage on this rank, by walking them again.
 *  A box narrower than two cutoffs has no tiles, and gives zeros.
 *  @param computed       all that the kernel did arithmetic for, idle vector lanes included
 *  @param within_cutoff  those that contributed: each pair once, and no exclusion or exception */
leyden_status leyden_count_pairs(leyden_context *context, int64_t *computed,
                                 int64_t *within_cutoff);

/** Has a context of one rank play one rank of several, to project their speed. Evaluations then do
 *  that rank's real share of each stage, are timed by stage, and give no results.
 *
 *  Evaluate once before. Then play ranks 0, 1 and so on, each on the same frames. Coming back to
 *  rank 0 balances the slices, as a real run would. A rank's first evaluation is not counted.
 *  Conjugate gradients repeat the iteration counts of the latest real evaluations, so first play
 *  the only rank of one on those frames.
 *
 *  @param num_ranks  0 ends the rehearsal */
leyden_status leyden_rehearse(leyden_context *context, int num_ranks, int rank);

/** Projects the time of one evaluation, once each rank has been rehearsed: their stages in the
 *  order and with the overlap of a real run, and collectives from a model of the links.
 *  @param latency    seconds for one step of a collective
 *  @param bandwidth  bytes a second into or out of one rank
 *  @param seconds    the mean over the rehearsed evaluations, or their first 64 */
leyden_status leyden_get_projection(leyden_context *context, double latency, double bandwidth,
                                    double *seconds);

#ifdef __cplusplus
}
#endif

#endif
