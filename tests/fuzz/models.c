/* Targets that make a model: from its files, from an expression, and from its packed bytes. */
#include "harness.h"
#include "io/text/yaml_tree.h"
#include "model/expression_programs.h"
#include "model/model.h"
#include "status.h"

#include <stdlib.h>
#include <string.h>

static const char data_file[] =
    "water and two plates\n\n6 atoms\n2 bonds\n1 angles\n"
    "4 atom types\n1 bond types\n1 angle types\n"
    "0 30 xlo xhi\n0 30 ylo yhi\n-20 20 zlo zhi\n"
    "Atom Type Labels\n1 OW\n2 HW\n3 Au\n4 MW\n"
    "Masses\n1 15.999\n2 1.008\n3 196.97\n4 1e-9\n"
    "Pair Coeffs\n1 0.15 3.1\n2 0 0\n3 5 2.6\n4 0 0\n"
    "Bond Coeffs\n1 450 0.9572\nAngle Coeffs\n1 55 104.52\n"
    "Atoms # full\n1 1 1 -0.8 1 1 1\n2 1 2 0.4 2 1 1\n3 1 2 0.4 1 2 1\n4 1 4 0 1 1 1\n"
    "7 2 3 0 5 5 -9\n9 3 3 0 5 5 9\n"
    "Bonds\n1 1 1 2\n2 1 1 3\nAngles\n1 1 2 1 3\n";

/* One with all kinds of parts. */
static const char full_run[] =
    "structure: cell.data\nunits: real\ncutoff: 9\nmixing: geometric\n"
    "pair_coefficients: {types: [OW, Au], epsilon: 1, sigma: 3}\n"
    "tip4p: {oxygen: OW, hydrogen: HW, distance: 0.15}\n"
    "electrodes: {molecules: 2, eta: 2, potential: 1}\n"
    "parameters: {k: 5}\ngyration: {name: g, molecules: 1}\n"
    "gyration_expressions: {energy: k * g^2}\n"
    "pair_expressions: {energy: c1 * c2 * f(r), atom_parameters: {c: {1-4: 2}},\n"
    "                   splines: {f: {range: [0, 9], values: [2, 1, 0]}}}\n";

static bool compiles(const leyden_model *model, bool of_gyration)
{
    expression_programs programs;
    const bool is_made = make_programs(model, of_gyration, &programs) == LEYDEN_SUCCESS;
    if (is_made && programs.main.count > 0) {
        double uniforms[MAX_UNIFORMS], values[MAX_ATOM_VALUES];
        compute_uniforms(&programs, uniforms);
        compute_atom_values(&programs, 0, values);
    }
    release_programs(&programs);
    return is_made;
}

static void expect_packing_to_keep(const leyden_model *model)
{
    void *bytes = NULL;
    size_t size = 0;
    leyden_model *unpacked = NULL;
    EXPECT_SUCCESS(model_pack(model, &bytes, &size));
    EXPECT_SUCCESS(model_unpack(bytes, size, &unpacked));
    leyden_model_destroy(unpacked);
    free(bytes);
}

/* Does what a new context does with a model before any device is asked, and destroys it. */
static bool use_up(leyden_model *model)
{
    if (!model)
        return false;
    leyden_model *replica = NULL, *expanded = NULL;
    model_exception *merged = NULL;
    int count = 0;
    double tail = 0;
    expect_packing_to_keep(model);
    (void)leyden_model_replicate(model, (const int[]){2, 1, 1}, &replica);
    const bool is_usable = model_validate(model) == LEYDEN_SUCCESS &&
                           model_expand(model, &expanded) == LEYDEN_SUCCESS &&
                           model_merge_exceptions(expanded, &merged, &count) == LEYDEN_SUCCESS &&
                           model_dispersion_coefficient(model, &tail) == LEYDEN_SUCCESS &&
                           compiles(expanded, false) && compiles(expanded, true);
    free(merged);
    leyden_model_destroy(expanded);
    leyden_model_destroy(replica);
    leyden_model_destroy(model);
    return is_usable;
}

static leyden_model *read_model(const char *path)
{
    leyden_model *model = NULL;
    const leyden_status status = leyden_model_read(path, &model);
    EXPECT((status == LEYDEN_SUCCESS) == (model != NULL));
    return model;
}

static leyden_model *read_full_model(void)
{
    write_text("cell.data", data_file);
    leyden_model *model = read_model(write_text("run.yaml", full_run));
    EXPECT(model);
    return model;
}

bool fuzz_openmm_system(const uint8_t *data, size_t size)
{
    return use_up(read_model(write_file("system.xml", data, size)));
}

bool fuzz_openmm_state(const uint8_t *data, size_t size)
{
    leyden_model *model = NULL;
    EXPECT_SUCCESS(leyden_model_create(4, &model));
    EXPECT_SUCCESS(leyden_model_set_parameter(model, "g", 1));
    if (leyden_model_read_state(model, write_file("state.xml", data, size)) == LEYDEN_SUCCESS)
        return use_up(model);
    EXPECT(!model->positions && model->parameters[0].value == 1);
    leyden_model_destroy(model);
    return false;
}

/* No input may have a file outside the folder opened. */
static bool stays_in_folder(const char *path)
{
    yaml_tree tree;
    bool stays = yaml_tree_read(path, &tree) == LEYDEN_SUCCESS;
    for (int i = 0; stays && tree.root->kind == NODE_MAP && i < tree.root->count; i++)
        stays = !strchr(tree.root->items[i]->text, '/');
    yaml_tree_free(&tree);
    return stays;
}

bool fuzz_run_file(const uint8_t *data, size_t size)
{
    write_text("cell.data", data_file);
    const char *path = write_file("run.yaml", data, size);
    return stays_in_folder(path) && use_up(read_model(path));
}

bool fuzz_lammps_data(const uint8_t *data, size_t size)
{
    write_file("cell.data", data, size);
    return use_up(read_model(
        write_text("run.yaml", "structure: cell.data\nunits: real\ncutoff: 9\nmixing: geometric\n"
                               "special_bonds: {lj: [0, 0.5, 1], coulomb: [0, 1, 0.5]}\n")));
}

bool fuzz_xyz_structure(const uint8_t *data, size_t size)
{
    write_file("cell.xyz", data, size);
    return use_up(read_model(
        write_text("run.yaml", "structure: cell.xyz\ncutoff: 0.9\nlennard_jones: off\n")));
}

static leyden_status describe_names(leyden_model *model)
{
    static const double values[] = {1, 0, 2, 0.5, -3, 1};
    EXPECT_SUCCESS(leyden_model_set_parameter(model, "g", 2));
    EXPECT_SUCCESS(leyden_model_add_table(model, 0, "row", 3, 0, values));
    EXPECT_SUCCESS(leyden_model_add_table(model, 0, "grid", 2, 3, values));
    EXPECT_SUCCESS(leyden_model_add_spline(model, 0, "arch", 4, values, 0, 1, false));
    EXPECT_SUCCESS(leyden_model_add_spline(model, 0, "wave", 6, values, 0, 1, true));
    if (model->expressions[0].is_of_gyration)
        return LEYDEN_SUCCESS;
    EXPECT_SUCCESS(leyden_model_set_atom_parameter(model, 0, "t", values));
    return leyden_model_set_atom_parameter(model, 0, "a", values + 2);
}

/* The lines are a letter for the kind, the energy, and perhaps three components of a force. */
static leyden_status add_expression(leyden_model *model, int count, char *const *lines)
{
    if (*lines[0] == 'g') {
        EXPECT_SUCCESS(leyden_model_add_gyration_group(model, 2, (const int[]){0, 1}, 0));
        TRY(leyden_model_add_gyration_expression(
            model, lines[1], 2, (const char *const[]){"r", "s"}, (const int[]){0, 0}));
        return describe_names(model);
    }
    TRY(leyden_model_add_pair_expression(model, lines[1]));
    if (count >= 5)
        TRY(leyden_model_set_expression_force(model, 0, (const char *const *)lines + 2));
    TRY(leyden_model_set_expression_shift(model, 0, *lines[0] == 's'));
    TRY(leyden_model_set_expression_correction(model, 0, *lines[0] == 't'));
    TRY(leyden_model_set_expression_cutoff(model, 0, 0.9, *lines[0] == 'w' ? 0.7 : -1));
    return describe_names(model);
}

bool fuzz_expression(const uint8_t *data, size_t size)
{
    int count = 0;
    char *text = copy_as_text(data, size), **lines = split_lines(text, &count);
    leyden_model *model = NULL;
    EXPECT_SUCCESS(leyden_model_create(2, &model));
    EXPECT_SUCCESS(leyden_model_set_periodic(model, true));
    EXPECT_SUCCESS(leyden_model_set_method(model, LEYDEN_METHOD_PME, 1));
    const bool is_added = count >= 2 && add_expression(model, count, lines) == LEYDEN_SUCCESS;
    free((void *)lines);
    free(text);
    return use_up(model) && is_added;
}

bool fuzz_packed_model(const uint8_t *data, size_t size)
{
    static byte_string sample;
    leyden_model *model = NULL;
    if (!sample.bytes) {
        void *bytes = NULL;
        model = read_full_model();
        EXPECT_SUCCESS(model_pack(model, &bytes, &sample.size));
        sample.bytes = bytes;
        leyden_model_destroy(model);
    }
    const byte_string packed = apply_edits(sample, 1, 1, data, size);
    const leyden_status status = model_unpack(packed.bytes, packed.size, &model);
    free(packed.bytes);
    return status == LEYDEN_SUCCESS && use_up(model);
}
