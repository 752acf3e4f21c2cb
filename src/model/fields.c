/* The tables of a model's fields. Stored files hold the hash, which takes the rows in this order,
 * so hashed rows must not move. Hash a new field by hand, and only in models that use it. */
#include "model/fields.h"

#define TYPE_OF(value)                                                                             \
    _Generic((value), bool: FIELD_FLAG, int: FIELD_INTEGER, unsigned: FIELD_INTEGER,               \
             int64_t: FIELD_WORD, uint64_t: FIELD_WORD, double: FIELD_REAL, char *: FIELD_TEXT,    \
             default: FIELD_RECORD)

/* OWNER is the struct that a table describes. */
#define MEMBER(name) (((OWNER *)NULL)->name)
#define ROW(name, value, ...)                                                                      \
    {                                                                                              \
        offsetof(OWNER, name), sizeof(value), TYPE_OF(value), __VA_ARGS__                          \
    }

#define VALUE(name, rules) ROW(name, MEMBER(name), EXTENT_IN_PLACE, 1, 0, rules, NULL)
#define VALUES(name, rules)                                                                        \
    ROW(name, *MEMBER(name), EXTENT_IN_PLACE, sizeof MEMBER(name) / sizeof *MEMBER(name), 0,       \
        rules, NULL)
#define BY_ATOM(name, count, rules) ROW(name, *MEMBER(name), EXTENT_BY_ATOM, count, 0, rules, NULL)
#define LIST(name, counter, rules, members)                                                        \
    ROW(name, *MEMBER(name), EXTENT_COUNTED, 0, offsetof(OWNER, counter), rules, members)
#define SQUARE(name, counter, rules)                                                               \
    ROW(name, *MEMBER(name), EXTENT_SQUARED, 0, offsetof(OWNER, counter), rules, NULL)

#define OWNER model_electrode
static const model_field electrode_fields[] = {
    VALUE(name, 0),
    VALUE(count, FIELD_HASHED | FIELD_EXTENSIVE),
    LIST(atoms, count, FIELD_HASHED, NULL),
    VALUE(charge_is_fixed, FIELD_HASHED),
    VALUE(potential, FIELD_HASHED),
    VALUE(charge, FIELD_HASHED | FIELD_EXTENSIVE),
    VALUE(gaussian_width, FIELD_HASHED),
    VALUE(thomas_fermi_scale, FIELD_HASHED),
    {0},
};
#undef OWNER

#define OWNER model_group
static const model_field group_fields[] = {
    VALUE(count, FIELD_HASHED),
    LIST(atoms, count, FIELD_HASHED, NULL),
    VALUE(strength, FIELD_HASHED),
    {0},
};
#undef OWNER

#define OWNER model_parameter
static const model_field parameter_fields[] = {
    VALUE(name, FIELD_HASHED),
    VALUE(value, FIELD_HASHED),
    {0},
};
#undef OWNER

#define OWNER model_variable
static const model_field variable_fields[] = {
    VALUE(name, FIELD_HASHED),
    VALUE(group, FIELD_HASHED),
    BY_ATOM(values, 1, FIELD_HASHED | FIELD_OPTIONAL),
    {0},
};
#undef OWNER

#define OWNER tabulated_function
static const model_field function_fields[] = {
    VALUE(name, FIELD_HASHED),
    VALUES(sizes, FIELD_HASHED),
    VALUE(is_spline, FIELD_HASHED),
    VALUE(is_periodic, FIELD_HASHED),
    VALUE(low, FIELD_HASHED),
    VALUE(high, FIELD_HASHED),
    ROW(values, *MEMBER(values), EXTENT_OF_TABLE, 0, 0, FIELD_HASHED, NULL),
    {0},
};
#undef OWNER

#define OWNER model_expression
const model_field expression_fields[] = {
    VALUE(energy, FIELD_HASHED),
    VALUES(force, FIELD_HASHED | FIELD_OPTIONAL),
    VALUE(is_of_gyration, FIELD_HASHED),
    VALUE(num_variables, FIELD_HASHED),
    VALUE(num_functions, FIELD_HASHED),
    VALUE(is_shifted, FIELD_HASHED),
    VALUE(has_correction, FIELD_HASHED),
    VALUE(cutoff, FIELD_HASHED),
    VALUE(switching_distance, FIELD_HASHED),
    VALUE(length_unit, FIELD_HASHED),
    VALUE(energy_unit, FIELD_HASHED),
    LIST(variables, num_variables, FIELD_HASHED, variable_fields),
    LIST(functions, num_functions, FIELD_HASHED, function_fields),
    {0},
};
#undef OWNER

#define OWNER leyden_model
const model_field model_fields[] = {
    VALUE(num_atoms, FIELD_HASHED | FIELD_EXTENSIVE),
    VALUE(num_exceptions, FIELD_HASHED | FIELD_EXTENSIVE),
    VALUE(num_electrodes, FIELD_HASHED),
    VALUE(num_groups, FIELD_HASHED | FIELD_EXTENSIVE),
    VALUE(method, FIELD_HASHED),
    VALUE(has_method, 0),
    VALUE(periodic, FIELD_HASHED),
    VALUE(periodic_exceptions, FIELD_HASHED),
    VALUE(dispersion_correction, FIELD_HASHED),
    VALUE(total_rule, FIELD_HASHED),
    VALUE(num_types, FIELD_HASHED),
    VALUE(num_sites, FIELD_HASHED | FIELD_EXTENSIVE),
    VALUE(mixing, FIELD_HASHED),
    VALUE(shifts_lennard_jones, FIELD_HASHED),
    VALUE(boundary, FIELD_HASHED),
    VALUE(boundary_at_origin, FIELD_COMPARED),
    VALUE(boundary_source, FIELD_COMPARED),
    VALUE(electrodes_move, FIELD_HASHED),
    VALUE(solver, FIELD_HASHED),
    VALUE(cutoff, FIELD_HASHED),
    VALUE(lennard_jones_cutoff, FIELD_HASHED_BY_HAND),
    VALUE(switching_distance, FIELD_HASHED),
    VALUE(dielectric, FIELD_HASHED),
    VALUE(tolerance, FIELD_HASHED),
    VALUE(pme_splitting, FIELD_HASHED),
    VALUE(total_charge, FIELD_HASHED | FIELD_EXTENSIVE),
    VALUE(slab_vacuum, FIELD_HASHED),
    VALUE(site_slack, FIELD_HASHED),
    VALUE(cg_tolerance, FIELD_HASHED),
    VALUE(thermopotentiostat.temperature, FIELD_HASHED),
    VALUE(thermopotentiostat.time_constant, FIELD_HASHED),
    VALUE(thermopotentiostat.seed, FIELD_HASHED),
    VALUES(pme_grid, FIELD_HASHED),
    VALUES(external_field, FIELD_HASHED),

    BY_ATOM(charges, 1, FIELD_HASHED_BY_HAND), /* with the next seven, atom by atom */
    BY_ATOM(sigmas, 1, 0),
    BY_ATOM(epsilons, 1, 0),
    BY_ATOM(electrode_of, 1, 0),
    BY_ATOM(gaussian_widths, 1, FIELD_OPTIONAL),
    BY_ATOM(thomas_fermi_scales, 1, FIELD_OPTIONAL),
    BY_ATOM(hardnesses, 1, FIELD_OPTIONAL),
    BY_ATOM(named_as_wall, 1, FIELD_OPTIONAL),
    BY_ATOM(types, 1, FIELD_HASHED | FIELD_OPTIONAL),
    SQUARE(pair_sigmas, num_types, FIELD_HASHED),
    SQUARE(pair_epsilons, num_types, FIELD_HASHED),
    LIST(sites, num_sites, FIELD_HASHED_BY_HAND, NULL),
    LIST(exceptions, num_exceptions, FIELD_HASHED_BY_HAND, NULL),
    LIST(electrodes, num_electrodes, FIELD_HASHED, electrode_fields),
    LIST(groups, num_groups, FIELD_HASHED, group_fields),
    VALUE(num_expressions, 0),
    LIST(expressions, num_expressions, FIELD_HASHED, expression_fields),
    VALUE(num_parameters, 0),
    LIST(parameters, num_parameters, FIELD_HASHED, parameter_fields),

    VALUE(has_box, 0),
    VALUES(box, 0),
    VALUES(origin, FIELD_COMPARED),
    BY_ATOM(positions, 3, FIELD_OPTIONAL),

    VALUE(num_host_forces, 0),
    LIST(host_forces, num_host_forces, 0, NULL),
    VALUE(num_species, 0),
    LIST(species_names, num_species, 0, NULL),
    BY_ATOM(species_of, 1, FIELD_OPTIONAL),
    BY_ATOM(file_ids, 1, FIELD_OPTIONAL),
    BY_ATOM(file_types, 1, FIELD_OPTIONAL),
    VALUE(file_length_unit, 0),
    VALUE(stated.boundary, 0),
    VALUE(stated.charges, 0),
    VALUE(stated.type_numbers, 0),
    VALUE(stated.bonds, 0),
    VALUE(stated.assumed_energy, 0),
    VALUES(stated.axes, 0),
    VALUE(num_warnings, 0),
    LIST(warnings, num_warnings, 0, NULL),
    VALUE(num_sources, 0),
    LIST(sources, num_sources, 0, NULL),
    {0},
};
