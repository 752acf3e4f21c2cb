/* Holds the species and the types that frames give their atoms to those of a model.
 *
 * Programs name atoms by element, type, label or role, so only a contradiction counts: another
 * element, another of the model's own names, or one name for atoms of two elements. */
#include "io/elements.h"
#include "io/text/text_lines.h"
#include "io/trajectory/frame_fit.h"
#include "model/model.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_KNOWN_NAMES = 256 };

typedef struct named_species {
    char name[SPECIES_SIZE];
    int number; /* atomic, or 0; for a frame's name, the model's species that it stood for */
} named_species;

struct species_check {
    int num_species, num_names;
    named_species *species;
    int *species_of, *types; /* by atom; either may be NULL */
    bool numbers_types;
    named_species names[MAX_KNOWN_NAMES]; /* that frames have given to elements */
};

leyden_status species_check_create(const leyden_model *model, species_check **check)
{
    species_check *made = *check = calloc(1, sizeof *made);
    if (!made)
        return OUT_OF_MEMORY;
    made->num_species = model->num_species;
    made->numbers_types = model->stated.type_numbers;
    made->species = calloc((size_t)model->num_species + 1, sizeof *made->species);
    made->species_of = duplicate(model->species_of, model->num_atoms * sizeof(int));
    made->types = duplicate(model->file_types, model->num_atoms * sizeof(int));
    if (!made->species || !made->species_of != !model->species_of ||
        !made->types != !model->file_types)
        return OUT_OF_MEMORY;
    for (int i = 0; i < model->num_species; i++) {
        (void)snprintf(made->species[i].name, SPECIES_SIZE, "%s", model->species_names[i]);
        made->species[i].number = atomic_number(model->species_names[i]);
    }
    return LEYDEN_SUCCESS;
}

/* Whether the name is that of another of the model's species of the same kind, element or label.
 * CA may still be a carbon beside calcium. */
static bool names_another(const species_check *check, const char *name, const named_species *own)
{
    if (own->number > 0 && strncmp(name, own->name, strlen(own->name)) == 0)
        return false;
    for (const named_species *other = check->species; other < check->species + check->num_species;
         other++)
        if (is_same_word(name, other->name) && (other->number > 0) == (own->number > 0))
            return !is_same_word(name, own->name);
    return false;
}

static leyden_status check_name(species_check *check, const char *name, int atom)
{
    const int species = check->species_of ? check->species_of[atom] : -1;
    if (species < 0 || !*name || strcmp(name, "X") == 0)
        return LEYDEN_SUCCESS;
    const named_species *own = &check->species[species];
    if (strcmp(name, own->name) == 0)
        return LEYDEN_SUCCESS;
    int known = 0;
    while (known < check->num_names && strcmp(check->names[known].name, name) != 0)
        known++;
    if (known < check->num_names && check->names[known].number == species)
        return LEYDEN_SUCCESS;

    const int element = atomic_number(name);
    /* ASE makes hydrogen of type 1 and helium of type 2, unless it is told the elements. */
    if (check->numbers_types && check->types && element == check->types[atom])
        return LEYDEN_SUCCESS;
    if ((element > 0 && own->number > 0) || names_another(check, name, own))
        return FAIL(LEYDEN_ERROR_FILE,
                    "this atom's species is %s, and the model's is %s: put the atoms in the "
                    "model's order, or mend the model's with \"elements\" in the run file",
                    name, own->name);
    if (own->number == 0 || known == MAX_KNOWN_NAMES)
        return LEYDEN_SUCCESS;
    if (known < check->num_names)
        return FAIL(LEYDEN_ERROR_FILE,
                    "the species or type %s stands for the model's %s here, and for its %s before: "
                    "put the atoms in the model's order",
                    name, own->name, check->species[check->names[known].number].name);
    (void)snprintf(check->names[known].name, SPECIES_SIZE, "%s", name);
    check->names[check->num_names++].number = species;
    return LEYDEN_SUCCESS;
}

static leyden_status check_type(species_check *check, int type, int atom)
{
    if (!check->numbers_types || !check->types) {
        char name[SPECIES_SIZE];
        (void)snprintf(name, sizeof name, "%d", type);
        return check_name(check, name, atom);
    }
    if (type != check->types[atom])
        return FAIL(LEYDEN_ERROR_FILE,
                    "this atom has type %d, and the model's has type %d: give the frames of this "
                    "structure, with their atoms in its order",
                    type, check->types[atom]);
    return LEYDEN_SUCCESS;
}

/* 0 if the frame gives none. LAMMPS's XYZ has types in the place of species. */
static int type_in_frame(const trajectory_frame *frame, size_t index)
{
    int type = 0;
    if (frame->types)
        return frame->types[index];
    return frame->species && parse_integer(&frame->species[index * SPECIES_SIZE], &type) ? type : 0;
}

static bool is_atomic_number(const species_check *check, int number, int atom)
{
    return check->species_of && check->species_of[atom] >= 0 &&
           check->species[check->species_of[atom]].number == number;
}

leyden_status species_check_frame(species_check *check, const trajectory_frame *frame,
                                  const int *places, int *culprit)
{
    /* mdtraj knows no types, and writes 1 for all atoms. */
    bool has_types = false;
    for (int i = 0; i < frame->num_atoms && !has_types; i++)
        has_types = type_in_frame(frame, i) > 1;
    for (int i = 0; i < frame->num_atoms; i++) {
        const int atom = places ? places[i] : i, type = type_in_frame(frame, i);
        const char *name = frame->species ? &frame->species[(size_t)i * SPECIES_SIZE] : "";
        *culprit = i;
        if (has_types && type > 0 && (frame->types || !is_atomic_number(check, type, atom)))
            TRY(check_type(check, type, atom));
        if (*name < '0' || *name > '9')
            TRY(check_name(check, name, atom));
    }
    return LEYDEN_SUCCESS;
}

void species_check_destroy(species_check *check)
{
    if (!check)
        return;
    free(check->types);
    free(check->species_of);
    free(check->species);
    free(check);
}
