// Lists the kernels of the solver.
#include "kernels/bonds/bond_kernels.hpp"
#include "kernels/device/cuda/launch.hpp"
#include "kernels/impact/impact_set.hpp"
#include "kernels/solve/coarse_grid.hpp"
#include "kernels/solve/contact_set.hpp"
#include "kernels/solve/envelope_check.hpp"
#include "kernels/solve/named_sums.hpp"
#include "kernels/solve/prepare.hpp"
#include "kernels/solve/step_lengths.hpp"
#include "kernels/solve/sweep_kernels.hpp"
#include "kernels/solve/virial.hpp"

namespace scree::cuda {

// Before the sweeps
template void for_each(Gpu&, Index, const StartLayers&);
template void for_each(Gpu&, Index, const StartLayersOfEnds&);
template void for_each(Gpu&, Index, const PutOnBorder&);
template void for_each(Gpu&, Index, const PutTouchersOnBorder&);
template void for_each(Gpu&, Index, const FillSlots&);
template void for_each(Gpu&, Index, const ListEnds&);
template void for_each(Gpu&, Index, const SortEnds&);
template void for_each(Gpu&, Index, const FlagNamedSlots&);
template void for_each(Gpu&, Index, const FlagBorderSlots&);
template void for_each(Gpu&, Index, const FindInverseInertias&);
template void for_each(Gpu&, Index, const PrepareSpherePairs&);
template void for_each(Gpu&, Index, const PrepareManifolds&);
template void for_each(Gpu&, Index, const SumOnGrains<NormalSweep>&);
template void for_each(Gpu&, Index, const FindSplittingFactors&);
template void for_each(Gpu&, Index, const FindStepLengths&);
template void for_each(Gpu&, Index, const LoadImpulses&);

// Elastic contacts
template void for_each(Gpu&, Index, const FindStiffestSpring&);
template void for_each(Gpu&, Index, const FindCompliances&);
template const SpringWork* reduce(Gpu&, Index, const SumSpringWork&);

// Bonds
template void for_each(Gpu&, Index, const PrepareBonds&);
template void for_each(Gpu&, Index, const FindStiffestBond&);
template void for_each(Gpu&, Index, const LoadBeams&);
template void for_each(Gpu&, Index, const ApplyJumpsToBonds&);
template void for_each(Gpu&, Index, const ImproveSlots<BondSweep>&);
template void for_each(Gpu&, Index, const SumOnGrains<BondSweep>&);
template void for_each(Gpu&, Index, const StrainBeams&);
template void for_each(Gpu&, Index, const FindLargestLoadChange&);
template void for_each(Gpu&, Index, const KeepBonds&);
template void for_each(Gpu&, Index, const SetUpBondCorrection&);

// A cell that deforms
template void for_each(Gpu&, Index, const FindBranches&);
template void for_each(Gpu&, Index, const AddVirials&);
template void for_each(Gpu&, Index, const MoveCell&);
template void for_each(Gpu&, Index, const FollowCell&);
template const Virial* reduce(Gpu&, Index, const SumVirial<false>&);
template const Virial* reduce(Gpu&, Index, const SumVirial<true>&);
template const Virial* reduce(Gpu&, Index, const SumImpactVirial&);
template const Virial* reduce(Gpu&, Index, const SumKineticVirial&);

// The coarse correction
template void for_each(Gpu&, Index, const SumOnGrains<CoarseSweep>&);
template const CoarseExtent* reduce(Gpu&, Index, const FindCoarseExtent&);
template void for_each(Gpu&, Index, const AssembleCoarse&);
template void for_each(Gpu&, Index, const InterpolateCoarse&);
template void for_each(Gpu&, Index, const SeedImpulses&);
template void for_each(Gpu&, Index, const ScaleByRows&);

// Impacts
template void for_each(Gpu&, Index, const FindImpacts&);
template void for_each(Gpu&, Index, const SetUpCompression&);
template void for_each(Gpu&, Index, const ExpandImpulses&);
template void for_each(Gpu&, Index, const NoteImpactTimes&);
template void for_each(Gpu&, Index, const AddJumps&);
template void for_each(Gpu&, Index, const CountHits&);
template void for_each(Gpu&, Index, const RecordImpacts&);
template void for_each(Gpu&, Index, const FlagLoadedImpacts&);
template void for_each(Gpu&, Index, const Gather<Impact>&);
template void for_each(Gpu&, Index, const ScaleImpactImpulses&);
template void for_each(Gpu&, Index, const ApplyJumps&);
template const ImpulseWork* reduce(Gpu&, Index, const SumWork&);

// A sweep
#define SCREE_SWEEP(...)                                                               \
  template void for_each(Gpu&, Index, const ImproveSlots<ContactSweep<__VA_ARGS__>>&); \
  template void for_each(Gpu&, Index, const SumOnGrains<ContactSweep<__VA_ARGS__>>&)
#define SCREE_SWEEPS(model)         \
  SCREE_SWEEP(model, false, false); \
  SCREE_SWEEP(model, false, true);  \
  SCREE_SWEEP(model, true, false);  \
  SCREE_SWEEP(model, true, true)

SCREE_SWEEPS(FrictionModel::coulomb);
SCREE_SWEEPS(FrictionModel::relaxed);
SCREE_SWEEPS(FrictionModel::none);
template void for_each(Gpu&, Index, const SumOnNamed&);
template void for_each(Gpu&, Index, const ReadSums&);
template void for_each(Gpu&, Index, const MoveNamed&);

// After the sweeps
template void for_each(Gpu&, Index, const FindLargestLoad&);
template void for_each(Gpu&, Index, const FindEnvelopeExits&);
template void for_each(Gpu&, Index, const WidenEnvelopes&);
template void for_each(Gpu&, Index, const StoreImpulses&);
template void for_each(Gpu&, Index, const SetUpCorrection&);
template void for_each(Gpu&, Index, const DescribeContacts&);

}  // namespace scree::cuda
