#include "src/step/sweep_monitor.hpp"

#include <algorithm>

#include "kernels/solve/envelope_check.hpp"

namespace scree {

SweepMonitor::SweepMonitor(Device& device, const NamedBodies& named,
                           std::span<ContactSet* const> contacts)
    : device_(device),
      named_(named),
      contacts_(contacts),
      bits_(Array<std::uint32_t>::zeros(device, 3)) {}

void SweepMonitor::start(const MonitorRequest& request, Span<const Row> rows) {
  request_ = request;
  if (request.of_load) {
    for (const ContactSet* set : contacts_) set->raise_load(bits_.write().part(load_place, 1));
  }
  if (request.input != nullptr) {
    const SolverBodies& bodies = request.input->bodies;
    for_each(
        device_, bodies.spheres.size,
        FindEnvelopeExits{{request.input->rules, bodies.spheres, rows, request.restitution->jumps},
                          request.input->layers,
                          bits_.write().part(envelope_exit_place, 1)});
    named_rows_.start(device_, rows.part(bodies.spheres.size, bodies.named.size));
  }
  bits_on_host_.start(device_, bits_.read());
}

void SweepMonitor::add_to(Reduction& reduction, std::span<const Index> own_bodies) {
  const std::span<const std::uint32_t> bits = bits_on_host_.all();
  squared_residual_ = bits_as<float>(bits[residual_place]);
  load_ = bits_as<float>(bits[load_place]);
  envelope_exits_ = bits[envelope_exit_place] != 0 || has_named_left_envelope(own_bodies) ? 1 : 0;
  reduction.max(squared_residual_);
  reduction.max(load_);
  reduction.max(envelope_exits_);
}

bool SweepMonitor::has_named_left_envelope(std::span<const Index> own_bodies) const {
  if (request_.input == nullptr) return false;
  return std::ranges::any_of(own_bodies, [&](Index body) {
    const Row& row = named_rows_.all()[body];
    const Screw by_impacts = named_.on_host().bodies[body].mobility.response(
        request_.restitution->on_named[body].mean());
    return named_.all()[body].has_left_envelope(
        request_.input->rules, Screw{to_double(row.linear), to_double(row.spin)} + by_impacts);
  });
}

}  // namespace scree
