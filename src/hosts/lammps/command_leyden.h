// The `leyden` command.
#ifndef LEYDEN_LAMMPS_COMMAND_LEYDEN_H
#define LEYDEN_LAMMPS_COMMAND_LEYDEN_H

#include "messages.h"

#include "command.h"

namespace leyden_lammps
{

class CommandLeyden : public Command
{
  public:
    using Command::Command;
    void command(int count, char **words) override;
};

} // namespace leyden_lammps

#endif
