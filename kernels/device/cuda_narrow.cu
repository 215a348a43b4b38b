// Lists the kernels of the narrow phase, which are slow to compile.
#include "kernels/device/cuda_launch.hpp"
#include "kernels/narrow/contact_kernels.hpp"
#include "kernels/narrow/ellipsoid_kernel.hpp"
#include "kernels/narrow/manifold_kernels.hpp"
#include "kernels/narrow/sphere_kernels.hpp"
#include "kernels/narrow/wall_kernel.hpp"

namespace scree::cuda {

template void for_each(Index, const CountParts&);
template void for_each(Index, const PlaceParts&);
template void for_each(Index, const CountPartPairs&);
template void for_each(Index, const WritePartPairs&);
template void for_each(Index, const ListBuckets&);

template void for_each(Index, const CollideSphereGrains&);
template void for_each(Index, const CollideSphereGrainAndNamed&);
template void for_each(Index, const CollideSpheres&);
template void for_each(Index, const CollideSphereAndSolid&);
template void for_each(Index, const CollideEllipsoids&);
template void for_each(Index, const CollideBoxes&);
template void for_each(Index, const WithWorkspace<CollideConvex, ConvexWorkspace>&);
template void for_each(Index,
                       const WithWorkspace<CollideWithWall<ShapeBucket::plane_wall>, WallQuery>&);
template void for_each(
    Index, const WithWorkspace<CollideWithWall<ShapeBucket::revolved_wall>, WallQuery>&);
template void for_each(Index,
                       const WithWorkspace<CollideWithWall<ShapeBucket::faceted_wall>, WallQuery>&);

template void for_each(Index, const CountShapeContacts&);
template void for_each(Index, const WriteShapeContacts&);
template void for_each(Index, const UniteNamedPieces&);

}  // namespace scree::cuda
