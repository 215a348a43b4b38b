// A picture is drawn in tiles. No pixel depends on which thread or rank draws which.
#pragma once

#include "kernels/device/thread_pool.hpp"
#include "src/render/picture/canvas.hpp"
#include "src/render/trace/stage.hpp"

namespace scree::render {

/// The tiles of one of several `members`, one after another and each row by row.
std::vector<Pixel> draw_tiles(const Stage& stage, int member, int members, ThreadPool& threads);

/// From the tiles of all members, one member's after another's. It has its labels.
Canvas join_tiles(const Plan& plan, double time, const std::vector<Pixel>& pixels, int members);

}  // namespace scree::render
