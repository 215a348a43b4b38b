// scree render
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "src/program/commands.hpp"
#include "src/render/render_run.hpp"
#include "src/run/device_choice.hpp"

namespace scree {
namespace {

struct RenderOptions {
  render::RenderRequest order;
  std::vector<std::string> overrides;
  DeviceRequest device{"cpu"};
};

/// Converts "1920x1080" to the TOML array [1920, 1080].
std::string size_as_list(const std::string& text) {
  const std::size_t cross = text.find_first_not_of("0123456789");
  const auto is_count = [](std::string_view digits) {
    return !digits.empty() && digits.size() < 10 && digits.front() != '0' &&
           digits.find_first_not_of("0123456789") == std::string_view::npos;
  };
  if (cross == std::string::npos ||
      std::string_view("xX,").find(text[cross]) == std::string::npos ||
      !is_count(text.substr(0, cross)) || !is_count(text.substr(cross + 1))) {
    throw InputError("--size", fmt::format("write it as 1920x1080, not {}", cite(text)));
  }
  return fmt::format("[{}, {}]", text.substr(0, cross), text.substr(cross + 1));
}

/// Adds the options that are each shorthand for one key of the look.
void add_look_options(CLI::App& command, std::vector<render::Setting>& settings) {
  using Spelling = std::string (*)(const std::string&);
  const auto add = [&](const std::string& names, const char* key, const char* form,
                       const char* purpose, Spelling as_toml) {
    const auto set = [&settings, names, key, as_toml](const std::string& text) {
      settings.push_back(
          {fmt::format("{}={}", key, as_toml(text)), names.substr(0, names.find(','))});
    };
    command.add_option_function<std::string>(names, set, purpose)->type_name(form);
  };
  const Spelling as_it_is = [](const std::string& text) { return text; };
  const Spelling in_quotes = [](const std::string& text) { return write_string(text); };
  add("--size", "image.size", "WxH", "In pixels; by default 1920x1080", size_as_list);
  add("--samples", "image.samples", "N", "Rays for each pixel; by default 8", as_it_is);
  add("--colour,--color", "colour.by", "WHAT",
      "group (the default), speed, force, spin, radius, height or layer; for walls pressure, "
      "shear, impact_energy or wear",
      in_quotes);
  add("--cut", "cut", "PART", "Takes away the near half or quarter of the grains", in_quotes);
  add("--follow", "camera.follow", "BODY", "The camera travels with it", in_quotes);
}

}  // namespace

Action declare_render(CLI::App& command) {
  const auto options = std::make_shared<RenderOptions>();
  render::RenderRequest& order = options->order;
  command.add_option("folder", order.run, "The results of a run")->required();
  command.add_option("--look", order.look, "A TOML file of materials, lights, camera and scenery");
  command.add_option("--set", options->overrides, "Sets any key of the look")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_look_options(command, order.settings);
  CLI::Option* frames = command.add_option("--frames", order.frames,
                                           "Such as last, 12, 0:100 or ::5; by default all");
  command.add_option("--still", order.frames, "Draws such frames, each as a figure of its own")
      ->each([&order](const std::string& /*frames*/) { order.is_still = true; })
      ->excludes(frames);
  command.add_option("--out", order.out, "The folder for the pictures; by default FOLDER/images");
  command.add_flag("!--no-film", order.makes_film, "Makes only the pictures");
  command
      .add_option("--threads", options->device.threads,
                  "For each rank; by default its share of the cores")
      ->check(CLI::Range(1, 1024));
  command.add_flag("--quiet", order.is_quiet, "Shows no progress");

  return [options](const Communicator& ranks) {
    render::RenderRequest whole = options->order;
    for (const std::string& assignment : options->overrides) whole.settings.push_back({assignment});
    render::render_run(whole, ranks, Hardware(options->device, ranks, 0).device().threads());
  };
}

}  // namespace scree
