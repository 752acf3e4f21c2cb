/* Reads the virtual sites of an OpenMM System. */
#ifndef LEYDEN_IO_OPENMM_SITES_H
#define LEYDEN_IO_OPENMM_SITES_H

#include "io/text/xml.h"

/* A site's element, kept until there is a model to add it to. */
typedef struct openmm_site {
    long long line; /* 0 for a particle that is no site */
    enum { AVERAGE_SITE, OUT_OF_PLANE_SITE, LOCAL_SITE } kind;
    int num_parents, parents[3];
    double weights[3], x_weights[3], y_weights[3], offset[3];
} openmm_site;

/* Reads the element that has just started, inside that atom's <Particle>. */
leyden_status openmm_read_site(xml_reader *xml, int atom, openmm_site *site);

leyden_status openmm_add_site(leyden_model *model, int atom, const openmm_site *site);

#endif
