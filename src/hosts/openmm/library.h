// leyden's handles and statuses, as C++ has them.
#ifndef LEYDEN_HOSTS_OPENMM_LIBRARY_H
#define LEYDEN_HOSTS_OPENMM_LIBRARY_H

#include <leyden.h>
#include <openmm/OpenMMException.h>

#include <cstdio>
#include <memory>
#include <string>

namespace leyden_openmm
{

// OpenMM passes this on to the script as an OpenMMException.
struct Error : OpenMM::OpenMMException {
    explicit Error(const std::string &cause, leyden_status code = LEYDEN_ERROR_ARGUMENT)
        : OpenMMException("leyden: " + cause), reason(cause), status(code)
    {
    }
    std::string reason;
    leyden_status status;
};

inline void check(leyden_status status)
{
    if (status != LEYDEN_SUCCESS)
        throw Error(leyden_error_message(), status);
}

inline void tell_user(const std::string &line)
{
    std::fprintf(stderr, "leyden: %s\n", line.c_str());
}

template <typename Object, void (*destroy)(Object *)> struct Destroyer {
    void operator()(Object *object) const
    {
        destroy(object);
    }
};

template <typename Object, void (*destroy)(Object *)>
using Handle = std::unique_ptr<Object, Destroyer<Object, destroy>>;

using ModelHandle = Handle<leyden_model, leyden_model_destroy>;
using OptionsHandle = Handle<leyden_options, leyden_options_destroy>;
using ContextHandle = Handle<leyden_context, leyden_context_destroy>;

} // namespace leyden_openmm

#endif
