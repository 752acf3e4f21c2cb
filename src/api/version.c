/* The versions of leyden and of what it is built on. */
#include "mpi/collectives.h"

#include <expat.h>
#include <stdio.h>
#include <yaml.h>
#include <zlib.h>

#define TEXT(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

const char *leyden_version(void)
{
    return VERSION_TEXT(LEYDEN_VERSION_MAJOR, LEYDEN_VERSION_MINOR, LEYDEN_VERSION_PATCH);
}

static bool reader_dependency(int index, char description[DESCRIPTION_SIZE])
{
    const XML_Expat_Version expat = XML_ExpatVersionInfo();
    if (index == 0)
        (void)snprintf(description, DESCRIPTION_SIZE, "expat %d.%d.%d", expat.major, expat.minor,
                       expat.micro);
    else if (index == 1)
        (void)snprintf(description, DESCRIPTION_SIZE, "libyaml %s", yaml_get_version_string());
    else
        (void)snprintf(description, DESCRIPTION_SIZE, "zlib %s", zlibVersion());
    return index < 3;
}

const char *leyden_dependency(int index)
{
    static _Thread_local char description[DESCRIPTION_SIZE];
    const backend_table *cuda = optional_cuda_backend();
    bool (*const lists[])(int, char *) = {collectives_dependency, cuda ? cuda->dependency : NULL,
                                          cpu_backend()->dependency, reader_dependency};
    for (size_t list = 0; list < sizeof lists / sizeof *lists; list++)
        for (int i = 0; lists[list] && lists[list](i, description); i++)
            if (index-- == 0)
                return description;
    return NULL;
}
