#include "comm/distributed_cloud.hpp"

#include "kernels/device/loops.hpp"
#include "kernels/partition/histograms.hpp"

namespace scree {
namespace {

class DistributedPointCloud final : public PointCloud {
 public:
  DistributedPointCloud(Device& device, const Array<WeightedPoint>& points, const SumOverRanks& sum)
      : device_(device),
        points_(points),
        sum_(sum),
        nodes_(Array<Index>::zeros(device, points.size())) {}

  std::vector<std::uint64_t> histograms(const std::vector<DigitQuery>& queries,
                                        Index queries_a_node, int shift) override {
    const Array<DigitQuery> asked(device_, queries);
    auto bins = Array<std::uint64_t>::zeros(device_, asked.size() * DigitQuery::bins);
    const CountDigits count{points_.read(), nodes_.read(), asked.read(),
                            queries_a_node, shift,         bins.write()};
    for_each(device_, count.threads(), count);
    std::vector<std::uint64_t> weights = bins.download();
    sum_(weights);
    return weights;
  }

  void split(const std::vector<NodeSplit>& splits) override {
    const Array<NodeSplit> on_device(device_, splits);
    for_each(device_, points_.size(), SplitNodes{points_.read(), on_device.read(), nodes_.write()});
  }

 private:
  Device& device_;
  const Array<WeightedPoint>& points_;
  const SumOverRanks& sum_;
  Array<Index> nodes_;
};

}  // namespace

Cuts bisect(Device& device, const Array<WeightedPoint>& points, int ranks,
            const SumOverRanks& sum) {
  DistributedPointCloud cloud(device, points, sum);
  return bisect(cloud, ranks);
}

}  // namespace scree
