#!/bin/bash
# sbatch sweep.slurm, in a folder that all nodes share. If the job is requeued or submitted again, the sweep goes on.
#SBATCH --job-name=crowdsim
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:30:00
#SBATCH --requeue
set -euo pipefail

# One rank for each GPU. Its cores build the runs' worlds.
mpirun --bind-to none crowdsim sweep door.toml --runs 1000 --vary width=0.8:2.4:0.2 --out widths
crowdsim report widths
