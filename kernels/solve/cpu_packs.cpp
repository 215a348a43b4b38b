#include "kernels/solve/cpu_packs.hpp"

#include <cstdlib>
#include <string>
#include <vector>

#include "kernels/failure.hpp"

namespace scree {

// From kernels/simd/sweep_packs.cpp.
extern const PackSweeper sweep_packs_baseline;
extern const PackSweeper sweep_packs_avx2;
extern const PackSweeper sweep_packs_avx512;

namespace {

PackSweeper choose_sweeper() {
  std::vector<PackSweeper> usable{sweep_packs_baseline};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    usable.push_back(sweep_packs_avx2);
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq")) {
    usable.push_back(sweep_packs_avx512);
  }
#endif
  const char* wanted = std::getenv("SCREE_VECTORS");
  if (wanted == nullptr || *wanted == 0) return usable.back();
  std::string names;
  for (const PackSweeper& sweeper : usable) {
    if (sweeper.name == wanted) return sweeper;
    names.append(names.empty() ? "" : ", ").append(sweeper.name);
  }
  throw InputError("SCREE_VECTORS", "this processor has " + names + ", but not " + wanted);
}

}  // namespace

const PackSweeper& pack_sweeper() {
  static const PackSweeper chosen = choose_sweeper();
  return chosen;
}

}  // namespace scree
