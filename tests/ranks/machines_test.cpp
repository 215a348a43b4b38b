// Mechanisms that touch the ground, grains and each other.
#include "tests/ranks/linkwork.hpp"

namespace scree {
namespace {

constexpr double wheel_radius = 0.04;

/// It drives along x. Its wheels begin to turn at once, and skid until it has caught up.
std::string cart_tables(double wheel_speed, double height = 0) {
  const double axle = wheel_radius + height;
  std::string tables = body_table("chassis", "type = 'box', size = [0.2, 0.08, 0.02]") +
                       "position = " + toml(Vec3d{0, 0, axle}) + "\n";
  for (int k = 0; k < 4; ++k) {
    const std::string name = fmt::format("wheel{}", k);
    const Vec3d hub{k < 2 ? -0.08 : 0.08, k % 2 == 0 ? -0.06 : 0.06, axle};
    tables +=
        body_table(name,
                   fmt::format("type = 'cylinder', radius = {}, length = 0.02", wheel_radius)) +
        "orientation = { axis = [1, 0, 0], angle = 'pi / 2' }\nposition = " + toml(hub) + "\n" +
        hinge_table("chassis", name, hub, fmt::format("motor.speed = {}", wheel_speed));
  }
  return tables;
}

TEST(Cart, SkidsAtMuGAndThenRollsAtOmegaR) {
  Experiment cart({.tables = floor_at() + cart_tables(20)});
  cart.step(100);
  const double early = cart.body("chassis").velocity.x;
  cart.step(50);
  EXPECT_NEAR((cart.body("chassis").velocity.x - early) / 0.05, glass_friction * g,
              0.01 * glass_friction * g);
  cart.step(200);
  EXPECT_TRUE(
      is_near(cart.body("chassis").velocity, {20 * wheel_radius, 0, 0}, 1e-3 * 20 * wheel_radius));
  EXPECT_LT(cart.tally().max_joint_error, 1e-7);
}

TEST(SameBits, OfACartOnGrains) {
  Dice dice(11);
  Spheres grains;
  for (int k = 0; k < 14 * 8; ++k) {
    const int row = k / 14;
    const Vec3d place{(k % 14 - 6.5) * 2.1 * r, (row - 3.5) * 2.1 * r, r};
    grains.push_back({.position = place + scale(dice.vector(0.04 * r), {1, 1, 0}), .radius = r});
  }
  expect_same_hashes({.grains = grains,
                      .tables = floor_at() + cart_tables(10, 2 * r),
                      .overrides = {"solver.iterations=20", "material.glass.restitution=0.3"}},
                     30);
}

TEST(Fleet, IsDividedAmongTheRanksAndNotCopied) {
  Recipe recipe{.tables = floor_at(), .overrides = {"solver.iterations=5"}};
  for (int k = 0; k < 1000; ++k) {
    const int row = k / 40;
    const Vec3d place{10 * r * (k % 40), 10 * r * row, r};
    recipe.balls.push_back({.position = place, .velocity = {1, 0, 0}, .radius = r});
  }
  const auto bytes_on = [&](const Communicator& ranks) {
    recipe.ranks = ranks;
    Experiment fleet(recipe);
    fleet.step(2);
    return static_cast<double>(fleet.peak_bytes());
  };
  EXPECT_LT(bytes_on(Communicator::world()), 1.25 * bytes_on({}));
}

/// Each knocks against its neighbour.
TEST(SameBits, OfHundredsOfMechanisms) {
  Dice dice(12);
  Recipe recipe{.overrides = {"solver.iterations=10"}};
  for (int k = 0; k < 260; ++k) {
    const Vec3d place{k * 2.02 * r, 0, 0};
    recipe.balls.push_back(
        {.position = place, .velocity = {dice.between(-0.2, 0.2), 0, 0}, .radius = r});
    recipe.tables += hinge_table("ground", fmt::format("ball{}", k), place + Vec3d{0, 0, 0.1},
                                 "limits = [-0.005, 0.005]");
    if (k % 10 == 0) recipe.grains.push_back({.position = place + Vec3d{0, 0, 2 * r}, .radius = r});
  }
  expect_same_hashes(recipe, 8);
}

}  // namespace
}  // namespace scree
