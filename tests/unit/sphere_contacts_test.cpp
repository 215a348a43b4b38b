// Spheres against named meshes and solids, compared with the nearest points by brute force.
#include "kernels/narrow/sphere_contacts.hpp"

#include "tests/unit/colliders_fixture.hpp"

namespace scree {
namespace {

struct SphereContacts : testing::Test, ColliderScene {
  [[nodiscard]] std::vector<SphereContact> contacts_with(Index shape, const Sphere& sphere) const {
    const Colliders all = colliders();
    std::vector<SphereContact> found;
    visit_sphere_contacts(all.rules, all.shared, shape, sphere,
                          [&](const SphereContact& contact) { found.push_back(contact); });
    return found;
  }

  /// The points of the mesh within `reach` that are nearer than all around them: those that are the
  /// nearest of every triangle that they lie on.
  static std::vector<Vec3d> locally_nearest(const TriangleSoup& soup, const Vec3d& centre,
                                            double reach) {
    std::vector<Vec3d> points;
    for (const auto& triangle : soup) {
      const Vec3d point = nearest_on(triangle, centre);
      const auto has_nearer = [&](const auto& other) {
        return length(nearest_on(other, point) - point) < 1e-9 &&
               length(nearest_on(other, centre) - point) > 1e-9;
      };
      if (length(point - centre) < reach && std::ranges::none_of(soup, has_nearer))
        points.push_back(point);
    }
    return points;
  }
};

TEST_F(SphereContacts, EachLocallyNearestPointOfAMeshIsAContact) {
  const TriangleSoup soup = rolling_hills(7);
  PlacedShape hills = mesh(soup);
  hills.pose = {{5, -3, 2}, orientation()};
  add_named(hills);
  int checked = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Vec3d centre{uniform(-4.5, 4.5), uniform(-4.5, 4.5), uniform(-1, 1)};
    const std::vector<SphereContact> found =
        contacts_with(0, {to_world(hills.pose, centre), 0.5, {}, 0.125F});
    for (const Vec3d& point : locally_nearest(soup, centre, 0.62)) {
      const Vec3d normal =
          rotate(hills.pose.orientation, (centre - point) / length(centre - point));
      const auto is_there = [&](const SphereContact& contact) {
        return length(contact.separation.normal - normal) < 2e-3 &&
               std::fabs(contact.separation.gap - (length(centre - point) - 0.5)) < 1e-5;
      };
      EXPECT_EQ(std::ranges::count_if(found, is_there), 1) << trial;
      ++checked;
    }
    for (const SphereContact& contact : found) {
      // Beyond a concave edge a plane goes on, as far as the sphere could slide.
      EXPECT_LT(distance_to_triangle(0, contact.triangle, hills.pose.position + contact.arm),
                0.126);
      EXPECT_EQ(std::ranges::count(found, contact.feature, &SphereContact::feature), 1);
    }
  }
  EXPECT_GT(checked, 100);
}

TEST_F(SphereContacts, ATipThatManyTrianglesShareIsOneContact) {
  add_named(mesh(faceted_cone(40, 0, 2)));
  const Vec3d normal = Vec3d{0.3, 0, -0.4} * 2.0;
  const std::vector<SphereContact> found = contacts_with(0, {normal * 0.51, 0.5, {}, 0.1F});
  ASSERT_EQ(found.size(), 1);
  EXPECT_LT(length(found[0].separation.normal - normal) + length(found[0].arm), 1e-12);
  EXPECT_NEAR(found[0].separation.gap, 0.01, 1e-12);
}

TEST_F(SphereContacts, ASphereOnTheRidgeOfASpoutGetsEachOfItsEdgesOnce) {
  constexpr int facets = 30;
  add_named(mesh(sheet(facets, 2, [](int i, int j) {
    const double angle = 2 * pi * (i % facets) / facets;
    const double radius = (j == 2 ? 2 : 0.6) / std::cos(pi / facets);
    return Vec3d{radius * std::cos(angle), radius * std::sin(angle), j == 0 ? -1.0 : 0.0};
  })));
  const std::vector<SphereContact> found = contacts_with(0, {{0, 0, 0.8}, 1, {}, 1e-5F});
  EXPECT_EQ(found.size(), facets);
  for (const SphereContact& contact : found) {
    EXPECT_NEAR(contact.separation.gap, 0, 1e-12);
    EXPECT_NEAR(contact.separation.normal.z, 0.8, 1e-12);
    EXPECT_EQ(std::ranges::count(found, contact.feature, &SphereContact::feature), 1);
  }
}

TEST_F(SphereContacts, OnlyGapsThatTheStepCanCloseCount) {
  const TriangleSoup floor = sheet(2, 2, [](int i, int j) {
    return Vec3d{3.0 * i - 3, 3.0 * j - 3, 0};
  });
  add_named(mesh(floor));
  add_named({{.type = ShapeType::box, .size = {6, 6, 2}, .bound = std::sqrt(19.0)}, {{0, 0, -1}}});
  add_named({{.type = ShapeType::plane}});
  for (Index shape = 0; shape < 3; ++shape) {
    const auto count = [&](const Vec3f& velocity, double tilting) {
      bodies[shape].velocity.angular = {0, -tilting, 0};
      return contacts_with(shape, {{2, 0.3, 0.6}, 0.5, velocity, 0.01F}).size();
    };
    // It lacks 0.09, which takes 9 m/s. Tilting lifts the floor beneath it at twice its rate.
    EXPECT_EQ(count({0, 0, -8.9F}, 0), 0);
    EXPECT_EQ(count({0, 0, -9.1F}, 0), 1);
    EXPECT_EQ(count({20, 0, 0}, 0), 0);
    EXPECT_EQ(count({}, 4.4), 0);
    EXPECT_EQ(count({}, 4.6), 1);
  }
}

TEST_F(SphereContacts, AMeshIsFeltThroughAPeriodicFaceOnlyWhereItIsInTheCell) {
  periodicity.repeat(0, 0, 4);
  const auto wall_at = [&](double x) {
    return add_named(mesh(sheet(1, 1, [&](int i, int j) {
      return Vec3d{x, 2.0 * i - 1, 2.0 * j - 1};
    })));
  };
  const Sphere sphere{{3.75, 0, 0}, 0.5, {}, 0.1F};
  const std::vector<SphereContact> found = contacts_with(wall_at(0.25), sphere);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].separation.normal, (Vec3d{-1, 0, 0}));
  EXPECT_NEAR(found[0].separation.gap, 0, 1e-12);
  EXPECT_TRUE(contacts_with(wall_at(-0.1), sphere).empty());
}

TEST_F(SphereContacts, TheGapToASolidIsTheWidestSlab) {
  for (int trial = 0; trial < 60; ++trial) {
    PlacedShape solid = unit_solid(solid_types[trial % 6]);
    solid = {solid.shape, {direction(), orientation()}};
    const Vec3d centre = solid.pose.position + direction() * (solid.shape.bound + 0.2);
    const std::vector<SphereContact> found = contacts_with(add_named(solid), {centre, 0.3, {}, 2});
    ASSERT_EQ(found.size(), 1);
    const SeparatingPlane& plane = found[0].separation;
    EXPECT_NEAR(plane.gap, widest_slab({{.radius = 0.3}, {centre}}, solid, plane.normal), 1e-8);
    EXPECT_NEAR(level(solid, solid.pose.position + found[0].arm), 0, 1e-6);
  }
}

}  // namespace
}  // namespace scree
