#include "tests/ranks/experiment.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "src/results/state_hash.hpp"
#include "src/setup/redistribute.hpp"
#include "src/step/simulation.hpp"

namespace scree {
namespace {

std::string csv_of(const Spheres& grains) {
  std::string text = "id,group,r,x,y,z,vx,vy,vz,wx,wy,wz,qx,qy,qz,qw\n";
  BodyId id = 0;
  for (const Grain& grain : grains) {
    text += fmt::format("{},given{},{}", id++, grain.group, grain.radius);
    for (const Vec3d& v :
         {grain.position, grain.velocity, grain.angular_velocity, grain.orientation.v}) {
      text += fmt::format(",{},{},{}", v.x, v.y, v.z);
    }
    text += fmt::format(",{}\n", grain.orientation.w);
  }
  return text;
}

std::string scene_text(const Recipe& recipe, const std::string& grain_file) {
  std::string text =
      fmt::format("[time]\nstep = {}\nend = 1000\n[material.glass]\ndensity = {}\nfriction = {}\n",
                  time_step, glass_density, glass_friction);
  Index groups = 0;
  for (const Grain& grain : recipe.grains) groups = max(groups, grain.group + 1);
  for (Index group = 0; group < groups; ++group) {
    text += fmt::format("[grains.given{0}]\nmaterial = 'glass'\nfile = '{1}'\ngroup = 'given{0}'\n",
                        group, grain_file);
  }
  int number = 0;
  for (const Grain& ball : recipe.balls) {
    text += body_table(fmt::format("ball{}", number++),
                       "type = 'sphere', radius = " + toml(ball.radius));
    text += fmt::format("position = {}\nvelocity = {}\nangular_velocity = {}\n",
                        toml(ball.position), toml(ball.velocity), toml(ball.angular_velocity));
  }
  return text + recipe.tables;
}

void deal_to_slabs(const Recipe& recipe, Population& population) {
  std::vector<Cut> cuts;
  for (int rank = 1; rank < recipe.ranks.size(); ++rank) {
    const auto given = static_cast<std::size_t>(rank - 1);
    cuts.push_back({0, given < recipe.cuts.size() ? recipe.cuts[given] : 1e9});
  }
  population.cuts = Cuts(cuts);
  redistribute(population.grains, recipe.ranks,
               [&](const Grain& grain) { return population.cuts.owner(grain.position); });
}

}  // namespace

struct Experiment::Parts {
  explicit Parts(const Recipe& recipe)
      : ranks(recipe.ranks), balls(recipe.balls), device(recipe.backend, recipe.threads) {
    if (recipe.cache_bytes > 0) device.assume_cache(recipe.cache_bytes);
    const TemporaryFile file("grains.csv", csv_of(recipe.grains));
    scene = parse_scene(scene_text(recipe, file.path()), "scene.toml", recipe.overrides);
    Population population = populate(scene, ranks);
    if (!recipe.cuts.empty()) {
      scene.max_imbalance = 0;
      deal_to_slabs(recipe, population);
    }
    if (recipe.spoil != nullptr) {
      for (Grain& grain : population.grains) recipe.spoil(grain);
    }
    model.emplace(scene, population.census);
    simulation.emplace(RankContext{device, ranks, clock}, *model,
                       InitialState{{std::move(population.grains)}, std::move(population.cuts)});
  }

  [[nodiscard]] Spheres own_grains() const {
    const HostGrains own = simulation->own_grains();
    return {own.all().begin(), own.all().end()};
  }

  Communicator ranks;
  Spheres balls;
  Device device;
  PhaseClock clock;
  Scene scene;
  std::optional<Model> model;
  std::optional<Simulation> simulation;
};

Experiment::Experiment(const Recipe& recipe) : parts_(std::make_unique<Parts>(recipe)) {}
Experiment::~Experiment() = default;

void Experiment::step(int count) {
  for (int i = 0; i < count; ++i) parts_->simulation->step();
}

const StepReport& Experiment::report() const { return parts_->simulation->report(); }
const Tally& Experiment::tally() const { return parts_->simulation->tally(); }
const Balance& Experiment::balance() const { return parts_->simulation->balance(); }

const BodyReport& Experiment::body(const std::string& name) const {
  std::size_t number = 0;
  while (parts_->scene.bodies.at(number).name != name) ++number;
  return report().named.at(number);
}

Spheres Experiment::spheres() const {
  Spheres all = parts_->ranks.concatenate(parts_->own_grains());
  std::sort(all.begin(), all.end(), [](const Grain& a, const Grain& b) { return a.id < b.id; });
  for (std::size_t i = 0; i < parts_->balls.size(); ++i) {
    const BodyReport& ball = report().named[i];
    all.push_back({ball.pose.position, ball.pose.orientation, ball.velocity, ball.angular_velocity,
                   parts_->balls[i].radius, ball.id});
  }
  return all;
}

std::vector<TouchingPair> Experiment::touching_pairs() const {
  std::vector<TouchingPair> all =
      parts_->ranks.concatenate(parts_->simulation->own_touching_pairs());
  std::sort(all.begin(), all.end(), [](const TouchingPair& p, const TouchingPair& q) {
    return std::pair(p.a, p.b) < std::pair(q.a, q.b);
  });
  return all;
}

std::vector<std::array<BodyId, 2>> Experiment::listed_pairs() const {
  const NeighbourList& list = parts_->simulation->neighbour_list();
  const std::vector<Member> members = list.rows().members.download();
  const std::vector<Sphere> spheres = list.rows().spheres.download();
  std::vector<std::array<BodyId, 2>> own;
  for (const Pair& pair : list.pairs().of_spheres.download()) {
    if (spheres[pair.a].is_vacant() || spheres[pair.b].is_vacant()) continue;
    if (!is_first_copy(host_span(members), pair)) continue;
    const auto [low, high] = std::minmax(members[pair.a].id, members[pair.b].id);
    own.push_back({low, high});
  }
  std::vector<std::array<BodyId, 2>> all = parts_->ranks.concatenate(own);
  std::sort(all.begin(), all.end());
  return all;
}

Means Experiment::probe() const {
  return parts_->simulation->measure().in(parts_->scene.probes.at(0).region);
}

std::vector<Means> Experiment::field() const {
  return parts_->simulation->measure().on(parts_->scene.fields.at(0));
}

int Experiment::owner(BodyId id) const {
  const Spheres own = parts_->own_grains();
  const bool here =
      std::any_of(own.begin(), own.end(), [&](const Grain& grain) { return grain.id == id; });
  return static_cast<int>(parts_->ranks.sum(here ? parts_->ranks.rank() + 1 : 0)) - 1;
}

std::uint64_t Experiment::hash() const {
  return state_hash(parts_->own_grains(), report(), parts_->ranks);
}

std::uint64_t Experiment::peak_bytes() const {
  return parts_->ranks.sum(parts_->device.peak_bytes());
}

std::uint64_t Experiment::allocations() const {
  return parts_->ranks.sum(parts_->device.allocations());
}

std::uint64_t Experiment::tiling_depth() const {
  return parts_->ranks.max(parts_->simulation->solver().tiling_depth());
}

History expect_same_history(Recipe recipe, const std::function<History(const Recipe&)>& run) {
  recipe.ranks = Communicator{};
  History alone = run(recipe);
  recipe.ranks = Communicator::world();
  if (recipe.ranks.size() > 1) {
    EXPECT_EQ(run(recipe), alone) << "on all ranks";
  }
  recipe.threads = 2;
  EXPECT_EQ(run(recipe), alone) << "on two threads";
  recipe.threads = 1;
  recipe.backend = Backend::gpu_schedule;
  EXPECT_EQ(run(recipe), alone) << "under the GPU's schedule";
  return alone;
}

void expect_same_hashes(const Recipe& recipe, int steps) {
  const History hashes = expect_same_history(recipe, [&](const Recipe& variant) {
    Experiment experiment(variant);
    History history;
    for (int n = 0; n < steps; ++n) {
      experiment.step();
      history.insert(history.end(), {experiment.report().contacts, experiment.hash()});
    }
    return history;
  });
  EXPECT_NE(hashes[1], hashes.back()) << "nothing moved";
}

TemporaryFile::TemporaryFile(const std::string& name, const std::string& text)
    : path_(fmt::format("{}scree-{}-{}", testing::TempDir(), getpid(), name)) {
  std::ofstream(path_) << text;
}

TemporaryFile::~TemporaryFile() { unlink(path_.c_str()); }

std::string flat_mesh(double half, int cells) {
  std::string text;
  for (int i = 0; i <= cells; ++i) {
    for (int j = 0; j <= cells; ++j) {
      text += fmt::format("v {} {} 0\n", half * (2 * i - cells) / cells,
                          half * (2 * j - cells) / cells);
      if (i == 0 || j == 0) continue;
      const int last = i * (cells + 1) + j + 1;
      text += fmt::format("f {0} {1} {2}\nf {0} {2} {3}\n", last, last - cells - 1,
                          last - cells - 2, last - 1);
    }
  }
  return text;
}

Recipe as(Kind kind, Recipe recipe) {
  if (kind == Kind::ball) std::swap(recipe.grains, recipe.balls);
  return recipe;
}

std::string kind_name(const testing::TestParamInfo<Kind>& info) {
  return info.param == Kind::grain ? "Grain" : "Ball";
}

std::string toml(double number) { return fmt::format("{:.17e}", number); }

std::string toml(const Vec3d& vector) {
  return fmt::format("[{}, {}, {}]", toml(vector.x), toml(vector.y), toml(vector.z));
}

std::string body_table(const std::string& name, const std::string& shape) {
  return fmt::format("[body.{}]\nmaterial = 'glass'\nshape = {{ {} }}\n", name, shape);
}

std::string box_region(const Vec3d& low, const Vec3d& high) {
  return fmt::format("{{ type = 'box', min = {}, max = {} }}", toml(low), toml(high));
}

std::string floor_at(const Vec3d& point, const Vec3d& normal) {
  return body_table("floor", "type = 'plane', normal = " + toml(normal)) +
         "position = " + toml(point) + "\n";
}

std::string repeating(const Vec3d& period) {
  std::string tables = "[world.periodic]\n";
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] > 0) tables += "xyz"[axis] + (" = [0, " + toml(period[axis]) + "]\n");
  }
  return tables;
}

Vec3d shortest(Vec3d offset, const Vec3d& period) {
  for (int axis = 0; axis < 3; ++axis) {
    if (period[axis] > 0) offset[axis] = std::remainder(offset[axis], period[axis]);
  }
  return offset;
}

Vec3d momentum_of(const Spheres& spheres) {
  Vec3d momentum;
  for (const Grain& sphere : spheres) momentum += sphere.velocity * mass_of(sphere);
  return momentum;
}

Spheres stack_of(int count, double radius, const Vec3d& base) {
  Spheres stack;
  for (int i = 0; i < count; ++i) {
    stack.push_back({.position = base + Vec3d{0, 0, (2 * i + 1) * radius}, .radius = radius});
  }
  return stack;
}

Spheres lattice_of(int side, double radius, double spacing, const Vec3d& corner) {
  Spheres lattice;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      for (int k = 0; k < side; ++k) {
        const Vec3d offset{i * spacing, j * spacing, k * spacing};
        lattice.push_back({.position = corner + offset, .radius = radius});
      }
    }
  }
  return lattice;
}

testing::AssertionResult is_near(const Vec3d& actual, const Vec3d& expected, double tolerance) {
  const double error = length(actual - expected);
  if (error <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << fmt::format("({}, {}, {}) is {:g} from ({}, {}, {}), which is more than {:g}", actual.x,
                        actual.y, actual.z, error, expected.x, expected.y, expected.z, tolerance);
}

}  // namespace scree
