#include "src/report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/results/warning_cap.hpp"

// Unknown values are NaN, so each test below is written to give no finding for a NaN.
namespace scree {
namespace {

using Findings = std::vector<Finding>;
using enum Finding::Severity;

// These two thresholds are fractions of the smallest radius.
constexpr double large_overlap = 0.05;
constexpr double large_joint_error = 0.01;
/// The threshold for a joint's error, in metres, if no body has a shape that gives a radius.
constexpr double large_bare_joint_error = 1e-3;

constexpr double large_imbalance = 1.3;
/// The fraction of the wall-clock time above which exchange or output is reported as slow.
constexpr double large_share_of_time = 0.4;
/// In seconds. The timings of a shorter run say little, and there is little time to be saved.
constexpr double long_run = 10;

std::string counted(double count, const char* one, const char* many) {
  return count == 1 ? fmt::format("1 {}", one) : fmt::format("{:.0f} {}", count, many);
}

CurvePoint peak_of(const ThinSeries& series, std::string_view column) {
  const auto found = series.curves.find(column);
  if (found == series.curves.end() || found->second.empty()) return {not_known, not_known};
  return *std::ranges::max_element(found->second, {}, &CurvePoint::value);
}

void find_status(const RunRecord& run, Findings& findings) {
  const RunSummary& summary = run.summary;
  const std::string reached =
      fmt::format("t = {:g} s{}", summary["time"],
                  std::isnan(run.scene.end) ? "" : fmt::format(" of {:g} s", run.scene.end));
  if (summary.status == "failed") {
    findings.push_back(
        finding_of_failure(fmt::format("It had reached {}, when: {}", reached, summary.error)));
  } else if (summary.status == "stopped") {
    findings.push_back({warning, "The run was stopped before its end",
                        fmt::format("It was asked to stop, and has a checkpoint at {}.", reached),
                        "Give the same command again, with --resume."});
  } else if (summary.status == "running") {
    findings.push_back(
        {warning, "The run has not ended",
         fmt::format("It is still running, or was killed. It last wrote its summary at {}, {} "
                     "before this report.",
                     reached,
                     counted(std::floor(std::max(summary.age, 0.0) / 60), "minute", "minutes")),
         "Make the report again later. If the job is gone, --resume goes on from the last "
         "checkpoint."});
  }
}

void find_convergence(const RunRecord& run, Findings& findings) {
  const double unconverged = run.summary["unconverged_steps"];
  const double steps = run.summary["steps"];
  const bool chose_sweeps = run.scene.mistake.empty() && std::isnan(run.scene.iterations);
  if (unconverged > 0 && chose_sweeps) {
    findings.push_back({warning, "The loads were too great to solve",
                        counted(unconverged, "solve", "solves") + " gave up.",
                        "See whether a prescribed motion leaves the bodies no room."});
  } else if (unconverged > 0 && run.scene.tolerance != 0) {  // a tolerance of 0 asks for all sweeps
    std::string text = fmt::format(
        "{:.0f} of {:.0f} steps used all their sweeps without reaching "
        "solver.tolerance.",
        unconverged, steps);
    if (const CurvePoint worst = peak_of(run.steps, "residual");
        worst.value > run.scene.tolerance) {
      text += fmt::format(
          " The largest residual on record is {:.2g} m/s at t = {:g} s, where the "
          "tolerance is {:.2g} m/s.",
          worst.value, worst.time, run.scene.tolerance);
    }
    findings.push_back(
        {unconverged > 0.01 * steps ? warning : note, "Some steps did not converge", text,
         "Their error shows as overlap, and in the forces. Raise solver.iterations or "
         "shorten time.step until the results that matter to you stop changing."});
  }
  if (const double retries = run.summary["divergence_retries"]; retries > 0) {
    findings.push_back({note, "The solver diverged, and began again",
                        counted(retries, "solve was", "solves were") + " redone with a smaller ω.",
                        "That costs only time. If it is common, lower solver.omega."});
  }
}

void find_inelastic_overlap(const RunRecord& run, Findings& findings) {
  const double share = run.summary["worst_overlap"] / run.min_radius();
  if (!(share > large_overlap)) return;
  findings.push_back(
      {warning, "Bodies overlap deeply",
       fmt::format("An overlap passes what its force explains by {:.0f}% of the smallest radius.",
                   100 * share),
       "See whether a prescribed motion jumps, or leaves the grains no room."});
}

void find_overlap(const RunRecord& run, Findings& findings) {
  if (run.scene.is_elastic) return find_inelastic_overlap(run, findings);
  const CurvePoint last{run.summary["time"], run.summary["max_overlap"]};
  CurvePoint worst = peak_of(run.steps, "max_overlap");
  if (!(worst.value >= last.value) && !std::isnan(last.value)) worst = last;
  const double radius = run.min_radius();
  if (!(worst.value > large_overlap * radius)) return;
  const bool is_from_the_start =
      run.steps.rows > 1 && worst.time == run.steps.curves.at("max_overlap").front().time;
  findings.push_back(
      {warning, is_from_the_start ? "Bodies overlap at the start" : "Bodies overlap deeply",
       fmt::format("The overlap reaches {:.2g} m at t = {:g} s, which is {:.0f}% of the smallest "
                   "radius. At the end it is {:.1f}%.",
                   worst.value, worst.time, 100 * worst.value / radius, 100 * last.value / radius),
       is_from_the_start
           ? "They are eased apart without gaining speed. scree check names the worst pair."
           : "Rigid bodies should not. Leave out time.step and solver.iterations, and see "
             "whether a prescribed motion leaves the grains no room."});
}

void find_joint_error(const RunRecord& run, Findings& findings) {
  const double gap = run.summary["max_joint_error"];
  const double allowed =
      std::isnan(run.min_radius()) ? large_bare_joint_error : large_joint_error * run.min_radius();
  if (!(gap > allowed)) return;
  std::string text = fmt::format("A joint was {:.2g} m from holding.", gap);
  for (const ThinSeries& joint : run.families.at("joint").series) {
    const CurvePoint worst = peak_of(joint, "error");
    if (worst.value != gap) continue;
    text = fmt::format("joint.{} was {:.2g} m from holding, at t = {:g} s.", joint.name, gap,
                       worst.time);
    break;
  }
  findings.push_back(
      {warning, "A joint does not hold well", text,
       "If the error comes and goes with the motion, shorten time.step. If it stays, "
       "joints or prescribed motions contradict each other."});
}

void find_strays(const RunRecord& run, Findings& findings) {
  if (const double fallen = run.summary["fallen"]; fallen > 0) {
    findings.push_back(
        {warning, "Bodies have fallen out of the world",
         counted(fallen, "body is", "bodies are") +
             " below every wall, and falling. That counts in the kinetic energy, and "
             "slows the run.",
         "Make the walls higher or close their gaps, or catch what falls in a sink."});
  }
  if (const double waiting = run.summary["waiting"]; waiting > 0) {
    findings.push_back({warning, "Grains are waiting to be poured",
                        counted(waiting, "grain has", "grains have") +
                            " found no room in an inlet, so the pour is behind its rate.",
                        "A larger region, or a starting velocity, lets more through."});
  }
}

void find_waste(const RunRecord& run, Findings& findings) {
  const RunSummary& summary = run.summary;
  if (summary["imbalance"] > large_imbalance) {
    findings.push_back(
        {note, "The ranks have uneven work",
         fmt::format(
             "At the end the busiest has {:.2f} times the mean, and the others wait for it. "
             "The results are the same.",
             summary["imbalance"]),
         run.scene.rebalances ? "Use fewer ranks, or lower parallel.max_imbalance."
                              : "Set parallel.max_imbalance to 1.1, so that space is cut anew."});
  }
  const double total = summary.seconds_of("total");
  const auto find_phase = [&](const char* phase, const char* title, const char* advice) {
    const double share = summary.seconds_of(phase) / total;
    if (!(total > long_run && share > large_share_of_time)) return;
    findings.push_back({note, title,
                        fmt::format("It takes up to {:.0f}% of a rank's time.", 100 * share),
                        advice});
  };
  find_phase("exchange", "Exchange between ranks is slow",
             "Fewer ranks may be as fast. scree doctor shows whether ranks share cores.");
  find_phase("output", "Writing results is slow",
             "Lengthen the intervals of [output], or set record = false on bodies and joints.");
}

void find_gaps(const RunRecord& run, Findings& findings) {
  for (const std::string& text : capped_warnings(run.scene.warnings)) {
    findings.push_back({warning, "The scene may not say what you mean", text,
                        "scree check gives this with its line in your own file."});
  }
  if (!run.scene.mistake.empty()) {
    findings.push_back({note, "The run's scene cannot be read here", run.scene.mistake,
                        "The curves are whole, but the scene's own warnings are missing."});
  }
  if (!run.steps.is_finite) {
    findings.push_back({warning, "Some numbers are not finite",
                        "steps.csv holds nan or inf, which the charts leave out.",
                        "Look at the last rows before them for the cause."});
  }
  if (run.steps.rows == 0 && run.summary["steps"] > 0) {
    findings.push_back({note, "There are no curves", "The run has written no row of steps.csv.",
                        "Give output.series_interval a value above 0, and below the run's time."});
  }
}

}  // namespace

Finding finding_of_failure(const std::string& cause) {
  return {error, "The run failed", cause,
          "Mend the cause, and run it again. If the machine was at fault, --resume goes on from "
          "the last checkpoint."};
}

std::vector<Finding> findings_of(const RunRecord& run) {
  Findings findings;
  for (const auto find : {find_status, find_strays, find_overlap, find_joint_error,
                          find_convergence, find_gaps, find_waste}) {
    find(run, findings);
  }
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

}  // namespace scree
