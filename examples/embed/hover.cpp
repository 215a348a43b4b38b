// A controller draws a ball out of a bed of grains, and holds it in the air.
#include <cstdio>
#include <scree/scree.hpp>

namespace {

constexpr const char* buried_ball = R"(
time = { step = 1e-3, end = 1.5 }
material.glass = { density = 2500, friction = 0.4 }
body.tank = { material = "glass", shape = { type = "tank", size = [0.2, 0.2, 0.4] } }

[body.ball]
material = "glass"
shape = { type = "sphere", radius = 0.04 }
position = [0, 0, 0.04]
mass = 1

[grains.bed]
material = "glass"
count = 500
radius = [0.009, 0.011]
region = { type = "box", min = [-0.1, -0.1, 0], max = [0.1, 0.1, 0.2] }
)";

constexpr double weight = 9.81;  // N
constexpr double goal = 0.3;     // m

void hover() {
  scree::Simulation simulation(scree::Scene::parse(buried_ball));
  simulation.step(300);  // for the grains to settle on it

  while (!simulation.is_finished()) {
    const scree::BodyState ball = simulation.body("ball");
    const double pull = weight + 100 * (goal - ball.position[2]) - 20 * ball.velocity[2];

    simulation.set_force("ball", {-20 * ball.velocity[0], -20 * ball.velocity[1], pull});
    simulation.step();
  }

  const std::size_t contacts = simulation.contacts().size();
  if (simulation.rank() != 0) return;
  std::printf("The ball hovers at %.3f m, above %zu contacts\n",
              simulation.body("ball").position[2], contacts);
}

}  // namespace

int main() {
  try {
    hover();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
