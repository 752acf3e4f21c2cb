/* What hosts may ask about the shape of an electrode's charges. */
#include "model.h"

double leyden_model_electrode_width(const leyden_model *model, int electrode)
{
    if (!model || electrode < 0 || electrode >= model->num_electrodes)
        return 0;
    return model->electrodes[electrode].gaussian_width;
}
