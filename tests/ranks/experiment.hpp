// A small scene in motion on the ranks of the job, with all of its state in view on each of them.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "comm/communicator.hpp"
#include "kernels/device/device.hpp"
#include "src/step/report.hpp"

namespace scree {

// Those of a Recipe that does not say otherwise.
inline constexpr double g = 9.81;
inline constexpr double time_step = 1e-3;
inline constexpr double glass_density = 2500;
inline constexpr double glass_friction = 0.4;

/// The radius of most grains.
inline constexpr double r = 0.01;

inline const std::string no_gravity = "world.gravity=[0, 0, 0]";
inline const std::string chosen_steps = "time={ end = 1000 }";
/// A scene that gives its sweeps is never divided.
inline const std::string whole_steps = "solver.iterations=500";

using Spheres = std::vector<Grain>;

struct Recipe {
  /// Their ids count from 0. Those of group N are the table `grains.givenN`.
  Spheres grains;
  /// The free bodies `body.ball0` and so on, which come before those of `tables`.
  Spheres balls;
  std::string tables;  ///< TOML, which may use the material "glass"
  std::vector<std::string> overrides;
  /// If given, the boxes are slabs across x, between the first of these that are needed.
  std::vector<double> cuts;
  Communicator ranks = Communicator::world();
  Backend backend = Backend::cpu;
  int threads = 1;
  std::uint64_t cache_bytes = 0;  ///< if not the processor's
  /// Gives grains a state that no file may hold.
  void (*spoil)(Grain&) = nullptr;
};

/// Its members are collective, and give the same answer on every rank.
class Experiment {
 public:
  explicit Experiment(const Recipe& recipe);
  ~Experiment();

  void step(int count = 1);
  void run_until(double time) {
    while (report().time < time * (1 - 1e-12)) step();
  }

  [[nodiscard]] const StepReport& report() const;
  [[nodiscard]] const Tally& tally() const;
  [[nodiscard]] const Balance& balance() const;
  [[nodiscard]] const BodyReport& body(const std::string& name) const;
  /// All grains by id, and then the balls.
  [[nodiscard]] Spheres spheres() const;
  [[nodiscard]] Grain sphere(std::size_t index) const { return spheres().at(index); }
  /// In the order of their ids.
  [[nodiscard]] std::vector<TouchingPair> touching_pairs() const;
  /// The ids of each pair of spheres in the neighbour list, the lower first; sorted.
  [[nodiscard]] std::vector<std::array<BodyId, 2>> listed_pairs() const;
  /// What the scene's first probe and first field measure now.
  [[nodiscard]] Means probe() const;
  [[nodiscard]] std::vector<Means> field() const;
  /// The rank that holds a grain.
  [[nodiscard]] int owner(BodyId id) const;
  [[nodiscard]] std::uint64_t hash() const;
  /// Summed over the ranks.
  [[nodiscard]] std::uint64_t peak_bytes() const;
  [[nodiscard]] std::uint64_t allocations() const;
  /// The most sweeps that some rank gave a tile in a row, in the last step.
  [[nodiscard]] std::uint64_t tiling_depth() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

/// Each way of running the recipe on all ranks gives what one thread gives alone. Returns that.
using History = std::vector<std::uint64_t>;
History expect_same_history(Recipe recipe, const std::function<History(const Recipe&)>& run);
/// The same, for the hash after each step.
void expect_same_hashes(const Recipe& recipe, int steps);

/// A file that goes when the test ends. Each rank writes a copy of its own.
class TemporaryFile {
 public:
  TemporaryFile(const std::string& name, const std::string& text);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// An OBJ file of a square at z = 0, from -`half` to `half`, in 2 × `cells`² triangles.
std::string flat_mesh(double half, int cells);

/// Grains and named bodies go through different code, and must obey the same laws.
enum class Kind : std::uint8_t { grain, ball };

/// The recipe, with its grains as the given kind.
Recipe as(Kind kind, Recipe recipe);
std::string kind_name(const testing::TestParamInfo<Kind>& info);

std::string toml(double number);
std::string toml(const Vec3d& vector);
/// A `[body.NAME]` table of glass, to which more keys can be added.
std::string body_table(const std::string& name, const std::string& shape);
/// A region's inline table.
std::string box_region(const Vec3d& low, const Vec3d& high);
/// Space repeats from 0 along each axis whose period is not 0.
std::string repeating(const Vec3d& period);
/// The plane `body.floor`.
std::string floor_at(const Vec3d& point = {}, const Vec3d& normal = {0, 0, 1});

inline double mass_of(const Grain& sphere) {
  return glass_density * 4 / 3 * pi * sphere.radius * sphere.radius * sphere.radius;
}

inline double gap_between(const Grain& a, const Grain& b) {
  return length(a.position - b.position) - a.radius - b.radius;
}

/// Between the nearest images, in such a space.
Vec3d shortest(Vec3d offset, const Vec3d& period);

Vec3d momentum_of(const Spheres& spheres);

/// Spheres that touch, each on top of the last, from `base` upwards.
Spheres stack_of(int count, double radius, const Vec3d& base = {});
/// `side`³ spheres at rest, `spacing` apart, with the first at `corner`.
Spheres lattice_of(int side, double radius, double spacing, const Vec3d& corner = {});

testing::AssertionResult is_near(const Vec3d& actual, const Vec3d& expected, double tolerance);

/// The same numbers on every rank, and with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(bits_() >> 11U) * 0x1p-53;
  }
  /// Each component is within ± `most`.
  Vec3d vector(double most) {
    return {between(-most, most), between(-most, most), between(-most, most)};
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace scree
