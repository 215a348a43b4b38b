// Options that several commands take.
#pragma once

#include "src/program/commands.hpp"
#include "src/report/page.hpp"

namespace scree {

/// The scene, and --set.
void add_scene_options(CLI::App& command, Options& options);

/// --device, --threads and --transport.
void add_device_options(CLI::App& command, Options& options);

/// --resume, --overwrite, --wall-time and --quiet.
void add_run_options(CLI::App& command, Options& options);

/// --ranks-per-case.
void add_group_option(CLI::App& command, std::optional<int>& ranks_per_case);

/// --pictures.
void add_picture_option(CLI::App& command, ReportChoices& choices);

}  // namespace scree
