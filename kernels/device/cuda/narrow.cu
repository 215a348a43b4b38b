// Lists the kernels of the narrow phase, which are slow to compile.
#include "kernels/device/cuda/launch.hpp"
#include "kernels/narrow/contact_kernels.hpp"
#include "kernels/narrow/ellipsoid_kernel.hpp"
#include "kernels/narrow/free_mesh_kernel.hpp"
#include "kernels/narrow/manifold_kernels.hpp"
#include "kernels/narrow/sphere_kernels.hpp"
#include "kernels/narrow/wall_kernel.hpp"

namespace scree::cuda {

template void for_each(Gpu&, Index, const CountParts&);
template void for_each(Gpu&, Index, const PlaceParts&);
template void for_each(Gpu&, Index, const CountPartPairs&);
template void for_each(Gpu&, Index, const WritePartPairs&);
template void for_each(Gpu&, Index, const ListBuckets&);

template void for_each(Gpu&, Index, const CollideSphereGrains&);
template void for_each(Gpu&, Index, const CollideSphereGrainAndNamed&);
template void for_each(Gpu&, Index, const CollideSpheres&);
template void for_each(Gpu&, Index, const CollideSphereAndSolid&);
template void for_each(Gpu&, Index, const CollideEllipsoids&);
template void for_each(Gpu&, Index, const CollideBoxes&);
template void for_each(Gpu&, Index, const WithWorkspace<CollideConvex, ConvexWorkspace>&);
template void for_each(Gpu&, Index,
                       const WithWorkspace<CollideWithWall<ShapeBucket::plane_wall>, WallQuery>&);
template void for_each(
    Gpu&, Index, const WithWorkspace<CollideWithWall<ShapeBucket::revolved_wall>, WallQuery>&);
template void for_each(Gpu&, Index,
                       const WithWorkspace<CollideWithWall<ShapeBucket::faceted_wall>, WallQuery>&);
template void for_each(Gpu&, Index, const WithWorkspace<CollideFreeMesh, WallQuery>&);

template void for_each(Gpu&, Index, const CountShapeContacts&);
template void for_each(Gpu&, Index, const WriteShapeContacts&);
template void for_each(Gpu&, Index, const CloseNamedSeams&);

}  // namespace scree::cuda
