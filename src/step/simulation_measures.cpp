// The measurements of a Simulation between its steps: grains and contacts, asleep or not.
#include "src/step/simulation.hpp"
#include "src/step/sleep/near_cells.hpp"
#include "src/step/touching.hpp"

namespace scree {

HostGrains Simulation::own_grains() const {
  if (!sleep_.is_any() && !cell_.is_on()) return {context_.device, bodies_.grains()};
  std::vector<Grain> grains = bodies_.grains().grains.download();
  for (const CellReport& cell : report_.cell) {
    for (Grain& grain : grains) grain.velocity += cell.flow_at(grain.position);
  }
  grains.reserve(grains.size() + sleep_.dormant().count());
  for (const auto& [cell, dormant] : sleep_.dormant().by_cell())
    grains.insert(grains.end(), dormant.grains.begin(), dormant.grains.end());
  return HostGrains(std::move(grains));
}

std::unique_ptr<AllContacts> Simulation::find_all_contacts(
    const std::function<bool(Index)>& is_wanted, bool of_sleepers) const {
  Migrants grains;
  finder_.copy_out(bodies_.grains()).visit_each([&](const Grain& grain, auto cached_impulses) {
    const Index cell = sleep_.state().grid.cell_of(grain.position);
    if (of_sleepers && !grain.is_asleep()) return;
    if (cell == no_index || is_wanted(cell)) grains.add(grain, cached_impulses);
  });
  for (const auto& [cell, dormant] : sleep_.dormant().by_cell()) {
    if (is_wanted(cell)) grains.add(dormant);
  }
  return std::make_unique<AllContacts>(context_, model_, interactions_, bodies_.named(), finder_,
                                       std::move(grains), of_sleepers ? 1 : impulse_kick_);
}

void Simulation::map_walls(const Solution& solution) {
  if (!std::exchange(are_sleepers_mapped_, true)) {
    std::unique_ptr<AllContacts> supported;
    if (sleep_.is_any()) {
      std::vector<bool> has_support(sleep_.state().cells.size());
      for (const SupportLoad& each : sleep_.state().supports) has_support[each.cell] = true;
      // Detect with a fixed step. A resumed run does this in another step, and must get the same
      // points.
      interactions_.set_step(model_.longest_step, model_.longest_step);
      supported = find_all_contacts([&](Index cell) { return has_support[cell]; }, true);
      interactions_.set_step(clock_.step(), clock_.kick());
    }
    wall_maps_.set_sleepers(supported.get());
  }
  wall_maps_.add_step(interactions_.on_device(), solver_, finder_.view(), solution.increments,
                      sleep_.state());
}

ContactState Simulation::all_contacts() const {
  if (!sleep_.is_any()) return {bodies_.grains(), neighbours_, finder_};
  if (!all_contacts_) all_contacts_ = find_all_contacts([](Index /*cell*/) { return true; });
  return all_contacts_->state();
}

std::vector<TouchingPair> Simulation::own_touching_pairs() const {
  const ContactState all = all_contacts();
  return touching_pairs(context_.device, model_, bodies_.named(), all.list.rows(),
                        all.finder.view());
}

std::vector<ForceLink> Simulation::own_force_links() const {
  const ContactState all = all_contacts();
  return force_links(context_.device, model_, interactions_.on_host(), bodies_.named(),
                     all.list.rows(), all.finder.view(), solver_.impacts().list(), to_newtons());
}

std::vector<LoadedPair> Simulation::own_loaded_pairs() const {
  const ContactState all = all_contacts();
  return loaded_pairs(context_.device, model_, bodies_.named(), all.list.rows(), all.finder.view(),
                      solver_.impacts().list(), to_newtons());
}

std::vector<float> Simulation::own_normal_forces() const {
  const ContactState all = all_contacts();
  return normal_forces(context_, to_newtons(), all.store.size(), all.finder);
}

Averages Simulation::averages_of(const ContactState& contacts) const {
  return {context_,
          model_.mass_unit,
          to_newtons(),
          interactions_.on_device(),
          contacts.store,
          contacts.finder,
          solver_.impacts().list().read(),
          cell_.report()};
}

Averages Simulation::measure() const { return averages_of(all_contacts()); }

MeshPenetrations Simulation::measure_mesh_penetrations() const {
  const auto has_free_mesh = [](const BodyTable& body) {
    return std::ranges::any_of(body.shapes,
                               [](const BodyShape& part) { return part.shape.is_free; });
  };
  if (std::ranges::none_of(model_.scene.bodies, has_free_mesh)) return {};
  return context_.ranks.reduce(find_mesh_penetrations(model_, interactions_, bodies_.named(),
                                                      own_grains().all(), own_touching_pairs()));
}

void Simulation::measure_probes() {
  if (report_.probes.empty()) return;
  // Probes are read often, so find the contacts of only the sleepers around them.
  std::unique_ptr<AllContacts> near;
  if (sleep_.is_any()) {
    const std::vector<bool> is_near = cells_near_probes(model_, sleep_.state().grid);
    near = find_all_contacts([&](Index cell) { return is_near[cell]; });
  }
  const Averages averages = near ? averages_of(near->state()) : measure();
  for (std::size_t i = 0; i < report_.probes.size(); ++i) {
    report_.probes[i] = averages.in(cut_to_periods(model_.scene.probes[i].region, periodicity()));
  }
}

}  // namespace scree
