// Draws the frames of a run, shared among ranks and threads.
#pragma once

#include "comm/communicator.hpp"
#include "kernels/device/thread_pool.hpp"
#include "src/render/look/look.hpp"

namespace scree::render {

inline constexpr const char* images_folder = "images";
/// The look that was used last, which is saved in the folder of images.
inline constexpr const char* last_look = "last-look.toml";

struct RenderRequest {
  std::filesystem::path run;
  std::filesystem::path out;   ///< empty for the run's own folder of images
  std::filesystem::path look;  ///< may be empty
  std::vector<Setting> settings;
  std::string frames = ":";
  bool is_still = false;  ///< fit the camera and colours to each frame separately
  bool makes_film = true;
  bool is_quiet = false;
};

/// Collective. Throws a Failure on errors, and at once in a build that cannot render.
void render_run(const RenderRequest& request, const Communicator& ranks, ThreadPool& threads);

}  // namespace scree::render
