// Flattens a report into the columns of the series. Formulas read it in the same form.
#pragma once

#include <vector>

#include "src/scene/formula.hpp"
#include "src/step/report.hpp"

namespace scree {

/// Each overload appends its values in the order of the columns in src/scene/formula.hpp.
inline void append_readings(std::vector<double>& values, const Vec3d& vector) {
  values.insert(values.end(), {vector.x, vector.y, vector.z});
}

inline void append_readings(std::vector<double>& values, const BodyReport& body) {
  append_readings(values, body.pose.position);
  values.push_back(body.pose.orientation.w);
  for (const Vec3d& vector :
       {body.pose.orientation.v, body.velocity, body.angular_velocity, body.force, body.torque}) {
    append_readings(values, vector);
  }
}

inline void append_readings(std::vector<double>& values, const JointReport& joint) {
  append_readings(values, joint.force);
  append_readings(values, joint.torque);
  values.insert(values.end(), {joint.error, joint.position, joint.speed, joint.effort});
}

inline void append_readings(std::vector<double>& values, const Amount& amount) {
  values.insert(values.end(), {amount.count, amount.mass});
}

inline void append_readings(std::vector<double>& values, const SinkReport& sink) {
  values.insert(values.end(), {static_cast<double>(sink.count), sink.mass});
  for (const Amount& amount : sink.by_table) append_readings(values, amount);
}

inline void append_readings(std::vector<double>& values, const Means& probe) {
  values.insert(values.end(), {probe.grains, probe.solid_fraction, probe.coordination_number});
  append_readings(values, probe.velocity);
  values.push_back(probe.pressure());
  append_readings(values, probe.normal_stress);
  append_readings(values, probe.shear_stress);
  for (const Amount& amount : probe.by_table) append_readings(values, amount);
}

inline void append_readings(std::vector<double>& values, const BondReport& bonds) {
  values.insert(values.end(),
                {static_cast<double>(bonds.intact), static_cast<double>(bonds.broken)});
}

inline void append_readings(std::vector<double>& values, const CellReport& cell) {
  append_readings(values, cell.shape.edges.diagonal);
  values.insert(values.end(), {cell.solid_fraction, cell.coordination_number});
  append_readings(values, cell.stress.diagonal);
  append_readings(values, cell.stress.above);
}

/// The columns of steps.csv after `t`.
inline void append_readings(std::vector<double>& values, const StepReport& report) {
  const auto count = [](std::uint64_t value) { return static_cast<double>(value); };
  values.insert(values.end(),
                {count(report.bodies), count(report.contacts), count(report.iterations),
                 report.residual, report.max_overlap, report.kinetic_energy});
}

inline std::vector<double> readings_of(const StepReport& report) {
  std::vector<double> values{report.time};
  values.reserve(step_columns.size() + body_columns.size() * report.named.size() +
                 sink_columns.size() * report.sinks.size() +
                 probe_columns.size() * report.probes.size() +
                 joint_columns.size() * report.joints.size());
  append_readings(values, report);
  for (const BodyReport& body : report.named) append_readings(values, body);
  for (const SinkReport& sink : report.sinks) append_readings(values, sink);
  for (const Means& probe : report.probes) append_readings(values, probe);
  for (const JointReport& joint : report.joints) append_readings(values, joint);
  for (const Amount& meter : report.meters) append_readings(values, meter);
  for (const BondReport& bonds : report.bonds) append_readings(values, bonds);
  for (const CellReport& cell : report.cell) append_readings(values, cell);
  return values;
}

}  // namespace scree
