// Errors, warnings and lines of the log, all through LAMMPS.
#ifndef LEYDEN_LAMMPS_MESSAGES_H
#define LEYDEN_LAMMPS_MESSAGES_H

#include "instance.h"

#include "lammps.h"

#include <string>

struct instance {
    LAMMPS_NS::LAMMPS *lmp;
    leyden_watch *watch = nullptr; // limits the waits for other ranks
};

namespace leyden_lammps
{

using namespace LAMMPS_NS;

std::string text_of(const char *format, ...) FORMAT(1);

/// Ends LAMMPS, and the service, with an error. Collective, as are the next two.
[[noreturn]] void stop(LAMMPS *lmp, const char *format, ...) FORMAT(2);

/// Stops if the call failed on any rank.
inline void check(LAMMPS *lmp, leyden_status status)
{
    const instance lammps{lmp};
    ::check(&lammps, status);
}

/// Stops with the first rank's complaint, if any rank has one that is not empty.
void stop_if_any(const instance &lammps, const std::string &complaint);

/// Like check(), but without communication, for a status that all ranks share.
void check_shared(LAMMPS *lmp, leyden_status status);

/// Aborts the job if the call failed, for one that the other ranks do not wait for.
void check_locally(LAMMPS *lmp, leyden_status status);

/// MPI_Wait(), which ends the job if a rank does not answer.
void wait_for(const instance &lammps, MPI_Request *request);

/// A message of the library, with its lengths in angstroms.
std::string in_angstroms(const std::string &message);

/// Only rank 0's are shown.
void warn(LAMMPS *lmp, const char *format, ...) FORMAT(2);
void say(LAMMPS *lmp, const char *format, ...) FORMAT(2);

} // namespace leyden_lammps

#endif
