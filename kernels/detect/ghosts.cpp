#include "kernels/detect/ghosts.hpp"

#include "kernels/device/primitives.hpp"

namespace scree {

Array<Index> spheres_reaching(Device& device, const Array<Sphere>& spheres, double step,
                              const std::vector<Box>& boxes, const std::vector<Box>& others) {
  if (boxes.empty()) return {};
  const Array<Box> wanted(device, boxes);
  const Array<Box> unwanted(device, others);
  Flags flags(device, spheres.size());
  for_each(
      device, spheres.size(),
      FlagSpheresReaching{spheres.read(), step, wanted.read(), unwanted.read(), flags.write()});
  return selected(device, flags);
}

}  // namespace scree
