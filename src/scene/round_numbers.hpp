// Powers of ten, with the same bits on every machine, which `pow` and `log10` do not promise.
#pragma once

namespace scree {

/// The largest power of ten that is not above `value`, which must be positive and finite.
inline double power_of_ten_below(double value) {
  double power = 1;
  if (value >= 1) {
    while (10 * power <= value) power *= 10;
    return power;
  }
  while (1 / power > value) power *= 10;
  return 1 / power;
}

}  // namespace scree
