#include "src/step/named_warm_start_cache.hpp"

#include <algorithm>
#include <utility>

#include "kernels/detect/simple_contacts.hpp"

namespace scree {
namespace {

std::pair<BodyId, BodyId> key_of(const NamedImpulse& each) { return {each.key_a, each.key_b}; }

/// Sorts by key, and keeps only the first of equal keys.
std::vector<NamedImpulse> sorted_by_key(std::vector<NamedImpulse> impulses) {
  std::stable_sort(impulses.begin(), impulses.end(),
                   [](const auto& a, const auto& b) { return key_of(a) < key_of(b); });
  const auto has_same_key = [](const auto& a, const auto& b) { return key_of(a) == key_of(b); };
  impulses.erase(std::unique(impulses.begin(), impulses.end(), has_same_key), impulses.end());
  return impulses;
}

}  // namespace

NamedWarmStartCache::NamedWarmStartCache(std::vector<NamedImpulse> between_named)
    : between_named_(sorted_by_key(std::move(between_named))) {}

void NamedWarmStartCache::follow(const NamedBodies& named, const RankContext& context) {
  if (!std::exchange(has_all_, true))
    between_named_ = context.exchanging([&] { return between_named(context.ranks); });
  shape_numbers_ = named.shape_numbers();
}

std::pair<BodyId, BodyId> NamedWarmStartCache::key_for(const ShapeContact& contact,
                                                       bool of_torque) const {
  const Index feature = of_torque ? torque_feature(contact.feature) : contact.feature;
  return {feature_key(shape_numbers_[contact.shape_a], feature),
          feature_key(shape_numbers_[contact.shape_b], 0)};
}

std::vector<NamedImpulse> NamedWarmStartCache::between_named(const Communicator& ranks) const {
  return sorted_by_key(ranks.concatenate(between_named_));
}

void NamedWarmStartCache::recall(const std::vector<ShapeContact>& contacts,
                                 WrenchArray& wrenches) const {
  recall(contacts, false, wrenches.impulses);
  if (!wrenches.torques.empty()) recall(contacts, true, wrenches.torques);
}

void NamedWarmStartCache::recall(const std::vector<ShapeContact>& contacts, bool are_torques,
                                 Array<Vec3f>& impulses) const {
  std::vector<Vec3f> recalled(contacts.size());
  std::ranges::transform(contacts, recalled.begin(), [&](const ShapeContact& contact) {
    const auto key = key_for(contact, are_torques);
    const auto found = std::partition_point(between_named_.begin(), between_named_.end(),
                                            [&](const auto& each) { return key_of(each) < key; });
    return found != between_named_.end() && key_of(*found) == key ? found->impulse : Vec3f{};
  });
  impulses.upload(impulses.size() - static_cast<Index>(contacts.size()), recalled);
}

void NamedWarmStartCache::read(Device& device, const std::vector<ShapeContact>& contacts,
                               const WrenchArray& wrenches) {
  const auto last_of = [&](const Array<Vec3f>& all) {
    const Index count = all.empty() ? 0 : static_cast<Index>(contacts.size());
    return all.read().part(all.size() - count, count);
  };
  impulses_.start(device, last_of(wrenches.impulses));
  torques_.start(device, last_of(wrenches.torques));
}

void NamedWarmStartCache::remember(const std::vector<ShapeContact>& contacts) {
  has_all_ = false;
  between_named_.clear();
  note(contacts, true, torques_.all());
  note(contacts, false, impulses_.all());
  between_named_ = sorted_by_key(std::move(between_named_));
}

void NamedWarmStartCache::note(const std::vector<ShapeContact>& contacts, bool are_torques,
                               std::span<const Vec3f> solved) {
  for (std::size_t i = 0; i < solved.size(); ++i) {
    const auto [key_a, key_b] = key_for(contacts[i], are_torques);
    if (!(solved[i] == Vec3f{})) between_named_.push_back({key_a, key_b, solved[i]});
  }
}

}  // namespace scree
