// A sparse LU factorisation. Eigen's takes long to compile, so it is compiled once.
#pragma once

#include <memory>

#include "src/methods/contact_problem.hpp"

namespace scree {

class Factors {
 public:
  explicit Factors(const Sparse& matrix);
  ~Factors();

  [[nodiscard]] bool is_singular() const;
  [[nodiscard]] Vector solve(const Vector& right) const;

 private:
  struct Library;
  std::unique_ptr<Library> library_;
};

}  // namespace scree
