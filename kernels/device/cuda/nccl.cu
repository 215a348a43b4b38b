// Transfers between GPUs that are queued on a stream, so that the host takes no part in them.
#include "kernels/device/cuda/cuda_gpu.hpp"

#ifdef SCREE_NCCL_LIBRARY

#include <dlfcn.h>
#include <nccl.h>

#include <cstring>
#include <utility>

namespace scree::cuda {
namespace {

/// NCCL is loaded when it is first needed, so that the program also starts where there is none.
template <class Function>
Function* from_nccl(const char* name) {
  static void* const library = dlopen(SCREE_NCCL_LIBRARY, RTLD_NOW);
  void* symbol = library == nullptr ? nullptr : dlsym(library, name);
  if (symbol == nullptr) throw std::runtime_error("libnccl.so.2, of 2.7 or newer, is not found");
  return reinterpret_cast<Function*>(symbol);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define SCREE_FROM_NCCL(member, name) decltype(name)* member = from_nccl<decltype(name)>(#name)

class LoadedNccl final : public NcclLink {
 public:
  explicit LoadedNccl(CudaGpu& gpu) : gpu_(gpu) {}

  Address make_address() override {
    static_assert(sizeof(Address) == sizeof(ncclUniqueId));
    ncclUniqueId id{};
    require(get_id_(&id));
    Address address{};
    std::memcpy(address.data(), &id, sizeof id);
    return address;
  }

  void join(const Address& address, int rank, int ranks) override {
    ncclUniqueId id{};
    std::memcpy(&id, address.data(), sizeof id);
    gpu_.make_current();
    require(join_(&ranks_, ranks, id, rank));
  }

  void close() override {
    gpu_.synchronize();
    if (ranks_ != nullptr) destroy_(std::exchange(ranks_, nullptr));
  }

  void exchange(std::span<const PeerBuffer> out, std::span<const PeerBuffer> in) override {
    cudaStream_t stream = gpu_.for_transfer();
    require(begin_group_());
    for (const auto& [rank, bytes] : out)
      require(send_(bytes.data(), bytes.size(), ncclUint8, rank, ranks_, stream));
    for (const auto& [rank, bytes] : in)
      require(receive_(bytes.data(), bytes.size(), ncclUint8, rank, ranks_, stream));
    require(end_group_());
  }

  void sum(Span<std::uint64_t> values) override {
    require(reduce_(values.data, values.data, values.size, ncclUint64, ncclSum, ranks_,
                    gpu_.for_transfer()));
  }

 private:
  void require(ncclResult_t status) const {
    if (status != ncclSuccess) throw std::runtime_error(std::string("NCCL: ") + explain_(status));
  }

  CudaGpu& gpu_;
  ncclComm_t ranks_ = nullptr;
  SCREE_FROM_NCCL(get_id_, ncclGetUniqueId);
  SCREE_FROM_NCCL(join_, ncclCommInitRank);
  SCREE_FROM_NCCL(destroy_, ncclCommDestroy);
  SCREE_FROM_NCCL(begin_group_, ncclGroupStart);
  SCREE_FROM_NCCL(end_group_, ncclGroupEnd);
  SCREE_FROM_NCCL(send_, ncclSend);
  SCREE_FROM_NCCL(receive_, ncclRecv);
  SCREE_FROM_NCCL(reduce_, ncclAllReduce);
  SCREE_FROM_NCCL(explain_, ncclGetErrorString);
};

}  // namespace

std::unique_ptr<NcclLink> CudaGpu::load_nccl() { return std::make_unique<LoadedNccl>(*this); }

}  // namespace scree::cuda

#else

std::unique_ptr<scree::NcclLink> scree::cuda::CudaGpu::load_nccl() {
  throw std::runtime_error("this program was built without NCCL");
}

#endif
