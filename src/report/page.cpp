#include "src/report/page.hpp"

#include <ctime>
#include <map>

#include "comm/shared_file.hpp"
#include "src/report/json_file.hpp"
#include "src/report/page_data.hpp"
#include "src/report/series_choice.hpp"
#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/results/inventory.hpp"

namespace scree {

// The build embeds these files. The first two are empty if it did not find Chart.js.
std::string_view chart_js();
std::string_view chart_js_licence();
std::string_view page_html();
std::string_view page_css();
std::string_view text_js();
std::string_view quantities_js();
std::string_view charts_js();
std::string_view sections_js();
std::string_view run_js();
std::string_view cases_js();
std::string_view sweep_js();

namespace {

constexpr PictureRequest pictures_of_a_run{.count = 6, .width = 720, .height = 540};
constexpr std::size_t most_bytes_of_a_scene = 100'000;

/// Writes JSON with each '<' escaped, because inside a script the browser acts on "</script" and
/// "<!--" even between quotes.
std::string as_inert_json(const JsonTree& data) {
  std::string inert;
  // A folder's name, or an error that quotes one, need not be UTF-8.
  for (const char letter : data.dump(-1, ' ', false, JsonTree::error_handler_t::replace)) {
    inert += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return inert;
}

/// Replaces each {{name}} in one pass, so that inserted text is never searched for placeholders.
std::string filled(std::string_view form,
                   const std::map<std::string_view, std::string_view>& parts) {
  std::string page;
  for (std::size_t at = form.find("{{"); at != std::string_view::npos; at = form.find("{{")) {
    const std::size_t end = form.find("}}", at);
    page.append(form.substr(0, at)).append(parts.at(form.substr(at + 2, end - at - 2)));
    form.remove_prefix(end + 2);
  }
  return page.append(form);
}

std::string joined(const Words& texts) {
  std::string whole;
  for (const std::string_view text : texts) whole += text;
  return whole;
}

std::string last_name_of(const std::filesystem::path& folder) {
  std::error_code unknown;
  return std::filesystem::canonical(folder, unknown).filename();
}

}  // namespace

std::optional<std::string> why_no_charts() {
  if (!chart_js().empty()) return std::nullopt;
  return "the report has no charts, since Chart.js was not found when Scree was built. Install "
         "libjs-chart.js, or give CMake -DSCREE_CHART_JS=FILE with a chart.min.js of version 3, "
         "and build again";
}

void require_room_for_page(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / file_names::report;
  refuse_pipe(file, file.string());
  if (!is_there(file) || begins_with(file, file_names::report_opening)) return;
  throw InputError(file.string(),
                   "Scree did not write this, and the report would replace it. Move it away");
}

void write_page(const std::filesystem::path& folder, JsonTree data) {
  require_room_for_page(folder);
  data["title"] = last_name_of(folder);
  data["version"] = SCREE_VERSION;
  data["written"] = std::time(nullptr);
  data["licence"] = chart_js_licence();
  data["why_no_charts"] = why_no_charts().value_or("");
  std::string script = joined({text_js(), quantities_js(), charts_js(), sections_js()});
  script += data.contains("cases") ? joined({cases_js(), sweep_js()}) : run_js();
  const std::string page = filled(page_html(), {{"opening", file_names::report_opening},
                                                {"style", page_css()},
                                                {"data", as_inert_json(data)},
                                                {"library", chart_js()},
                                                {"script", script}});
  as_input_error([&] { replace_file(folder / file_names::report, page, Communicator{}); });
}

void write_run_report(const std::filesystem::path& folder, const ReportChoices& choices) {
  require_room_for_page(folder);
  require_matches({folder}, choices.patterns);
  const RunRecord run = read_run_record(folder, {.patterns = choices.patterns});
  PictureRequest pictures = pictures_of_a_run;
  pictures.count = choices.pictures.value_or(pictures.count);
  pictures.threads = choices.threads;
  JsonTree data = page_data_of(run, {pictures});
  if (run.scene.text.size() <= most_bytes_of_a_scene) data["scene"] = run.scene.text;
  write_page(folder, std::move(data));
}

}  // namespace scree
