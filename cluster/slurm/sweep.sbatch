#!/bin/bash
# Runs a sweep to its end: side by side on the job's ranks, or one case for each task of an array.
#
#   sbatch --ntasks=16 cluster/slurm/sweep.sbatch SCENE.toml --out DIR --vary KEY=V1,V2,...
#   sbatch --array=1-6 cluster/slurm/sweep.sbatch SCENE.toml --out DIR --vary KEY=V1,V2,...
#
# Submit it from Scree's folder. It stops and requeues as run.sbatch does; see docs/reference/clusters.md.
#
#SBATCH --job-name=scree-sweep
#SBATCH --ntasks=1
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=2
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if [[ ! -x cluster/slurm/run.sbatch ]]; then
  echo "sweep.sbatch: there is no cluster/slurm/run.sbatch here; submit from Scree's folder" >&2
  exit 2
fi

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then set -- "$@" --case "$SLURM_ARRAY_TASK_ID"; fi
SCREE_COMMAND=sweep exec cluster/slurm/run.sbatch "$@"
