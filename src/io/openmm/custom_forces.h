/* Reads OpenMM's CustomNonbondedForce and CustomCVForce into a model's expressions. */
#ifndef LEYDEN_IO_OPENMM_CUSTOM_FORCES_H
#define LEYDEN_IO_OPENMM_CUSTOM_FORCES_H

#include "io/text/xml.h"
#include "model/expressions.h"

#define CUSTOM_PAIR_TYPE "CustomNonbondedForce"
#define CUSTOM_GYRATION_TYPE "CustomCVForce"

/* What an expression's force said that the model does not keep. */
typedef struct custom_force {
    long long line;
    int method; /* of a pair force */
} custom_force;

typedef struct excluded_pair {
    int first, second; /* first < second */
    long long line;
} excluded_pair;

typedef struct exclusion_list {
    int count;
    excluded_pair *pairs; /* sorted, once the list has ended */
    long long force_line; /* 0 until a force has given it */
} exclusion_list;

typedef struct custom_reader {
    int num_forces;
    custom_force *forces;      /* by expression */
    exclusion_list exclusions; /* the first pair force's, which all must share */
    long long default_lines[MAX_EXPRESSION_NAMES]; /* by global parameter */

    /* The force being read, which is the last. */
    bool is_left_to_host; /* the open force, which has a variable that is no radius */
    bool is_open;
    bool declares[MAX_EXPRESSION_NAMES]; /* by global parameter */
    int num_particles;
    exclusion_list own_exclusions;
    char *energy; /* of a CustomCVForce, until its variables are known */
    int num_radii;
    char *radius_names[MAX_EXPRESSION_NAMES];

    /* The function being read. */
    tabulated_function function;
    long long function_line;
    int num_values;
} custom_reader;

/* These are handlers, whose data is a system_reader. */
leyden_status openmm_start_custom_pairs(xml_reader *xml, void *data);
leyden_status openmm_start_custom_gyration(xml_reader *xml, void *data);
/* For the end of any <Force>. */
leyden_status openmm_end_custom_force(xml_reader *xml, void *data);
/* For the end of the System, after the other forces have set the pair law. */
leyden_status openmm_join_custom_forces(xml_reader *xml, void *data);

/* The children of <Functions>. They go to the model's last expression. */
extern const xml_rule openmm_function_rules[];

/* Orders excluded_pairs, as qsort() needs. */
int compare_excluded_pairs(const void *left, const void *right);

void custom_reader_release(custom_reader *custom);

#endif
