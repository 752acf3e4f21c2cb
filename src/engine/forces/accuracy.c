/* The rules for the precision and for the tolerance of PME. */
#include "engine/forces/accuracy.h"

#include "engine/atoms/diagnosis.h"
#include "model/gaussian_overlap.h"

#include <math.h>

/* Floats resolve no more than this. */
#define LEAST_MIXED_TOLERANCE 1e-7
#define LEAST_DOUBLE_TOLERANCE 1e-12

/* The atoms' charges have a relative error of about a quarter of the amplification times the
 * tolerance, and in mixed precision also 2e-6 times the amplification. */
#define HARMLESS_AMPLIFICATION 10
#define MOST_MIXED_AMPLIFICATION 1e3
/* What the cutoff drops of a Gaussian may be this many times the tightened tolerance. */
#define TRUNCATION_SHARE 4

/* nm. Within it a float holds a coordinate to 2e-6 nm. In a box that PME can span, PME's own error
 * is the larger one. */
#define FLOAT_REACH 64

static bool is_tightened(const accuracy_choice *choice)
{
    return choice->amplification > HARMLESS_AMPLIFICATION;
}

bool accuracy_is_same(accuracy_choice a, accuracy_choice b)
{
    return a.needs_double == b.needs_double &&
           (a.amplification == b.amplification || (!is_tightened(&a) && !is_tightened(&b)));
}

double accuracy_asked_for(const leyden_model *model)
{
    return model->pme_splitting > 0
               ? fmin(model->tolerance, exp(-pow(model->pme_splitting * model->cutoff, 2)) / 2)
               : model->tolerance;
}

double accuracy_pme_tolerance(const atom_system *atoms, accuracy_choice choice)
{
    const leyden_model *model = atoms->model;
    double tolerance = model->tolerance;
    if (is_tightened(&choice))
        tolerance = accuracy_asked_for(model) * (HARMLESS_AMPLIFICATION / choice.amplification);
    return fmax(tolerance,
                atoms->queue->use_double ? LEAST_DOUBLE_TOLERANCE : LEAST_MIXED_TOLERANCE);
}

pme_choice accuracy_choose_pme(const atom_system *atoms, accuracy_choice choice,
                               const pme_cell *cell, bool keeps_first_pme)
{
    const leyden_model *model = atoms->model;
    if (model->method != LEYDEN_METHOD_PME)
        return (pme_choice){0};
    if (model->pme_splitting > 0 && !is_tightened(&choice))
        return fixed_pme(model);
    const double tolerance = accuracy_pme_tolerance(atoms, choice);
    return keeps_first_pme ? first_pme(model, tolerance) : choose_pme(atoms, tolerance, cell);
}

double accuracy_reach(const atom_system *atoms)
{
    const leyden_method method = atoms->model->method;
    const bool has_pairs_only =
        method == LEYDEN_METHOD_NO_CUTOFF || method == LEYDEN_METHOD_REACTION_FIELD;
    return has_pairs_only && !atoms->queue->use_double ? FLOAT_REACH : 0;
}

static leyden_status check_overlap(const atom_system *atoms, gaussian_overlap found)
{
    const leyden_model *model = atoms->model;
    if (found.amplification > MOST_AMPLIFICATION)
        return explain_singular_matrix(atoms, found.atom);
    const model_electrode *electrode = &model->electrodes[model->electrode_of[found.atom]];
    const double width = leyden_model_electrode_width(model, model->electrode_of[found.atom]);
    const double lost = erfc(model->cutoff / (sqrt(2) * width));
    if (lost * found.amplification / HARMLESS_AMPLIFICATION > TRUNCATION_SHARE * model->tolerance)
        return FAIL(
            LEYDEN_ERROR_MODEL,
            "the Gaussian width of \"%s\", %g nm, is too large for the spacing of its atoms "
            "and the cutoff, %g nm: their overlap amplifies errors %.0f times; lower the "
            "width (raise eta) or raise the cutoff",
            electrode->name, width, model->cutoff, found.amplification);
    return LEYDEN_SUCCESS;
}

/* Rank 0's estimate counts, as unlike processors might round it differently. */
static leyden_status find_amplification(const atom_system *atoms, double *amplification)
{
    const ranks *group = atoms->queue->group;
    memory_pool scratch = {.device = atoms->queue->device};
    const double *positions = group->rank == 0 ? fetch_positions(atoms, &scratch) : NULL;
    leyden_status status = pool_status(&scratch);
    if (positions) {
        const gaussian_overlap found = estimate_overlap(atoms->model, &atoms->frame.box, positions);
        *amplification = found.amplification;
        status = check_overlap(atoms, found);
    }
    pool_release(&scratch);
    TRY(ranks_agree(group, status));
    return ranks_broadcast(group, amplification, sizeof *amplification, 0);
}

leyden_status accuracy_review(const atom_system *atoms, accuracy_choice *choice)
{
    *choice = (accuracy_choice){0, true};
    if (atoms->model->num_electrodes > 0) {
        TRY(find_amplification(atoms, &choice->amplification));
        choice->needs_double = choice->amplification > MOST_MIXED_AMPLIFICATION;
    }
    return LEYDEN_SUCCESS;
}

void accuracy_warn(const atom_system *atoms, accuracy_choice choice, bool was_double)
{
    const bool is_promoted = choice.needs_double && !was_double;
    if (is_tightened(&choice))
        device_warn(
            atoms->queue->device,
            "the electrodes' Gaussians overlap so much that they amplify errors %.0f times, "
            "so PME takes a tolerance of %.2g%s, which is slower",
            choice.amplification, accuracy_pme_tolerance(atoms, choice),
            is_promoted ? " and double precision" : "");
    else if (is_promoted)
        device_warn(
            atoms->queue->device,
            "the atoms spread over more than %d nm, where floats lose digits, so the run goes on "
            "in double precision",
            FLOAT_REACH);
}
