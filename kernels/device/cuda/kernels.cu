// Lists every kernel that can run on a GPU, but for those of the narrow phase and of the sweeps.
#include "kernels/bodies/removal.hpp"
#include "kernels/bonds/bond_cache.hpp"
#include "kernels/contacts/clearance.hpp"
#include "kernels/contacts/refresh.hpp"
#include "kernels/contacts/warm_start.hpp"
#include "kernels/detect/ghosts.hpp"
#include "kernels/detect/level_bounds.hpp"
#include "kernels/detect/pair_totals.hpp"
#include "kernels/device/cuda/launch.hpp"
#include "kernels/flow/flow_kernels.hpp"
#include "kernels/fluid/fluid_kernels.hpp"
#include "kernels/integrate/diagnostics.hpp"
#include "kernels/integrate/motion.hpp"
#include "kernels/joints/mechanism.hpp"
#include "kernels/measure/normal_forces.hpp"
#include "kernels/measure/wall_loads.hpp"
#include "kernels/partition/histograms.hpp"
#include "kernels/partition/migrants.hpp"
#include "kernels/sleep/cell_kernels.hpp"
#include "kernels/solve/ghost_row.hpp"

namespace scree::cuda {

// Moving data
template void for_each(Gpu&, Index, const FillSequence&);
template void for_each(Gpu&, Index, const Fill<float>&);
template void for_each(Gpu&, Index, const Fill<Index>&);
template void for_each(Gpu&, Index, const Fill<std::uint8_t>&);
template void for_each(Gpu&, Index, const Gather<Extent>&);
template void for_each(Gpu&, Index, const Gather<Grain>&);
template void for_each(Gpu&, Index, const Gather<float>&);
template void for_each(Gpu&, Index, const Gather<Index>&);
template void for_each(Gpu&, Index, const Gather<Quaternion>&);
template void for_each(Gpu&, Index, const Gather<CachedImpulse>&);
template void for_each(Gpu&, Index, const Gather<Row, GhostRow>&);
template void for_each(Gpu&, Index, const Gather<Sphere>&);
template void for_each(Gpu&, Index, const Gather<std::uint64_t>&);
template void for_each(Gpu&, Index, const Scatter<float>&);
template void for_each(Gpu&, Index, const Scatter<Quaternion>&);
template void for_each(Gpu&, Index, const Scatter<Row, GhostRow>&);
template void for_each(Gpu&, Index, const Scatter<Sphere>&);
template void for_each(Gpu&, Index, const Scatter<std::uint64_t>&);
template void for_each(Gpu&, Index, const CopyWithin<float>&);
template void for_each(Gpu&, Index, const CopyWithin<Quaternion>&);
template void for_each(Gpu&, Index, const CopyWithin<Row>&);
template void for_each(Gpu&, Index, const CopyWithin<Sphere>&);
template const Total* reduce(Gpu&, Index, const SumCounts&);
template void for_each(Gpu&, Index, const FindHoles&);
template void for_each(Gpu&, Index, const FillHoles&);

// Migration and rebalancing
template void for_each(Gpu&, Index, const CountMigrants&);
template void for_each(Gpu&, Index, const ListMigrants&);
template void for_each(Gpu&, Index, const PackMigrants&);
template void for_each(Gpu&, Index, const UnpackMigrants&);
template void for_each(Gpu&, Index, const MakeWeightedPoints&);
template void for_each(Gpu&, Index, const CountDigits&);
template void for_each(Gpu&, Index, const SplitNodes&);

// The neighbour list
template void for_each(Gpu&, Index, const FollowGrains&);
template const Turnover* reduce(Gpu&, Index, const CountTurnover&);
template void for_each(Gpu&, Index, const AnchorGrains&);
template void for_each(Gpu&, Index, const FlagGeneration&);
template void for_each(Gpu&, Index, const MakeListedSpheres&);
template void for_each(Gpu&, Index, const ClassifyReaches&);
template void for_each(Gpu&, Index, const BoundLevels&);
template void for_each(Gpu&, Index, const CountGhosts<Entrants>&);
template void for_each(Gpu&, Index, const CountGhosts<ListedGrains>&);
template void for_each(Gpu&, Index, const PackGhosts<Entrants>&);
template void for_each(Gpu&, Index, const PackGhosts<ListedGrains>&);
template void for_each(Gpu&, Index, const UnpackGhosts&);
template void for_each(Gpu&, Index, const MergeRuns&);
template void for_each(Gpu&, Index, const ShiftImages&);
template void for_each(Gpu&, Index, const CountIntoBins&);
template void for_each(Gpu&, Index, const WriteBins&);
template void for_each(Gpu&, Index, const CountPairs&);
template const PairTotals* reduce(Gpu&, Index, const SumPairs&);
template void for_each(Gpu&, Index, const WritePairs&);
template void for_each(Gpu&, Index, const OccupyRows&);
template void for_each(Gpu&, Index, const ListInRowOrder&);
template void for_each(Gpu&, Index, const UnlinkMembers&);
template void for_each(Gpu&, Index, const LinkMembers&);
template void for_each(Gpu&, Index, const VacateRows&);

// A step's contacts
template void for_each(Gpu&, Index, const FlagActivePairs&);
template void for_each(Gpu&, Index, const FlagNearGrains&);
template void for_each(Gpu&, Index, const ListNamedCandidates&);
template void for_each(Gpu&, Index, const ListShapeCandidates&);
template void for_each(Gpu&, Index, const IndexPoints&);
template void for_each(Gpu&, Index, const ScaleVectors&);
template void for_each(Gpu&, Index, const FlagVacantRows&);
template void for_each(Gpu&, Index, const CacheImpulses&);
template void for_each(Gpu&, Index, const ReserveCacheEntries&);
template void for_each(Gpu&, Index, const RecallPairs&);
template void for_each(Gpu&, Index, const RecallPoints&);
template void for_each(Gpu&, Index, const RecallBonds&);
template void for_each(Gpu&, Index, const CountBonds&);
template const Total* reduce(Gpu&, Index, const CountFirstCopies&);
template void for_each(Gpu&, Index, const WeighGrains&);
template void for_each(Gpu&, Index, const CopyContacts&);

// Joints
template void for_each(Gpu&, Index, const PrepareMechanisms&);
template void for_each(Gpu&, Index, const SolveMechanisms&);
template void for_each(Gpu&, Index, const FindMobilities&);
template void for_each(Gpu&, Index, const FindReactions&);

// Integration
template void for_each(Gpu&, Index, const UpdateVelocities&);
template void for_each(Gpu&, Index, const MoveGrains&);
template const Diagnostics* reduce(Gpu&, Index, const DiagnoseGrains&);

// Sleep
template const RestingGrains* reduce(Gpu&, Index, const FindRestingGrains&);
template void for_each(Gpu&, Index, const SumGrainsByCell&);
template void for_each(Gpu&, Index, const SumContactsByCell&);
template void for_each(Gpu&, Index, const SumFrozenImpulsesByCell&);
template void for_each(Gpu&, Index, const NoteDisturbances&);
template const Total* reduce(Gpu&, Index, const CountGrainsNearDormant&);
template void for_each(Gpu&, Index, const FollowCells&);
template void for_each(Gpu&, Index, const FlagLiveImpulses&);
template void for_each(Gpu&, Index, const FreezeImpulses&);
template void for_each(Gpu&, Index, const ListFrozenImpulses&);

// A fluid
template const WetBodies* reduce(Gpu&, Index, const FindWetGrains&);
template void for_each(Gpu&, Index, const SumSolidFractions&);
template const StepLimit* reduce(Gpu&, Index, const LimitStepForDrag&);
template void for_each(Gpu&, Index, const FindAccelerations&);

// Sinks, meters and inlets
template void for_each(Gpu&, Index, const NotePositions&);
template void for_each(Gpu&, Index, const CountCrossings&);
template void for_each(Gpu&, Index, const FlagSunkGrains&);
template void for_each(Gpu&, Index, const FlagTakenSites&);

// Probes and fields
template const TermScales* reduce(Gpu&, Index, const ScaleContacts&);
template const TermScales* reduce(Gpu&, Index, const ScaleImpacts&);
template const TermScales* reduce(Gpu&, Index, const ScaleGrains&);
template void for_each(Gpu&, Index, const SumLoads&);
template const RegionSums* reduce(Gpu&, Index, const SumRegion&);
template void for_each(Gpu&, Index, const SumCells&);

// Maps of walls
template void for_each(Gpu&, Index, const MapContacts&);
template void for_each(Gpu&, Index, const MapImpacts&);
template void for_each(Gpu&, Index, const MapSleepers&);

// Frames
template const TermScales* reduce(Gpu&, Index, const ScaleImpulses&);
template void for_each(Gpu&, Index, const SumNormalImpulses&);

}  // namespace scree::cuda
