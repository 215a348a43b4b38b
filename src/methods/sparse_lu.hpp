// A sparse LU factorisation. Eigen's takes long to compile, so it is compiled once.
#pragma once

#include <memory>

#include "src/methods/contact_problem.hpp"

namespace scree {

class SparseLuFactors {
 public:
  explicit SparseLuFactors(const Sparse& matrix);
  ~SparseLuFactors();

  [[nodiscard]] bool is_singular() const;
  [[nodiscard]] Vector solve(const Vector& right) const;

 private:
  struct Library;
  std::unique_ptr<Library> library_;
};

}  // namespace scree
