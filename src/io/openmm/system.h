/* A model from an OpenMM System in XML. */
#ifndef LEYDEN_IO_OPENMM_SYSTEM_H
#define LEYDEN_IO_OPENMM_SYSTEM_H

#include "leyden.h"

leyden_status openmm_system_read(const char *path, leyden_model **model);

#endif
