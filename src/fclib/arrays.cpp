#include "src/fclib/arrays.hpp"

#include <fmt/format.h>

#include <limits>

namespace scree {
namespace {

// The values of `nz` that mark compressed storage. Any other is the number of triplets.
constexpr int by_columns = -1;
constexpr int by_rows = -2;

/// A dataset whose entries are checked only as they are read, since it may be longer than needed
/// and hold anything in the rest.
class NumberList {
 public:
  NumberList(const Hdf5Reader& file, std::string path)
      : file_(file), path_(std::move(path)), numbers_(file.numbers(path_)) {}

  [[nodiscard]] Eigen::Index size() const { return static_cast<Eigen::Index>(numbers_.size()); }

  [[nodiscard]] double finite(Eigen::Index i) const {
    if (i >= size())
      file_.refuse(path_, fmt::format("has {} numbers, but more are needed", size()));
    if (!(std::fabs(numbers_[i]) < 1e100)) refuse(i, "is not a finite number under 1e100");
    return numbers_[i];
  }

  [[nodiscard]] int whole(Eigen::Index i, Eigen::Index low, Eigen::Index high) const {
    const double number = finite(i);
    if (number != std::floor(number)) refuse(i, "is not a whole number");
    if (number < static_cast<double>(low) || number > static_cast<double>(high))
      refuse(i, fmt::format("is out of the range {} to {}", low, high));
    return static_cast<int>(number);
  }

 private:
  [[noreturn]] void refuse(Eigen::Index i, const std::string& cause) const {
    file_.refuse(fmt::format("{}[{}]", path_, i), fmt::format("= {} {}", numbers_[i], cause));
  }

  const Hdf5Reader& file_;
  std::string path_;
  std::vector<double> numbers_;
};

constexpr int most_entries = std::numeric_limits<int>::max();

void require_side(const Hdf5Reader& file, const std::string& path, Eigen::Index found,
                  const char* what, const Dimension& side) {
  if (found != side.length)
    file.refuse(
        path, fmt::format("has {} {}, but {} calls for {}", found, what, side.reason, side.length));
}

}  // namespace

int read_whole(const Hdf5Reader& file, const std::string& path) {
  return NumberList(file, path).whole(0, -most_entries, most_entries);
}

Vector read_vector(const Hdf5Reader& file, const std::string& path) {
  const NumberList list(file, path);
  Vector vector(list.size());
  for (Eigen::Index i = 0; i < list.size(); ++i) vector[i] = list.finite(i);
  return vector;
}

Vector read_vector(const Hdf5Reader& file, const std::string& path, const Dimension& side) {
  Vector vector = read_vector(file, path);
  require_side(file, path, vector.size(), "numbers", side);
  return vector;
}

Sparse read_matrix(const Hdf5Reader& file, const std::string& path, const Dimension& rows,
                   const Dimension& columns) {
  require_side(file, path, read_whole(file, path + "/m"), "rows", rows);
  require_side(file, path, read_whole(file, path + "/n"), "columns", columns);
  const int form = NumberList(file, path + "/nz").whole(0, by_rows, most_entries);
  const NumberList p(file, path + "/p");
  const NumberList i(file, path + "/i");
  const NumberList x(file, path + "/x");
  Triplets entries;
  // In triplet form, `i` has the rows and `p` the columns. FCLib's header says the opposite, but
  // its files are written this way.
  for (int k = 0; k < form; ++k)
    entries.emplace_back(i.whole(k, 0, rows.length - 1), p.whole(k, 0, columns.length - 1),
                         x.finite(k));
  if (form >= 0) return sparse_of(rows.length, columns.length, entries);

  const Eigen::Index lines = form == by_rows ? rows.length : columns.length;
  const Eigen::Index breadth = form == by_rows ? columns.length : rows.length;
  int k = p.whole(0, 0, 0);
  for (int line = 0; line < lines; ++line) {
    for (const int end = p.whole(line + 1, k, most_entries); k < end; ++k) {
      const int place = i.whole(k, 0, breadth - 1);
      entries.emplace_back(form == by_rows ? line : place, form == by_rows ? place : line,
                           x.finite(k));
    }
  }
  return sparse_of(rows.length, columns.length, entries);
}

void write_vector(const Hdf5Writer& file, const std::string& path, const Vector& vector) {
  file.put(path, std::span<const double>(vector.data(), vector.size()));
}

void write_matrix(const Hdf5Writer& file, const std::string& path, Sparse matrix) {
  matrix.makeCompressed();
  const auto count = static_cast<int>(matrix.nonZeros());
  file.put(path + "/m", static_cast<int>(matrix.rows()));
  file.put(path + "/n", static_cast<int>(matrix.cols()));
  file.put(path + "/nz", by_columns);
  file.put(path + "/nzmax", count);
  file.put(path + "/p", std::span<const int>(matrix.outerIndexPtr(), matrix.cols() + 1));
  file.put(path + "/i", std::span<const int>(matrix.innerIndexPtr(), count));
  file.put(path + "/x", std::span<const double>(matrix.valuePtr(), count));
}

}  // namespace scree
