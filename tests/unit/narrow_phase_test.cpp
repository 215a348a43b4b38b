// The narrow phase as a whole: its buckets, its buffers and the manifolds that it keeps.
#include "tests/unit/colliders_fixture.hpp"

namespace scree {
namespace {

struct NarrowPhases : testing::Test, ColliderScene {
  /// The six solids, a sphere and a clump, by turns.
  std::vector<PlacedShape> parts_of_sort(int sort) {
    if (sort % 8 < 6) return {unit_solid(solid_types[sort % 8])};
    if (sort % 8 == 6) return {};
    std::vector<PlacedShape> clump;
    for (const ShapeType type : {ShapeType::box, ShapeType::sphere, ShapeType::ellipsoid}) {
      clump.push_back(unit_solid(type));
      clump.back().pose = {direction() * 0.4, orientation()};
      clump.back().scale *= 0.6;
    }
    return clump;
  }

  /// Grains of all sorts that move and overlap, among named shapes of all sorts.
  void fill_with_jumble(int count, double side) {
    for (int i = 0; i < count; ++i) {
      const Vec3d place{uniform(-side, side), uniform(-side, side), uniform(0, 1.5)};
      const Index row =
          add_grain(parts_of_sort(i), uniform(0.3, 0.5), {place, orientation()}, 0.02F);
      spheres[row].velocity = to_float(direction() * uniform(0, i % 3 * 4));
      spheres[row].spin = to_float(direction() * uniform(0, i % 3));
    }
    add_named({{.type = ShapeType::plane}});
    add_named({{.type = ShapeType::tank, .size = {3, 3, 1}}});
    add_named(revolved({{0, 0}, {2, 0.5}, {2, 1.2}}));
    add_named(mesh(rolling_hills(8)));
    add_named(
        {{.type = ShapeType::box, .size = {1, 2, 2}, .bound = 1.5}, {{1, 1, 0}, orientation()}});
  }

  [[nodiscard]] static double least_gap(std::span<const ShapeContact> contacts) {
    return contacts.empty() ? infinity : std::ranges::min(contacts, {}, &ShapeContact::gap).gap;
  }

  static void expect_same_bits(const FoundContacts& found, const FoundContacts& expected) {
    ASSERT_EQ(found.firsts, expected.firsts);
    const auto bytes = [](const FoundContacts& contacts) {
      return std::as_bytes(std::span(contacts.all));
    };
    EXPECT_TRUE(std::ranges::equal(bytes(found), bytes(expected)));
  }
};

TEST_F(NarrowPhases, LeastGapOfEachCandidateIsTheDistanceOfItsNearestParts) {
  constexpr float envelope = 0.125;
  for (int i = 0; i < 64 * 3; ++i) {
    const Vec3d place{10.0 * i, 0, 0};
    add_grain(parts_of_sort(i), uniform(0.7, 1), {place, orientation()}, envelope);
    add_grain(parts_of_sort(i / 8), uniform(0.7, 1),
              {place + direction() * uniform(1.1, 1.7), orientation()}, envelope);
  }
  const std::vector<Candidate> list = candidates(1);
  const FoundContacts found = find(list);
  int near = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    double distance = infinity;
    for (const PlacedShape& a : placed_parts(list[i].pair.a)) {
      for (const PlacedShape& b : placed_parts(list[i].pair.b))
        distance = std::min(distance, deepest_of(collide(a, b, infinity)).gap);
    }
    if (distance > 2 * envelope + 1e-4) {
      EXPECT_TRUE(found.of(i).empty()) << i;
    } else if (distance < 2 * envelope - 1e-4) {
      EXPECT_NEAR(least_gap(found.of(i)), distance, 2e-5) << i;
      ++near;
    }
  }
  EXPECT_GT(near, 100);
}

TEST_F(NarrowPhases, EllipsoidsGetTheWidestSlabAtAnyDepthAndProportions) {
  // An odd number, so that the last SIMD batch is not full.
  for (int i = 0; i < 61; ++i) {
    for (const double shift : {0.0, i == 0 ? 0.0 : uniform(0.1, 1.6)}) {
      const Shape shape{
          .type = ShapeType::ellipsoid, .size = {2, uniform(0.1, 2), uniform(0.1, 2)}, .bound = 1};
      add_grain({{shape}}, 1, {Vec3d{10.0 * i, 0, 0} + direction() * shift, orientation()}, 1);
    }
  }
  const std::vector<Candidate> list = candidates(0);
  const FoundContacts found = find(list);
  ASSERT_EQ(found.all.size(), 61);
  for (const ShapeContact& contact : found.all) {
    const PlacedShape a = placed_parts(contact.pair.a)[0];
    const PlacedShape b = placed_parts(contact.pair.b)[0];
    const Vec3d normal = contact.normal / length(contact.normal);
    EXPECT_NEAR(contact.gap, slab(a, b, normal), 1e-5);
    EXPECT_NEAR(level(a, a.pose.position + contact.arm_a), 0, 1e-3);
    // Deeper ones may get a way out that is only locally the shortest.
    if (contact.gap > -0.1) {
      EXPECT_NEAR(contact.gap, widest_slab(a, b, normal), 1e-6);
    }
  }
}

TEST_F(NarrowPhases, ThreadsAndTheGpusScheduleGiveTheSameBits) {
  fill_with_jumble(400, 3);
  const std::vector<Candidate> list = candidates(0.1);
  const FoundContacts expected = find(list);
  EXPECT_GT(expected.all.size(), 1500);
  expect_same_bits(find(list, Backend::gpu_schedule), expected);
  expect_same_bits(find(list, Backend::cpu, 3), expected);
}

TEST_F(NarrowPhases, WhatSlotsHoldNeverChangesAContact) {
  fill_with_jumble(96, 1.5);
  for (const Backend backend : {Backend::cpu, Backend::gpu_schedule}) {
    Device device(backend);
    NarrowPhase narrow_phase(device);
    std::vector<Candidate> list = candidates(0.1);
    for (int round = 0; round < 12; ++round) {
      // Most rounds leave most keys as they were.
      const double jitter = round % 4 == 3 ? 1e-3 : 3e-7;
      for (Index row = 0; row < spheres.size(); ++row) {
        spheres[row].centre += direction() * jitter;
        orientations[row] = turned(orientations[row], direction() * jitter);
        if (round == 5) spheres[row].radius *= 1.001;
        if (round == 6) spheres[row].velocity.z += 0.01F * static_cast<float>(row % 5);
        if (round == 9) spheres[row].envelope *= 2;
      }
      for (std::size_t i = 0; round % 4 == 2 && i < list.size(); ++i)
        std::swap(list[i].slot, list[engine() % list.size()].slot);
      std::vector<Candidate> without_slots = list;
      for (Candidate& candidate : without_slots) candidate.slot = no_index;
      expect_same_bits(find(device, narrow_phase, list), find(without_slots));
    }
  }
}

TEST_F(NarrowPhases, ASlotThatPassesToOtherShapesInTheSamePoseIsNotMistaken) {
  for (const double height : {1.0, 0.96}) {
    const PlacedShape brick{{.type = ShapeType::box, .size = {1, 1, height}, .bound = 1}};
    add_grain({brick}, 1, {{0, 0, 1}}, 0.05F);
    add_grain({brick}, 1, {}, 0.05F);
  }
  Device device;
  NarrowPhase narrow_phase(device);
  EXPECT_NEAR(least_gap(find(device, narrow_phase, {{{0, 1}, 0}}).all), 0, 1e-7);
  EXPECT_NEAR(least_gap(find(device, narrow_phase, {{{2, 3}, 0}}).all), 0.04, 1e-7);
}

TEST_F(NarrowPhases, GapsOfAKeptManifoldFollowMotionsFarBelowItsGrid) {
  for (const Shape& shape : {box({1.2, 0.8, 0.5}), box_hull({1.2, 0.8, 0.5})}) {
    Shape brick = shape;
    brick.bound = length(Vec3d{0.6, 0.4, 0.25});
    const Pose below{direction(), orientation()};
    const Index top = add_grain({{brick}}, 1, {}, 0.01F);
    add_grain({{brick, {}, 2}}, 1, below, 0.01F);
    Device device;
    NarrowPhase narrow_phase(device);
    for (int i = 0; i < 40; ++i) {
      const Pose own{Vec3d{0.1, 0.05, 0.75} + direction() * 1e-6,
                     turned({}, upward * 0.2 + direction() * 1e-6)};
      spheres[top].centre = (below * own).position;
      orientations[top] = (below * own).orientation;
      const FoundContacts found = find(device, narrow_phase, {{{top, top + 1}, 0}});
      ASSERT_EQ(found.all.size(), 4);
      for (const ShapeContact& contact : found.all) {
        const Vec3d arm = rotate(inverse(orientations[top]), contact.arm_a);
        const Vec3d corner{std::copysign(0.6, arm.x), std::copysign(0.4, arm.y), -0.25};
        EXPECT_LT(length(arm - corner), 1e-6);
        EXPECT_NEAR(contact.gap, to_world(own, corner).z - 0.5, 1e-9);
      }
    }
  }
}

TEST_F(NarrowPhases, ASphereThatPlugsAFunnelGetsEveryFacet) {
  constexpr int facets = 48;
  add_named(mesh(faceted_cone(facets, 0.2, 2)));
  const Pose plugged{{0, 0, std::sqrt(2.0)}};
  add_grain({}, 1, plugged, 1e-4F);
  add_grain({{{.radius = 1, .bound = 1}}}, 1, plugged, 1e-4F);
  add_grain({{{.type = ShapeType::ellipsoid, .size = {2, 2, 2}, .bound = 1}}}, 1, plugged, 1e-4F);
  const std::vector<Candidate> list{{{0, 3}}, {{1, 3}}, {{2, 3}}};
  for (const Backend backend : {Backend::cpu, Backend::gpu_schedule}) {
    const FoundContacts found = find(list, backend);
    for (std::size_t i = 0; i < list.size(); ++i) {
      EXPECT_EQ(found.of(i).size(), facets);
      Vec3d sum;
      for (const ShapeContact& contact : found.of(i)) {
        EXPECT_NEAR(contact.gap, 0, 1e-9);
        EXPECT_EQ(std::ranges::count(found.of(i), contact.feature, &ShapeContact::feature), 1);
        sum += contact.normal;
      }
      EXPECT_LT(length(sum - upward * (facets / std::sqrt(2.0))), 1e-4);
    }
  }
}

TEST_F(NarrowPhases, GrainsThatHaveDivergedGetNoContactsAndSpoilNoOthers) {
  fill_with_jumble(48, 1);
  const std::vector<Candidate> list = candidates(0.1);
  const FoundContacts sound = find(list);
  constexpr Index diverged = 16;
  for (Index row = 0; row < diverged; ++row) spheres[row].centre = {NAN, NAN, NAN};
  const FoundContacts found = find(list);
  for (std::size_t i = 0; i < list.size(); ++i)
    EXPECT_EQ(found.of(i).size(), list[i].pair.a < diverged ? 0 : sound.of(i).size()) << i;
}

TEST_F(NarrowPhases, MoreContactsThanAllowedAreRefused) {
  fill_with_jumble(24, 1);
  Device device;
  NarrowPhase narrow_phase(device);
  const Array<Candidate> list(device, candidates(0.1));
  Array<Index> firsts;
  Array<ShapeContact> contacts;
  ASSERT_TRUE(narrow_phase.find(colliders(), list, list.size(), no_index, firsts, contacts));
  const Index count = contacts.size();
  EXPECT_FALSE(narrow_phase.find(colliders(), list, list.size(), count - 1, firsts, contacts));
  EXPECT_TRUE(narrow_phase.find(colliders(), list, list.size(), count, firsts, contacts));
  EXPECT_TRUE(narrow_phase.find(colliders(), {}, 0, 0, firsts, contacts));
  EXPECT_TRUE(contacts.empty());
  EXPECT_EQ(firsts.download(), std::vector<Index>{0});
}

TEST_F(NarrowPhases, AContactWithAMeshLiesOnItsTriangleAndOthersHaveNone) {
  mesh(faceted_cone(5, 1, 2));  // so that the triangles of the hills are not the first
  PlacedShape hills = mesh(rolling_hills(12));
  hills.pose = {{0.1, 0.2, 0.3}, turned({}, {0, 0, 1})};
  add_named(hills);
  add_named({{.type = ShapeType::tank, .size = {3, 3, 1}}});
  for (int i = 0; i < 1200; ++i)
    add_grain(parts_of_sort(i), 0.3,
              {{uniform(-3, 3), uniform(-3, 3), uniform(-0.5, 1.2)}, orientation()}, 0.04F);
  int checked = 0;
  int exact = 0;
  const FoundContacts found = find(candidates(-1));
  for (const ShapeContact& contact : found.all) {
    if (contact.shape_b == 1) {
      EXPECT_EQ(contact.triangle, no_index);
      continue;
    }
    ASSERT_LT(contact.triangle, hills.shape.face_count);
    // A point that has sunk in counts where it went through instead.
    if (least_gap(found.of(2 * contact.pair.a)) < 0) continue;
    // Beyond a concave edge a plane goes on, as far as the point could slide.
    const double distance =
        distance_to_triangle(0, contact.triangle, bodies[0].centre + contact.arm_b);
    EXPECT_LT(distance, 0.041);
    ++checked;
    exact += distance < 1e-3 ? 1 : 0;
  }
  EXPECT_GT(exact, 0.8 * checked);
  EXPECT_GT(checked, 30);
}

TEST_F(NarrowPhases, AGlancingBlowOfSpheresActsThroughBothCentres) {
  const Index fast = add_grain({}, 0.5, {{2, 0.5, 0}}, 0);
  spheres[fast].velocity.x = -2 / step;
  add_grain({}, 0.5, {}, 0);
  add_named({{.radius = 0.5, .bound = 0.5}});
  const FoundContacts found = find({{{0, 1}}, {{0, 2}}});
  ASSERT_EQ(found.all.size(), 2);
  const Vec3d line{std::sqrt(0.75), 0.5, 0};
  for (const ShapeContact& contact : found.all) {
    EXPECT_LT(length(contact.normal - line), 1e-6);
    EXPECT_LT(length(contact.arm_a + line * 0.5), 1e-6);
    EXPECT_LT(length(contact.arm_b - line * 0.5), 1e-6);
  }
}

TEST_F(NarrowPhases, NamedSpheresMeetAlongTheLineOfTheirCentresAtImpact) {
  // The second closes the gap within the step, and they touch with that line at 30° to its path.
  const Shape ball{.radius = 0.5, .bound = 0.5};
  add_named({ball});
  add_named({ball, {{2, 0.5, 0}}});
  add_named({{.type = ShapeType::plane}, {{0, 0, -0.5}}});
  bodies[1].velocity.linear = {-2 / step, 0, 0};
  const Colliders all = colliders();
  const std::vector<ShapeContact> found =
      find_named_contacts(all.rules, all.shared, {{0, 1}, {0, 2}}, 7);
  ASSERT_EQ(found.size(), 2);
  const Vec3d line{-std::sqrt(0.75), -0.5, 0};
  EXPECT_TRUE(found[0].pair.a == 7 && found[0].pair.b == 8 && found[1].pair.b == 9);
  EXPECT_LT(length(found[0].normal - line), 1e-6);
  EXPECT_LT(length(found[0].arm_a + line * 0.5) + length(found[0].arm_b - line * 0.5), 1e-6);
  EXPECT_NEAR(found[0].gap, dot(line, {-2, -0.5, 0}) - 1, 1e-6);
  EXPECT_EQ(found[1].normal, upward);
  EXPECT_EQ(found[1].gap, 0);
}

}  // namespace
}  // namespace scree
