#!/bin/bash
# An OpenMM script, run once, with leyden on all the job's GPUs. The arguments are those of
# python -m leyden.openmm.
#SBATCH --time=24:00:00
# shellcheck source=slurm/job.sh
. "${LEYDEN_SLURM:?queue this job with slurm/submit}/job.sh"

launch "$SLURM_NTASKS" 1 "$python" -m leyden.openmm "$@"
