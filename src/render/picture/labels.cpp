#include "src/render/picture/labels.hpp"

#include <fmt/format.h>

namespace scree::render {
namespace {

// Lengths here are in units of the font size.
constexpr double row_height = 1.45;
constexpr double label_indent = 1.5;
constexpr double edge_gap = 1.2;
constexpr std::size_t most_swatches = 14;

double letter_size(const Look& look) {
  return look.labels.size * max(12.0, min(look.image.height / 32.0, look.image.width / 36.0));
}

std::string tick_label(double value) {
  return value < 0 ? fmt::format("−{:.10g}", -value) : fmt::format("{:.10g}", value);
}

std::vector<Swatch> swatches_shown(const Plan& plan) {
  std::vector<Swatch> shown = plan.swatches;
  if (shown.size() <= most_swatches) return shown;
  shown.resize(most_swatches);
  shown.back() = {fmt::format("and {} more", plan.swatches.size() - most_swatches + 1),
                  plan.look.image.background};
  return shown;
}

/// Draws on a canvas, in units of the font size and relative to its own origin.
class Pen {
 public:
  Pen(Canvas& canvas, const Look& look, double left, double top)
      : canvas_(canvas),
        paper_(look.image.background),
        ink_(from_hex(luminance(paper_) > 0.18F ? 0x24282e : 0xeceff3)),
        size_(letter_size(look)),
        left_(left),
        top_(top) {}

  [[nodiscard]] Rectangle area(double x, double y, double width, double height) const {
    const auto whole = [](double pixels) { return static_cast<int>(std::lround(pixels)); };
    return {whole(left_ + x * size_), whole(top_ + y * size_), max(whole(width * size_), 1),
            max(whole(height * size_), 1)};
  }

  /// Fills a nearly opaque backdrop, so that what is drawn on it stays legible.
  void clear(double width, double height) {
    canvas_.fill(area(-0.4, -0.3, width + 0.8, height + 0.6), paper_, 0.8F);
  }
  void fill(const Rectangle& where, const Rgb& colour) { canvas_.fill(where, colour); }
  void rule(double x, double y, double width, double height) {
    fill(area(x, y - height / 2, width, height), ink_);
  }
  void write(std::string_view text, double x, double middle) {
    canvas_.write(text, left_ + x * size_, top_ + middle * size_, size_, ink_);
  }

 private:
  Canvas& canvas_;
  Rgb paper_;
  Rgb ink_;
  double size_;
  double left_;
  double top_;
};

double legend_letters(const Plan& plan) {
  if (!plan.look.labels.has_legend) return 0;
  double width = 0;
  const auto holds = [&](std::string_view text, double indent) {
    width = max(width, indent + text_width(text, 1));
  };
  if (plan.scale) {
    holds(plan.scale->title(), 0);
    for (const double tick : plan.scale->ticks()) holds(tick_label(tick), label_indent);
  } else {
    for (const Swatch& swatch : swatches_shown(plan)) holds(swatch.name, label_indent);
  }
  return width;
}

void draw_bar(const ColourScale& scale, double height, Pen& pen) {
  constexpr double top = 2;
  const double length = height - top - 0.5;
  pen.write(scale.title(), 0, 0.5);
  const Rectangle bar = pen.area(0, top, 0.9, length);
  for (int row = 0; row < bar.height; ++row) {
    pen.fill({bar.left, bar.top + row, bar.width, 1},
             scale.colour_at(1 - (row + 0.5) / bar.height));
  }
  for (const double tick : scale.ticks()) {
    const double y = top + length * (1 - scale.place_of(tick));
    pen.rule(0.9, y, 0.25, 0.05);
    pen.write(tick_label(tick), label_indent, y);
  }
}

void draw_swatches(const std::vector<Swatch>& swatches, Pen& pen) {
  double middle = row_height / 2;
  for (const Swatch& swatch : swatches) {
    pen.fill(pen.area(0, middle - 0.45, 0.9, 0.9), swatch.colour);
    pen.write(swatch.name, label_indent, middle);
    middle += row_height;
  }
}

void draw_legend(const Plan& plan, Canvas& canvas) {
  const double size = letter_size(plan.look);
  const std::vector<Swatch> swatches = swatches_shown(plan);
  const double height = plan.scale ? clamp(0.8 * canvas.height / size, 4.0, 16.0)
                                   : row_height * static_cast<double>(swatches.size());
  Pen pen(canvas, plan.look, canvas.width - legend_width(plan),
          (canvas.height - height * size) / 2);
  pen.clear(legend_letters(plan), height);
  if (plan.scale) {
    draw_bar(*plan.scale, height, pen);
  } else {
    draw_swatches(swatches, pen);
  }
}

/// The scale bar is true at the distance of the camera's target.
void draw_scale_bar(const Plan& plan, Canvas& canvas) {
  const double size = letter_size(plan.look);
  const double pixel = 2 * plan.rig.half_height / canvas.height;
  const double metres = round_step(pixel * canvas.width / 12);
  const std::string label = metres >= 0.999      ? fmt::format("{:g} m", metres)
                            : metres >= 0.999e-3 ? fmt::format("{:g} mm", 1e3 * metres)
                                                 : fmt::format("{:g} µm", 1e6 * metres);
  const double width = metres / pixel / size;
  Pen pen(canvas, plan.look, edge_gap * size, canvas.height - 2.4 * size);
  pen.clear(max(width, text_width(label, 1)), 1.6);
  pen.write(label, 0, 0.5);
  pen.rule(0, 1.45, width, 0.15);
}

}  // namespace

double legend_width(const Plan& plan) {
  const double letters = legend_letters(plan);
  if (letters == 0) return 0;
  return min((letters + edge_gap) * letter_size(plan.look), 0.5 * plan.look.image.width);
}

double title_height(const Plan& plan) {
  if (plan.look.labels.title.empty()) return 0;
  return min(row_height * letter_size(plan.look), 0.2 * plan.look.image.height);
}

void draw_labels(const Plan& plan, double time, Canvas& canvas) {
  if (legend_width(plan) > 0) draw_legend(plan, canvas);
  const LabelLook& labels = plan.look.labels;
  if (labels.has_scale) draw_scale_bar(plan, canvas);
  const double size = letter_size(plan.look);
  double top = 0.8 * size;
  for (const std::string& line :
       {labels.title,
        labels.has_time ? fmt::format("t = {:.{}f} s", time, plan.time_decimals) : ""}) {
    if (line.empty()) continue;
    Pen pen(canvas, plan.look, edge_gap * size, top);
    pen.clear(text_width(line, 1), 1);
    pen.write(line, 0, 0.5);
    top += 1.6 * size;
  }
}

}  // namespace scree::render
