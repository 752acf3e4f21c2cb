/* A host built against an installed leyden. Succeeds if two ions obey Coulomb's law. */
#include <leyden.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    const int ids[] = {0, 1};
    const double charges[] = {1, -1};
    const double positions[] = {0, 0, 0, 0.5, 0, 0};
    leyden_model *model = NULL;
    leyden_context *context = NULL;
    double energy = 0;

    MPI_Init(&argc, &argv);
    if (leyden_model_create(2, &model) ||
        leyden_model_set_method(model, LEYDEN_METHOD_NO_CUTOFF, 0) ||
        leyden_model_set_charges(model, charges) ||
        leyden_context_create(model, NULL, MPI_COMM_SELF, &context) ||
        leyden_set_local_atoms(context, 2, ids) ||
        leyden_evaluate(context, NULL, positions, LEYDEN_ENERGY) ||
        leyden_get_energy(context, LEYDEN_TERM_TOTAL, &energy))
        fprintf(stderr, "%s\n", leyden_error_message());
    leyden_context_destroy(context);
    leyden_model_destroy(model);
    MPI_Finalize();

    const double error = energy + LEYDEN_COULOMB_CONSTANT / 0.5;
    printf("%.6f kJ/mol\n", energy);
    return error > -1e-3 && error < 1e-3 ? 0 : 1;
}
