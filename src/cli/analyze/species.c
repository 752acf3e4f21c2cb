/* Sorts a model's atoms into the species whose densities analyze gives, and names those. */
#include "cli/analyze/species.h"

#include "cli/output/json.h"

#include <stdio.h>
#include <string.h>

/* What species_of holds before an atom is sorted. */
enum { IS_OTHER, IS_OXYGEN, IS_HYDROGEN };

/* Leaves room in a name for what is added to it. */
enum { MAX_LABEL_BYTES = 100 };

static void name_atom(const leyden_model *model, int atom, int role, bool is_in_electrode,
                      char name[SPECIES_NAME_SIZE])
{
    const char *label = leyden_model_species(model, atom);
    if (label)
        snprintf(name, SPECIES_NAME_SIZE, "%.*s", MAX_LABEL_BYTES, label);
    else if (leyden_model_file_type(model, atom) > 0)
        snprintf(name, SPECIES_NAME_SIZE, "type %d", leyden_model_file_type(model, atom));
    else if (is_in_electrode)
        snprintf(name, SPECIES_NAME_SIZE, "electrodes");
    else if (role != IS_OTHER)
        snprintf(name, SPECIES_NAME_SIZE, "water %c", role == IS_OXYGEN ? 'O' : 'H');
    else
        snprintf(name, SPECIES_NAME_SIZE, "charge %+.4g", leyden_model_charges(model)[atom]);
}

static int find_name(const species_list *list, int first, int end, const char *name)
{
    while (first < end && strcmp(list->names[first], name) != 0)
        first++;
    return first;
}

/* A data file's labels may be in any encoding. */
static void replace_foreign_bytes(char *name)
{
    if (is_utf8(name))
        return;
    for (; *name; name++)
        if ((unsigned char)*name >= 0x80)
            *name = '?';
}

/* Looks among the species from `first` on. */
static int find_or_add(species_list *list, int first, char name[SPECIES_NAME_SIZE])
{
    if (find_name(list, 0, first, name) < first)
        snprintf(name + strlen(name), SPECIES_NAME_SIZE - strlen(name), " in electrodes");
    const int found = find_name(list, first, list->count, name);
    if (found < list->count)
        return found;
    if (list->count - first < MAX_SPECIES)
        snprintf(list->names[list->count++], SPECIES_NAME_SIZE, "%s", name);
    else
        snprintf(list->names[list->count - 1], SPECIES_NAME_SIZE, "all others%s",
                 first > 0 ? " in electrodes" : "");
    return list->count - 1;
}

void list_species(const leyden_model *model, const double *widths, const water_molecule *waters,
                  int num_waters, species_list *list, int *species_of)
{
    const int num_atoms = leyden_model_num_atoms(model);
    for (int atom = 0; atom < num_atoms; atom++)
        species_of[atom] = IS_OTHER;
    for (const water_molecule *water = waters; water < waters + num_waters; water++) {
        species_of[water->oxygen] = IS_OXYGEN;
        species_of[water->hydrogens[0]] = species_of[water->hydrogens[1]] = IS_HYDROGEN;
    }
    list->count = 0;
    for (int in_electrodes = 0; in_electrodes < 2; in_electrodes++) {
        list->num_in_electrolyte = list->count;
        for (int atom = 0; atom < num_atoms; atom++) {
            if ((widths[atom] > 0) != in_electrodes)
                continue;
            char name[SPECIES_NAME_SIZE];
            name_atom(model, atom, species_of[atom], in_electrodes, name);
            species_of[atom] = find_or_add(list, list->num_in_electrolyte, name);
        }
    }
    for (int i = 0; i < list->count; i++)
        replace_foreign_bytes(list->names[i]);
}
