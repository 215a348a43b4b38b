#include "src/render/film.hpp"

#include <fmt/format.h>

#include "comm/shared_file.hpp"
#include "src/render/picture/encoding.hpp"
#include "src/results/child_process.hpp"
#include "src/results/mapped_file.hpp"

namespace scree::render {
namespace {

namespace fs = std::filesystem;

constexpr const char* film_list = "film-list.partial";
constexpr const char* unfinished_film = "film.mp4.partial";

std::vector<std::string> ffmpeg_words(double rate, const std::string& comment, bool has_x264) {
  // Video players need an even width and height, and must be told the colour matrix.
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

/// Removes the files that ffmpeg works with, however it ends.
struct FilmTempFiles {
  const fs::path& folder;

  ~FilmTempFiles() {
    std::error_code ignored;
    for (const char* name : {film_list, unfinished_film}) fs::remove(folder / name, ignored);
  }
};

}  // namespace

bool is_own_film(const fs::path& film) {
  const MappedFile file(film);
  const std::size_t comment = file.bytes().find("scree ");
  return comment != std::string_view::npos &&
         file.bytes().substr(comment, 64).find(" a second") != std::string_view::npos;
}

FilmOutcome make_film(const FilmRequest& request) {
  const fs::path film = request.folder / request.name;
  const std::string comment =
      fmt::format("scree {} at {} a second", stamp_text(request.stamp), request.rate);
  std::error_code error;
  if (fs::is_regular_file(film, error) &&
      MappedFile(film).bytes().find(comment) != std::string_view::npos) {
    return FilmOutcome::was_done;
  }

  const FilmTempFiles temp_files{request.folder};
  std::string list;
  for (const std::string& picture : request.pictures) list += "file " + picture + '\n';
  OpenFile(request.folder / film_list, OpenFile::Mode::create).write_at(0, list);
  std::optional<ChildOutcome> ffmpeg;
  for (const bool has_x264 : {true, false}) {
    // ffmpeg runs inside the folder, so that it cannot mistake the folder's name for a pattern, a
    // protocol or an option.
    ffmpeg = run_child(ffmpeg_words(request.rate, comment, has_x264), request.folder);
    if (!ffmpeg) return FilmOutcome::no_ffmpeg;
    if (!ffmpeg->has_succeeded) continue;
    fs::rename(request.folder / unfinished_film, film, error);
    if (error) throw RunError(film.string() + ": cannot be written: " + error.message());
    return FilmOutcome::made;
  }
  throw RunError(fmt::format("{}: the pictures are done, but ffmpeg could not join them: {}",
                             film.string(), ffmpeg->last_line));
}

}  // namespace scree::render
