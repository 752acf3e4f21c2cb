/* Reading OpenMM Systems and States. Each test edits a small file that has one element a line. */
#include "io/text/decimal.h"
#include "model/model.h"
#include "suite.h"
#include "support/allocation.h"
#include "support/assertions.h"
#include "support/fixture_file.h"
#include "support/model_text.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

#define BOX(a)                                                                                     \
    "<PeriodicBoxVectors>\n"                                                                       \
    "<A x='" a "' y='0' z='0'/>\n"                                                                 \
    "<B x='.5' y='4' z='0'/>\n"                                                                    \
    "<C x='-.25' y='1' z='5'/>\n"                                                                  \
    "</PeriodicBoxVectors>\n"

/* The forces start at line 12. */
#define SYSTEM(forces)                                                                             \
    "<?xml version='1.0' ?>\n"                                                                     \
    "<System openmmVersion='8.6.1' type='System' version='1'>\n" BOX(                              \
        "3") "<Particles>\n"                                                                       \
             "<Particle mass='1'/><Particle mass='2'/><Particle mass='3'/><Particle mass='4'/>\n"  \
             "</Particles>\n"                                                                      \
             "<Constraints/><Forces>\n" forces "</Forces>\n"                                       \
             "</System>"

/* Ten lines. */
#define NONBONDED(charge)                                                                          \
    "<Force alpha='0' cutoff='1.2' dispersionCorrection='1' ewaldTolerance='1e-05' "               \
    "exceptionsUsePeriodic='0' includeDirectSpace='1' method='4' nx='20' ny='24' nz='30' "         \
    "rfDielectric='40' switchingDistance='1' type='NonbondedForce' useSwitchingFunction='1' "      \
    "version='4'>\n"                                                                               \
    "<GlobalParameters/><ParticleOffsets/><ExceptionOffsets/><Particles>\n"                        \
    "<Particle eps='.5' q='0' sig='.3'/>\n"                                                        \
    "<Particle eps='.6' q='" charge "' sig='.31'/>\n"                                              \
    "<Particle eps='.7' q='0' sig='.32'/>\n"                                                       \
    "<Particle eps='.8' q='0' sig='.33'/>\n"                                                       \
    "</Particles><Exceptions>\n"                                                                   \
    "<Exception eps='0' p1='3' p2='2' q='" charge "' sig='.2'/>\n"                                 \
    "</Exceptions>\n"                                                                              \
    "</Force>\n"

#define COULOMB_EXCEPTION "<Exception p1='2' p2='3' q='-.125'/>"

#define ELECTRODES                                                                                 \
    "<Electrode gaussianWidth='.05' potential='-48' thomasFermiScale='0'>\n"                       \
    "<Particles><Particle index='0'/></Particles></Electrode>\n"                                   \
    "<Electrode gaussianWidth='.06' potential='96' thomasFermiScale='.4'>\n"                       \
    "<Particles><Particle index='1'/></Particles></Electrode>\n"

#define CONSTANT_POTENTIAL                                                                         \
    "<Force alpha='0' chargeConstraintTarget='1.5' constantPotentialMethod='0' cutoff='.9' "       \
    "ewaldTolerance='.0002' exceptionsUsePeriodic='1' type='ConstantPotentialForce' "              \
    "useChargeConstraint='1' version='1'>\n"                                                       \
    "<ExternalField x='1' y='2' z='-3'/>\n"                                                        \
    "<Particles><Particle q='0'/><Particle q='0'/><Particle q='.5'/><Particle q='-.25'/>\n"        \
    "</Particles><Exceptions>" COULOMB_EXCEPTION "</Exceptions>\n"                                 \
    "<Electrodes>\n" ELECTRODES "</Electrodes></Force>\n"

#define POSITIONS                                                                                  \
    "<Positions>\n"                                                                                \
    "<Position x='0' y='1' z='2'/><Position x='3' y='4' z='5'/>\n"                                 \
    "<Position x='6' y='7' z='8'/><Position x='9' y='10' z='11'/>\n"                               \
    "</Positions>\n"

static const char liquid[] = SYSTEM(NONBONDED("-.75"));
static const char cell[] = SYSTEM(NONBONDED("0") CONSTANT_POTENTIAL);
static const char state[] = "<State type='State' version='1'>\n" BOX("3.5") POSITIONS
    "<Velocities><Velocity x='nan' y='0' z='0'/></Velocities></State>";

START_TEST(a_nonbonded_force_gives_the_model_that_setters_give)
{
    leyden_model *model;
    assert_success(leyden_model_create(4, &model));
    assert_success(leyden_model_set_method(model, LEYDEN_METHOD_PME, 1.2));
    assert_success(leyden_model_set_periodic(model, 1));
    assert_success(leyden_model_set_tolerance(model, 1e-5));
    assert_success(leyden_model_set_switching_distance(model, 1));
    assert_success(leyden_model_set_dispersion_correction(model, 1));
    assert_success(leyden_model_set_periodic_exceptions(model, 0));
    assert_success(leyden_model_set_charges(model, (const double[]){0, -0.75, 0, 0}));
    assert_success(leyden_model_set_lennard_jones(model, (const double[]){0.3, 0.31, 0.32, 0.33},
                                                  (const double[]){0.5, 0.6, 0.7, 0.8}));
    assert_success(leyden_model_add_exception(
        model, 2, 3, LEYDEN_PAIR_COULOMB | LEYDEN_PAIR_LENNARD_JONES, -0.75, 0.2, 0));
    ck_assert_uint_eq(hash_of_text(liquid), model_hash(model));

    /* OpenMM's Ewald sum takes no notice of PME's parameters. */
    ck_assert_uint_eq(
        hash_of_text(edit(edit(liquid, "alpha='0'", "alpha='3'"), "method='4'", "method='3'")),
        model_hash(model));
    assert_success(leyden_model_set_pme_parameters(model, 3, (const int[]){20, 24, 30}));
    ck_assert_uint_eq(hash_of_text(edit(liquid, "alpha='0'", "alpha='3'")), model_hash(model));
    leyden_model_destroy(model);
}
END_TEST

START_TEST(text_in_memory_reads_as_its_file_does)
{
    leyden_model *model;
    assert_success(leyden_model_read_xml(cell, &model));
    ck_assert_uint_eq(model_hash(model), hash_of_text(cell));
    leyden_model_destroy(model);
    ck_assert_int_eq(leyden_model_read_xml(edit(liquid, "method='4'", "method='5'"), &model),
                     LEYDEN_ERROR_UNSUPPORTED);
    ck_assert_ptr_eq(strstr(leyden_error_message(), "XML:12: "), leyden_error_message());
    ck_assert_int_eq(leyden_model_read_xml("", &model), LEYDEN_ERROR_FILE);
    ck_assert_ptr_null(model);
}
END_TEST

START_TEST(a_method_takes_only_the_settings_that_apply_to_it)
{
    const char *methods[] = {"method='0'", "method='1'", "method='2'"};
    leyden_model *model = read_system(edit(liquid, "method='4'", methods[_i]));
    ck_assert_int_eq(model->method, _i ? LEYDEN_METHOD_REACTION_FIELD : LEYDEN_METHOD_NO_CUTOFF);
    ck_assert_int_eq(leyden_model_is_periodic(model), _i == 2);
    ck_assert_int_eq(model->dispersion_correction, _i == 2);
    ck_assert_double_eq(model->switching_distance, _i ? 1 : -1);
    ck_assert_double_eq(model->dielectric, _i ? 40 : 78.3);
    ck_assert_double_eq(leyden_model_box(model)[6], -0.25);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(two_pair_forces_give_one_part_each_in_either_order)
{
    leyden_model *model = read_system(cell);
    ck_assert(model->method == LEYDEN_METHOD_PME && model->cutoff == 1.2);
    ck_assert(model->tolerance == 2e-4 && model->periodic_exceptions);
    ck_assert(model->total_rule == TOTAL_OF_CELL && model->total_charge == 1.5);
    ck_assert(model->charges[3] == -0.25 && model->sigmas[3] == 0.33);
    ck_assert(model->external_field[0] == 1 && model->external_field[2] == -3);
    const model_electrode *electrode = &model->electrodes[1];
    ck_assert(electrode->count == 1 && electrode->atoms[0] == 1 && electrode->potential == 96);
    ck_assert(electrode->gaussian_width == 0.06 && electrode->thomas_fermi_scale == 0.4);
    ck_assert_int_eq(model->exceptions[0].parts, LEYDEN_PAIR_LENNARD_JONES);
    ck_assert_int_eq(model->exceptions[1].parts, LEYDEN_PAIR_COULOMB);
    ck_assert_double_eq(model->exceptions[1].charge_product, -0.125);
    ck_assert_uint_eq(hash_of_text(SYSTEM(CONSTANT_POTENTIAL NONBONDED("0"))), model_hash(model));
    ck_assert_uint_eq(hash_of_text(edit(cell, "Method='0'", "Method='1'")), model_hash(model));
    leyden_model_destroy(model);

    model = read_system(
        edit(edit(cell, "cutoff='.9'", "cutoff='1.4'"), "Constraint='1'", "Constraint='0'"));
    ck_assert(model->cutoff == 1.4 && model_lennard_jones_cutoff(model) == 1.2);
    ck_assert_int_eq(model->total_rule, TOTAL_IS_FREE);
    leyden_model_destroy(model);

    model = read_system(edit(edit(cell, COULOMB_EXCEPTION, ""), "eps='0'", "eps='1'"));
    ck_assert(!model->periodic_exceptions);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(average_sites_may_name_later_particles)
{
    leyden_model *model = read_system(
        edit(liquid, "mass='1'/>",
             "mass='0'><TwoParticleAverageSite p1='3' p2='1' w1='.25' w2='.75'/></Particle>"));
    ck_assert(model->num_sites == 1 && model->sites[0].atom == 0 && !model->sites[0].is_hidden);
    ck_assert(model->sites[0].parents[0] == 3 && model->sites[0].weights[1] == 0.75);
    leyden_model_destroy(model);

    model = read_system(edit(liquid, "mass='3'/>",
                             "mass='0'><ThreeParticleAverageSite p1='0' p2='1' p3='3' "
                             "w1='1.5' w2='-.25' w3='-.25'/></Particle>"));
    ck_assert(model->sites[0].atom == 2 && model->sites[0].num_parents == 3);
    ck_assert(model->sites[0].parents[2] == 3 && model->sites[0].weights[2] == -0.25);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(electrodes_move_if_one_of_their_atoms_has_mass)
{
    const char *text = edit(cell, "mass='1'", "mass='0'");
    leyden_model *model = read_system(_i ? text : edit(text, "mass='2'", "mass='0'"));
    ck_assert_int_eq(model->electrodes_move, _i);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(an_empty_gyration_list_means_all_atoms)
{
    leyden_model *model = read_system(
        SYSTEM("<Force type='RGForce' version='0'><Particles><Particle index='2'/></Particles>"
               "</Force><Force type='RGForce' version='0'><Particles/></Force>"));
    ck_assert(model->method == LEYDEN_METHOD_NONE && !model->periodic && model->has_box);
    ck_assert_int_eq(leyden_model_num_gyration_groups(model), 2);
    ck_assert(model->groups[0].count == 1 && model->groups[0].atoms[0] == 2);
    ck_assert(model->groups[1].count == 4 && model->groups[1].atoms[3] == 3);
    ck_assert_double_eq(model->groups[1].strength, 1);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(each_kind_of_bonded_force_is_left_to_the_host_once)
{
    leyden_model *model = read_system(
        edit(SYSTEM("<Force type='HarmonicBondForce'><Bonds><Bond/></Bonds></Force>"
                    "<Force type='MonteCarloBarostat'/><Force type='HarmonicBondForce'/>"),
             "<Constraints/>", "<Constraints><Constraint/><Constraint/></Constraints>"));
    ck_assert_str_eq(leyden_model_host_force(model, 0), "Constraints");
    ck_assert_str_eq(leyden_model_host_force(model, 1), "HarmonicBondForce");
    ck_assert_str_eq(leyden_model_host_force(model, 2), "MonteCarloBarostat");
    ck_assert_ptr_null(leyden_model_host_force(model, 3));
    leyden_model_destroy(model);
}
END_TEST

typedef struct refusal {
    const char *text, *old, *replacement;
    leyden_status status;
    int line;
    const char *cause;
} refusal;

static const refusal bad_systems[] = {
    {state, "", "", LEYDEN_ERROR_FILE, 1, "expected an OpenMM System, but the file holds a State"},
    {liquid, "<System ", "<!DOCTYPE System [<!ENTITY a 'b'>]><System ", LEYDEN_ERROR_FILE, 2,
     "DOCTYPE"},
    {liquid, "'.31'", "'&a;'", LEYDEN_ERROR_FILE, 15, "entity"},
    {liquid, "</Exceptions>", "</Particles>", LEYDEN_ERROR_FILE, 20, "mismatched tag"},
    {liquid, "<B x='.5' y='4' z='0'/>", "", LEYDEN_ERROR_FILE, 7, "without <B>"},
    {liquid, "y='4'", "y='-4'", LEYDEN_ERROR_FILE, 3, "box vector b"},
    {liquid, "<Constraints/>", "<Particles/>", LEYDEN_ERROR_FILE, 11, "second time"},
    {liquid, "<Particles>", "<Forces/><Particles>", LEYDEN_ERROR_FILE, 8, "must follow"},
    {liquid, "<Particle mass='4'/>", "", LEYDEN_ERROR_FILE, 17, "more particles than the System"},
    {liquid, "<Particle eps='.8' q='0' sig='.33'/>", "", LEYDEN_ERROR_FILE, 18, "has 3 particles"},
    {liquid, "'.31'", "'0,31'", LEYDEN_ERROR_FILE, 15, "atom 1: sig=\"0,31\""},
    {liquid, "'.31'", "'-.31'", LEYDEN_ERROR_FILE, 15, "atom 1: sigma"},
    {liquid, "sig='.31'", "", LEYDEN_ERROR_FILE, 15, "no attribute sig"},
    {liquid, "p1='3'", "p1='4'", LEYDEN_ERROR_FILE, 19, "no atom 4"},
    {liquid, "p1='3'", "p1='4294967299'", LEYDEN_ERROR_FILE, 19, "integer"},
    {liquid, "'1e-05'", "'0'", LEYDEN_ERROR_FILE, 12, "tolerance"},
    {liquid, "Distance='1'", "Distance='-1'", LEYDEN_ERROR_MODEL, 12, "switching distance"},
    {liquid, "version='1'", "version='2'", LEYDEN_ERROR_UNSUPPORTED, 2, "version 2"},
    {liquid, "version='4'", "version='5'", LEYDEN_ERROR_UNSUPPORTED, 12, "version 5"},
    {liquid, "method='4'", "method='5'", LEYDEN_ERROR_UNSUPPORTED, 12, "LJPME"},
    {liquid, "Space='1'", "Space='0'", LEYDEN_ERROR_UNSUPPORTED, 12, "includeDirectSpace"},
    {liquid, "'NonbondedForce'", "'GBSAOBCForce'", LEYDEN_ERROR_UNSUPPORTED, 12, "GBSAOBCForce"},
    {liquid, "<GlobalParameters/>", "<Dipoles/>", LEYDEN_ERROR_UNSUPPORTED, 13, "<Dipoles>"},
    {liquid, "<ParticleOffsets/>",
     "<ParticleOffsets><Offset parameter='lambda'/></ParticleOffsets>", LEYDEN_ERROR_UNSUPPORTED,
     13, "lambda"},
    {liquid, "mass='3'/>", "mass='0'><SymmetrySite/></Particle>", LEYDEN_ERROR_UNSUPPORTED, 9,
     "atom 2's SymmetrySite"},
    {liquid, "mass='3'/>",
     "mass='0'><TwoParticleAverageSite p1='0' p2='4' w1='.5' w2='.5'/></Particle>",
     LEYDEN_ERROR_FILE, 9, "no atom 4"},
    {liquid, "mass='3'/>",
     "mass='0'><TwoParticleAverageSite p1='0' p2='1' w1='.5' w2='.6'/></Particle>",
     LEYDEN_ERROR_FILE, 9, "sum to 1.1"},
    {liquid, "</Forces>", NONBONDED("0") "</Forces>", LEYDEN_ERROR_UNSUPPORTED, 22,
     "one NonbondedForce"},
    {cell, "q='0' sig='.32'", "q='1' sig='.32'", LEYDEN_ERROR_UNSUPPORTED, 16, "no charges"},
    {cell, "q='0' sig='.2'", "q='1' sig='.2'", LEYDEN_ERROR_UNSUPPORTED, 19, "no charges"},
    {cell, "method='4'", "method='1'", LEYDEN_ERROR_UNSUPPORTED, 12, "must be periodic"},
    {cell, "eps='0'", "eps='1'", LEYDEN_ERROR_UNSUPPORTED, 12, "exceptionsUsePeriodic"},
    {cell, "index='1'", "index='0'", LEYDEN_ERROR_MODEL, 29, "atom 0 is in two electrodes"},
    {cell, "index='1'", "index='-1'", LEYDEN_ERROR_FILE, 30, "no atom -1"},
    {cell, "index='1'", "index='2'", LEYDEN_ERROR_MODEL, 22, "involves an electrode"},
    {cell, ELECTRODES, "", LEYDEN_ERROR_MODEL, 22, "no electrode"},
};

static const refusal bad_states[] = {
    {"cutoff: 12\n", "", "", LEYDEN_ERROR_FILE, 1, "does not start as XML"},
    {liquid, "", "", LEYDEN_ERROR_FILE, 2, "expected an OpenMM State, but the file holds a System"},
    {state, POSITIONS, "", LEYDEN_ERROR_FILE, 7, "no positions"},
    {state, "<Position x='0' y='1' z='2'/>", "", LEYDEN_ERROR_FILE, 10,
     "3 atoms, but the System has 4"},
    {state, "</Positions>", "<Position/></Positions>", LEYDEN_ERROR_FILE, 10, "has 5 atoms"},
    {state, "'7'", "'nan'", LEYDEN_ERROR_FILE, 9, "atom 2"},
    {state, "'7'", "'1e999'", LEYDEN_ERROR_FILE, 9, "finite"},
    {state, "y='0'", "y='1'", LEYDEN_ERROR_FILE, 2, "box vector a"},
};

static const char *write_bad_file(const refusal *bad)
{
    return write_text(edit(bad->text, bad->old, bad->replacement));
}

static void assert_refused(leyden_status status, const refusal *bad)
{
    char place[32];
    (void)snprintf(place, sizeof place, "/fixture:%d: ", bad->line);
    assert_status(status, bad->status);
    assert_message_has(bad->cause);
    assert_message_has(place);
}

START_TEST(a_bad_system_is_refused_with_its_line_and_cause)
{
    leyden_model *model;
    assert_refused(leyden_model_read(write_bad_file(&bad_systems[_i]), &model), &bad_systems[_i]);
    ck_assert_ptr_null(model);
}
END_TEST

START_TEST(a_bad_state_is_refused_and_changes_nothing)
{
    leyden_model *model = read_system(liquid);
    assert_refused(leyden_model_read_state(model, write_bad_file(&bad_states[_i])),
                   &bad_states[_i]);
    ck_assert(!leyden_model_positions(model) && leyden_model_box(model)[0] == 3);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_state_gives_positions_and_the_box)
{
    leyden_model *model = read_system(liquid);
    for (size_t size = 0; size < strlen(state); size++)
        assert_status(leyden_model_read_state(model, write_fixture(state, size)),
                      LEYDEN_ERROR_FILE);
    assert_success(leyden_model_read_state(model, write_text(state)));
    ck_assert_double_eq(leyden_model_box(model)[0], 3.5);
    for (int i = 0; i < 12; i++)
        ck_assert_double_eq(leyden_model_positions(model)[i], i);
    leyden_model_destroy(model);
}
END_TEST

START_TEST(a_missing_or_empty_file_is_named)
{
    leyden_model *model;
    assert_status(leyden_model_read("no/such/system.xml", &model), LEYDEN_ERROR_FILE);
    assert_message_has("no/such/system.xml: ");
    assert_status(leyden_model_read(".", &model), LEYDEN_ERROR_FILE);
    assert_status(leyden_model_read(write_text(""), &model), LEYDEN_ERROR_FILE);
    assert_message_has("/fixture: the file is empty");
}
END_TEST

START_TEST(every_truncation_is_an_error)
{
    size_t sizes[2] = {strlen(cell)};
    unsigned char *gzipped = gzip_bytes(cell, sizes[0], &sizes[1]);
    const void *files[2] = {cell, gzipped};
    for (size_t size = 2; size < sizes[_i]; size++) {
        leyden_model *model;
        assert_status(leyden_model_read(write_fixture(files[_i], size), &model), LEYDEN_ERROR_FILE);
        assert_message_has("truncated");
    }
    free(gzipped);
}
END_TEST

START_TEST(a_flipped_bit_in_gzip_never_gives_another_model)
{
    random_stream stream = {1};
    const uint64_t expected = hash_of_text(cell);
    size_t size;
    unsigned char *bytes = gzip_bytes(cell, strlen(cell), &size);
    for (size_t i = 2; i < size; i++) {
        const unsigned char bit = 1U << random_index(&stream, 8);
        bytes[i] ^= bit;
        const uint64_t hash = hash_of_file(bytes, size);
        if (hash == 0)
            assert_message_has("gzip");
        else
            ck_assert_uint_eq(hash, expected);
        bytes[i] ^= bit;
    }
    free(bytes);
}
END_TEST

START_TEST(a_mangled_system_is_read_or_refused_with_a_place)
{
    random_stream stream = {2};
    const char alphabet[] = "0123456789-.e'<>/& \n";
    for (int trial = 0; trial < 2000; trial++) {
        char text[sizeof cell];
        memcpy(text, cell, sizeof text);
        text[random_index(&stream, sizeof text - 1)] =
            alphabet[random_index(&stream, sizeof alphabet - 1)];
        if (hash_of_file(text, strlen(text)) == 0)
            assert_message_has("/fixture:");
    }
}
END_TEST

START_TEST(byte_order_marks_line_ends_and_gzip_members_change_nothing)
{
    /* The padding carries the file across several of the reader's buffers. */
    enum { PADDING = 12000 };
    char *text = allocate_zeros(sizeof cell + 64 * (size_t)PADDING, 1);
    char *end = stpcpy(text, "\xef\xbb\xbf");
    for (const char *source = cell; *source; source++) {
        if (*source == '\n')
            end = (char *)memset(end, ' ', PADDING) + PADDING;
        if (*source == '\n')
            *end++ = '\r';
        *end++ = *source;
    }
    const size_t size = end - text;
    ck_assert_uint_eq(hash_of_file(text, size), hash_of_text(cell));

    size_t first_size, second_size;
    unsigned char *first = gzip_bytes(text, size / 2, &first_size);
    unsigned char *second = gzip_bytes(text + size / 2, size - size / 2, &second_size);
    memcpy(text, first, first_size);
    memcpy(text + first_size, second, second_size);
    ck_assert_uint_eq(hash_of_file(text, first_size + second_size), hash_of_text(cell));
    free(second);
    free(first);
    free(text);
}
END_TEST

START_TEST(numbers_round_as_the_c_library_rounds_them)
{
    random_stream stream = {3};
    double value;
    for (int trial = 0; trial < 20000; trial++) {
        char text[64];
        const int range = trial % 4 ? 40 : 1070;
        const double number =
            ldexp(random_between(&stream, -1, 1), random_index(&stream, 2 * range - 50) - range);
        (void)snprintf(text, sizeof text, "%.*g", 1 + random_index(&stream, 22), number);
        ck_assert_msg(parse_real(text, &value) && value == strtod(text, NULL), "misread %s", text);
    }
    ck_assert(parse_real(" +5.E+2 ", &value) && value == 500);
    const char *others[] = {"", ".", "-", "1e", "e1", "1..2", "1 2", "1,5", "0x10", "inf", "2e308"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        ck_assert_msg(!parse_real(others[i], &value), "accepted %s", others[i]);
}
END_TEST

START_TEST(forces_that_a_host_can_add_change_nothing)
{
    const char *text = edit(liquid, "</Forces>",
                            "<Force type='CustomExternalForce' energy='k*z^2'><GlobalParameters>"
                            "<Parameter name='k' default='3'/></GlobalParameters></Force>"
                            "<Force type='DrudeForce'/></Forces>");
    leyden_model *model = read_system(text);
    ck_assert_str_eq(leyden_model_host_force(model, 0), "CustomExternalForce");
    ck_assert_str_eq(leyden_model_host_force(model, 1), "DrudeForce");
    ck_assert_uint_eq(model_hash(model), hash_of_text(liquid));
    leyden_model_destroy(model);
}
END_TEST

/* The attributes are as OpenMM 8.6.1 writes them for five-site water. */
START_TEST(shaped_sites_give_the_model_that_setters_give)
{
    static const char *const sites[] = {
        "mass='0'><OutOfPlaneSite p1='3' p2='0' p3='1' w12='-.3' w13='-.4' wc='-6.4'/></Particle>",
        "mass='0'><LocalCoordinatesSite p1='3' p2='0' p3='1' pos1='-.04' pos2='0' pos3='.057' "
        "wo1='1' wo2='0' wo3='0' wx1='-1' wx2='.5' wx3='.5' wy1='0' wy2='-1' wy3='1'/></Particle>"};
    const int parents[] = {3, 0, 1};
    leyden_model *model = read_system(liquid);
    model->site_slack = 1e-5;
    assert_success(
        _i == 0
            ? leyden_model_add_out_of_plane_site(model, 2, parents, (double[]){-0.3, -0.4, -6.4})
            : leyden_model_add_local_site(model, 2, 3, parents, (double[]){1, 0, 0},
                                          (double[]){-1, 0.5, 0.5}, (double[]){0, -1, 1},
                                          (double[]){-0.04, 0, 0.057}));
    ck_assert_uint_eq(hash_of_text(edit(liquid, "mass='3'/>", sites[_i])), model_hash(model));
    leyden_model_destroy(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("openmm_xml");
    TCase *tests = tcase_create("openmm_xml");
    tcase_add_unchecked_fixture(tests, create_fixture_folder, remove_fixture_folder);
    tcase_add_test(tests, a_nonbonded_force_gives_the_model_that_setters_give);
    tcase_add_test(tests, text_in_memory_reads_as_its_file_does);
    tcase_add_loop_test(tests, a_method_takes_only_the_settings_that_apply_to_it, 0, 3);
    tcase_add_test(tests, two_pair_forces_give_one_part_each_in_either_order);
    tcase_add_test(tests, average_sites_may_name_later_particles);
    tcase_add_loop_test(tests, electrodes_move_if_one_of_their_atoms_has_mass, 0, 2);
    tcase_add_test(tests, an_empty_gyration_list_means_all_atoms);
    tcase_add_test(tests, each_kind_of_bonded_force_is_left_to_the_host_once);
    tcase_add_test(tests, forces_that_a_host_can_add_change_nothing);
    tcase_add_loop_test(tests, shaped_sites_give_the_model_that_setters_give, 0, 2);
    tcase_add_loop_test(tests, a_bad_system_is_refused_with_its_line_and_cause, 0,
                        sizeof bad_systems / sizeof *bad_systems);
    tcase_add_loop_test(tests, a_bad_state_is_refused_and_changes_nothing, 0,
                        sizeof bad_states / sizeof *bad_states);
    tcase_add_test(tests, a_state_gives_positions_and_the_box);
    tcase_add_test(tests, a_missing_or_empty_file_is_named);
    tcase_add_loop_test(tests, every_truncation_is_an_error, 0, 2);
    tcase_add_test(tests, a_flipped_bit_in_gzip_never_gives_another_model);
    tcase_add_test(tests, a_mangled_system_is_read_or_refused_with_a_place);
    tcase_add_test(tests, byte_order_marks_line_ends_and_gzip_members_change_nothing);
    tcase_add_test(tests, numbers_round_as_the_c_library_rounds_them);
    suite_add_tcase(suite, tests);
    return suite;
}
