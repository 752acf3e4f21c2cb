/* What a structure file says: atoms, box, bonds and coefficients, in leyden's units. */
#ifndef LEYDEN_IO_STRUCTURE_H
#define LEYDEN_IO_STRUCTURE_H

#include "io/lammps/styles.h"
#include "io/text/text_lines.h"
#include "io/turned_box.h"
#include "status.h"

enum { MAX_TYPES = 10000, MAX_STRUCTURE_WARNINGS = 8 };

/* The size of a file's units in nm, kJ/mol and ps. */
typedef struct unit_system {
    double length, energy, time;
} unit_system;

/* Types count from 0 here, and from 1 in files and messages. */
typedef struct structure_atom {
    int64_t id, molecule;
    long long line;
    int type;
    int angle_type; /* of an angle that has this atom in the middle; -1 for none */
    int images[3];
    double charge, position[3];
} structure_atom;

typedef struct structure_bond {
    int atoms[2];
    int type; /* -1 if the file does not list the bond */
} structure_bond;

typedef struct structure_pair {
    int types[2];
    long long line;
    const pair_style *style; /* NULL if the file names none */
    double epsilon, sigma;
    double cutoff;                          /* 0 if the pair has none of its own */
    const pair_preset *preset;              /* NULL for Lennard-Jones */
    double constants[MAX_PRESET_CONSTANTS]; /* the preset's, in the file's units */
} structure_pair;

/* A line of pair coefficients that leyden cannot use. */
typedef struct unread_pair {
    int types[2];
    bool is_of_lennard_jones; /* a variant such as lj/class2 */
    leyden_status status;
    char *reason; /* with file and line */
} unread_pair;

/* The types of atoms, bonds or angles. */
typedef struct type_list {
    const char *kind; /* "atom", "bond" or "angle", for messages */
    int count;
    char **labels;  /* each may be NULL */
    double *values; /* mass, equilibrium length or angle in degrees; 0 if unknown */
} type_list;

typedef struct structure {
    int num_atoms, num_bonds, num_pairs, num_unread_pairs;
    structure_atom *atoms; /* by id, once read */
    structure_bond *bonds;
    structure_pair *pairs;
    unread_pair *unread_pairs;
    type_list atom_types, bond_types, angle_types;
    double box[9], origin[3];
    box_turn turn;   /* that the box and the positions have had */
    bool is_open[3]; /* the file says that it is not periodic along this vector */
    bool is_lammps_data, numbers_types;
    const lammps_units *title_units; /* NULL if the title names none */
    char water_style[STYLE_SIZE];    /* a tip4p pair style that the file names; else empty */
    bool has_charges, has_molecules, has_unlike_pairs;
    const char *bonded_terms[5]; /* ends with NULL */
    int num_warnings;
    char warnings[MAX_STRUCTURE_WARNINGS][MESSAGE_SIZE];
} structure;

/* Reads LAMMPS data or extended XYZ. `atom_style` indexes lammps_atom_styles, or is -1. Free the
 * structure after a failure too. */
leyden_status structure_read(const char *path, unit_system units, int atom_style, structure *cell);

void structure_free(structure *cell);

/* The index of the atom with this id, among sorted atoms; -1 if there is none. */
int structure_find_atom(const structure *cell, int64_t id);

/* The atom styles of LAMMPS that can be read; ends with NULL. */
extern const char *const lammps_atom_styles[];

/* Reads a LAMMPS data file. `atom_style` indexes those, or is -1 to leave it to the file. */
leyden_status lammps_data_read(text_lines *lines, unit_system units, int atom_style,
                               structure *cell);

/* Reads the first frame of extended XYZ. */
leyden_status xyz_structure_read(text_lines *lines, structure *cell);

/* For the readers. */

leyden_status structure_create_types(type_list *types, const char *kind, int count);

/* These grow their arrays as the lines come, so that no header makes them large. */
leyden_status structure_add_atom(structure *cell, const structure_atom *atom);
leyden_status structure_add_bond(structure *cell, structure_bond bond);
leyden_status structure_add_pair(structure *cell, structure_pair pair);
/* Takes the present error message as the reason. */
leyden_status structure_add_unread_pair(structure *cell, unread_pair pair);

/* Refuses a repeated id. */
leyden_status structure_sort_atoms(structure *cell, const char *path);

void structure_warn(structure *cell, const text_lines *lines, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
