// The legend, the title, the time and the scale bar.
#pragma once

#include "src/render/picture/canvas.hpp"
#include "src/render/plan/plan.hpp"

namespace scree::render {

// The pixels that they take at the picture's right and at its top. These need no camera.
double legend_width(const Plan& plan);
double title_height(const Plan& plan);

void draw_labels(const Plan& plan, double time, Canvas& canvas);

}  // namespace scree::render
