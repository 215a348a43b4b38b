#include "src/methods/friction_law.hpp"

#include "kernels/solve/projections.hpp"

namespace scree {
namespace {

ConeSection section_for(FrictionModel model, int facets) {
  using enum FrictionModel;
  if (model == box || model == pyramid) return ConeSection::square();
  return model == prism || model == polyhedral ? ConeSection::polygon(facets) : ConeSection{};
}

}  // namespace

bool has_fixed_bounds(FrictionModel model) {
  using enum FrictionModel;
  return model == box || model == prism || model == cylinder;
}

class FrictionLaw::FaceBuilder {
 public:
  explicit FaceBuilder(Eigen::Index size)
      : face_{Sparse(size, size), Vector(size), Vector::Zero(size), {}} {
    face_.directions.reserve(2 * size);
  }

  void add(const RowBlock& block, const Eigen::Vector3d& direction, double curvature = 0) {
    face_.directions.startVec(count_);
    for (int i = 0; i < block.size(); ++i) {
      if (direction[i] != 0) face_.directions.insertBack(block.row + i, count_) = direction[i];
    }
    face_.curvature[count_++] = curvature;
  }

  void grow(const RowBlock& block, const Eigen::Vector3d& growth) {
    block.put(growth, face_.growth);
  }

  FreeFace finish(Vector projection) {
    face_.directions.finalize();
    return {face_.directions.leftCols(count_), face_.curvature.head(count_),
            std::move(face_.growth), std::move(projection)};
  }

 private:
  FreeFace face_;
  int count_ = 0;
};

FrictionLaw::FrictionLaw(const std::vector<RowBlock>& blocks, FrictionModel model, int facets)
    : blocks_(&blocks), model_(model), of_contacts_(section_for(model, facets)) {}

FrictionLaw FrictionLaw::fixed_at(const Vector& impulses) const {
  FrictionLaw law = *this;
  if (loads_.size() == 0) law.loads_ = impulses.cwiseMax(0);
  return law;
}

FrictionLaw::Load FrictionLaw::load_on(const RowBlock& block, const Vector& impulses) const {
  if (loads_.size() > 0 && !uses_relaxed_cone(block)) return {loads_[block.load_row], 0};
  if (block.kind == RowBlock::Kind::contact) return {0, 1};
  return {max(impulses[block.load_row], 0.0), 0};
}

double FrictionLaw::friction_of(const RowBlock& block) const {
  return model_ == FrictionModel::none && block.kind == RowBlock::Kind::contact ? 0
                                                                                : block.friction;
}

const ConeSection& FrictionLaw::section_of(const RowBlock& block) const {
  return block.kind == RowBlock::Kind::contact ? of_contacts_ : disc_;
}

double FrictionLaw::clamp_along(const RowBlock& block, const Load& load, double along) {
  const double most = block.spinning * load.fixed;
  return block.kind == RowBlock::Kind::turning ? clamp(along, -most, most)
                                               : clamp(along, block.low, block.high);
}

Eigen::Vector3d FrictionLaw::project(const RowBlock& block, const Load& load,
                                     const Eigen::Vector3d& point) const {
  double along = point[0];
  if (uses_relaxed_cone(block))
    along = lifted_onto_cone(along, point.tail<2>().norm(), block.friction, 1);
  along = clamp_along(block, load, along);
  const double radius = friction_of(block) * load.at(along);
  if (radius == 0) return {along, 0, 0};
  const ConeSection::Point across = section_of(block).project(point.tail<2>(), radius).point;
  return {along, across.x(), across.y()};
}

Vector FrictionLaw::project(Vector point) const {
  for (const RowBlock& block : *blocks_)
    block.put(project(block, load_on(block, point), block.of(point)), point);
  return point;
}

void FrictionLaw::add_face(const RowBlock& block, const Vector& point, const Vector& projected,
                           FaceBuilder& face) const {
  const Load load = load_on(block, projected);
  const double along = projected[block.row];
  const double most = block.spinning * load.fixed;
  const bool is_free = block.kind == RowBlock::Kind::turning
                           ? std::fabs(along) < most
                           : block.low < along && along < block.high;
  const double friction = friction_of(block);
  const ConeSection::SectionProjection across =
      section_of(block).project(block.of(point).tail<2>(), friction * load.at(along));
  Eigen::Vector3d growth(is_free ? 0 : std::copysign(block.spinning, point[block.row]),
                         friction * across.growth.x(), friction * across.growth.y());
  if (is_free) {
    // The projection of a sliding contact moves along the line through the relaxed cone's apex.
    face.add(block, uses_relaxed_cone(block)
                        ? (growth + Eigen::Vector3d::UnitX()).normalized().eval()
                        : Eigen::Vector3d::UnitX().eval());
  }
  if (across.freedom == 1)
    face.add(block, {0, across.along.x(), across.along.y()}, across.curvature);
  if (across.freedom == 2) {
    face.add(block, {0, 1, 0});
    face.add(block, {0, 0, 1});
  }
  if (loads_.size() == 0 && !uses_relaxed_cone(block) && projected[block.load_row] > 0)
    face.grow(block, growth);
}

FreeFace FrictionLaw::face_at(const Vector& point) const {
  Vector projected = project(point);
  FaceBuilder face(point.size());
  for (const RowBlock& block : *blocks_) add_face(block, point, projected, face);
  return face.finish(std::move(projected));
}

std::vector<std::uint8_t> FrictionLaw::active_bounds(const Vector& impulses) const {
  std::vector<std::uint8_t> active;
  active.reserve(blocks_->size());
  for (const RowBlock& block : *blocks_) {
    const Load load = load_on(block, impulses);
    const Eigen::Vector3d own = block.of(impulses);
    const Eigen::Vector3d beyond = own * (1 + 1e-9);
    const bool stops = own[0] == block.low || clamp_along(block, load, beyond[0]) != beyond[0];
    const double radius = friction_of(block) * load.at(own[0]);
    active.push_back(section_of(block).project(beyond.tail<2>(), radius).freedom + (stops ? 3 : 0));
  }
  return active;
}

}  // namespace scree
