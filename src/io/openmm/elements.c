/* What the parts of OpenMM's files have in common: versions, vectors, switches and the box. */
#include "io/openmm/elements.h"

#include "status.h"

#include <string.h>

leyden_status openmm_check_version(const xml_reader *xml, const char *type, int oldest, int newest)
{
    int version;
    TRY(xml_integer(xml, "version", &version));
    if (version < oldest || version > newest)
        return FAIL(LEYDEN_ERROR_UNSUPPORTED,
                    "the %s has serialization version %d, and the %s that leyden reads is %d", type,
                    version, version < oldest ? "oldest" : "newest",
                    version < oldest ? oldest : newest);
    return LEYDEN_SUCCESS;
}

/* OpenMM's C++ API lets the writer name the root element, so its type decides. */
leyden_status openmm_check_root(const xml_reader *xml, const char *type)
{
    const char *found = xml_attribute(xml, "type");
    if (!found)
        found = xml_element_name(xml);
    if (strcmp(found, type) != 0)
        return FAIL(LEYDEN_ERROR_FILE, "expected an OpenMM %s, but the file holds a %.80s", type,
                    found);
    return openmm_check_version(xml, type, 1, 1);
}

leyden_status openmm_read_vector(const xml_reader *xml, double vector[3])
{
    TRY(xml_real(xml, "x", &vector[0]));
    TRY(xml_real(xml, "y", &vector[1]));
    return xml_real(xml, "z", &vector[2]);
}

leyden_status openmm_read_switching(const xml_reader *xml, double cutoff, double *distance)
{
    bool switches = false;
    if (xml_attribute(xml, "useSwitchingFunction"))
        TRY(xml_flag(xml, "useSwitchingFunction", &switches));
    *distance = -1;
    if (!switches)
        return LEYDEN_SUCCESS;
    TRY(xml_real(xml, "switchingDistance", distance));
    if (*distance < 0 || *distance >= cutoff)
        return FAIL(LEYDEN_ERROR_MODEL,
                    "the switching distance, %g nm, must lie between 0 and the cutoff, %g nm",
                    *distance, cutoff);
    return LEYDEN_SUCCESS;
}

static leyden_status read_box_vector(xml_reader *xml, void *data)
{
    double(*box)[3] = data;
    return openmm_read_vector(xml, box[xml_element_name(xml)[0] - 'A']);
}

const xml_rule openmm_box_rules[] = {
    {"A", XML_EXACTLY_ONE, .start = read_box_vector},
    {"B", XML_EXACTLY_ONE, .start = read_box_vector},
    {"C", XML_EXACTLY_ONE, .start = read_box_vector},
    {0},
};
