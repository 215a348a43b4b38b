// The legend, the title, the time and the scale bar.
#pragma once

#include "src/render/picture/canvas.hpp"
#include "src/render/plan/plan.hpp"

namespace scree::render {

// The space, in pixels, that the labels take at the right and at the top of the picture. Both can
// be called before the plan has a camera.
double legend_width(const Plan& plan);
double title_height(const Plan& plan);

void draw_labels(const Plan& plan, double time, Canvas& canvas);

}  // namespace scree::render
