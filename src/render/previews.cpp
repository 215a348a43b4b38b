#include "src/render/previews.hpp"

#include <fmt/format.h>

#include "src/render/picture/encoding.hpp"
#include "src/render/picture/tiles.hpp"
#include "src/render/render_run.hpp"

namespace scree::render {
namespace {

Look preview_look(const Recording& recording, int width, int height) {
  const std::vector<Setting> quick{{fmt::format("image.size=[{}, {}]", width, height)},
                                   {"image.samples=4"},
                                   {"image.bounces=0"},
                                   {"image.smooth=true"},
                                   {"camera.blur=0"}};
  try {
    return read_look(recording.folder / images_folder / last_look, quick, recording.catalogue);
  } catch (const InputError&) {
    // There is no saved look, or it names groups of another run that was in this folder.
    return read_look({}, quick, recording.catalogue);
  }
}

}  // namespace
}  // namespace scree::render

namespace scree {

std::vector<Preview> previews_of(const std::filesystem::path& folder, int count, int width,
                                 int height, int thread_count) {
  const render::Recording recording = render::read_recording(folder);
  const std::size_t last = recording.frames.size() - 1;
  const std::size_t shown = min<std::size_t>(max(count, 0), recording.frames.size());
  if (shown == 0) return {};
  std::vector<std::size_t> frames;
  for (std::size_t i = 0; i < shown; ++i)
    frames.push_back(shown == 1 ? last : i * last / (shown - 1));

  const render::Plan plan =
      plan_for(recording, frames, render::preview_look(recording, width, height));
  render::PrototypeCache prototypes = prototypes_for(plan);
  ThreadPool threads(thread_count > 0 ? thread_count : usable_cores());
  std::vector<Preview> previews;
  for (const std::size_t frame : frames) {
    const double time = recording.frames[frame].time;
    const render::FrameScene scene(plan, prototypes, recording.frame(frame), time);
    previews.push_back(
        {time, jpeg_of(join_tiles(plan, time, draw_tiles(scene, 0, 1, threads), 1))});
  }
  return previews;
}

}  // namespace scree
