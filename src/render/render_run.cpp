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
struct PictureJob {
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
  as_input_error([&] { replace_file(file, look.text, ranks); });
}

/// Draws the pictures of a request, saves them, and joins them into a film.
class PictureRenderer {
 public:
  PictureRenderer(const RenderRequest& request, const Recording& recording,
                  const Communicator& ranks, ThreadPool& threads)
      : request_(request),
        recording_(recording),
        ranks_(ranks),
        threads_(threads),
        folder_(request.out.empty() ? request.run / images_folder : request.out) {}

  [[nodiscard]] const fs::path& folder() const { return folder_; }

  [[nodiscard]] std::string name_of(std::size_t frame) const {
    return fmt::format("{}{:06}.png", request_.is_still ? "still-" : "", frame);
  }

  /// Reads every frame, so that a missing one is reported before any is drawn.
  [[nodiscard]] std::vector<PictureJob> jobs_of(const Plan& plan,
                                                const std::vector<std::size_t>& frames) const {
    const std::uint64_t digest = plan.digest();
    const auto start_of = [&](int rank) { return frames.size() * rank / ranks_.size(); };
    std::vector<PictureJob> own;
    ranks_.together([&] {
      for (std::size_t i = start_of(ranks_.rank()); i < start_of(ranks_.rank() + 1); ++i) {
        const std::uint64_t of_walls =
            plan.walls() != nullptr ? plan.walls()->digest(recording_.frames[frames[i]].time) : 0;
        const std::uint64_t stamp = XXH3_64bits_withSeed(
            &digest, sizeof digest, recording_.frame(frames[i]).digest() ^ of_walls);
        const fs::path file = folder_ / name_of(frames[i]);
        require_room(file, is_own_picture);
        own.push_back({frames[i], stamp, stamp_of(file) == stamp});
      }
    });
    return ranks_.concatenate(own);
  }

  /// Each rank draws whole frames while there are enough for all. The rest are shared by tiles.
  void draw(const Plan& plan, std::vector<PictureJob> jobs) const {
    const auto done = std::erase_if(jobs, [](const PictureJob& job) { return job.is_done; });
    if (done > 0 && ranks_.is_root())
      say(fmt::format("{}: {} done already, {} to draw", folder_.string(), done, jobs.size()));
    PrototypeCache prototypes = prototypes_for(plan);
    const auto tiles_of = [&](const PictureJob& job, const Communicator& team) {
      const FrameScene scene(plan, prototypes, recording_.frame(job.frame), time_of(job));
      return draw_tiles(scene, team.rank(), team.size(), threads_);
    };

    const std::size_t left_over = jobs.size() % ranks_.size();
    const std::size_t whole = jobs.size() - left_over;
    ranks_.together([&] {
      for (std::size_t i = ranks_.rank(); i < whole; i += ranks_.size())
        save(plan, jobs[i], tiles_of(jobs[i], {}), 1);
    });
    if (left_over == 0) return;

    const std::size_t own = ranks_.rank() % left_over;
    const Communicator team = ranks_.split(static_cast<int>(own));
    std::vector<Pixel> pixels;
    ranks_.together([&] { pixels = tiles_of(jobs[whole + own], team); });
    std::vector<std::uint64_t> all_to_root(team.size());
    all_to_root.front() = pixels.size();
    pixels = team.all_to_all(pixels, all_to_root);
    ranks_.together([&] {
      if (team.is_root()) save(plan, jobs[whole + own], pixels, team.size());
    });
  }

  void join(const std::vector<PictureJob>& jobs, double rate) const {
    const std::string name =
        jobs.size() == recording_.frames.size()
            ? "film.mp4"
            : fmt::format("film-{}-{}.mp4", jobs.front().frame, jobs.back().frame);
    require_room(folder_ / name, is_own_film);
    FilmRequest film{folder_, name, {}, rate};
    for (const PictureJob& job : jobs) {
      film.pictures.push_back(name_of(job.frame));
      film.stamp = XXH3_64bits_withSeed(&job.stamp, sizeof job.stamp, film.stamp);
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
      if (frame >= recording_.frames.size() && name == name_of(frame) && stamp_of(entry.path()))
        remove_result(entry.path());
    }
  }

 private:
  [[nodiscard]] double time_of(const PictureJob& job) const {
    return recording_.frames[job.frame].time;
  }

  void save(const Plan& plan, const PictureJob& job, const std::vector<Pixel>& tiles,
            int members) const {
    const fs::path file = folder_ / name_of(job.frame);
    replace_file(file, png_of(join_tiles(plan, time_of(job), tiles, members), job.stamp), {});
    say(file.string());
  }

  void say(const std::string& line) const {
    if (request_.is_quiet) return;
    fmt::print("{}\n", line);
    static_cast<void>(std::fflush(stdout));
  }

  const RenderRequest& request_;
  const Recording& recording_;
  Communicator ranks_;
  ThreadPool& threads_;
  fs::path folder_;
};

/// Ranks may find different numbers of frames while a run is still writing, so all use the least.
Recording read_same_recording(const fs::path& run, const Communicator& ranks) {
  Recording recording;
  ranks.together([&] { recording = read_recording(run); });
  recording.frames.resize(ranks.min(recording.frames.size()));
  if (!recording.frames.empty()) return recording;
  throw InputError(
      run.string(),
      "the folder has no frames.pvd that lists a frame. Give the folder of a run whose "
      "output.frame_interval is not 0");
}

}  // namespace

void render_run(const RenderRequest& request, const Communicator& ranks, ThreadPool& threads) {
  const Recording recording = read_same_recording(request.run, ranks);
  const std::size_t count = recording.frames.size();
  const auto chosen =
      choose_frames(request.frames, count, request.is_still ? "--still" : "--frames");
  Look look;
  ranks.together([&] { look = read_look(request.look, request.settings, recording.catalogue); });

  const PictureRenderer renderer(request, recording, ranks, threads);
  ranks.together([&] { create_folder(renderer.folder()); });
  const ResultsFolder locked(renderer.folder(), ranks);
  const auto render_frames = [&](const std::vector<std::size_t>& framed,
                                 const std::vector<std::size_t>& drawn) {
    Plan plan;
    ranks.together([&] { plan = plan_for(recording, framed, look); });
    std::vector<PictureJob> jobs = renderer.jobs_of(plan, drawn);
    save_look(look, request.look, renderer.folder() / last_look, ranks);
    renderer.draw(plan, jobs);
    return jobs;
  };

  if (request.is_still) {
    for (const std::size_t frame : chosen) render_frames({frame}, {frame});
    return;
  }
  const std::vector<PictureJob> jobs = render_frames(choose_frames(":", count, ""), chosen);
  ranks.together([&] {
    if (!ranks.is_root()) return;
    renderer.remove_pictures_past_the_end();
    if (request.makes_film && jobs.size() > 1) renderer.join(jobs, look.frame_rate);
  });
}

}  // namespace scree::render
