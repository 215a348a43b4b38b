#!/bin/bash
# Runs the scaling study on 1, 2, 4, ... ranks, up to all of the job's, one rank a GPU.
#
#   sbatch --nodes=4 --ntasks-per-node=4 cluster/slurm/scaling.sbatch [OPTIONS OF scaling run]
#
# Submit it from Scree's folder. Its options override the ones below. See docs/validation/scaling.md.
#
#SBATCH --job-name=scree-scaling
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=2
#SBATCH --exclusive
#SBATCH --time=01:00:00
#SBATCH --no-requeue
set -euo pipefail

refuse() {
  echo "scaling.sbatch: $*" >&2
  exit 2
}

[[ -n ${SLURM_JOB_ID:-} ]] || refuse "submit this with sbatch"
[[ -x cluster/scaling ]] || refuse "there is no cluster/scaling here; submit from Scree's folder"

readonly per_node=$SLURM_NTASKS_PER_NODE cores=${SLURM_CPUS_PER_TASK:-1}
readonly most=$((SLURM_JOB_NUM_NODES * per_node))
ranks=()
for ((count = 1; count < most; count *= 2)); do ranks+=("$count"); done

# As in run.sbatch: each rank must see the job's other GPUs on its node.
unset SLURM_GPUS_PER_TASK SLURM_TRES_PER_TASK SLURM_TRES_BIND

device=(--device cpu --threads "$cores")
if [[ -n ${SLURM_JOB_GPUS:-} ]]; then device=(--device gpu); fi

# The tools' own Python has matplotlib, for the plot.
python=python3
if [[ -x .venv/bin/python ]]; then python=.venv/bin/python; fi

exec "$python" cluster/scaling run --program "${SCREE:-build/scree}" \
  --launcher "srun --mpi=${SLURM_MPI_TYPE:-pmix} --cpus-per-task=$cores --kill-on-bad-exit=1" \
  --ranks "${ranks[@]}" "$most" --ranks-per-node "$per_node" "${device[@]}" \
  --out "out/scaling-$SLURM_JOB_ID" "$@"
