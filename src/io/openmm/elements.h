/* What the parts of OpenMM's files have in common: versions, vectors, switches and the box. */
#ifndef LEYDEN_IO_OPENMM_ELEMENTS_H
#define LEYDEN_IO_OPENMM_ELEMENTS_H

#include "io/text/xml.h"

/* The children of <PeriodicBoxVectors>. The handlers' data must start with the double[9] that
 * receives the box. */
extern const xml_rule openmm_box_rules[];

/* Refuses a root element of another type, "System" or "State", or of an unknown version. */
leyden_status openmm_check_root(const xml_reader *xml, const char *type);

/* Refuses an object whose serialization version lies outside a range. */
leyden_status openmm_check_version(const xml_reader *xml, const char *type, int oldest, int newest);

leyden_status openmm_read_vector(const xml_reader *xml, double vector[3]);

/* Gives -1 if the force has no switch. */
leyden_status openmm_read_switching(const xml_reader *xml, double cutoff, double *distance);

#endif
