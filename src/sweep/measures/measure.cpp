#include "src/sweep/measures/measure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "src/results/child_process.hpp"
#include "src/scene/formulas/functions.hpp"
#include "src/scene/formulas/syntax.hpp"
#include "src/sweep/measures/arithmetic.hpp"
#include "src/sweep/measures/repose.hpp"

namespace scree {

std::string_view call_function_py();  // the build embeds it

namespace {

constexpr std::string_view repose_name = "repose_degrees";

[[noreturn]] void refuse_term(std::string_view name, const std::string& place) {
  std::string advice =
      "write last.COLUMN, mean.COLUMN, slope.COLUMN, lowest.COLUMN, "
      "highest.COLUMN, repose_degrees or FILE.py:FUNCTION";
  if (!series_prefix_of(name).empty() || std::ranges::count(step_columns, name) > 0)
    advice = fmt::format("say which of its values, as in last.{0} or mean.{0}", excerpt(name));
  throw InputError(place, fmt::format("{} is not a measure; {}", cite(name), advice));
}

}  // namespace

template <class Write>
std::string RunMeasure::written_with(const Write& write) const {
  std::string formula;
  for (const Term& term : terms_) {
    const auto* arithmetic = std::get_if<std::string>(&term);
    formula += arithmetic != nullptr ? *arithmetic : fmt::format("({})", write(term));
  }
  return formula;
}

RunMeasure::RunMeasure(std::string_view text, std::string_view option)
    : text_(trimmed(text)), place_(fmt::format("{} {}", option, excerpt(text_))) {
  constexpr std::string_view suffix = ".py";
  if (const std::size_t at = text_.rfind(".py:"); at != std::string::npos) {
    const std::size_t colon = at + suffix.size();
    terms_.emplace_back(PythonFunction{text_.substr(0, colon), text_.substr(colon + 1)});
    return;
  }
  split_formula();
  require_arithmetic(written_with([](const Term&) { return "t"; }), place_);
  if (terms_.size() == 1) throw InputError(place_, "this reads nothing from a run");
}

void RunMeasure::split_formula() {
  std::string_view rest = text_;
  std::string arithmetic;
  for (Words names = names_in(rest); !names.empty(); names = names_in(rest)) {
    const std::string_view name = names.front();
    const auto start = static_cast<std::size_t>(name.data() - rest.data());
    arithmetic += rest.substr(0, start);
    rest.remove_prefix(start);
    if (name == "pi" || std::ranges::count(function_names(), name) > 0) {
      arithmetic += name;
      rest.remove_prefix(name.size());
      continue;
    }
    terms_.emplace_back(std::exchange(arithmetic, ""));
    if (ColumnStatistic::begins(name)) {
      terms_.emplace_back(ColumnStatistic(rest, place_));
    } else {
      if (name != repose_name) refuse_term(name, place_);
      terms_.emplace_back(Repose{});
      rest.remove_prefix(name.size());
    }
  }
  terms_.emplace_back(arithmetic + std::string(rest));
}

void RunMeasure::require_in(const Scene& scene) const {
  for (const Term& term : terms_) {
    if (const auto* statistic = std::get_if<ColumnStatistic>(&term)) statistic->require_in(scene);
    if (const auto* function = std::get_if<PythonFunction>(&term)) call(*function);
    if (!std::holds_alternative<Repose>(term)) continue;
    if (scene.grains.empty()) throw InputError(place_, "the scene has no grains");
    if (!(std::hypot(scene.gravity.x, scene.gravity.y) < -1e-3 * scene.gravity.z))
      throw InputError(place_, "an angle of repose needs gravity along -z");
  }
}

bool RunMeasure::is_newer_than(const std::filesystem::path& file) const {
  const auto* function = std::get_if<PythonFunction>(&terms_.front());
  std::error_code missing;
  return function != nullptr && std::filesystem::last_write_time(function->file, missing) >=
                                    std::filesystem::last_write_time(file, missing);
}

double RunMeasure::call(const PythonFunction& function, const std::filesystem::path& folder) const {
  std::vector<std::string> words{"python3",     "-B",         "-c", std::string(call_function_py()),
                                 function.file, function.name};
  if (!folder.empty()) words.push_back(folder.string());
  const std::optional<ChildOutcome> python = run_child(words);
  if (!python) throw InputError(place_, "there is no python3 on the PATH");
  if (!python->has_succeeded) throw InputError(place_, python->last_line);
  char* end = nullptr;
  const double value = std::strtod(python->last_line.c_str(), &end);
  if (*end != '\0') throw InputError(place_, "the function did not return");
  return value;
}

double RunMeasure::value_of(const Term& term, const std::filesystem::path& folder) const {
  double value = 0;
  if (const auto* statistic = std::get_if<ColumnStatistic>(&term)) {
    value = statistic->of(folder);
  } else if (const auto* function = std::get_if<PythonFunction>(&term)) {
    value = call(*function, folder);
  } else {
    value = final_angle_of_repose(folder);
  }
  if (!std::isfinite(value))
    throw InputError(place_, fmt::format("it gives {}, not a finite number", std::fabs(value)));
  return value;
}

double RunMeasure::of(const std::filesystem::path& folder) const {
  const auto value = [&](const Term& term) { return value_of(term, folder); };
  return terms_.size() == 1 ? value(terms_[0]) : evaluate_arithmetic(written_with(value), place_);
}

}  // namespace scree
