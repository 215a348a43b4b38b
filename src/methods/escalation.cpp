// `auto`: the cheapest method that still gets on.
#include <array>

#include "src/methods/iteration.hpp"

namespace scree {
namespace {

/// A method goes on for as long as each stint cuts the least defect so far to `share` of itself.
struct Stint {
  Method method;
  int iterations;
  double share;
};

constexpr std::array stints{Stint{Method::pgs, 20, 0.6}, Stint{Method::accelerated, 200, 0.3}, Stint{Method::newton, 25, 0.5}};

/// After the last method comes the first again, and all get twice as long.
class Escalation final : public Iteration {
 public:
  explicit Escalation(const Task& task) : task_(task) {}

  void improve(Vector& impulses) override {
    if (left_ == 0) begin_stint(impulses);
    current_->improve(impulses);
    --left_;
  }

 private:
  void begin_stint(Vector& impulses) {
    const double defect = task_.defect(impulses, task_.velocity(impulses)).norm();
    const bool gets_on = defect <= stints[stage_].share * least_;
    if (defect < least_) best_ = impulses;
    if (!(defect < 100 * least_)) impulses = best_;
    least_ = min(defect, least_);
    if (!gets_on) stage_ = (stage_ + 1) % stints.size();
    if (!gets_on && stage_ == 0) patience_ = min(2 * patience_, 64);
    if (!gets_on || !current_) current_ = begin_iteration(task_.by(stints[stage_].method));
    left_ = stints[stage_].iterations * patience_;
  }

  Task task_;
  std::unique_ptr<Iteration> current_;
  std::size_t stage_ = 0;
  int patience_ = 1;
  int left_ = 0;
  Vector best_;
  double least_ = infinity;
};

}  // namespace

std::unique_ptr<Iteration> begin_escalation(const Task& task) {
  return std::make_unique<Escalation>(task);
}

}  // namespace scree
