# What differs between clusters. Edit this file, or set LEYDEN_SITE to one whose settings replace these.
# shellcheck shell=bash disable=SC2034

# module load gcc openmpi cuda nccl fftw openblas lammps

lmp=lmp # or leyden-lmp, for a LAMMPS without the PLUGIN package
python=python3 # one that has OpenMM and leyden

# By default, those of the installation or the build/ that these scripts belong to.
# leyden=$HOME/leyden/bin/leyden
# plugins=$HOME/leyden/lib/lammps

gpus_per_node=4
cores_per_gpu=8

# Without GPUs, set gres= and backend=cpu. A "GPU" is then one rank with cores_per_gpu threads.
gres=gpu     # or with a type, as in gpu:h100
backend=cuda # fails where auto would go on without the GPUs

sbatch_options=()         # such as (--partition=gpu --account=cells)
srun_options=(--mpi=pmix) # `srun --mpi=list` has the choices

warning_seconds=600 # before its time limit, a LAMMPS job is asked to write a restart and end
service_timeout=3600 # seconds for LAMMPS to reach its leyden command, and for any wait in a call
