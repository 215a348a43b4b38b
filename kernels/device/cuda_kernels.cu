// Lists every kernel that can run on a GPU, but for those of the narrow phase and of the sweeps.
#include "kernels/contacts/clearance.hpp"
#include "kernels/contacts/refresh.hpp"
#include "kernels/contacts/warm_start.hpp"
#include "kernels/detect/ghosts.hpp"
#include "kernels/device/cuda_launch.hpp"
#include "kernels/flow/passage.hpp"
#include "kernels/integrate/diagnostics.hpp"
#include "kernels/integrate/motion.hpp"
#include "kernels/joints/mechanism.hpp"
#include "kernels/measure/normal_forces.hpp"
#include "kernels/solve/contact_law.hpp"

namespace scree::cuda {

// Moving data
template void for_each(Index, const Fill<float>&);
template void for_each(Index, const Fill<Index>&);
template void for_each(Index, const Fill<std::uint8_t>&);
template void for_each(Index, const Gather<Extent>&);
template void for_each(Index, const Gather<Grain>&);
template void for_each(Index, const Gather<float>&);
template void for_each(Index, const Gather<Index>&);
template void for_each(Index, const Gather<Member>&);
template void for_each(Index, const Gather<Quaternion>&);
template void for_each(Index, const Gather<Remembered>&);
template void for_each(Index, const Gather<Row>&);
template void for_each(Index, const Gather<Sphere>&);
template void for_each(Index, const Gather<std::uint64_t>&);
template void for_each(Index, const Scatter<float>&);
template void for_each(Index, const Scatter<Member>&);
template void for_each(Index, const Scatter<Quaternion>&);
template void for_each(Index, const Scatter<Row>&);
template void for_each(Index, const Scatter<Sphere>&);
template void for_each(Index, const Scatter<std::uint64_t>&);
template void for_each(Index, const CopyWithin<float>&);
template void for_each(Index, const CopyWithin<Member>&);
template void for_each(Index, const CopyWithin<Quaternion>&);
template void for_each(Index, const CopyWithin<Row>&);
template void for_each(Index, const CopyWithin<Sphere>&);
template Total reduce(Index, const SumCounts&);
template void for_each(Index, const FlagAnchorsOutside&);
template void for_each(Index, const MoveInStore&);

// The neighbour list
template void for_each(Index, const FollowGrains&);
template Turnover reduce(Index, const CountTurnover&);
template void for_each(Index, const AnchorGrains&);
template void for_each(Index, const FlagGeneration&);
template void for_each(Index, const MakeListedSpheres&);
template void for_each(Index, const ClassifyReaches&);
template Box reduce(Index, const BoundLevel&);
template Box reduce(Index, const BoundOffsets&);
template void for_each(Index, const FlagSpheresReaching&);
template void for_each(Index, const FlagListedGrainsReaching&);
template void for_each(Index, const MakeGhosts&);
template void for_each(Index, const ShiftImages&);
template void for_each(Index, const CountIntoBins&);
template void for_each(Index, const WriteBins&);
template void for_each(Index, const CountPairs&);
template void for_each(Index, const WritePairs&);
template void for_each(Index, const OccupyRows&);
template void for_each(Index, const ListInRowOrder&);
template void for_each(Index, const UnlinkMembers&);
template void for_each(Index, const LinkMembers&);
template void for_each(Index, const VacateRows&);

// A step's contacts
template void for_each(Index, const FlagActivePairs&);
template void for_each(Index, const FlagNearGrains&);
template void for_each(Index, const ListNamedCandidates&);
template void for_each(Index, const ListShapeCandidates&);
template void for_each(Index, const IndexPoints&);
template void for_each(Index, const ScaleVectors&);
template void for_each(Index, const FlagVacantRows&);
template void for_each(Index, const RememberContacts&);
template void for_each(Index, const ReserveMemories&);
template void for_each(Index, const RecallPairs&);
template void for_each(Index, const RecallPoints&);
template Total reduce(Index, const CountFirstCopies&);
template void for_each(Index, const WeighGrains&);
template void for_each(Index, const CopyContacts&);

// Joints
template void for_each(Index, const PrepareMechanisms&);
template void for_each(Index, const SolveMechanisms&);
template void for_each(Index, const FindMobilities&);
template void for_each(Index, const FindReactions&);

// Integration
template void for_each(Index, const UpdateVelocities&);
template void for_each(Index, const MoveGrains&);
template Diagnostics reduce(Index, const DiagnoseGrains&);

// Sinks and inlets
template void for_each(Index, const FlagSunkGrains&);
template void for_each(Index, const FlagTakenSites&);

// Probes and fields
template Scales reduce(Index, const ScaleContacts&);
template Scales reduce(Index, const ScaleImpacts&);
template Scales reduce(Index, const ScaleGrains&);
template void for_each(Index, const SumLoads&);
template Sums reduce(Index, const SumRegion&);
template void for_each(Index, const SumCells&);

// Frames
template Scales reduce(Index, const ScaleImpulses&);
template void for_each(Index, const SumNormalImpulses&);

}  // namespace scree::cuda
