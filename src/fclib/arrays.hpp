// FCLib's vectors and sparse matrices, checked as they are read.
#pragma once

#include "src/fclib/hdf5.hpp"
#include "src/methods/contact_problem.hpp"

namespace scree {

/// An expected number of rows or columns. `reason` tells error messages which vector of the file
/// implies it.
struct Dimension {
  Eigen::Index length;
  std::string reason;
};

int read_whole(const Hdf5Reader& file, const std::string& path);
Vector read_vector(const Hdf5Reader& file, const std::string& path);
Vector read_vector(const Hdf5Reader& file, const std::string& path, const Dimension& side);
Sparse read_matrix(const Hdf5Reader& file, const std::string& path, const Dimension& rows,
                   const Dimension& columns);

void write_vector(const Hdf5Writer& file, const std::string& path, const Vector& vector);
void write_matrix(const Hdf5Writer& file, const std::string& path, Sparse matrix);

}  // namespace scree
