// Stands in for all else in this folder, in a build that lacks the libraries to render with.
#include "src/render/previews.hpp"
#include "src/render/render_run.hpp"

namespace scree {

void render::render_run(const RenderRequest& /*order*/, const Communicator& /*ranks*/,
                        ThreadPool& /*threads*/) {
  throw InputError("render",
                   "this scree was built without Embree, FreeType, libpng, TurboJPEG or the DejaVu "
                   "fonts. Install them and build it again, or copy the results to a machine that "
                   "has them");
}

std::vector<Preview> previews_of(const std::filesystem::path& /*folder*/, int /*count*/,
                                 int /*width*/, int /*height*/, int /*thread_count*/) {
  return {};
}

}  // namespace scree
