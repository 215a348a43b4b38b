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

/// Parses "KEY=V1,V2", splitting it at the commas outside brackets and quotes. Throws InputError.
VariedKey parse_varied_key(const std::string& option);

/// The values of the varied keys in each case. Cases are numbered from 1.
class CaseGrid {
 public:
  static constexpr int most_cases = 10'000;

  enum class Kind {
    combinations,  ///< every combination of values; the last key changes fastest
    trials         ///< each key has one value for each case, and more may follow
  };

  /// Throws InputError if there are no cases or too many, or if a key is there twice.
  explicit CaseGrid(std::vector<VariedKey> keys, Kind kind = Kind::combinations);

  [[nodiscard]] const std::vector<VariedKey>& keys() const { return keys_; }
  /// The command-line option that gives the keys, for error messages.
  [[nodiscard]] const char* option() const { return kind_ == Kind::trials ? "--fit" : "--vary"; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::vector<int> numbers() const;

  /// The value of each key in a case.
  [[nodiscard]] std::vector<std::string> values_of(int number) const;
  /// A case's settings, each as "KEY=VALUE", as for --set.
  [[nodiscard]] std::vector<std::string> settings_of(int number) const;
  /// The name of a case's folder. The number is padded with zeros, so that the names sort.
  [[nodiscard]] std::string name_of(int number) const;
  /// A case's name and settings, on one line.
  [[nodiscard]] std::string label_of(int number) const;
  /// The options that give this grid.
  [[nodiscard]] std::string as_options() const;

  /// Throws an InputError if a varied key would override one of the `settings` from --set.
  void require_apart_from(const std::vector<std::string>& settings) const;

 private:
  std::vector<VariedKey> keys_;
  Kind kind_;
  int size_ = 1;
};

}  // namespace scree
