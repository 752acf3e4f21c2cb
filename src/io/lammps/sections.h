/* The state of reading a LAMMPS data file, and the readers of its sections' lines. */
#ifndef LEYDEN_IO_LAMMPS_SECTIONS_H
#define LEYDEN_IO_LAMMPS_SECTIONS_H

#include "io/structure.h"

enum { MAX_WORDS = 16 };

typedef struct data_reader {
    text_lines *lines;
    unit_system units;
    structure *cell;

    /* The latest line that has words before its comment; none at the end of the file. */
    int num_words;
    char *words[MAX_WORDS], *comment;

    char style[STYLE_SIZE]; /* the first word of the comment on the section's heading */
    type_list *types;       /* those that the section lists, if it has a line for each type */
    int atom_style;         /* -1 until it is known */
    bool announces_bonds, has_vectors;
    bool style_is_guessed, could_be_molecular;
} data_reader;

/* The messages of these lack file and line. */
leyden_status lammps_read_number(const char *word, const char *what, double *value);
leyden_status lammps_read_type(const type_list *types, const char *word, int *type);

leyden_status lammps_start_atoms(data_reader *reader);
leyden_status lammps_start_topology(data_reader *reader);

leyden_status lammps_read_atom(data_reader *reader);
leyden_status lammps_read_bond(data_reader *reader);
leyden_status lammps_read_angle(data_reader *reader);
leyden_status lammps_read_mass(data_reader *reader);
leyden_status lammps_read_like_pair(data_reader *reader);
leyden_status lammps_read_any_pair(data_reader *reader);
leyden_status lammps_read_equilibrium(data_reader *reader);
leyden_status lammps_read_label(data_reader *reader);

/* Its messages have file and line. */
leyden_status lammps_end_atoms(data_reader *reader);

#endif
