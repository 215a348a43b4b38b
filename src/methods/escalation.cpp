// The method `auto`: it uses the cheapest method that still makes progress.
#include <array>

#include "src/methods/iteration.hpp"

namespace scree {
namespace {

/// A method is kept for as long as each run of `iterations` cuts the smallest defect so far to
/// `share` of its value.
struct EscalationStage {
  Method method;
  int iterations;
  double share;
};

constexpr std::array escalation_stages{
    EscalationStage{Method::pgs, 5, 0.3}, EscalationStage{Method::minres, 10, 0.7},
    EscalationStage{Method::accelerated, 500, 0.5}, EscalationStage{Method::newton, 25, 0.5}};

/// Factorising a larger problem could take hours, and all the memory.
constexpr int most_rows_for_newton = 60'000;

/// Tries the methods in turn. After the last it returns to the first, and doubles the iterations of
/// each.
class Escalation final : public Iteration {
 public:
  explicit Escalation(const SolveTask& task) : task_(task) {}

  void improve(Vector& impulses) override {
    if (left_ == 0) begin_stage(impulses);
    current_->improve(impulses);
    --left_;
  }

  [[nodiscard]] bool is_costly() const override { return current_->is_costly(); }
  [[nodiscard]] bool may_stray() const override { return current_->may_stray(); }

 private:
  void begin_stage(Vector& impulses) {
    const double defect = task_.defect(impulses, task_.velocity(impulses)).norm();
    const bool makes_progress = defect <= escalation_stages[stage_].share * least_;
    if (defect < least_) best_ = impulses;
    if (!(defect < 100 * least_)) impulses = best_;
    least_ = min(defect, least_);
    const std::size_t stages =
        escalation_stages.size() - (task_.problem.size() > most_rows_for_newton ? 1 : 0);
    if (!makes_progress) stage_ = (stage_ + 1) % stages;
    if (!makes_progress && stage_ == 0) patience_ = min(2 * patience_, 64);
    if (!makes_progress || !current_)
      current_ = begin_iteration(task_.by(escalation_stages[stage_].method));
    left_ = escalation_stages[stage_].iterations * patience_;
  }

  SolveTask task_;
  std::unique_ptr<Iteration> current_;
  std::size_t stage_ = 0;
  int patience_ = 1;
  int left_ = 0;
  Vector best_;
  double least_ = infinity;
};

}  // namespace

std::unique_ptr<Iteration> begin_escalation(const SolveTask& task) {
  return std::make_unique<Escalation>(task);
}

}  // namespace scree
