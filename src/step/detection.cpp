#include "src/step/detection.hpp"

#include <algorithm>

#include "kernels/detect/shared_pairs.hpp"
#include "kernels/failure.hpp"
#include "kernels/general/search.hpp"
#include "src/setup/memory.hpp"
#include "src/step/ghost_exchange.hpp"
#include "src/step/named_pairs.hpp"

namespace scree {
namespace {

std::uint64_t most_contacts(const Workplace& workplace) {
  constexpr std::uint64_t bytes_per_contact = 100;
  constexpr std::uint64_t most_indices = std::uint64_t{1} << 30U;
  const std::uint64_t bytes = workplace.device.is_gpu()
                                  ? workplace.device.free_gpu_bytes()
                                  : available_memory_each(workplace.ranks.local_size());
  return std::min(bytes / bytes_per_contact, most_indices);
}

}  // namespace

Detector::Detector(const Workplace& workplace, const Model& model)
    : workplace_(workplace),
      model_(model),
      most_contacts_(most_contacts(workplace)),
      narrow_phase_(workplace.device) {}

Detection Detector::detect(const Interactions& interactions, const GrainStore& store,
                           const NamedBodies& named, Halo& halo) const {
  Device& device = workplace_.device;
  const Rules rules = interactions.on_device();
  const NamedPairs named_pairs = find_named_pairs(interactions, named);
  const std::vector<TouchPair> shared_pairs =
      find_shared_pairs(interactions.on_host(), named.on_host(), named_pairs.plain);
  // A lone rank has no messages to hide, and sweeps everything in one go.
  const Zone zone = workplace_.ranks.size() > 1 ? Zone::interior : Zone::border;
  Bins bins = bin_with_ghosts(rules, store, halo);
  Array<Quaternion> orientations;
  if (rules.parts.size > 0) {
    orientations = list_orientations(device, bins.members, store.grains);
    workplace_.exchanging([&] { halo.exchange(orientations); });
  }
  std::optional<Contacts> own =
      find_contacts(device, rules, bins, named.on_device(), shared_pairs, zone, most_contacts_);
  if (own) own->orientations = std::move(orientations);
  if (own && rules.has_general_contacts &&
      !add_general(interactions, named, named_pairs.general, bins.grid, *own))
    own.reset();
  bins = {};
  Detection found = agree(std::move(own), store.size());
  find_crowdings(device, found.contacts);
  found.duties = share_out(named.mechanisms(), found.contacts);
  if (workplace_.ranks.size() == 1 && halo.ghost_count() == 0) return found;

  Contacts& contacts = found.contacts;
  put_on_border(device, halo.sent(), contacts.zones);
  workplace_.exchanging([&] { halo.exchange(contacts.crowdings); });
  return found;
}

Duties Detector::share_out(const Mechanisms& mechanisms, Contacts& contacts) const {
  if (mechanisms.all().empty()) return {};
  std::vector<Index> degrees = contacts.shared_degrees.download();
  const std::vector<std::uint64_t> claims = mechanisms.claims(degrees);
  std::vector<std::uint64_t> sums = claims;
  sums.insert(sums.end(), degrees.begin(), degrees.end());
  workplace_.exchanging([&] { workplace_.ranks.sum(sums); });
  std::copy(sums.begin() + std::ssize(claims), sums.end(), degrees.begin());
  contacts.shared_degrees.upload(0, degrees);
  return mechanisms.duties(claims, sums);
}

bool Detector::add_general(const Interactions& interactions, const NamedBodies& named,
                           const std::vector<Pair>& named_pairs, const Grid& grid,
                           Contacts& contacts) const {
  constexpr std::uint64_t plain_contacts_in_the_room_of_one = 4;
  const std::vector<GeneralContact> among_named = find_named_contacts(
      interactions.on_host(), named.on_host(), named_pairs, contacts.sphere_count());
  count_degrees(interactions.on_host(), named.on_host(), among_named, contacts);
  return add_general_contacts(workplace_.device, narrow_phase_, interactions.on_device(), grid,
                              named.on_device(), among_named,
                              most_contacts_ / plain_contacts_in_the_room_of_one, contacts);
}

Bins Detector::bin_with_ghosts(const Rules& rules, const GrainStore& store, Halo& halo) const {
  Device& device = workplace_.device;
  Array<Sphere> spheres(device, store.size());
  Array<BodyId> ids(device, store.size());
  for_each(device, store.size(),
           MakeSpheres{rules, store.grains.read(), spheres.write(), ids.write()});

  std::vector<std::uint64_t> reaches = count_reaches(device, rules, spheres);
  workplace_.exchanging([&] { workplace_.ranks.sum(reaches); });
  const Levels levels = choose_levels(rules, reaches);
  std::vector<Box> bounds = reach_bounds(device, levels, spheres);
  const std::vector<Box> everywhere =
      exchange_ghosts(workplace_, rules, bounds, spheres, ids, halo);
  if (halo.ghost_count() > 0) bounds = reach_bounds(device, levels, spheres);

  Bins bins = sort_into_bins(device, rules.periodicity, levels,
                             choose_frame(levels, everywhere, model_.origin), bounds, spheres, ids,
                             store.size());
  halo.renumber(bins.places);
  return bins;
}

Detection Detector::agree(std::optional<Contacts> contacts, Index grain_count) const {
  struct Findings {
    bool fits;
    std::uint64_t count;
    double max_overlap;
    std::uint64_t work;
  };
  const Findings here = contacts ? Findings{true, contacts->counted, contacts->max_overlap,
                                            grain_count + contacts->size()}
                                 : Findings{};
  Detection found;
  for (const Findings& there :
       workplace_.exchanging([&] { return workplace_.ranks.all_gather(here); })) {
    if (!there.fits) {
      throw RunError(
          "there are more contacts than memory can hold: either many grains lie on top of each "
          "other, or they move many diameters in one time.step");
    }
    found.total += there.count;
    found.max_overlap = max(found.max_overlap, there.max_overlap);
    found.most_work = max(found.most_work, static_cast<double>(there.work));
    found.mean_work += static_cast<double>(there.work);
  }
  found.mean_work /= workplace_.ranks.size();
  found.contacts = std::move(*contacts);
  return found;
}

}  // namespace scree
