#include "src/report/page_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <charconv>

#include "src/render/previews.hpp"
#include "src/report/json_file.hpp"

namespace scree {
namespace {

/// Rounds to `digits` significant digits. No chart shows more, and the rest would double the size
/// of the page.
double rounded_to(int digits, double number) {
  std::array<char, 32> text{};
  const char* end = fmt::format_to(text.data(), "{:.{}g}", number, digits);
  std::from_chars(text.data(), end, number);
  return number;
}

JsonTree curve_data(const Curve& curve, double mean, bool has_points) {
  const auto [low, high] = std::ranges::minmax(curve, {}, &CurvePoint::value);
  JsonTree data{{"last", rounded_to(7, curve.back().value)},
                {"mean", rounded_to(7, mean)},
                {"low", rounded_to(7, low.value)},
                {"high", rounded_to(7, high.value)}};
  if (!has_points) return data;
  std::vector<double> times;
  std::vector<double> values;
  for (const CurvePoint& point : curve) {
    times.push_back(rounded_to(9, point.time));
    values.push_back(rounded_to(7, point.value));
  }
  data["t"] = times;
  data["y"] = values;
  return data;
}

JsonTree series_data(const ThinSeries& series, bool has_points) {
  JsonTree curves = JsonTree::object();
  for (const auto& [column, curve] : series.curves) {
    if (!curve.empty()) curves[column] = curve_data(curve, series.means.at(column), has_points);
  }
  return {{"name", series.name},
          {"rows", series.rows},
          {"thinned", series.is_thinned},
          {"curves", std::move(curves)}};
}

JsonTree families_data(const RunRecord& run, bool has_points) {
  JsonTree families = JsonTree::object();
  for (const auto& [folder, family] : run.families) {
    JsonTree list = JsonTree::array();
    for (const ThinSeries& series : family.series) {
      list.push_back(series_data(series, has_points));
      const auto turns = run.scene.joint_turns.find(series.name);
      if (folder == "joint" && turns != run.scene.joint_turns.end())
        list.back()["turns"] = turns->second;
    }
    families[folder] = {{"series", std::move(list)}, {"left_out", family.left_out}};
  }
  return families;
}

JsonTree summary_data(const RunSummary& summary) {
  JsonTree data = summary.figures;
  data["status"] = summary.status;
  data["state_hash"] = summary.state_hash;
  data["device"] = summary.device;
  data["seconds"] = summary.seconds;
  data["rank_seconds"] = summary.rank_seconds;
  return data;
}

std::string in_base64(const std::string& bytes) {
  using namespace boost::archive::iterators;
  using Letters = base64_from_binary<transform_width<std::string::const_iterator, 6, 8>>;
  std::string letters(Letters(bytes.begin()), Letters(bytes.end()));
  return letters.append((3 - bytes.size() % 3) % 3, '=');
}

JsonTree pictures_data(const RunRecord& run, const PictureRequest& wanted,
                       std::vector<Finding>& findings) {
  JsonTree pictures = JsonTree::array();
  if (wanted.count == 0) return pictures;
  try {
    for (const Preview& each :
         previews_of(run.folder, wanted.count, wanted.width, wanted.height, wanted.threads))
      pictures.push_back({{"time", each.time}, {"jpeg", in_base64(each.jpeg)}});
  } catch (const Failure& failure) {
    findings.push_back({Finding::Severity::note, "The pictures cannot be made", failure.what(),
                        "They need the run's frames, whole. The curves do not."});
  }
  return pictures;
}

}  // namespace

JsonTree page_data_of(const Finding& finding) {
  constexpr std::array severities{"error", "warning", "note"};
  return {{"weight", severities.at(static_cast<std::size_t>(finding.severity))},
          {"title", finding.title},
          {"text", finding.text},
          {"advice", finding.advice}};
}

JsonTree page_data_of(const RunRecord& run, const PageDetail& detail) {
  std::vector<Finding> findings = findings_of(run);
  JsonTree data{{"summary", summary_data(run.summary)},
                {"step", run.scene.step},
                {"tolerance", run.scene.tolerance},
                {"iterations", run.scene.iterations},
                {"min_radius", run.min_radius()},
                {"steps", series_data(run.steps, detail.has_points)},
                {"families", families_data(run, detail.has_points)},
                {"findings", JsonTree::array()}};
  data["pictures"] = pictures_data(run, detail.pictures, findings);
  for (const Finding& finding : findings) data["findings"].push_back(page_data_of(finding));
  return data;
}

}  // namespace scree
