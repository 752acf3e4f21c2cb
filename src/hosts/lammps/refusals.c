/* Refuses the LAMMPS set-ups in which leyden's forces would be wrong without a sign of it, or
 * in which an input would be lost. */
#include "coupling.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The first words of fix styles that read or replace the forces, and so must see leyden's. */
static const char *const force_readers[] = {
    "shake",      "rattle", "rigid",       "poems",           "setforce", "aveforce", "lineforce",
    "planeforce", "freeze", "store/force", "filter/corotate", "neb",      "pimd",     NULL};

/* Parts of the names of pair styles that act on charges. */
static const char *const signs_of_coulomb[] = {"coul", "tip4p",  "dipole", "thole", "reax",
                                               "comb", "amoeba", "hippo",  "smtbq", NULL};

/* Also for a variant, such as rigid/small or shake/kk. */
static bool is_style(const char *style, const char *family)
{
    const size_t length = strlen(family);
    return strncmp(style, family, length) == 0 && (style[length] == '\0' || style[length] == '/');
}

static void refuse_fixes(const instance *lammps)
{
    char *listing = ask(lammps, "fixes"), *rest = NULL;
    bool comes_first = true; /* a repeated command leaves leyden's fix in its place */
    for (char *line = strtok_r(listing, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char id[WORD_SIZE], style[WORD_SIZE];
        if (sscanf(line, "Fix[%*[^]]]: %255[^,], style = %255[^,]", id, style) != 2)
            continue;
        comes_first &= strcmp(id, FIX_ID) != 0;
        if (is_style(style, "electrode"))
            stop(lammps,
                 "fix %s (%s) solves for the charges too: remove it, and list its electrodes in "
                 "the run file",
                 id, style);
        for (int i = 0; comes_first && force_readers[i]; i++)
            if (is_style(style, force_readers[i]))
                stop(lammps,
                     "fix %s (%s) is defined first, so it would not see leyden's forces: move it "
                     "below the leyden command",
                     id, style);
    }
    free(listing);
}

/* Releases that do not tell the kspace style need a Coulomb pair style with it, which is refused.
 */
static void refuse_kspace(const instance *lammps)
{
    const char *style = lammps_extract_global(lammps->handle, "kspace_style");
    if (style && strcmp(style, "none") != 0)
        stop(lammps, "kspace_style %s would count the Coulomb energy twice: remove it%s", style,
             strstr(style, "electrode") ? ", and any fix electrode/conp, conq or thermo" : "");
}

static void refuse_pair_style(const coupling *link, const char *style)
{
    for (int i = 0; signs_of_coulomb[i]; i++)
        if (strstr(style, signs_of_coulomb[i]))
            stop(&link->lammps,
                 "pair_style %s has a Coulomb term, which would count twice: use pair_style zero",
                 style);
    for (int i = 0; i < link->given.num_allowed_pairs; i++)
        if (is_style(style, link->given.allowed_pairs[i]))
            return;
    if (!is_style(style, "none") && !is_style(style, "zero"))
        stop(&link->lammps,
             "pair_style %s would add to leyden's pair forces: use pair_style zero, or "
             "\"allow_pair %s\" if the run file leaves those pairs out",
             style, style);
}

/* Says whether the pair style is a hybrid, whose parts LAMMPS names only between runs. */
static bool refuse_parts_of_hybrid(const coupling *link)
{
    static const char heading[] = "Hybrid sub-styles:";
    char *listing = ask(&link->lammps, "system"), *line = strstr(listing, heading), *rest = NULL;
    const bool is_hybrid = line != NULL;
    if (is_hybrid) {
        line[strcspn(line, "\n")] = '\0';
        for (char *part = strtok_r(line + strlen(heading), " ", &rest); part;
             part = strtok_r(NULL, " ", &rest))
            refuse_pair_style(link, part);
    }
    free(listing);
    return is_hybrid;
}

static void refuse_pair_styles(const coupling *link)
{
    void *handle = link->lammps.handle;
    const char *style = lammps_extract_global(handle, "pair_style");
    if (style && !is_style(style, "hybrid"))
        refuse_pair_style(link, style);
    else if (style && !link->has_hybrid)
        stop(&link->lammps,
             "pair_style %s comes after the leyden command, which checks its parts: move it above",
             style);

    /* An old release shows its pair styles only by their neighbour lists. In a new one this search
     * would be an error. */
    char name[WORD_SIZE] = "";
    for (int i = style ? 0 : lammps_style_count(handle, "pair"); i-- > 0;)
        if (lammps_style_name(handle, "pair", i, name, WORD_SIZE - 1) &&
            lammps_find_pair_neighlist(handle, name, true, 1, 0) >= 0)
            refuse_pair_style(link, name);
}

static void refuse_boundary(const coupling *link)
{
    const int *periodic = lammps_extract_global(link->lammps.handle, "periodicity");
    const bool is_slab = leyden_model_boundary(link->model) == LEYDEN_BOUNDARY_SLAB;
    const bool in_plane = leyden_model_is_periodic(link->model);
    char has[] = "f f f", needs[] = "f f f";
    for (size_t axis = 0; axis < 3; axis++) {
        has[2 * axis] = periodic[axis] ? 'p' : 'f';
        needs[2 * axis] = in_plane && !(is_slab && axis == 2) ? 'p' : 'f';
    }
    if (lammps_extract_setting(link->lammps.handle, "dimension") != 3)
        stop(&link->lammps, "dimension 2 is not supported");
    if (strcmp(has, needs) != 0)
        stop(&link->lammps, "LAMMPS has boundary %s, and %s needs boundary %s%s", has,
             link->given.words[0], needs,
             is_slab    ? ", as it is a slab"
             : in_plane ? " unless it says \"boundary: slab\""
                        : "");
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat files[2];
    return first && second && stat(first, &files[0]) == 0 && stat(second, &files[1]) == 0 &&
           files[0].st_dev == files[1].st_dev && files[0].st_ino == files[1].st_ino;
}

static void refuse_to_overwrite(const coupling *link, const char *keyword, const char *path,
                                const char *input)
{
    char complaint[TEXT_SIZE] = "";
    if (is_same_file(path, input))
        (void)snprintf(complaint, TEXT_SIZE, "%s %s would overwrite the input %s", keyword, path,
                       input);
    stop_if_any(&link->lammps, complaint);
}

void refuse_to_overwrite_model(const coupling *link, const char *keyword, const char *path)
{
    for (int i = 0; leyden_model_source(link->model, i); i++)
        refuse_to_overwrite(link, keyword, path, leyden_model_source(link->model, i));
}

void refuse_at_command(coupling *link)
{
    refuse_to_overwrite_model(link, "checkpoint", link->given.checkpoint);
    refuse_to_overwrite_model(link, "matrix_file", link->given.matrix_file);
    refuse_to_overwrite(link, "matrix_file", link->given.matrix_file, link->given.restart);
    refuse_fixes(&link->lammps);
    refuse_kspace(&link->lammps);
    link->has_hybrid = refuse_parts_of_hybrid(link);
    refuse_boundary(link);
}

void refuse_at_run(const coupling *link)
{
    const instance *lammps = &link->lammps;
    const double *dielectric = lammps_extract_global(lammps->handle, "dielectric");
    refuse_kspace(lammps);
    refuse_pair_styles(link);
    refuse_boundary(link);
    if (lammps_extract_global(lammps->handle, "respa_levels") &&
        lammps_is_running(lammps->handle) == LAMMPS_IS_IN_DYNAMICS)
        stop(lammps, "run_style respa would leave leyden's forces out: use run_style verlet");
    if (dielectric && *dielectric != 1)
        stop(lammps, "dielectric %g does not reach leyden: remove it, and scale the charges",
             *dielectric);
}
