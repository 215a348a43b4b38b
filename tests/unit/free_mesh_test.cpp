// Two concave meshes at random poses, against a search over all their corners, edges and triangles.
#include "kernels/narrow/meshes/free_mesh.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "kernels/math/sine.hpp"
#include "src/scene/shapes/free_mesh.hpp"

namespace scree {
namespace {

TriangleSoup turned_profile(const std::vector<ProfilePoint>& profile, Index sectors) {
  const auto corner = [&](std::size_t i, Index k) {
    const SineCosine turn = sine_cosine(2 * pi * (k % sectors) / sectors);
    return Vec3d{profile[i].r * turn.cosine, profile[i].r * turn.sine, profile[i].z};
  };
  TriangleSoup soup;
  for (std::size_t i = 0; i + 1 < profile.size(); ++i) {
    for (Index k = 0; k < sectors; ++k) {
      soup.push_back({corner(i, k), corner(i, k + 1), corner(i + 1, k + 1)});
      soup.push_back({corner(i, k), corner(i + 1, k + 1), corner(i + 1, k)});
    }
  }
  return soup;
}

class FreeMeshes : public testing::Test {
 protected:
  FreeMeshes() {
    const auto add = [&](const std::vector<ProfilePoint>& profile, Index sectors) {
      shapes_.push_back(add_free_mesh(turned_profile(profile, sectors), true, geometry_).shape);
    };
    add({{0, -1}, {0.55, -0.6}, {0.3, 0}, {0.5, 0.55}, {0, 0.9}}, 4);  // a peanut
    add({{1, 0}, {0.8, 0.15}, {0.6, 0}, {0.8, -0.15}, {1, 0}}, 5);     // a ring
    add({{0, -0.4}, {0.9, 0.4}, {0.85, 0.45}, {0, -0.3}}, 5);          // a thin cup
  }

  Vec3d random_vector() { return {uniform(), uniform(), uniform()}; }
  double uniform() { return static_cast<double>(random_()) / 0x1p31 - 1; }

  PlacedShape random_mesh() {
    return {shapes_[random_() % shapes_.size()],
            {{}, normalised({uniform(), random_vector()})},
            1 + 0.3 * uniform()};
  }

  [[nodiscard]] std::vector<std::array<Vec3d, 2>> edges_of(const PlacedShape& mesh) const {
    std::vector<std::array<Vec3d, 2>> edges;
    const auto vertex = [&](Index i) {
      return to_world(mesh.pose, geometry_.vertices[i] * mesh.scale);
    };
    for (Index t = 0; t < mesh.shape.face_count; ++t) {
      const Index* corners = geometry_.triangles[mesh.shape.first_face + t].corners;
      for (Index k = 0; k < 3; ++k) {
        if (corners[k] < corners[next_corner(k)])
          edges.push_back({vertex(corners[k]), vertex(corners[next_corner(k)])});
      }
    }
    return edges;
  }

  /// For meshes that are apart.
  [[nodiscard]] double distance_between(const PlacedShape& a, const PlacedShape& b) const {
    double least = infinity;
    for (const auto& [own, other] : {std::pair{a, b}, std::pair{b, a}}) {
      for (Index i = 0; i < own.shape.point_count; ++i) {
        const Vec3d corner =
            to_world(own.pose, geometry_.vertices[own.shape.first_point + i] * own.scale);
        least = other.scale * distance_within(mesh_of(view_of(geometry_), other.shape),
                                              to_local(other.pose, corner) / other.scale,
                                              least / other.scale);
      }
    }
    const std::vector<std::array<Vec3d, 2>> of_b = edges_of(b);
    for (const auto& [p, p_end] : edges_of(a)) {
      for (const auto& [q, q_end] : of_b) {
        // Seen along the first edge, it is a point.
        const Vec3d along = (p_end - p) / length(p_end - p);
        const Vec3d from = tangential_part(q - p, along);
        const Vec3d way = tangential_part(q_end - q, along);
        const Vec3d on_b = q + (q_end - q) * clamp(-dot(from, way) / dot(way, way), 0.0, 1.0);
        least = min(least, length(nearest_between(p - on_b, p_end - on_b)));
      }
    }
    return least;
  }

  std::vector<ContactPoint> points_of(const PlacedShape& a, const PlacedShape& b, double reach) {
    std::vector<ContactPoint> room(1024);
    ContactPoints points{host_span(room)};
    collide_free_mesh({}, view_of(geometry_), a, b, {}, {}, reach, query_, points);
    room.resize(points.count);
    return room;
  }

  static double least_gap(const std::vector<ContactPoint>& points) {
    double least = infinity;
    for (const ContactPoint& point : points) least = min(least, point.gap);
    return least;
  }

  /// Moves `a` along a random line until it is within 0.01 of `b`. Returns their distance, or
  /// infinity if it passes by.
  double approach(PlacedShape& a, const PlacedShape& b) {
    const Vec3d way = direction_and_length(random_vector(), {}).normal;
    a.pose.position = way * -3.0 + random_vector() * 0.3;
    while (dot(a.pose.position, way) < 1) {
      const double distance = distance_between(a, b);
      if (distance < 0.01) return distance;
      a.pose.position += way * (distance - 0.004);
    }
    return infinity;
  }

 private:
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  HostGeometry geometry_;
  std::vector<Shape> shapes_;
  WallQuery query_;
};

TEST_F(FreeMeshes, TheLeastGapIsTheirDistanceAndFollowsThemIntoAnOverlap) {
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    PlacedShape a = random_mesh();
    const PlacedShape b = random_mesh();
    const double distance = approach(a, b);
    if (distance == infinity) continue;
    for (const double reach : {0.011, 0.4}) {
      const double gap = least_gap(points_of(a, b, reach));
      EXPECT_GT(gap, 0) << reach;
      EXPECT_LT(gap, distance + 1e-4) << reach;
    }
    const std::vector<ContactPoint> near = points_of(a, b, 0.011);
    const auto nearest = std::ranges::min_element(near, {}, &ContactPoint::gap);
    ASSERT_NE(nearest, near.end());
    constexpr double depth = 0.003;
    a.pose.position = a.pose.position - nearest->normal * (distance + depth);
    // A corner that has sunk in beside a ridge may have a second, longer way out as well.
    const auto has_followed = [&](const ContactPoint& point) {
      return point.gap < 0 && point.gap > -1.01 * (distance + depth);
    };
    EXPECT_TRUE(std::ranges::any_of(points_of(a, b, 0.011), has_followed));
  }
}

}  // namespace
}  // namespace scree
