/* Reads positions, the box and global parameters from an OpenMM State in XML. */
#include "io/openmm/elements.h"
#include "model/expressions.h"
#include "status.h"

#include <stdlib.h>

typedef struct state_reader {
    double box[9]; /* first, for openmm_box_rules */
    long long box_line;
    size_t num_atoms, num_positions;
    double *positions;
    bool has_positions;
    const leyden_model *model;
    double parameters[MAX_EXPRESSION_NAMES];
} state_reader;

static leyden_status start_state(xml_reader *xml, void *data)
{
    const state_reader *state = data;
    xml_count_entries(xml, state->model->num_atoms);
    return openmm_check_root(xml, "State");
}

static leyden_status start_box(xml_reader *xml, void *data)
{
    state_reader *state = data;
    state->box_line = xml_line(xml);
    return LEYDEN_SUCCESS;
}

/* Surplus positions are counted, so that the message can give their number. */
static leyden_status read_position(xml_reader *xml, void *data)
{
    state_reader *state = data;
    const size_t atom = state->num_positions++;
    if (atom >= state->num_atoms)
        return LEYDEN_SUCCESS;
    TRY_FOR(openmm_read_vector(xml, &state->positions[3 * atom]), "the position of atom %zu", atom);
    return LEYDEN_SUCCESS;
}

static leyden_status end_positions(xml_reader *xml, void *data)
{
    (void)xml;
    state_reader *state = data;
    state->has_positions = true;
    if (state->num_positions != state->num_atoms)
        return FAIL(LEYDEN_ERROR_FILE, "the State has %zu atoms, but the System has %zu",
                    state->num_positions, state->num_atoms);
    return LEYDEN_SUCCESS;
}

/* Those that the model lacks belong to the host's forces. */
static leyden_status read_parameters(xml_reader *xml, void *data)
{
    state_reader *state = data;
    for (int i = 0; i < state->model->num_parameters; i++) {
        const char *name = state->model->parameters[i].name;
        if (xml_attribute(xml, name))
            TRY(xml_real(xml, name, &state->parameters[i]));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status end_state(xml_reader *xml, void *data)
{
    (void)xml;
    const state_reader *state = data;
    if (!state->has_positions)
        return FAIL(LEYDEN_ERROR_FILE,
                    "the State has no positions: save one from getState(positions=True)");
    return LEYDEN_SUCCESS;
}

static const xml_rule position_rules[] = {{"Position", .start = read_position}, {0}};

static const xml_rule state_rules[] = {
    {"PeriodicBoxVectors", XML_EXACTLY_ONE, .start = start_box, .children = openmm_box_rules},
    {"Positions", XML_AT_MOST_ONE, .end = end_positions, .children = position_rules},
    {"Parameters", XML_AT_MOST_ONE, .start = read_parameters, .children = xml_skip_children},
    {"*", .children = xml_skip_children},
    {0},
};

static const xml_rule root_rules[] = {
    {"*", .start = start_state, .end = end_state, .children = state_rules},
    {0},
};

/* The model changes only after the last byte, gzip's checksum included, has been read. */
static leyden_status read_state(leyden_model *model, const char *path, state_reader *state)
{
    for (int i = 0; i < model->num_parameters; i++)
        state->parameters[i] = model->parameters[i].value;
    TRY(xml_read(path, NULL, root_rules, state));
    const leyden_boundary before = model->boundary;
    const leyden_status status =
        leyden_model_set_configuration(model, state->box, state->positions);
    if (status == LEYDEN_ERROR_GEOMETRY)
        return FAIL(LEYDEN_ERROR_FILE, "%s:%lld: %s", path, state->box_line,
                    leyden_error_message());
    TRY(status);
    for (int i = 0; i < model->num_parameters; i++)
        model->parameters[i].value = state->parameters[i];
    if (before == LEYDEN_BOUNDARY_FINITE_FIELD && model->boundary != before)
        return model_add_warning(
            model,
            "%s: with this box and these positions the System's field is not -(V_top - V_bottom) / "
            "L_z, so it stays a fixed external field, as in OpenMM, and is no finite field",
            path);
    return LEYDEN_SUCCESS;
}

leyden_status leyden_model_read_state(leyden_model *model, const char *path)
{
    REQUIRE(model);
    REQUIRE(path);
    state_reader state = {.model = model,
                          .num_atoms = model->num_atoms,
                          .positions = calloc(model->num_atoms, 3 * sizeof(double))};
    if (!state.positions)
        return FAIL(LEYDEN_ERROR_MEMORY, "%s: no memory for %d positions", path, model->num_atoms);
    const leyden_status status = read_state(model, path, &state);
    free(state.positions);
    return status;
}
