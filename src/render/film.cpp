#include "src/render/film.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

#include "comm/shared_file.hpp"
#include "src/render/picture/encoding.hpp"
#include "src/results/mapped_file.hpp"

namespace scree::render {
namespace {

namespace fs = std::filesystem;

constexpr const char* film_list = "film-list.partial";
constexpr const char* film_log = "film-log.partial";
constexpr const char* unfinished_film = "film.mp4.partial";

/// Whether it succeeded; empty if there is no such program. It runs within the folder, so that it
/// never reads that folder's name as a pattern, a protocol or an option.
std::optional<bool> run_ffmpeg(const fs::path& folder, std::vector<std::string> words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, film_log, O_WRONLY | O_CREAT | O_TRUNC,
                                   0666);
  pid_t child = 0;
  const int error = posix_spawnp(&child, "ffmpeg", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error == ENOENT) return std::nullopt;
  if (error != 0)
    throw RunError("ffmpeg cannot be started: " + std::generic_category().message(error));
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

std::vector<std::string> ffmpeg_words(double rate, const std::string& comment, bool has_x264) {
  // Players want even sides, and must be told how the colours were converted.
  constexpr const char* filters =
      "scale=ceil(iw/2)*2:ceil(ih/2)*2:out_color_matrix=bt709,format=yuv420p";
  const std::vector<std::pair<std::string, std::string>> options{
      {"-loglevel", "error"},
      {"-r", fmt::format("{}", rate)},
      {"-f", "concat"},
      {"-i", film_list},
      {"-vf", filters},
      {"-colorspace", "bt709"},
      {"-c:v", has_x264 ? "libx264" : "mpeg4"},
      {has_x264 ? "-crf" : "-q:v", has_x264 ? "18" : "2"},
      {"-metadata", "comment=" + comment},
      {"-movflags", "+faststart"},
      {"-f", "mp4"}};
  std::vector<std::string> words{"ffmpeg", "-nostdin", "-y"};
  for (const auto& [option, value] : options) words.insert(words.end(), {option, value});
  words.emplace_back(unfinished_film);
  return words;
}

std::string last_line_of(const fs::path& log) {
  std::ifstream file(log);
  std::string last = "it gave no reason";
  for (std::string line; std::getline(file, line);) {
    if (!line.empty()) last = line;
  }
  return last;
}

/// Removes the files that ffmpeg works with, however it ends.
struct FilmScraps {
  const fs::path& folder;

  ~FilmScraps() {
    std::error_code ignored;
    for (const char* name : {film_list, film_log, unfinished_film})
      fs::remove(folder / name, ignored);
  }
};

}  // namespace

bool is_own_film(const fs::path& film) {
  const MappedFile file(film);
  const std::size_t comment = file.bytes().find("scree ");
  return comment != std::string_view::npos &&
         file.bytes().substr(comment, 64).find(" a second") != std::string_view::npos;
}

FilmOutcome make_film(const FilmOrder& order) {
  const fs::path film = order.folder / order.name;
  const std::string comment =
      fmt::format("scree {} at {} a second", stamp_text(order.stamp), order.rate);
  std::error_code error;
  if (fs::is_regular_file(film, error) &&
      MappedFile(film).bytes().find(comment) != std::string_view::npos) {
    return FilmOutcome::was_done;
  }

  const FilmScraps scraps{order.folder};
  std::string list;
  for (const std::string& picture : order.pictures) list += "file " + picture + '\n';
  OpenFile(order.folder / film_list, OpenFile::Mode::create).write_at(0, list);
  for (const bool has_x264 : {true, false}) {
    const auto has_succeeded =
        run_ffmpeg(order.folder, ffmpeg_words(order.rate, comment, has_x264));
    if (!has_succeeded.has_value()) return FilmOutcome::no_ffmpeg;
    if (!*has_succeeded) continue;
    fs::rename(order.folder / unfinished_film, film, error);
    if (error) throw RunError(film.string() + ": cannot be written: " + error.message());
    return FilmOutcome::made;
  }
  throw RunError(fmt::format("{}: the pictures are done, but ffmpeg could not join them: {}",
                             film.string(), last_line_of(order.folder / film_log)));
}

}  // namespace scree::render
