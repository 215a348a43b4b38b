#include "src/setup/start.hpp"

namespace scree {

std::vector<double> starting_readings(const Scene& scene) {
  std::vector<double> readings(step_columns.size());
  const auto append = [&](const Vec3d& a) { readings.insert(readings.end(), {a.x, a.y, a.z}); };
  for (const BodyTable& body : scene.bodies) {
    const std::size_t end = readings.size() + body_columns.size();
    const Pose pose = body.saved_pose.value_or(body.pose);
    append(pose.position);
    readings.push_back(pose.orientation.w);
    append(pose.orientation.v);
    append(body.velocity);
    append(body.angular_velocity);
    readings.resize(end);
  }
  const std::size_t by_table = scene.columns_by_table().size();
  readings.resize(readings.size() + scene.sinks.size() * (sink_columns.size() + by_table) +
                  scene.probes.size() * (probe_columns.size() + by_table) +
                  scene.joints.size() * joint_columns.size() +
                  scene.meters.size() * meter_columns.size() +
                  scene.bonds.size() * bond_columns.size());
  if (scene.cell) {
    append(scene.periodicity.period());
    readings.resize(readings.size() + cell_columns.size() - 3);
  }
  return readings;
}

Screw starting_offset(const Motion& motion, Readings readings) {
  const auto value = [&](const std::optional<Formula>& offset) {
    return offset ? (*offset)(readings) : 0.0;
  };
  return {{value(motion.offset[0]), value(motion.offset[1]), value(motion.offset[2])},
          motion.axis * value(motion.angle)};
}

Pose starting_pose(const BodyTable& body, Readings readings) {
  if (!body.motion) return body.pose;
  const Screw offset = starting_offset(*body.motion, readings);
  return {body.pose.position + offset.linear, turned(body.pose.orientation, offset.angular)};
}

}  // namespace scree
