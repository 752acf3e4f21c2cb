/* Registers leyden's styles with a stock lmp, if that is the release that they were built for. */
#include "styles.h"

#include <leyden.h>
#include <stdio.h>

/* Of LAMMPS's C interface, which is the same in every release. */
int lammps_version(void *lammps);
int lammps_extract_setting(void *lammps, const char *name);

/* LAMMPS does not install lammpsplugin.h, which has this. */
typedef struct plugin_description {
    const char *lammps_version; /* NULL, since the check here is stricter */
    const char *kind, *name, *purpose, *author;
    leyden_lammps_creator create;
    void *library;
} plugin_description;

typedef struct registry {
    void *lammps, *library;
    void (*add)(plugin_description *plugin, void *lammps);
} registry;

static void add_style(const char *kind, const char *name, leyden_lammps_creator create, void *data)
{
    const registry *place = data;
    plugin_description plugin = {NULL,   kind,          name, name, "the leyden project",
                                 create, place->library};
    place->add(&plugin, place->lammps);
}

EXPORTED void lammpsplugin_init(void *lammps, void *library,
                                void (*add)(plugin_description *plugin, void *lammps))
{
    const int release = lammps_version(lammps), id_bytes = lammps_extract_setting(lammps, "tagint");
    if (release == LEYDEN_LAMMPS_RELEASE && id_bytes == LEYDEN_LAMMPS_ID_BYTES)
        leyden_lammps_list_styles(lammps, add_style, &(registry){lammps, library, add});
    else if (lammps_extract_setting(lammps, "world_rank") == 0)
        (void)fprintf(stderr,
                      "WARNING: leyden: the plugin is not loaded, because it was built for LAMMPS "
                      "%d with ids of %d bytes, and this is %d with ids of %d: build it with this "
                      "LAMMPS's headers\n",
                      LEYDEN_LAMMPS_RELEASE, LEYDEN_LAMMPS_ID_BYTES, release, id_bytes);
}

/* lmp and a service meet in a last barrier, so the service must be told first. After an error, all
 * that lmp does is to unload its plugins. */
__attribute__((destructor)) static void unload(void)
{
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (!has_ended)
        leyden_disconnect();
}
