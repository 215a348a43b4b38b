// A picture is drawn in tiles. No pixel depends on which thread or rank draws which.
#pragma once

#include "kernels/device/thread_pool.hpp"
#include "src/render/picture/canvas.hpp"
#include "src/render/trace/frame_scene.hpp"

namespace scree::render {

/// Renders the tiles of one `member` of a team of `members` ranks. Returns their pixels tile by
/// tile, and each tile row by row.
std::vector<Pixel> draw_tiles(const FrameScene& scene, int member, int members,
                              ThreadPool& threads);

/// Assembles a picture from the pixels of all members, in order of member, and draws its labels.
Canvas join_tiles(const Plan& plan, double time, const std::vector<Pixel>& pixels, int members);

}  // namespace scree::render
