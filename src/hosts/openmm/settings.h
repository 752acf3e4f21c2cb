// What leyden.openmm.enable() was given. Each Context keeps a copy.
#ifndef LEYDEN_HOSTS_OPENMM_SETTINGS_H
#define LEYDEN_HOSTS_OPENMM_SETTINGS_H

#include <leyden.h>

#include <map>
#include <optional>
#include <string>

namespace leyden_openmm
{

struct Thermopotentiostat {
    double temperature;           // K
    double time_constant;         // ps
    std::optional<uint64_t> seed; // without one, each Context draws its own
};

// What OpenMM's forces cannot express.
struct Extras {
    std::optional<leyden_boundary> boundary;
    std::map<int, double> held_charges; // e, by electrode
    std::optional<Thermopotentiostat> thermopotentiostat;

    bool control_charges() const
    {
        return !held_charges.empty() || thermopotentiostat;
    }
};

struct Settings {
    std::map<std::string, std::string> text_options; // for leyden_options_set()
    std::map<std::string, double> number_options;    // for leyden_options_set_number()
    Extras extras;
};

} // namespace leyden_openmm

#endif
