// The files of the keyword `record`, with which `leyden analyze` needs only a trajectory besides.
#ifndef LEYDEN_LAMMPS_RUN_RECORD_H
#define LEYDEN_LAMMPS_RUN_RECORD_H

#include "electrode_words.h"
#include "live_model.h"

#include <fstream>
#include <map>

namespace leyden_lammps
{

/// What a fix electrode knows at one step, in LAMMPS's units.
struct ElectrodeReport {
    const ElectrodeWords &given;
    const std::map<int, double> &thomas_fermi;
    const std::vector<double> &targets, &charges, &potentials;
    double cell_charge; // if qtotal holds it
};

/// Writes the electrostatics as the run file PREFIX-model.yaml and its structure. Collective.
void record_model(const instance &lammps, const std::string &prefix, const ForceField &field,
                  const Roster &roster, const ElectrodeReport &report);

/// PREFIX-series.csv, which goes on from one run to the next.
class SeriesFile
{
  public:
    /// Does nothing if this step has its row. Collective.
    void add_row(const instance &lammps, const std::string &prefix, const ElectrodeReport &report);

  private:
    std::ofstream file; // open on rank 0
    std::string path, heading;
    bigint last_step = -1, num_rows = 0;
};

} // namespace leyden_lammps

#endif
