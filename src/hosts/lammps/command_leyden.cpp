// The `leyden` command: creates the fix of that name, removes it, or has it write a checkpoint.
#include "command_leyden.h"

#include "fix_run_file.h"

#include "domain.h"
#include "modify.h"

namespace leyden_lammps
{

void CommandLeyden::command(int count, char **words)
{
    if (count == 0)
        stop(lmp, "give a run file: leyden cell.yaml [keyword value ...]");
    auto *fix = dynamic_cast<FixRunFile *>(modify->get_fix_by_id("leyden"));
    const std::string first = words[0];
    if (first == "none") {
        if (count != 1)
            stop(lmp, "\"leyden none\" takes no keywords");
        if (fix)
            modify->delete_fix("leyden");
    } else if (first == "write_checkpoint") {
        if (count != 2)
            stop(lmp, "write_checkpoint takes one file name");
        if (!fix)
            stop(lmp, "write_checkpoint must follow a leyden command with a run file");
        fix->write_checkpoint(words[1]);
    } else {
        const Keywords checked(lmp, count, words); // before the present fix is lost
        if (checked.record)
            stop(lmp,
                 "the keyword record is for the suffix alone: give leyden analyze this run file");
        if (!domain->box_exist)
            stop(lmp, "there are no atoms yet: put the command after read_data or read_restart");
        if (fix)
            modify->delete_fix("leyden");
        (*modify->fix_map)["leyden"] = [](LAMMPS *lammps, int size, char **all) -> Fix * {
            if (size < 4)
                stop(lammps, "fix leyden comes from the command: leyden cell.yaml");
            return new FixRunFile(lammps, size, all);
        };
        std::vector<std::string> line = {"leyden", "all", "leyden"};
        line.insert(line.end(), words, words + count);
        modify->add_fix(count + 3, LAMMPS::argv_pointers(line).data(), 0);
    }
}

} // namespace leyden_lammps
