#include "src/step/impulse_memory.hpp"

#include <algorithm>

#include "kernels/solve/warm_start.hpp"

namespace scree {
namespace {

std::pair<BodyId, BodyId> key_of(const NamedImpulse& each) { return {each.key_a, each.key_b}; }

/// Of several with one key, the first stays.
std::vector<NamedImpulse> sorted_by_key(std::vector<NamedImpulse> impulses) {
  std::stable_sort(impulses.begin(), impulses.end(),
                   [](const auto& a, const auto& b) { return key_of(a) < key_of(b); });
  const auto has_same_key = [](const auto& a, const auto& b) { return key_of(a) == key_of(b); };
  impulses.erase(std::unique(impulses.begin(), impulses.end(), has_same_key), impulses.end());
  return impulses;
}

}  // namespace

std::vector<ImpulseMemory::Key> ImpulseMemory::shared_keys(const Contacts& contacts) {
  const Index count = 2 * (contacts.pairs.size() - contacts.grain_pair_count);
  const std::vector<Touch> ends = contacts.touches.download(contacts.touches.size() - count, count);
  std::vector<Key> keys;
  for (Index i = 0; i < count; i += 2) keys.emplace_back(ends[i].key, ends[i + 1].key);
  return keys;
}

std::vector<ImpulseMemory::Key> ImpulseMemory::general_keys(const Contacts& contacts) {
  const Index first = contacts.general_grain_count;
  std::vector<Key> keys;
  for (const GeneralContact& contact :
       contacts.general.download(first, contacts.general.size() - first)) {
    for (const Index feature : {contact.feature, torque_feature(contact.feature)}) {
      keys.emplace_back(feature_key(contact.shape_a, feature), feature_key(contact.shape_b, 0));
    }
  }
  return keys;
}

Vec3f ImpulseMemory::find(const Key& key) const {
  const auto found = std::partition_point(between_named_.begin(), between_named_.end(),
                                          [&](const auto& each) { return key_of(each) < key; });
  return found != between_named_.end() && key_of(*found) == key ? found->impulse : Vec3f{};
}

void ImpulseMemory::note(const Key& key, const Vec3f& impulse) {
  if (!(impulse == Vec3f{})) between_named_.push_back({key.first, key.second, impulse});
}

ImpulseMemory::ImpulseMemory(std::vector<NamedImpulse> between_named)
    : between_named_(sorted_by_key(std::move(between_named))) {}

std::vector<NamedImpulse> ImpulseMemory::between_named(const Communicator& ranks) const {
  return sorted_by_key(ranks.concatenate(between_named_));
}

Impulses ImpulseMemory::recall(Device& device, const Contacts& contacts,
                               const GrainStore& store) const {
  Impulses impulses = recall_impulses(device, contacts, store);
  std::vector<Vec3f> shared;
  for (const Key& key : shared_keys(contacts)) shared.push_back(find(key));
  impulses.plain.upload(contacts.grain_pair_count, shared);

  const std::vector<Key> keys = general_keys(contacts);
  std::vector<Wrench> wrenches;
  for (std::size_t i = 0; i < keys.size(); i += 2)
    wrenches.push_back({find(keys[i]), find(keys[i + 1])});
  impulses.general.upload(contacts.general_grain_count, wrenches);
  return impulses;
}

void ImpulseMemory::forget(GrainStore& store) {
  forget_impulses(store);
  between_named_.clear();
}

void ImpulseMemory::remember(Device& device, const Contacts& contacts, const Impulses& impulses,
                             GrainStore& store) {
  remember_impulses(device, contacts, impulses, store);
  const std::vector<Key> keys = shared_keys(contacts);
  const std::vector<Vec3f> shared =
      impulses.plain.download(contacts.grain_pair_count, static_cast<Index>(keys.size()));
  for (std::size_t i = 0; i < keys.size(); ++i) note(keys[i], shared[i]);

  const std::vector<Key> more = general_keys(contacts);
  auto key = more.begin();
  for (const Wrench& wrench : impulses.general.download(contacts.general_grain_count,
                                                        static_cast<Index>(more.size() / 2))) {
    note(*key++, wrench.impulse);
    note(*key++, wrench.torque);
  }
  between_named_ = sorted_by_key(std::move(between_named_));
}

}  // namespace scree
