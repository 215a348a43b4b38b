// sweep.csv: one row for each case.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/report/run_record.hpp"
#include "src/scene/wording.hpp"
#include "src/sweep/case_folder.hpp"
#include "src/sweep/plan.hpp"

namespace scree {

/// Escapes a CSV cell, so that a spreadsheet shows it as this text and does not take it for a
/// formula.
std::string text_cell(std::string_view text);

class SweepTable {
 public:
  explicit SweepTable(SweepRequest request) : request_(std::move(request)) {}

  /// `run` is null if the case has no results that can be read.
  void add(int number, const CaseOutcome& outcome, const MeasuredValues& measured,
           const RunRecord* run);

  [[nodiscard]] std::string csv() const;

 private:
  void put(const std::string& column, std::string cell);
  void put(const std::string& column, double number);
  void put_last_row(const std::string& prefix, const ThinSeries& series, const Words& columns);

  SweepRequest request_;
  /// The cases need not have the same bodies, so a column may first appear in any row.
  std::vector<std::string> columns_;
  std::map<std::string, std::size_t> places_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace scree
