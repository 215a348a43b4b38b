// steps.csv, cell.csv, and the series of named bodies, joints, sinks, meters, bonds and probes,
// which grow by a row at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "comm/communicator.hpp"
#include "src/results/bookmark.hpp"
#include "src/results/schedule.hpp"
#include "src/scene/scene.hpp"
#include "src/step/report.hpp"

namespace scree {

/// A kind of scene table, such as bodies or joints, of which each has a series FOLDER/NAME.csv.
struct SeriesKind {
  /// Appends the values that follow `t` in the row of one of the scene's tables.
  using Read = void (*)(const StepReport&, const RowSums&, Index, std::vector<double>&);

  struct Source {
    std::string name;
    Index index;               ///< among the scene's tables of its kind
    std::string more_columns;  ///< this table's extra columns, each after a comma
  };

  std::string folder;
  std::string header;  ///< the columns that all series of this kind have
  Read read;
  std::vector<Source> sources;  ///< the tables that are recorded

  /// Whether a file has the header of this kind of series, from any scene.
  [[nodiscard]] bool is_header_of(const std::filesystem::path& file) const;
};

std::vector<SeriesKind> series_kinds(const Scene& scene);

/// Writes all CSV series of a run, appending to files that exist. The root rank buffers the rows
/// and opens one file at a time, however many series there are. The members are collective, but
/// only a flush communicates.
class Series {
 public:
  Series(const Scene& scene, const std::filesystem::path& folder, const Bookmark& bookmark,
         const Communicator& ranks);

  [[nodiscard]] bool is_due(const StepReport& report, bool last) const {
    return report.step > 0 && schedule_.is_due(report, last);
  }
  /// Call this once for each step.
  void record(const StepReport& report, bool last);
  void flush(bool durably = false);
  void mark(Bookmark& bookmark) const;

 private:
  struct Table {
    Table(const std::filesystem::path& folder, std::string file, const std::string& header,
          SeriesKind::Read reader, Index source);
    void flush(bool durably);

    std::string name;
    std::filesystem::path path;
    SeriesKind::Read read;
    Index index;
    std::size_t width;  ///< the number of columns after `t`
    std::string pending;
    std::uint64_t written = 0;
  };

  void add_rows(const StepReport& report);

  std::filesystem::path folder_;
  Schedule schedule_;
  Communicator ranks_;
  std::size_t rows_between_flushes_;
  std::vector<Table> tables_;  ///< on the root: steps.csv, and then the others
  RowSums sums_;
  std::uint64_t last_step_ = 0;
  std::size_t pending_rows_ = 0;  ///< in each table
  bool has_failed_ = false;
};

}  // namespace scree
