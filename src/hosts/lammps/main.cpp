// leyden-lmp: LAMMPS with leyden's styles, for builds that cannot load plugins.
#include "styles.h"

#include "exceptions.h"
#include "force.h"
#include "input.h"
#include "library.h"
#include "modify.h"

#include <dlfcn.h>
#include <leyden.h>

using namespace LAMMPS_NS;

namespace
{

template <typename Table> void enter(Table *table, const char *name, leyden_lammps_creator create)
{
    (*table)[name] = reinterpret_cast<typename Table::mapped_type>(create);
}

void add_style(const char *kind, const char *name, leyden_lammps_creator create, void *data)
{
    const LAMMPS &lmp = *static_cast<LAMMPS *>(data);
    const std::string table = kind;
    if (table == "pair")
        enter(lmp.force->pair_map, name, create);
    else if (table == "kspace")
        enter(lmp.force->kspace_map, name, create);
    else if (table == "fix")
        enter(lmp.modify->fix_map, name, create);
    else
        enter(lmp.input->command_map, name, create);
}

void run(int argc, char **argv)
{
    auto *lmp = new LAMMPS(argc, argv, MPI_COMM_WORLD);
    if (lammps_version(lmp) != LEYDEN_LAMMPS_RELEASE) {
        fprintf(stderr, "ERROR: leyden-lmp was built for LAMMPS %d, and has found %d\n",
                LEYDEN_LAMMPS_RELEASE, lammps_version(lmp));
        throw LAMMPSException("another release");
    }
    leyden_lammps_list_styles(lmp, add_style, lmp);
    lmp->input->file();
    delete lmp; // not after an error, when that might wait for other ranks
}

} // namespace

// `clear` makes new tables of styles, and then calls this. The program's definition comes before
// the library's, so that it can enter the styles again.
__attribute__((visibility("default"))) void LAMMPS::post_create()
{
    reinterpret_cast<void (*)(LAMMPS *)>(dlsym(RTLD_NEXT, "_ZN9LAMMPS_NS6LAMMPS11post_createEv"))(
        this);
    if (lammps_version(this) == LEYDEN_LAMMPS_RELEASE)
        leyden_lammps_list_styles(this, add_style, this);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int status = 0;
    try {
        run(argc, argv);
    } catch (LAMMPSAbortException &failure) {
        MPI_Abort(failure.get_universe(), 1);
    } catch (LAMMPSException &) { // on all ranks, and LAMMPS has printed it
        status = 1;
    }
    leyden_disconnect();
    lammps_kokkos_finalize();
    lammps_python_finalize();
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    return status;
}
