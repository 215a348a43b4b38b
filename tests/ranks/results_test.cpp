// The files of a run, written from made-up states.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

#include "kernels/failure.hpp"
#include "src/results/contact_list.hpp"
#include "src/results/recorder.hpp"
#include "src/results/state_hash.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Key;
using testing::StartsWith;

Scene ball_and_floor() {
  Scene scene;
  scene.step = scene.series_interval = scene.frame_interval = 0.001;
  scene.grains = {{.name = "sand"}, {.name = "gravel"}};
  scene.bodies = {{.name = "ball", .shapes = {{.shape = {.radius = 0.25}}}},
                  {.name = "floor", .shapes = {{.shape = {.type = ShapeType::plane}}}}};
  return scene;
}

std::vector<bool> all_active() { return {true, true, true, true}; }

/// The ball is at x = step, and feels a force of `step` newtons.
StepReport report_at(std::uint64_t step) {
  const auto n = static_cast<double>(step);
  return {.step = step,
          .time = n * 0.001,
          .time_before = (n - 1) * 0.001,
          .length = 0.001,
          .bodies = 2,
          .contacts = 10 * step,
          .iterations = 30,
          .residual = 1e-5,
          .max_overlap = 2e-6,
          .kinetic_energy = 0.5,
          .named = {{.id = 900'000, .pose = {{n, 0, 0}}, .force = {0, 0, n}, .torque = {-n, 0, 0}},
                    {.id = 900'001}}};
}

/// Ids fall, and have gaps.
std::vector<Grain> random_grains(std::size_t count) {
  std::mt19937_64 bits(7);
  const auto number = [&] { return std::uniform_real_distribution(0.1, 1.0)(bits); };
  const auto vector = [&] { return Vec3d{number(), -number(), number()}; };
  std::vector<Grain> grains;
  for (BodyId i = count; i-- > 0;) {
    grains.push_back({vector(), normalised({number(), vector()}), vector(), vector(), number(),
                      3 * i, static_cast<Index>(i % 2)});
  }
  return grains;
}

template <class T>
std::vector<T> share_of(const std::vector<T>& all, const Communicator& ranks) {
  std::vector<T> own;
  for (std::size_t i = ranks.rank(); i < all.size(); i += ranks.size()) own.push_back(all[i]);
  return own;
}

std::string text_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::map<std::string, std::string> files_in(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().filename() != ".lock") {
      files[entry.path().lexically_relative(folder)] = text_of(entry);
    }
  }
  return files;
}

/// The exit status, a space and the message.
std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Failure& failure) {
    return std::to_string(failure.exit_status()) + ' ' + failure.what();
  }
  return "no failure";
}

/// Lowers one of this process's limits for a while.
class Limit {
 public:
  Limit(int resource, rlim_t value) : resource_(resource) {
    getrlimit(resource, &before_);
    const rlimit lowered{std::min(value, before_.rlim_cur), before_.rlim_max};
    setrlimit(resource, &lowered);
  }
  ~Limit() { setrlimit(resource_, &before_); }

 private:
  int resource_;
  rlimit before_{};
};

class Results : public testing::Test {
 protected:
  ~Results() override {
    on_root([&] { fs::remove_all(scratch); });
  }

  /// The other ranks wait before and after.
  void on_root(const std::function<void()>& work) const {
    ranks.together([] {});
    ranks.together([&] {
      if (ranks.is_root()) work();
    });
  }

  void put(const fs::path& file, const std::string& text) const {
    on_root([&] {
      fs::create_directories(file.parent_path());
      std::ofstream(file) << text;
    });
  }

  void record(std::uint64_t steps, const std::vector<Grain>& grains, const fs::path& folder,
              const Communicator& writers, bool overwrite = false) const {
    const std::vector<Grain> own = share_of(grains, writers);
    Recorder recorder(scene, "# as run\n", {folder, writers}, overwrite, writers);
    for (std::uint64_t step = 0; step <= steps; ++step) {
      recorder.record_series(report_at(step), step == steps);
      if (!recorder.frame_is_due(report_at(step), step == steps)) continue;
      recorder.write_frame(report_at(step), {own, std::vector<float>(own.size()), all_active()});
    }
    const StepReport last = report_at(steps);
    recorder.write_final(last, own);
    recorder.write_summary(last, {.status = "done", .state_hash = state_hash(own, last, writers)});
  }

  std::string failure_of_starting(const fs::path& folder, bool overwrite) const {
    return failure_of([&] {
      const Recorder recorder(scene, "", {folder, ranks}, overwrite, ranks);
    });
  }

  Communicator ranks = Communicator::world();
  fs::path scratch =
      fs::temp_directory_path() / ("scree-results-" + std::to_string(ranks.max(getpid())));
  fs::path out = scratch / "out";
  Scene scene = ball_and_floor();
};

TEST_F(Results, EveryFileHasTheSameBytesOnAnyNumberOfRanks) {
  for (const std::size_t count : {0, 1, 17'000}) {
    const std::vector<Grain> grains = random_grains(count);
    record(0, grains, out, ranks, true);
    on_root([&] {
      record(0, grains, scratch / "alone", Communicator{}, true);
      EXPECT_TRUE(files_in(out) == files_in(scratch / "alone")) << count << " grains";
      EXPECT_EQ(split(text_of(out / "final.csv"), '\n').size(), 1 + count + 2);
    });
  }
}

TEST_F(Results, FinalStateReadsBackExactlyInOrderOfId) {
  const std::vector<Grain> grains = random_grains(20);
  record(2, grains, out, ranks);
  const std::vector<std::string> rows = split(text_of(out / "final.csv"), '\n');
  ASSERT_EQ(rows.size(), 23U);
  EXPECT_EQ(rows[0], "id,group,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,r");
  for (std::size_t i = 0; i < 20; ++i) {
    const std::vector<std::string> fields = split(rows[1 + i], ',');
    const Grain& grain = grains[19 - i];
    const auto vector_at = [&](std::size_t x) {
      return Vec3d{std::stod(fields[x]), std::stod(fields[x + 1]), std::stod(fields[x + 2])};
    };
    EXPECT_THAT(rows[1 + i], StartsWith(std::to_string(3 * i) + (i % 2 ? ",gravel," : ",sand,")));
    EXPECT_EQ(vector_at(2), grain.position);
    EXPECT_EQ(std::stod(fields[5]), grain.orientation.w);
    EXPECT_EQ(vector_at(6), grain.orientation.v);
    EXPECT_EQ(vector_at(9), grain.velocity);
    EXPECT_EQ(vector_at(12), grain.angular_velocity);
    EXPECT_EQ(std::stod(fields[15]), grain.radius);
  }
  EXPECT_EQ(rows[21], "900000,ball,2,0,0,1,0,0,0,0,0,0,0,0,0,0.25");
  EXPECT_EQ(rows[22], "900001,floor,0,0,0,1,0,0,0,0,0,0,0,0,0,0");
}

TEST_F(Results, ForcesAreMeansSinceTheRowBeforeAndTheLastStepHasARow) {
  scene.series_interval = 0.004;
  record(9, {}, out, ranks);
  EXPECT_EQ(text_of(out / "steps.csv"),
            "t,bodies,contacts,iterations,residual,max_overlap,kinetic_energy,step\n"
            "0.004,2,40,30,1e-05,2e-06,0.5,0.001\n"
            "0.008,2,80,30,1e-05,2e-06,0.5,0.001\n"
            "0.009,2,90,30,1e-05,2e-06,0.5,0.001\n");
  EXPECT_EQ(text_of(out / "body/ball.csv"),
            "t,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,fx,fy,fz,tx,ty,tz\n"
            "0.004,4,0,0,1,0,0,0,0,0,0,0,0,0,0,0,2.5,-2.5,0,0\n"
            "0.008,8,0,0,1,0,0,0,0,0,0,0,0,0,0,0,6.5,-6.5,0,0\n"
            "0.009,9,0,0,1,0,0,0,0,0,0,0,0,0,0,0,9,-9,0,0\n");
}

TEST_F(Results, AJointsRowHasMeanLoadsItsLargestErrorAndItsLastPosition) {
  scene.series_interval = 0.003;
  scene.bodies[0].is_recorded = false;
  scene.joints = {{.name = "hidden", .is_recorded = false}, {.name = "hinge"}};
  Recorder recorder(scene, "", {out, ranks}, false, ranks);
  for (std::uint64_t step = 0; step <= 4; ++step) {
    const auto n = static_cast<double>(step);
    StepReport report = report_at(step);
    report.joints = {{}, {{n, 0, 0}, {0, 0, -n}, 8 - n, 10 * n, 20 * n, 30 * n}};
    recorder.record_series(report, step == 4);
  }
  EXPECT_EQ(text_of(out / "joint/hinge.csv"),
            "t,fx,fy,fz,tx,ty,tz,error,position,speed,effort\n"
            "0.003,2,0,0,0,0,-2,7,30,60,60\n"
            "0.004,4,0,0,0,0,-4,4,40,80,120\n");
  EXPECT_THAT(files_in(out), ElementsAre(Key("body/floor.csv"), Key("joint/hinge.csv"),
                                         Key("scene.toml"), Key("steps.csv")));
}

TEST_F(Results, IntervalsOfZeroTurnSeriesAndFramesOff) {
  scene.series_interval = scene.frame_interval = 0;
  record(3, {}, out, ranks);
  EXPECT_THAT(files_in(out), ElementsAre(Key("final.csv"), Key("scene.toml"), Key("summary.json")));
}

TEST_F(Results, TheListOfFramesIsWholeAfterEachFrame) {
  Recorder recorder(scene, "", {out, ranks}, false, ranks);
  for (const std::uint64_t frame : {0, 1}) {
    recorder.write_frame(report_at(9 * frame), {{}, {}, all_active()});
    recorder.commit(report_at(9 * frame));
    on_root([&] {
      const std::string entry = frame == 0 ? R"("0" part="0" file="frames/000000.vtp"/>)"
                                           : R"("0.009" part="0" file="frames/000001.vtp"/>)";
      const std::string list = text_of(out / "frames.pvd");
      EXPECT_THAT(list, EndsWith(entry + "\n  </Collection>\n</VTKFile>\n"));
      EXPECT_EQ(split(list, '\n').size(), 6 + frame);
    });
  }
}

TEST_F(Results, MoreBodiesThanOpenFilesEachGetASeries) {
  scene.bodies.resize(300);
  for (std::size_t i = 0; i < 300; ++i) scene.bodies[i].name = std::to_string(i);
  const Limit descriptors(RLIMIT_NOFILE, 256);
  Recorder recorder(scene, "", {out, ranks}, false, ranks);
  StepReport report = report_at(1);
  report.named.resize(300);
  recorder.record_series(report, true);
  EXPECT_THAT(text_of(out / "body/299.csv"), HasSubstr("tz\n0.001,0,0,0,1,"));
}

TEST_F(Results, ASummaryHoldsTheHashAsSixteenDigitsAndAnyError) {
  Recorder recorder(scene, "", {out, ranks}, false, ranks);
  recorder.record_series(report_at(9), false);
  recorder.write_summary(report_at(9), {.status = "failed", .error = "\"\xff", .state_hash = 0xAB});
  EXPECT_THAT(text_of(out / "summary.json"),
              AllOf(HasSubstr(R"("state_hash": "00000000000000ab")"),
                    HasSubstr(R"("time": 0.009,)"), HasSubstr(R"("error": "\")")));
  EXPECT_THAT(text_of(out / "steps.csv"), HasSubstr("\n0.009,"));
}

TEST_F(Results, TheHashSeesOneBitOfAnyBody) {
  std::vector<Grain> grains = random_grains(10);
  StepReport report = report_at(1);
  const auto hash = [&] { return state_hash(share_of(grains, ranks), report, ranks); };
  const auto expect_to_matter = [&](double& number) {
    const std::uint64_t before = hash();
    number = std::nextafter(number, 2);
    EXPECT_NE(hash(), before);
  };
  expect_to_matter(grains[1].position.x);
  expect_to_matter(grains[2].orientation.w);
  expect_to_matter(grains[3].velocity.y);
  expect_to_matter(grains[4].angular_velocity.z);
  expect_to_matter(report.named[1].pose.position.z);

  const std::uint64_t before = hash();
  std::swap(grains[0], grains[9]);
  EXPECT_EQ(hash(), before);
  std::swap(grains[0].id, grains[9].id);
  EXPECT_NE(hash(), before);
}

TEST_F(Results, ContactsAreSortedByTheirBodiesThenByGap) {
  const std::vector<TouchingPair> pairs{{.a = 10, .b = 11, .normal = {1, 0, 0}, .point = {1, 2, 3}},
                                        {.a = 2, .b = 11, .gap = -0.25},
                                        {.a = 2, .b = 11, .gap = -0.5},
                                        {.a = 2, .b = 3}};
  write_contact_list(out / "contacts.csv", share_of(pairs, ranks), ranks);
  EXPECT_EQ(text_of(out / "contacts.csv"),
            "a,b,gap,nx,ny,nz,x,y,z\n2,3,0,0,0,0,0,0,0\n2,11,-0.5,0,0,0,0,0,0\n"
            "2,11,-0.25,0,0,0,0,0,0\n10,11,0,1,0,0,1,2,3\n");
  EXPECT_THAT(failure_of([&] { write_contact_list(out, {}, ranks); }),
              AllOf(StartsWith("2 "), HasSubstr("is not a regular file")));
}

TEST_F(Results, OverwritingRemovesTheOldRunAndNothingElse) {
  record(3, {}, out, ranks);
  for (const char* name : {"notes.txt", "frames/best.vtp", "body/measured.csv"}) {
    put(out / name, "mine");
  }
  EXPECT_THAT(failure_of_starting(out, false), AllOf(StartsWith("2 "), HasSubstr("--overwrite")));
  on_root([&] { EXPECT_TRUE(fs::exists(out / "final.csv")); });

  scene.bodies.clear();
  EXPECT_EQ(failure_of_starting(out, true), "no failure");
  EXPECT_THAT(files_in(out), ElementsAre(Key("body/measured.csv"), Key("frames/best.vtp"),
                                         Key("notes.txt"), Key("scene.toml"), Key("steps.csv")));
}

TEST_F(Results, FilesThatTheSceneReadsAreNeverReplaced) {
  put(out / "scene.toml", "mine");
  put(out / "final.csv", "mine");
  scene.file = out / "." / "scene.toml";
  EXPECT_THAT(failure_of_starting(out, true), HasSubstr("scene.toml: this run reads the file"));
  scene.file = "elsewhere.toml";
  scene.grains[0].source = GrainFile{out / "final.csv"};
  EXPECT_THAT(failure_of_starting(out, true), HasSubstr("final.csv: this run reads the file"));
  EXPECT_EQ(text_of(out / "scene.toml") + text_of(out / "final.csv"), "minemine");
}

TEST_F(Results, TwoRunsCannotShareAFolder) {
  const Recorder first(scene, "first", {out, ranks}, false, ranks);
  EXPECT_THAT(failure_of_starting(out, true), AllOf(StartsWith("2 "), HasSubstr("another run")));
  EXPECT_EQ(text_of(out / "scene.toml"), "first");
}

TEST_F(Results, AFolderThatCannotBeMadeIsBadInput) {
  put(out, "a file");
  EXPECT_THAT(failure_of_starting(out / "run", false),
              StartsWith("2 " + (out / "run").string() + ": the folder cannot be made"));
}

TEST_F(Results, AWriteThatFailsOnOneRankFailsOnAllAndLeavesNoHalfFile) {
  Recorder recorder(scene, "", {out, ranks}, false, ranks);
  const std::vector<Grain> own = share_of(random_grains(100), ranks);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  const std::string failure = failure_of([&] {
    const Limit size(RLIMIT_FSIZE, ranks.rank() + 1 == ranks.size() ? 1000 : RLIM_INFINITY);
    recorder.write_final(report_at(0), own);
  });
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(failure, "1 " + (out / "final.csv").string() + ": cannot be written: File too large");
  on_root([&] {
    EXPECT_FALSE(fs::exists(out / "final.csv") || fs::exists(out / "final.csv.partial"));
  });
}

TEST_F(Results, TheSummaryCanStillTellOfASeriesThatFailed) {
  Recorder recorder(scene, "", {out, ranks}, false, ranks);
  on_root([&] { fs::remove_all(out / "body"); });
  EXPECT_THAT(failure_of([&] { recorder.record_series(report_at(1), true); }),
              StartsWith("1 " + (out / "body/ball.csv").string() + ": cannot be written"));
  recorder.write_summary(report_at(1), {.status = "failed"});
  EXPECT_THAT(text_of(out / "summary.json"), HasSubstr(R"("status": "failed")"));
}

}  // namespace
}  // namespace scree
