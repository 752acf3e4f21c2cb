/* The precision and PME's parameters. They start as the options and the model ask, and are raised
 * where the positions show that those would not give the accuracy that the tolerance promises. */
#include "engine/context.h"

#include "engine/forces/pair_law.h"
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

double pme_tolerance(const worker_context *context)
{
    const leyden_model *model = context->model;
    double tolerance = model->tolerance;
    if (is_tightened(&context->accuracy)) {
        if (model->pme_splitting > 0) /* which stands for a tolerance too */
            tolerance = fmin(tolerance, exp(-pow(model->pme_splitting * model->cutoff, 2)) / 2);
        tolerance *= HARMLESS_AMPLIFICATION / context->accuracy.amplification;
    }
    return fmax(tolerance, context->use_double ? LEAST_DOUBLE_TOLERANCE : LEAST_MIXED_TOLERANCE);
}

double reach_of_precision(const worker_context *context)
{
    const leyden_method method = context->model->method;
    const bool has_pairs_only =
        method == LEYDEN_METHOD_NO_CUTOFF || method == LEYDEN_METHOD_REACTION_FIELD;
    return has_pairs_only && !context->use_double ? FLOAT_REACH : 0;
}

leyden_status set_up_accuracy(worker_context *context)
{
    const leyden_model *model = context->model;
    context->use_double = context->device->options.precision == LEYDEN_PRECISION_DOUBLE ||
                          context->accuracy.needs_double;
    context->kernels = context->backend->precision(context->state, context->use_double);
    if (model->method == LEYDEN_METHOD_PME)
        context->pme = model->pme_splitting > 0 && !is_tightened(&context->accuracy)
                           ? fixed_pme(model)
                           : choose_pme(model, pme_tolerance(context));
    return make_pair_law(model, context->pme.splitting, context->use_double, &context->law);
}

static leyden_status rebuild_parts(worker_context *context, memory_pool *scratch)
{
    const bool was_double = context->use_double;
    TRY(set_up_accuracy(context));
    TRY(set_up_pair_table(context, scratch));
    if (context->use_double != was_double) {
        TRY(allocate_points(context));
        context->kernels->prepare(context->state, &context->atoms, &context->sharing.team);
    }
    return set_up_expression_law(context, scratch);
}

leyden_status adopt_accuracy(worker_context *context, accuracy_choice choice)
{
    const accuracy_choice before = context->accuracy;
    context->accuracy = choice;
    if (choice.needs_double == before.needs_double &&
        (choice.amplification == before.amplification ||
         (!is_tightened(&choice) && !is_tightened(&before))))
        return LEYDEN_SUCCESS;
    forget_recordings(context);
    context->grid = (pme_grid){{0}, 0};
    context->past.is_current = context->list_has_room = context->electrodes.has_reference = false;
    memory_pool scratch = {.device = context->device};
    const leyden_status status = settle(context, rebuild_parts(context, &scratch));
    pool_release(&scratch);
    if (status != LEYDEN_SUCCESS) /* the kernels no longer suit their arrays */
        return context->lasting_failure = status;
    choose_cg_tolerance(context);
    context->sharing.shares_solve = can_share_solve(context, context->sharing.team.size);
    return choose_solver(context);
}

static leyden_status check_overlap(worker_context *context, gaussian_overlap found)
{
    const leyden_model *model = context->model;
    if (found.amplification > MOST_AMPLIFICATION)
        return explain_singular_matrix(context, found.atom);
    const model_electrode *electrode = &model->electrodes[model->electrode_of[found.atom]];
    const double lost = erfc(model->cutoff / (sqrt(2) * electrode->gaussian_width));
    if (lost * found.amplification / HARMLESS_AMPLIFICATION > TRUNCATION_SHARE * model->tolerance)
        return FAIL(
            LEYDEN_ERROR_MODEL,
            "the Gaussian width of \"%s\", %g nm, is too large for the spacing of its atoms "
            "and the cutoff, %g nm: their overlap amplifies errors %.0f times; lower the "
            "width (raise eta) or raise the cutoff",
            electrode->name, electrode->gaussian_width, model->cutoff, found.amplification);
    return LEYDEN_SUCCESS;
}

/* Rank 0's estimate counts, as unlike processors might round it differently. */
static leyden_status find_amplification(worker_context *context, double *amplification)
{
    const ranks *group = &context->device->group;
    memory_pool scratch = {.device = context->device};
    const double *positions = group->rank == 0 ? fetch_positions(context, &scratch) : NULL;
    leyden_status status = pool_status(&scratch);
    if (positions) {
        const gaussian_overlap found =
            estimate_overlap(context->model, &context->current.frame.box, positions);
        *amplification = found.amplification;
        status = check_overlap(context, found);
    }
    pool_release(&scratch);
    TRY(ranks_agree(group, status));
    return ranks_broadcast(group, amplification, sizeof *amplification, 0);
}

bool accuracy_is_due(const worker_context *context)
{
    return (context->current.moved.far_out && !context->use_double) ||
           (context->model->num_electrodes > 0 && context->accuracy.amplification == 0);
}

leyden_status review_accuracy(worker_context *context)
{
    accuracy_choice choice = {0, true};
    if (context->model->num_electrodes > 0) {
        TRY(find_amplification(context, &choice.amplification));
        choice.needs_double = choice.amplification > MOST_MIXED_AMPLIFICATION;
    }
    const bool is_promoted = choice.needs_double && !context->use_double;
    TRY(adopt_accuracy(context, choice));
    if (is_tightened(&choice))
        device_warn(
            context->device,
            "the electrodes' Gaussians overlap so much that they amplify errors %.0f times, "
            "so PME takes a tolerance of %.2g%s, which is slower",
            choice.amplification, pme_tolerance(context),
            is_promoted ? " and double precision" : "");
    else if (is_promoted)
        device_warn(
            context->device,
            "the atoms spread over more than %d nm, where floats lose digits, so the run goes on "
            "in double precision",
            FLOAT_REACH);
    return LEYDEN_SUCCESS;
}
