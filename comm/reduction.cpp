#include "comm/reduction.hpp"

#include <mpi.h>

#include <algorithm>
#include <cstring>

#include "comm/item_type.hpp"
#include "comm/traffic.hpp"

namespace scree {
namespace {

// NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
void fold_words(void* from, void* into, int* count, MPI_Datatype* type) {
  int bytes = 0;
  MPI_Type_size(*type, &bytes);
  const std::size_t size = bytes / sizeof(std::uint64_t);
  for (std::size_t first = 0; first < size * *count; first += size) {
    const std::uint64_t* a = static_cast<const std::uint64_t*>(from) + first;
    std::uint64_t* b = static_cast<std::uint64_t*>(into) + first;
    for (std::size_t i = 1; i < size; ++i) b[i] = i <= a[0] ? std::max(a[i], b[i]) : a[i] + b[i];
  }
}

MPI_Op word_folder() {
  static MPI_Op operation = MPI_OP_NULL;
  if (operation == MPI_OP_NULL) MPI_Op_create(fold_words, 1, &operation);
  return operation;
}

}  // namespace

struct Reduction::Request {
  explicit Request(std::size_t bytes) : type(bytes) {}

  ItemType type;
  MPI_Request handle = MPI_REQUEST_NULL;
};

Reduction::Reduction(const Communicator& ranks) : ranks_(ranks) {}
Reduction::~Reduction() = default;

template <class Visit>
void Reduction::visit_pieces(const Visit& visit) const {
  for (const auto* list : {&maxima_, &sums_}) {
    for (const auto& [bytes, places, record_bytes] : *list) {
      if (places.empty()) visit(bytes.data(), bytes.size());
      for (const std::uint32_t place : places)
        visit(place == absent ? nullptr : &bytes[place * record_bytes], record_bytes);
    }
  }
}

bool Reduction::pack() {
  if (ranks_.size() == 1 || (sums_.empty() && maxima_.empty())) {
    sums_.clear();
    maxima_.clear();
    return false;
  }
  words_.assign(1, maxima_.size());
  visit_pieces([&](const std::byte* bytes, std::size_t size) {
    const std::size_t first = words_.size();
    words_.resize(first + size / sizeof(std::uint64_t));
    if (bytes != nullptr) std::memcpy(&words_[first], bytes, size);
  });
  return true;
}

void Reduction::unpack() {
  const std::uint64_t* next = words_.data() + 1;
  visit_pieces([&](std::byte* bytes, std::size_t size) {
    if (bytes != nullptr) std::memcpy(bytes, next, size);
    next += size / sizeof(std::uint64_t);
  });
  maxima_.clear();
  sums_.clear();
}

void Reduction::run() {
  if (!pack()) return;
  const ItemType type(sizeof(std::uint64_t) * words_.size());
  ++traffic().collectives;
  MPI_Allreduce(MPI_IN_PLACE, words_.data(), 1, type.get(), word_folder(),
                MPI_Comm_f2c(ranks_.handle()));
  unpack();
}

void Reduction::start() {
  if (!pack()) return;
  request_ = std::make_unique<Request>(sizeof(std::uint64_t) * words_.size());
  ++traffic().collectives;
  ++traffic().overlapped;
  MPI_Iallreduce(MPI_IN_PLACE, words_.data(), 1, request_->type.get(), word_folder(),
                 MPI_Comm_f2c(ranks_.handle()), &request_->handle);
}

void Reduction::finish() {
  if (!request_) return;
  MPI_Waitall(1, &request_->handle, MPI_STATUSES_IGNORE);
  request_.reset();
  unpack();
}

}  // namespace scree
