// The cases of a sweep or a calibration, and the values that their keys take.
#pragma once

#include <string>
#include <vector>

namespace scree {

struct VariedKey {
  std::string key;
  std::vector<std::string> values;  ///< as the user wrote them

  bool operator==(const VariedKey&) const = default;
};

/// From "KEY=V1,V2", which is split at the commas outside brackets and quotes. Throws InputError.
VariedKey parse_varied_key(const std::string& option);

/// Cases are numbered from 1.
class CaseGrid {
 public:
  static constexpr int most_cases = 10'000;

  enum class Kind {
    combinations,  ///< all of them; the last key changes fastest
    trials         ///< each key has one value for each case, and more may follow
  };

  /// Throws InputError if there are no cases or too many, or if a key is there twice.
  explicit CaseGrid(std::vector<VariedKey> keys, Kind kind = Kind::combinations);

  [[nodiscard]] const std::vector<VariedKey>& keys() const { return keys_; }
  /// The one that gives a key.
  [[nodiscard]] const char* option() const { return kind_ == Kind::trials ? "--fit" : "--vary"; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::vector<int> numbers() const;

  /// One for each key.
  [[nodiscard]] std::vector<std::string> values_of(int number) const;
  /// Each a "KEY=VALUE", as for --set.
  [[nodiscard]] std::vector<std::string> settings_of(int number) const;
  /// Of its folder. All have one length, so that they sort.
  [[nodiscard]] std::string name_of(int number) const;
  /// Its name and its settings, on one line.
  [[nodiscard]] std::string label_of(int number) const;
  /// The options that give this grid.
  [[nodiscard]] std::string as_options() const;

  /// Throws an InputError for one of --set's `settings` that the grid would undo.
  void require_apart_from(const std::vector<std::string>& settings) const;

 private:
  std::vector<VariedKey> keys_;
  Kind kind_;
  int size_ = 1;
};

}  // namespace scree
