#include "src/methods/face_descent.hpp"

namespace scree {

void FaceDescent::linearise_at(Vector& impulses) {
  // Where friction strongly affects its own normal load, bounds that followed the load at once
  // would oscillate for ever. So an update that reverses the last one is halved.
  if (linearisations_ == 0) loads_ = impulses;
  Vector shift = impulses - loads_;
  if (linearisations_ > 0 && shift.dot(last_shift_) < -0.5 * last_shift_.squaredNorm()) shift /= 2;
  loads_ += shift;
  last_shift_ = shift;
  law_ = task_.law.fixed_at(loads_);
  impulses = law_.project(impulses);
  const bool is_known = linearisations_++ % 32 != 0 && impulses == impulses_;
  if (!is_known) velocity_ = task_.velocity(impulses);
  impulses_ = impulses;
  face_ = law_.face_at(impulses - velocity_);
  gradient_step_ = face_.directions.transpose() * (face_.projection - impulses);
  right_side_ = gradient_step_ + face_.curvature.cwiseProduct(gradient_step_);
}

Vector FaceDescent::stiffness(const Vector& step) const {
  return face_.directions.transpose() * task_.change(face_.directions * step) +
         face_.curvature.cwiseProduct(step);
}

bool FaceDescent::take(const Vector& step, Vector& impulses) {
  const Vector beyond = face_.directions * (step - gradient_step_);
  // The rounding error of the energy's slope. Sliding contacts make it large, since they have large
  // velocities normal to their face.
  const double noise = 1e-15 * velocity_.cwiseAbs().dot(impulses.cwiseAbs());
  for (const double share : {1.0, 1 / 4.0, 1 / 16.0, 1 / 64.0, 0.0}) {
    const Vector goal = law_.project(face_.projection + share * beyond);
    move_ = goal - impulses;
    change_ = task_.change(move_);
    const double fall = noise - velocity_.dot(move_);
    const double rise = move_.dot(change_);
    if (share > 0 && !(fall > rise / 2)) continue;

    // Any goal of lower energy is taken in full, since stopping short of it would take a sliding
    // contact off its face.
    const double length = fall > rise / 2 ? 1 : clamp(fall / rise, 0.0, 1.0);
    move_ *= length;
    change_ *= length;
    impulses = length == 1 ? goal : impulses + move_;
    impulses_ = impulses;
    velocity_ += change_;
    return share == 1;
  }
  return false;
}

Vector conjugate_residuals(const LinearMap& matrix, const LinearMap& preconditioner,
                           const Vector& right, int most_steps, double share) {
  Vector x = Vector::Zero(right.size());
  Vector residual = right;
  Vector smoothed = preconditioner(right);
  Vector direction = x;
  Vector image = x;
  double last_energy = infinity;
  for (int step = 0; step < most_steps && residual.norm() > share * right.norm(); ++step) {
    const Vector fresh = matrix(smoothed);
    const double energy = smoothed.dot(fresh);
    direction = smoothed + direction * (energy / last_energy);
    image = fresh + image * (energy / last_energy);
    const Vector smoothed_image = preconditioner(image);
    const double length = energy / image.dot(smoothed_image);
    if (!(length > 0 && length < infinity)) break;
    x += length * direction;
    residual -= length * image;
    smoothed -= length * smoothed_image;
    last_energy = energy;
  }
  return x;
}

}  // namespace scree
