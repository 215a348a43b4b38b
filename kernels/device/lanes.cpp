#include "kernels/device/lanes.hpp"

#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include "kernels/failure.hpp"

namespace scree {
namespace {

InstructionSet choose_instruction_set() {
  std::vector<InstructionSet> usable{InstructionSet::baseline};
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    usable.push_back(InstructionSet::avx2);
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
    usable.push_back(InstructionSet::avx512);
#endif
  const char* wanted = std::getenv("SCREE_VECTORS");
  if (wanted == nullptr || *wanted == 0) return usable.back();
  std::string names;
  for (const InstructionSet set : usable) {
    if (name_of(set) == wanted) return set;
    names.append(names.empty() ? "" : ", ").append(name_of(set));
  }
  throw InputError("SCREE_VECTORS", "this processor has " + names + ", but not " + wanted);
}

}  // namespace

InstructionSet instruction_set() {
  static const InstructionSet chosen = choose_instruction_set();
  return chosen;
}

std::string_view name_of(InstructionSet set) {
  constexpr std::array names{"baseline", "avx2", "avx512"};
  return names[static_cast<std::size_t>(set)];
}

}  // namespace scree
