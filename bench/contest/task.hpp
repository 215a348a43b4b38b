// What peers.py asks of a peer's driver: DRIVER TASK.txt END.csv
#pragma once

#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <numbers>
#include <stdexcept>
#include <vector>

using Triple = std::array<double, 3>;

struct Start {
  Triple position;
  double radius;  ///< 0 for a brick
};

struct Wall {
  Triple size;
  Triple centre;
};

/// The floor is at z = 0, and a tank spans from 0 to `side` in x and y. It is shaken by turning
/// gravity, which is the same thing as seen from the tank.
struct Task {
  double step = 0;
  int steps = 0;
  int iterations = 0;
  int threads = 0;
  double density = 0;
  double friction = 0;
  double side = 0;  ///< 0 for no tank
  double amplitude = 0;
  double frequency = 0;
  Triple brick{};
  std::vector<Start> bodies;

  explicit Task(const char* path) {
    std::ifstream file(path);
    file >> step >> steps >> iterations >> threads >> density >> friction >> side >> amplitude >>
        frequency >> brick[0] >> brick[1] >> brick[2];
    for (Start body{};
         file >> body.position[0] >> body.position[1] >> body.position[2] >> body.radius;)
      bodies.push_back(body);
    if (bodies.empty()) throw std::runtime_error("the task has no bodies");
  }

  /// Boxes, since every body would be a candidate for contact with an infinite plane.
  [[nodiscard]] std::vector<Wall> walls() const {
    std::vector<Wall> all{{{24, 24, 1}, {0, 0, -0.5}}};
    if (side == 0) return all;
    for (const double place : {-0.5, side + 0.5})
      all.insert(all.end(), {{{1, 4, 4}, {place, 0, 1}}, {{4, 1, 4}, {0, place, 1}}});
    return all;
  }

  /// Calls `take_step(gravity)` for each step, and prints the seconds that have passed after it.
  template <class TakeStep>
  void run(const TakeStep& take_step) const {
    const double rate = 2 * std::numbers::pi * frequency;
    const auto began = std::chrono::steady_clock::now();
    for (int i = 0; i < steps; ++i) {
      take_step(Triple{-amplitude * rate * rate * std::cos(rate * i * step), 0, -9.81});
      const std::chrono::duration<double> passed = std::chrono::steady_clock::now() - began;
      std::printf("%.6f\n", passed.count());
    }
  }
};

/// x, y, z, qw, qx, qy, qz, vx, vy, vz
using End = std::array<double, 10>;

inline void write_ends(const char* path, const std::vector<End>& ends) {
  std::ofstream file(path);
  file.precision(12);
  for (const End& end : ends) {
    for (std::size_t i = 0; i < end.size(); ++i)
      file << end[i] << (i + 1 < end.size() ? ',' : '\n');
  }
}
