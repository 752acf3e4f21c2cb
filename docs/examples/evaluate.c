/* A host in miniature: two ions between two plates at 1 V, with the atoms dealt out to the ranks.
 *
 *     mpicc evaluate.c $(pkg-config --cflags --libs leyden) -o evaluate
 *     mpirun -np 2 ./evaluate
 */
#include <leyden.h>

#include <stdio.h>
#include <stdlib.h>

/* The plates' atoms come first, then the ions. */
enum { EDGE = 8, PLATE = EDGE * EDGE, SODIUM = 2 * PLATE, CHLORIDE, NUM_ATOMS };

static const double SPACING = 0.25; /* nm between a plate's atoms */
static const double GAP = 2;        /* nm between the plates */
static const double BOX[9] = {2, 0, 0, 0, 2, 0, 0, 0, 6};

/* leyden never exits or prints; what a failure means is up to the host. */
static void check(leyden_status status)
{
    if (status == LEYDEN_SUCCESS)
        return;
    (void)fprintf(stderr, "evaluate: %s\n", leyden_error_message());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static void add_plate(leyden_model *model, const char *name, int first_atom, double volts)
{
    const double gaussian_width = 0.055; /* nm */
    int atoms[PLATE];
    for (int i = 0; i < PLATE; i++)
        atoms[i] = first_atom + i;
    check(leyden_model_add_electrode(model, name, PLATE, atoms, volts * LEYDEN_VOLT, gaussian_width,
                                     0));
}

/* Every rank builds the same model, of all atoms. */
static leyden_model *create_capacitor(void)
{
    const double charges[NUM_ATOMS] = {[SODIUM] = 1, [CHLORIDE] = -1};
    double sigmas[NUM_ATOMS];
    double epsilons[NUM_ATOMS];
    for (int i = 0; i < NUM_ATOMS; i++) {
        sigmas[i] = i < SODIUM ? 0.22 : 0.33;
        epsilons[i] = 0.4;
    }
    leyden_model *model = NULL;
    check(leyden_model_create(NUM_ATOMS, &model));
    check(leyden_model_set_periodic(model, 1));
    check(leyden_model_set_method(model, LEYDEN_METHOD_PME, 0.95));
    check(leyden_model_set_charges(model, charges));
    check(leyden_model_set_lennard_jones(model, sigmas, epsilons));
    add_plate(model, "cathode", 0, -0.5);
    add_plate(model, "anode", PLATE, 0.5);
    return model;
}

static void place_atom(int id, double position[3])
{
    if (id < SODIUM) {
        const int site[3] = {id % EDGE, id / EDGE % EDGE, id / PLATE};
        position[0] = site[0] * SPACING;
        position[1] = site[1] * SPACING;
        position[2] = site[2] * GAP;
    } else {
        position[0] = position[1] = 1;
        position[2] = id == SODIUM ? 0.4 : GAP - 0.4;
    }
}

/* Energies and electrode charges are those of the whole system, on every rank. */
static void print_totals(const leyden_model *model, leyden_context *context)
{
    double energy = 0;
    check(leyden_get_energy(context, LEYDEN_TERM_TOTAL, &energy));
    printf("energy: %.3f kJ/mol\n", energy);
    for (int electrode = 0; electrode < leyden_model_num_electrodes(model); electrode++) {
        double charge = 0;
        double potential = 0;
        check(leyden_get_electrode(context, electrode, &charge, &potential));
        printf("%s: %+.4f e at %+.1f V\n", leyden_model_electrode_name(model, electrode), charge,
               potential / LEYDEN_VOLT);
    }
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    leyden_model *model = create_capacitor();
    leyden_context *context = NULL;
    check(leyden_context_create(model, NULL, MPI_COMM_WORLD, &context));

    /* Any split will do, and none changes a bit of the results. */
    int count = 0;
    int ids[NUM_ATOMS];
    double positions[NUM_ATOMS][3];
    for (int id = rank; id < NUM_ATOMS; id += size, count++) {
        ids[count] = id;
        place_atom(id, positions[count]);
    }
    check(leyden_set_local_atoms(context, count, ids));

    /* An integrator would repeat these two calls. */
    double forces[NUM_ATOMS][3];
    check(leyden_evaluate(context, BOX, positions, LEYDEN_FORCES | LEYDEN_ENERGY));
    check(leyden_get_forces(context, forces));

    if (rank == 0)
        print_totals(model, context);
    for (int i = 0; i < count; i++)
        if (ids[i] >= SODIUM)
            printf("force on %s: %+.2f kJ/mol/nm along z\n", ids[i] == SODIUM ? "Na+" : "Cl-",
                   forces[i][2]);

    leyden_context_destroy(context);
    leyden_model_destroy(model);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
