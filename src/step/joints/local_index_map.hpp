// Which of the scene's named bodies, or of its joints, live on this rank, and at which local index.
#pragma once

#include <algorithm>
#include <vector>

#include "src/step/rank_context.hpp"

namespace scree {

/// Maps an item's *number*, its index in the scene, to its *place*, its index in this rank's
/// arrays. Both are in the same order.
class LocalIndexMap {
 public:
  enum class Residence : std::uint8_t { absent, guest, at_home, everywhere };

  /// An item that must be sent to another rank, as a copy or for good.
  struct Departure {
    int rank;
    Index number;

    auto operator<=>(const Departure&) const = default;
  };

  LocalIndexMap() = default;
  /// Takes the residence of each item of the scene. The context must outlive this object.
  LocalIndexMap(const RankContext& context, std::vector<Residence> residences,
                std::vector<Departure> departures)
      : context_(&context),
        residences_(std::move(residences)),
        departures_(std::move(departures)),
        places_(residences_.size(), no_index) {
    std::sort(departures_.begin(), departures_.end());
    for (Index number = 0; number < residences_.size(); ++number) {
      is_spread_ = is_spread_ || residences_[number] != Residence::everywhere;
      if (residences_[number] == Residence::absent) continue;
      places_[number] = static_cast<Index>(numbers_.size());
      numbers_.push_back(number);
    }
  }

  /// The number of the item at each place.
  [[nodiscard]] const std::vector<Index>& numbers() const { return numbers_; }
  /// The place of an item; `no_index` if it is absent, or if `number` is `no_index`.
  [[nodiscard]] Index place_of(Index number) const {
    return number == no_index ? no_index : places_[number];
  }

  /// Collective. Calls `take(number, value)` on every rank for each item of the scene, with the
  /// `value_of(place)` from a rank where it lives.
  template <class ValueOf, class Take>
  void gather(const ValueOf& value_of, const Take& take) const {
    gather_by(value_of, take, [&](const auto& own) { return context_->ranks.concatenate(own); });
  }

  /// Collective. Returns `value_of(place)` for each item of the scene on the root, and none
  /// elsewhere.
  template <class ValueOf>
  [[nodiscard]] auto list_on_root(const ValueOf& value_of) const {
    const Communicator& ranks = context_->ranks;
    std::vector<decltype(value_of(0))> values(ranks.is_root() ? residences_.size() : 0);
    const auto take = [&](Index number, const auto& value) {
      if (ranks.is_root()) values[number] = value;
    };
    gather_by(value_of, take, [&](const auto& own) {
      std::vector<std::uint64_t> counts(ranks.size());
      counts[0] = own.size();
      return ranks.all_to_all(own, counts);
    });
    return values;
  }

  /// Collective. Redistributes `objects` from the previous map to this one. Each has a `number()`,
  /// and is sent as its `migrant()`, from which `make(number, migrant)` rebuilds it.
  template <class Object, class Make>
  void migrate(std::vector<Object>& objects, const Make& make) const {
    const auto old = [&](Index number) {
      return std::ranges::lower_bound(objects, number, {}, &Object::number);
    };
    using Cargo = Numbered<typename Object::Migrant>;
    std::vector<Cargo> leaving;
    std::vector<std::uint64_t> counts(context_->ranks.size());
    for (const auto& [rank, number] : departures_) {
      leaving.push_back({number, old(number)->migrant()});
      ++counts[rank];
    }
    std::vector<Cargo> arrivals =
        context_->exchanging([&] { return context_->ranks.all_to_all(leaving, counts); });
    if (arrivals.empty() && objects.size() == numbers_.size()) return;

    std::ranges::sort(arrivals, {}, &Cargo::number);
    std::vector<Object> settled;
    settled.reserve(numbers_.size());
    auto arrival = arrivals.begin();
    for (const Index number : numbers_) {
      const bool is_new = arrival != arrivals.end() && arrival->number == number;
      settled.push_back(is_new ? make(number, arrival++->value) : std::move(*old(number)));
    }
    objects = std::move(settled);
  }

 private:
  template <class Value>
  struct Numbered {
    Index number;
    Value value;
  };

  template <class ValueOf, class Take, class Send>
  void gather_by(const ValueOf& value_of, const Take& take, const Send& send) const {
    std::vector<Numbered<decltype(value_of(0))>> own;
    own.reserve(is_spread_ ? numbers_.size() : 0);
    for (Index place = 0; place < numbers_.size(); ++place) {
      const Index number = numbers_[place];
      if (residences_[number] == Residence::everywhere) take(number, value_of(place));
      if (residences_[number] == Residence::at_home) own.push_back({number, value_of(place)});
    }
    if (!is_spread_) return;
    for (const auto& [number, value] : context_->exchanging([&] { return send(own); }))
      take(number, value);
  }

  const RankContext* context_ = nullptr;
  bool is_spread_ = false;
  std::vector<Residence> residences_;
  std::vector<Departure> departures_;
  std::vector<Index> places_;
  std::vector<Index> numbers_;
};

}  // namespace scree
