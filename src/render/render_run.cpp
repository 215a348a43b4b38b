#include "src/render/render_run.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <charconv>
#include <cstdio>

#include "comm/shared_file.hpp"
#include "src/render/film.hpp"
#include "src/render/frame_choice.hpp"
#include "src/render/picture/encoding.hpp"
#include "src/render/picture/tiles.hpp"
#include "src/results/folder.hpp"
#include "src/results/ownership.hpp"
#include "src/results/rewind.hpp"

namespace scree::render {
namespace {

namespace fs = std::filesystem;

/// One picture to draw. It is done if its file exists and carries the same stamp.
struct Shot {
  std::size_t frame;
  std::uint64_t stamp;  ///< a hash of the plan and the frame
  bool is_done;
};

void require_room(const fs::path& file, bool (*is_own)(const fs::path&)) {
  std::error_code unknown;
  if (!fs::is_regular_file(file, unknown) || fs::is_empty(file, unknown) || is_own(file)) return;
  throw InputError(file.string(),
                   "Scree did not make this. Move it away, or choose another folder with --out");
}

bool is_own_look(const fs::path& file) { return is_generated_toml(file, "film", "rate"); }

/// Saves the look to `file`, unless that is the file from which it was read.
void save_look(const Look& look, const fs::path& source, const fs::path& file,
               const Communicator& ranks) {
  std::error_code differs;
  if (ranks.max(fs::equivalent(source, file, differs) ? 1U : 0U) != 0) return;
  ranks.together([&] { require_room(file, is_own_look); });
  blame_input([&] { replace_file(file, look.text, ranks); });
}

/// Draws the pictures of a request, saves them, and joins them into a film.
class Studio {
 public:
  Studio(const RenderOrder& order, const Footage& footage, const Communicator& ranks,
         ThreadPool& threads)
      : order_(order),
        footage_(footage),
        ranks_(ranks),
        threads_(threads),
        folder_(order.out.empty() ? order.run / images_folder : order.out) {}

  [[nodiscard]] const fs::path& folder() const { return folder_; }

  [[nodiscard]] std::string name_of(std::size_t frame) const {
    return fmt::format("{}{:06}.png", order_.is_still ? "still-" : "", frame);
  }

  /// Reads every frame, so that a missing one is reported before any is drawn.
  [[nodiscard]] std::vector<Shot> shots_of(const Plan& plan,
                                           const std::vector<std::size_t>& frames) const {
    const std::uint64_t digest = plan.digest();
    const auto start_of = [&](int rank) { return frames.size() * rank / ranks_.size(); };
    std::vector<Shot> own;
    ranks_.together([&] {
      for (std::size_t i = start_of(ranks_.rank()); i < start_of(ranks_.rank() + 1); ++i) {
        const std::uint64_t of_walls =
            plan.walls() != nullptr ? plan.walls()->digest(footage_.frames[frames[i]].time) : 0;
        const std::uint64_t stamp = XXH3_64bits_withSeed(
            &digest, sizeof digest, footage_.frame(frames[i]).digest() ^ of_walls);
        const fs::path file = folder_ / name_of(frames[i]);
        require_room(file, is_own_picture);
        own.push_back({frames[i], stamp, stamp_of(file) == stamp});
      }
    });
    return ranks_.concatenate(own);
  }

  /// Each rank draws whole frames while there are enough for all. The rest are shared by tiles.
  void draw(const Plan& plan, std::vector<Shot> shots) const {
    const auto done = std::erase_if(shots, [](const Shot& shot) { return shot.is_done; });
    if (done > 0 && ranks_.is_root())
      say(fmt::format("{}: {} done already, {} to draw", folder_.string(), done, shots.size()));
    Moulds moulds = moulds_for(plan);
    const auto tiles_of = [&](const Shot& shot, const Communicator& team) {
      const Stage stage(plan, moulds, footage_.frame(shot.frame), time_of(shot));
      return draw_tiles(stage, team.rank(), team.size(), threads_);
    };

    const std::size_t left_over = shots.size() % ranks_.size();
    const std::size_t whole = shots.size() - left_over;
    ranks_.together([&] {
      for (std::size_t i = ranks_.rank(); i < whole; i += ranks_.size())
        save(plan, shots[i], tiles_of(shots[i], {}), 1);
    });
    if (left_over == 0) return;

    const std::size_t own = ranks_.rank() % left_over;
    const Communicator team = ranks_.split(static_cast<int>(own));
    std::vector<Pixel> pixels;
    ranks_.together([&] { pixels = tiles_of(shots[whole + own], team); });
    std::vector<std::uint64_t> all_to_root(team.size());
    all_to_root.front() = pixels.size();
    pixels = team.all_to_all(pixels, all_to_root);
    ranks_.together([&] {
      if (team.is_root()) save(plan, shots[whole + own], pixels, team.size());
    });
  }

  void join(const std::vector<Shot>& shots, double rate) const {
    const std::string name =
        shots.size() == footage_.frames.size()
            ? "film.mp4"
            : fmt::format("film-{}-{}.mp4", shots.front().frame, shots.back().frame);
    require_room(folder_ / name, is_own_film);
    FilmOrder film{folder_, name, {}, rate};
    for (const Shot& shot : shots) {
      film.pictures.push_back(name_of(shot.frame));
      film.stamp = XXH3_64bits_withSeed(&shot.stamp, sizeof shot.stamp, film.stamp);
    }
    if (make_film(film) == FilmOutcome::no_ffmpeg) {
      say("no film is made, since ffmpeg is not installed");
    } else {
      say((folder_ / name).string());
    }
  }

  /// Removes pictures left by a longer run in this folder, which would be mistaken for this run's.
  void remove_pictures_past_the_end() const {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
      const std::string name = entry.path().filename();
      std::size_t frame = 0;
      std::from_chars(name.data(), name.data() + name.size(), frame);
      if (frame >= footage_.frames.size() && name == name_of(frame) && stamp_of(entry.path()))
        remove_result(entry.path());
    }
  }

 private:
  [[nodiscard]] double time_of(const Shot& shot) const { return footage_.frames[shot.frame].time; }

  void save(const Plan& plan, const Shot& shot, const std::vector<Pixel>& tiles,
            int members) const {
    const fs::path file = folder_ / name_of(shot.frame);
    replace_file(file, png_of(join_tiles(plan, time_of(shot), tiles, members), shot.stamp), {});
    say(file.string());
  }

  void say(const std::string& line) const {
    if (order_.is_quiet) return;
    fmt::print("{}\n", line);
    static_cast<void>(std::fflush(stdout));
  }

  const RenderOrder& order_;
  const Footage& footage_;
  Communicator ranks_;
  ThreadPool& threads_;
  fs::path folder_;
};

/// Ranks may find different numbers of frames while a run is still writing, so all use the least.
Footage read_same_footage(const fs::path& run, const Communicator& ranks) {
  Footage footage;
  ranks.together([&] { footage = read_footage(run); });
  footage.frames.resize(ranks.min(footage.frames.size()));
  if (!footage.frames.empty()) return footage;
  throw InputError(
      run.string(),
      "the folder has no frames.pvd that lists a frame. Give the folder of a run whose "
      "output.frame_interval is not 0");
}

}  // namespace

void render_run(const RenderOrder& order, const Communicator& ranks, ThreadPool& threads) {
  const Footage footage = read_same_footage(order.run, ranks);
  const std::size_t count = footage.frames.size();
  const auto chosen = choose_frames(order.frames, count, order.is_still ? "--still" : "--frames");
  Look look;
  ranks.together([&] { look = read_look(order.look, order.settings, footage.cast); });

  const Studio studio(order, footage, ranks, threads);
  ranks.together([&] { create_folder(studio.folder()); });
  const ResultsFolder locked(studio.folder(), ranks);
  const auto shoot = [&](const std::vector<std::size_t>& framed,
                         const std::vector<std::size_t>& drawn) {
    Plan plan;
    ranks.together([&] { plan = plan_for(footage, framed, look); });
    std::vector<Shot> shots = studio.shots_of(plan, drawn);
    save_look(look, order.look, studio.folder() / last_look, ranks);
    studio.draw(plan, shots);
    return shots;
  };

  if (order.is_still) {
    for (const std::size_t frame : chosen) shoot({frame}, {frame});
    return;
  }
  const std::vector<Shot> shots = shoot(choose_frames(":", count, ""), chosen);
  ranks.together([&] {
    if (!ranks.is_root()) return;
    studio.remove_pictures_past_the_end();
    if (order.makes_film && shots.size() > 1) studio.join(shots, look.frame_rate);
  });
}

}  // namespace scree::render
