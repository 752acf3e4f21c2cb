/* Writes a frame with each atom's charge and potential as extended XYZ. */
#include "cli/job.h"
#include "cli/output/report.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const double ANGSTROMS_PER_NM = 10;

/* ASE refuses a species that is no element, and reads the label CA as calcium. */
static bool is_element(const char *species)
{
    static const char symbols[] =
        " H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As"
        " Se Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu"
        " Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np"
        " Pu Am Cm Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og ";
    char word[5];
    return species && snprintf(word, sizeof word, " %s ", species) < (int)sizeof word &&
           strstr(symbols, word);
}

static bool has_labels(const leyden_model *model)
{
    for (int atom = 0; atom < leyden_model_num_atoms(model); atom++) {
        const char *species = leyden_model_species(model, atom);
        if (species && !is_element(species))
            return true;
    }
    return false;
}

/* As one column, whatever the label holds. */
static void put_label(FILE *stream, const char *label)
{
    fputc(' ', stream);
    for (const char *c = label && *label ? label : "X"; *c; c++)
        fputc(isgraph((unsigned char)*c) && *c != '"' ? *c : '_', stream);
}

static void put_lengths(FILE *stream, const char *key, int count, const double *lengths)
{
    fprintf(stream, "%s=\"", key);
    for (int i = 0; i < count; i++)
        fprintf(stream, "%.8f%s", ANGSTROMS_PER_NM * lengths[i], i + 1 < count ? " " : "\" ");
}

static void put_comment_line(FILE *stream, const input_files *inputs, bool with_labels)
{
    const char *periodic = "F F F";
    if (leyden_model_is_periodic(inputs->model)) {
        periodic = leyden_model_boundary(inputs->model) == LEYDEN_BOUNDARY_SLAB ? "T T F" : "T T T";
        put_lengths(stream, "Lattice", 9, inputs->box);
        put_lengths(stream, "Origin", 3, inputs->origin);
    }
    fprintf(stream,
            "Properties=species:S:1:pos:R:3:charge:R:1:potential:R:1:id:I:1:electrode:I:1%s "
            "pbc=\"%s\" frame=%d",
            with_labels ? ":label:S:1" : "", periodic, inputs->frame);
    if (inputs->step >= 0)
        fprintf(stream, " step=%" PRId64, inputs->step);
    fputc('\n', stream);
}

bool xyz_write_frame(FILE *stream, const input_files *inputs, const double *charges,
                     const double *volts)
{
    const leyden_model *model = inputs->model;
    const int num_atoms = leyden_model_num_atoms(model);
    int *electrode_numbers = allocate_array((size_t)num_atoms, sizeof *electrode_numbers);
    if (!electrode_numbers)
        return false;
    for (int electrode = 0; electrode < leyden_model_num_electrodes(model); electrode++) {
        int count = 0;
        const int *atoms = leyden_model_electrode_atoms(model, electrode, &count);
        for (int i = 0; i < count; i++)
            electrode_numbers[atoms[i]] = electrode + 1;
    }

    const bool with_labels = has_labels(model);
    fprintf(stream, "%d\n", num_atoms);
    put_comment_line(stream, inputs, with_labels);
    for (int atom = 0; atom < num_atoms; atom++) {
        const char *species = leyden_model_species(model, atom);
        const double *r = inputs->positions + 3 * (size_t)atom;
        fprintf(stream, "%-2s %.6f %.6f %.6f %.10f %.7f %" PRId64 " %d",
                is_element(species) ? species : "X", ANGSTROMS_PER_NM * r[0],
                ANGSTROMS_PER_NM * r[1], ANGSTROMS_PER_NM * r[2], charges[atom], volts[atom],
                leyden_model_file_id(model, atom), electrode_numbers[atom]);
        if (with_labels)
            put_label(stream, species);
        fputc('\n', stream);
    }
    free(electrode_numbers);
    return true;
}
