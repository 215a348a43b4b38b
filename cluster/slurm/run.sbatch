#!/bin/bash
# Runs a scene to its end, one rank a GPU, in as many turns as the time limit makes of it.
#
#   sbatch --ntasks=8 --time=12:00:00 cluster/slurm/run.sbatch SCENE.toml [OPTIONS OF scree run]
#
# SCREE names the program, if it is not build/scree. docs/reference/clusters.md has the rest.
#
#SBATCH --job-name=scree
#SBATCH --ntasks=1
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=2
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

readonly stopped_on_request=75
readonly seconds_to_launch_and_leave=20
readonly program=${SCREE:-build/scree}
readonly command=${SCREE_COMMAND:-run} # sweep.sbatch sets it

say() { echo "$command.sbatch: $*" >&2; }
refuse() {
  say "$@"
  exit 2
}

# Prints nothing if the job has no limit, or Slurm does not answer.
seconds_left() {
  local left pattern='^(([0-9]+)-)?(([0-9]+):)?([0-9]+):([0-9]+)$'
  left=$(squeue --noheader --jobs="$job" --format=%L) || return 0
  [[ $left =~ $pattern ]] || return 0
  local days=${BASH_REMATCH[2]:-0} hours=${BASH_REMATCH[4]:-0}
  echo $((((10#$days * 24 + 10#$hours) * 60 + 10#${BASH_REMATCH[5]}) * 60 + 10#${BASH_REMATCH[6]}))
}

[[ -n ${SLURM_JOB_ID:-} ]] || refuse "submit this with sbatch"
(($# > 0)) || refuse "give a scene: sbatch cluster/slurm/$command.sbatch SCENE.toml [OPTIONS]"
command -v "$program" >/dev/null ||
  refuse "there is no $program; submit from Scree's folder after ./dev build, or set SCREE"

# The last task of an array has the id of the whole array, which must not be requeued with it.
job=$SLURM_JOB_ID
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID; fi

# --gpus-per-task is only to count the job's GPUs. If srun inherited it, each rank would see its own
# alone, which breaks the peer copies of MPI and NCCL. See docs/reference/clusters.md.
unset SLURM_GPUS_PER_TASK SLURM_TRES_PER_TASK SLURM_TRES_BIND

# A job that holds GPUs should fail if it cannot use them, not go on with the CPU.
device=()
if [[ -n ${SLURM_JOB_GPUS:-} ]]; then device=(--device gpu); fi
for word in "$@"; do
  case ${word%%=*} in
    --device) device=() ;;
    --resume | --overwrite | --wall-time)
      refuse "leave out ${word%%=*}: the job resumes its folder, and has Slurm's --time"
      ;;
  esac
done

# The signal comes at a fixed time, and is lost if no rank is there yet. --wall-time covers that,
# and stops sooner if a step and a checkpoint take longer than the signal allows.
wall_time=()
left=$(seconds_left)
if [[ -n $left ]]; then
  left=$((left > seconds_to_launch_and_leave ? left - seconds_to_launch_and_leave : 1))
  wall_time=(--wall-time "$(printf %02d:%02d:%02d $((left / 3600)) $((left / 60 % 60)) $((left % 60)))")
fi

# scancel sends SIGTERM to this shell and the ranks. They get time for a checkpoint, but no new turn.
cancelled=false
trap 'cancelled=true' TERM

say "turn $((${SLURM_RESTART_COUNT:-0} + 1)) of job $job: ${SLURM_NTASKS:-1} ranks ${wall_time[*]}"
# Status 75 is a bad exit to Slurm, and killing the other ranks for it would hide it. --wait still
# ends ranks that are left waiting for one that crashed.
status=0
srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
  --kill-on-bad-exit=0 --wait=60 \
  "$program" "$command" --resume "${wall_time[@]}" "${device[@]}" "$@" || status=$?

if ((status == stopped_on_request)) && ! $cancelled; then
  say "stopped with a checkpoint; requeueing job $job"
  scontrol requeue "$job" && exit 0
  say "Slurm refused to requeue it; submit the same command again to go on"
fi
exit "$status"
