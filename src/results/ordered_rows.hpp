// The rows of a text file, which all ranks write at once in the order of a key.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <utility>

#include "comm/ordered.hpp"
#include "comm/shared_file.hpp"

namespace scree {

/// Writes this rank's share of the rows at the end of a file. Rows differ in length, so each is
/// formatted twice: by its owner, to find the offset of each share, and by the rank that writes it.
/// That avoids holding the text of a whole share in memory.
template <class Item>
class OrderedRows {
 public:
  using AppendRow = std::function<void(std::string& text, const Item&)>;

  /// Collective. The rows follow what has been appended to `file`, which must outlive this object.
  template <class ItemAt>
  OrderedRows(SharedFile& file, const Ordering& ordering, const ItemAt& item_at,
              AppendRow append_row)
      : file_(file), append_row_(std::move(append_row)) {
    offset_ = file.appended() + ordering.size_before([&](std::size_t position) {
      text_.clear();
      append_row_(text_, item_at(position));
      return text_.size();
    });
  }

  /// Writes the next batch of the ordering.
  void write(std::span<const Item> batch) {
    text_.clear();
    for (const Item& item : batch) append_row_(text_, item);
    file_.write_at(offset_, text_);
    offset_ += text_.size();
  }

 private:
  SharedFile& file_;
  AppendRow append_row_;
  std::string text_;  ///< a buffer that is reused for every batch
  std::uint64_t offset_ = 0;
};

}  // namespace scree
