#include "src/fclib/arrays.hpp"
#include "src/fclib/fclib.hpp"

namespace scree {
namespace {

/// Writes the rows that the format can hold: contacts, and joint rows within their bounds. The
/// impulses of all other rows become external loads.
class FclibWriter {
 public:
  FclibWriter(const ProblemToExport& exported, bool is_local)
      : problem_(exported.problem),
        form_(is_local ? "/fclib_local" : "/fclib_global"),
        given_(exported.impulses) {
    const int contact_rows = 3 * problem_.contact_count();
    Vector friction(contact_rows / 3);
    Triplets equalities;
    for (const RowBlock& block : problem_.blocks) {
      const double impulse = given_[block.row];
      if (block.kind == RowBlock::Kind::contact) friction[block.row / 3] = block.friction;
      if (block.kind == RowBlock::Kind::joint && block.low < impulse && impulse < block.high)
        equalities.emplace_back(block.row, static_cast<int>(equalities.size()), 1);
    }
    contacts_ = diagonal_matrix(Vector::Ones(problem_.size())).leftCols(contact_rows);
    joints_ = sparse_of(problem_.size(), static_cast<int>(equalities.size()), equalities);
    given_ -= contacts_ * (contacts_.transpose() * exported.impulses) +
              joints_ * (joints_.transpose() * exported.impulses);

    file_.put(form_ + "/spacedim", 3);
    file_.put_text(form_ + "/info/title", exported.title);
    file_.put_text(form_ + "/info/description", exported.description);
    file_.put_text(form_ + "/info/math_info", "W is symmetric and positive semidefinite");
    write_vector(file_, form_ + "/vectors/mu", friction);
    if (is_local) {
      write_local();
    } else {
      write_global(exported.inverse_masses);
    }
    if (contact_rows == 0) return;  // FCLib's library refuses the solution of such a problem
    write_parts("/solution/r", "/solution/l", exported.impulses);
    write_vector(file_, "/solution/u",
                 contacts_.transpose() * problem_.velocity(exported.impulses));
    if (!is_local) write_vector(file_, "/solution/v", problem_.response * exported.impulses);
  }

  [[nodiscard]] std::string bytes() const { return file_.bytes(); }

 private:
  void write_parts(const std::string& of_contacts, const std::string& of_joints,
                   const Vector& all) const {
    write_vector(file_, of_contacts, contacts_.transpose() * all);
    if (joints_.cols() > 0) write_vector(file_, of_joints, joints_.transpose() * all);
  }

  void write_local() const {
    const Sparse delassus = product(problem_.jacobian, problem_.response);
    const auto write = [&](const char* name, const Sparse& rows, const Sparse& columns) {
      write_matrix(file_, form_ + name, product(rows.transpose(), product(delassus, columns)));
    };
    write("/W", contacts_, contacts_);
    write_parts(form_ + "/vectors/q", form_ + "/vectors/s", problem_.velocity(given_));
    if (joints_.cols() == 0) return;
    write("/V", contacts_, joints_);
    write("/R", joints_, joints_);
  }

  void write_global(const Vector& inverse_masses) const {
    const Sparse rows = problem_.jacobian.transpose();
    write_matrix(file_, form_ + "/M", diagonal_matrix(inverse_masses.cwiseInverse()));
    write_matrix(file_, form_ + "/H", product(rows, contacts_));
    if (joints_.cols() > 0) write_matrix(file_, form_ + "/G", product(rows, joints_));
    write_vector(file_, form_ + "/vectors/f", rows * given_);
    write_parts(form_ + "/vectors/w", form_ + "/vectors/b", problem_.free_velocity);
  }

  const ContactProblem& problem_;
  std::string form_;
  Hdf5Writer file_;
  Sparse contacts_;  ///< a selection matrix: each column picks one contact row
  Sparse joints_;
  Vector given_;  ///< the impulses of all other rows
};

}  // namespace

std::string fclib_file(const ProblemToExport& exported, bool is_local) {
  return FclibWriter(exported, is_local).bytes();
}

}  // namespace scree
