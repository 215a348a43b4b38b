// Lists every kernel that can run on a GPU, but for those of the narrow phase.
#include "kernels/detect/ghosts.hpp"
#include "kernels/detect/search.hpp"
#include "kernels/device/cuda_launch.hpp"
#include "kernels/device/primitives.hpp"
#include "kernels/flow/passage.hpp"
#include "kernels/general/search_kernels.hpp"
#include "kernels/general/sweep_kernels.hpp"
#include "kernels/integrate/motion.hpp"
#include "kernels/integrate/survey.hpp"
#include "kernels/joints/mechanism.hpp"
#include "kernels/measure/averages.hpp"
#include "kernels/measure/normal_forces.hpp"
#include "kernels/solve/gpu_kernels.hpp"
#include "kernels/solve/outrun.hpp"
#include "kernels/solve/problem.hpp"
#include "kernels/solve/shared_sums.hpp"
#include "kernels/solve/warm_start.hpp"

namespace scree::cuda {

// Moving data
template void for_each(Index, const ListOnes&);
template void for_each(Index, const Gather<BodyId>&);
template void for_each(Index, const Gather<Extent>&);
template void for_each(Index, const Gather<Grain>&);
template void for_each(Index, const Gather<float>&);
template void for_each(Index, const Gather<Index>&);
template void for_each(Index, const Gather<Quaternion>&);
template void for_each(Index, const Gather<Remembered>&);
template void for_each(Index, const Gather<Row>&);
template void for_each(Index, const Gather<Sphere>&);
template void for_each(Index, const Scatter<BodyId>&);
template void for_each(Index, const Scatter<float>&);
template void for_each(Index, const Scatter<Index>&);
template void for_each(Index, const Scatter<Quaternion>&);
template void for_each(Index, const Scatter<Row>&);
template void for_each(Index, const Scatter<Sphere>&);
template void for_each(Index, const FlagGrainsInBox&);

// Collision detection
template void for_each(Index, const MakeSpheres&);
template void for_each(Index, const ClassifyReaches&);
template Box reduce(Index, const BoundLevel&);
template Box reduce(Index, const BoundOffsets&);
template void for_each(Index, const FlagSpheresReaching&);
template void for_each(Index, const ShiftSpheres&);
template void for_each(Index, const CountIntoBins&);
template void for_each(Index, const WriteBins&);
template void for_each(Index, const ListOwned&);
template void for_each(Index, const CountContacts&);
template Total reduce(Index, const TotalContacts&);
template void for_each(Index, const WriteContacts&);
template Total reduce(Index, const CountFirstCopies&);
template void for_each(Index, const FlagDistantPairs&);
template void for_each(Index, const FindCrowdings&);
template void for_each(Index, const PutOnBorder&);

// The solve
template void for_each(Index, const RecallImpulses&);
template void for_each(Index, const WeighSpheres&);
template void for_each(Index, const PrepareContacts&);
template void for_each(Index, const FlagTouches&);
template void for_each(Index, const LoadImpulses&);
template void for_each(Index, const SweepContacts<FrictionModel::coulomb>&);
template void for_each(Index, const SweepContacts<FrictionModel::relaxed>&);
template void for_each(Index, const SweepContacts<FrictionModel::none>&);
template void for_each(Index, const SweepSpheres&);
template void for_each(Index, const SumTouches&);
template void for_each(Index, const ReadSums&);
template void for_each(Index, const MoveTouches&);
template void for_each(Index, const FindOutrunners&);
template void for_each(Index, const WidenEnvelopes&);
template void for_each(Index, const StoreImpulses&);
template void for_each(Index, const AimPush&);
template void for_each(Index, const ReserveMemories&);
template void for_each(Index, const RememberImpulses&);
template void for_each(Index, const ForgetImpacts<Problem, Vec3f>&);
template void for_each(Index, const PrepareEach<Problem, PreparedContact>&);

// The solve of general contacts
template void for_each(Index, const RecallWrenches&);
template void for_each(Index, const FindYields&);
template void for_each(Index, const PrepareGeneral&);
template void for_each(Index, const LoadWrenches&);
template void for_each(Index, const SweepGeneral<FrictionModel::coulomb>&);
template void for_each(Index, const SweepGeneral<FrictionModel::relaxed>&);
template void for_each(Index, const SweepGeneral<FrictionModel::none>&);
template void for_each(Index, const SumEndsOnGrains&);
template void for_each(Index, const SumEndsOnNamed&);
template void for_each(Index, const MoveNamed&);
template void for_each(Index, const StoreWrenches&);
template void for_each(Index, const AimGeneralPush&);
template void for_each(Index, const ForgetImpacts<GeneralProblem, Wrench>&);
template void for_each(Index, const RememberWrenches&);
template void for_each(Index, const PrepareEach<GeneralProblem, PreparedGeneral>&);

// Joints
template void for_each(Index, const PrepareMechanisms&);
template void for_each(Index, const SolveMechanisms&);
template void for_each(Index, const FindMobilities&);
template void for_each(Index, const FindReactions&);

// Integration
template void for_each(Index, const UpdateVelocities&);
template void for_each(Index, const MoveGrains&);
template Survey reduce(Index, const SurveyGrains&);

// Sinks and inlets
template void for_each(Index, const FlagSunkGrains&);
template void for_each(Index, const FlagTakenBerths&);

// Probes and fields
template Scales reduce(Index, const ScaleContacts&);
template Scales reduce(Index, const ScaleGrains&);
template void for_each(Index, const SumLoads&);
template Sums reduce(Index, const SumRegion&);
template void for_each(Index, const SumCells&);

// Frames
template Scales reduce(Index, const ScaleImpulses&);
template void for_each(Index, const SumNormalImpulses&);

template void for_each(Index, const ListOrientations&);
template void for_each(Index, const ListCandidates&);
template void for_each(Index, const CountGeneralDegrees&);
template Total reduce(Index, const CountFirstGeneralCopies&);

}  // namespace scree::cuda
