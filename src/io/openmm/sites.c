/* Reads the virtual sites of an OpenMM System. */
#include "io/openmm/forces.h"
#include "status.h"

#include <stdio.h>
#include <string.h>

/* The attributes prefix1, prefix2 and so on. */
static leyden_status read_numbered(const xml_reader *xml, const char *prefix, int count,
                                   double *values)
{
    for (int i = 0; i < count; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%.4s%d", prefix, i + 1);
        TRY(xml_real(xml, name, &values[i]));
    }
    return LEYDEN_SUCCESS;
}

static leyden_status read_parents(const xml_reader *xml, int count, openmm_site *site)
{
    site->num_parents = count;
    for (int i = 0; i < count; i++)
        TRY(xml_integer(xml, (const char[]){'p', "123"[i], '\0'}, &site->parents[i]));
    return LEYDEN_SUCCESS;
}

static leyden_status read_out_of_plane_site(const xml_reader *xml, openmm_site *site)
{
    site->kind = OUT_OF_PLANE_SITE;
    TRY(read_parents(xml, 3, site));
    TRY(xml_real(xml, "w12", &site->weights[0]));
    TRY(xml_real(xml, "w13", &site->weights[1]));
    return xml_real(xml, "wc", &site->weights[2]);
}

static leyden_status read_local_site(const xml_reader *xml, int atom, openmm_site *site)
{
    if (xml_attribute(xml, "p4"))
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "atom %d's LocalCoordinatesSite has more than three parents, which is the most "
                    "that leyden implements",
                    atom);
    site->kind = LOCAL_SITE;
    TRY(read_parents(xml, xml_attribute(xml, "p3") ? 3 : 2, site));
    TRY(read_numbered(xml, "wo", site->num_parents, site->weights));
    TRY(read_numbered(xml, "wx", site->num_parents, site->x_weights));
    TRY(read_numbered(xml, "wy", site->num_parents, site->y_weights));
    return read_numbered(xml, "pos", 3, site->offset);
}

leyden_status openmm_read_site(xml_reader *xml, int atom, openmm_site *site)
{
    if (site->line)
        return FAIL(LEYDEN_ERROR_FILE, "atom %d is made a virtual site twice", atom);
    site->line = xml_line(xml);
    const char *kind = xml_element_name(xml);
    if (strcmp(kind, "OutOfPlaneSite") == 0)
        return read_out_of_plane_site(xml, site);
    if (strcmp(kind, "LocalCoordinatesSite") == 0)
        return read_local_site(xml, atom, site);
    const bool has_two_parents = strcmp(kind, "TwoParticleAverageSite") == 0;
    if (!has_two_parents && strcmp(kind, "ThreeParticleAverageSite") != 0)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "leyden does not implement atom %d's %.80s; its virtual sites are averages of "
                    "two or three particles, OutOfPlaneSite and LocalCoordinatesSite",
                    atom, kind);
    TRY(read_parents(xml, has_two_parents ? 2 : 3, site));
    return read_numbered(xml, "w", site->num_parents, site->weights);
}

leyden_status openmm_add_site(leyden_model *model, int atom, const openmm_site *site)
{
    if (site->kind == OUT_OF_PLANE_SITE)
        return leyden_model_add_out_of_plane_site(model, atom, site->parents, site->weights);
    if (site->kind == LOCAL_SITE)
        return leyden_model_add_local_site(model, atom, site->num_parents, site->parents,
                                           site->weights, site->x_weights, site->y_weights,
                                           site->offset);
    return leyden_model_add_virtual_site(model, atom, site->num_parents, site->parents,
                                         site->weights);
}
