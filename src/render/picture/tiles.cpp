#include "src/render/picture/tiles.hpp"

#include <algorithm>

#include "src/render/picture/labels.hpp"
#include "src/render/trace/shader.hpp"

namespace scree::render {
namespace {

constexpr int tile_side = 128;

std::vector<Rectangle> tiles_of(const ImageLook& image, int member, int members) {
  std::vector<Rectangle> tiles;
  int number = 0;
  for (int top = 0; top < image.height; top += tile_side) {
    for (int left = 0; left < image.width; left += tile_side) {
      if (number++ % members != member) continue;
      tiles.push_back(
          {left, top, min(tile_side, image.width - left), min(tile_side, image.height - top)});
    }
  }
  return tiles;
}

/// The shaded pixels of a tile, with a border as wide as the denoising filter needs.
class ShadedTile {
 public:
  ShadedTile(const FrameScene& scene, const Rectangle& tile)
      : scene_(scene),
        image_(scene.plan().look.image),
        reach_(!image_.is_smoothed ? 0 : (image_.samples <= 16 ? 3 : 2)),
        area_{tile.left - reach_, tile.top - reach_, tile.width + 2 * reach_,
              tile.height + 2 * reach_} {
    const Shader shader(scene);
    for (int y = area_.top; y < area_.top + area_.height; ++y) {
      for (int x = area_.left; x < area_.left + area_.width; ++x) {
        const Shade& shade = shades_.emplace_back(shader.pixel(x, y));
        const Rgb albedo = highest(shade.albedo, white * 1e-6F);
        lights_.push_back(
            {shade.matt.x / albedo.x, shade.matt.y / albedo.y, shade.matt.z / albedo.z});
      }
    }
  }

  /// Denoises with an edge-preserving filter. The light (`matt` ÷ `albedo`) is averaged over the
  /// neighbours that lie in the same plane, and whose light differs by no more than noise would.
  /// Colours and outlines stay sharp.
  [[nodiscard]] Rgb colour_at(int x, int y) const {
    const int here = (y - area_.top) * area_.width + x - area_.left;
    const Shade& shade = shades_[here];
    if (shade.normal == Vec3f{}) return shade.matt + shade.gloss;
    const float per_pixel = 1 / scene_.pixel_at(shade.point);
    const float per_noise = 0.7F * static_cast<float>(image_.samples);
    const float per_reach = 1 / static_cast<float>(square(reach_ + 1));
    Rgb sum;
    float weights = 0;
    for (int down = -reach_; down <= reach_; ++down) {
      for (int across = -reach_; across <= reach_; ++across) {
        const int there = here + down * area_.width + across;
        const Vec3f turn = shades_[there].normal - shade.normal;
        const float step = dot(shades_[there].point - shade.point, shade.normal) * per_pixel;
        const float unlike = 4 * dot(turn, turn) + 0.2F * square(step) +
                             per_reach * static_cast<float>(down * down + across * across);
        if (unlike >= 1) continue;
        const float change = luminance(lights_[there] - lights_[here]);
        const float weight = square((1 - unlike) / (1 + per_noise * square(change)));
        sum += lights_[there] * weight;
        weights += weight;
      }
    }
    return scale(shade.albedo, sum / weights) + shade.gloss;
  }

 private:
  const FrameScene& scene_;
  const ImageLook& image_;
  int reach_;
  Rectangle area_;
  std::vector<Shade> shades_;
  std::vector<Rgb> lights_;
};

}  // namespace

std::vector<Pixel> draw_tiles(const FrameScene& scene, int member, int members,
                              ThreadPool& threads) {
  const std::vector<Rectangle> tiles = tiles_of(scene.plan().look.image, member, members);
  std::vector<std::size_t> starts{0};
  for (const Rectangle& tile : tiles)
    starts.push_back(starts.back() + static_cast<std::size_t>(tile.width) * tile.height);
  std::vector<Pixel> pixels(starts.back());
  std::atomic<std::size_t> next = 0;
  threads.run([&](int /*thread*/) {
    for (std::size_t i = next++; i < tiles.size(); i = next++) {
      const Rectangle& tile = tiles[i];
      const ShadedTile shaded(scene, tile);
      for (int k = 0; k < tile.width * tile.height; ++k) {
        pixels[starts[i] + k] =
            pixel_of(shaded.colour_at(tile.left + k % tile.width, tile.top + k / tile.width));
      }
    }
  });
  return pixels;
}

Canvas join_tiles(const Plan& plan, double time, const std::vector<Pixel>& pixels, int members) {
  Canvas canvas(plan.look.image.width, plan.look.image.height);
  auto row = pixels.begin();
  for (int member = 0; member < members; ++member) {
    for (const Rectangle& tile : tiles_of(plan.look.image, member, members)) {
      for (int y = tile.top; y < tile.top + tile.height; ++y, row += tile.width)
        std::copy_n(row, tile.width, &canvas.at(tile.left, y));
    }
  }
  draw_labels(plan, time, canvas);
  return canvas;
}

}  // namespace scree::render
