#include "src/restart/checkpoint.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <numeric>

#include "comm/shared_file.hpp"
#include "kernels/failure.hpp"
#include "src/restart/format.hpp"
#include "src/results/file_names.hpp"
#include "src/results/folder.hpp"
#include "src/setup/grain_budget.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

constexpr Index grains_a_block = 1U << 14U;

// The first and last bytes of the file. Their layout is the same in every format version, so that a
// newer file can be told from a damaged one.
struct Opening {
  std::array<char, 16> signature{"SCREE CHECKPT\r\n"};
  std::uint64_t version = checkpoint_version;
};

struct Closing {
  std::uint64_t head_offset = 0;
  std::uint64_t head_checksum = 0;
};

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::uint64_t checksum_of(std::string_view bytes, std::uint64_t version = checkpoint_version) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), version);
}

/// Collective. The result is complete only on the root rank.
CheckpointHead head_of(const Model& model, const Simulation& simulation, const Bookmark& bookmark,
                       bool is_root) {
  const Scene& scene = model.scene;
  CheckpointHead head{.program = SCREE_VERSION,
                      .scene = scene_as_run(scene, model.solver),
                      .given_scene = scene_as_given(scene),
                      .is_finished = simulation.is_finished(),
                      .step = simulation.clock().last_kick(),
                      .mass_unit = model.mass_unit,
                      .census = model.census,
                      .solver_state = simulation.solver_state(),
                      .resume_state = simulation.resume_state(),
                      .bookmark = bookmark,
                      .grain_fields = stored_grain_fields()};
  if (!is_root) return head;
  for (const GrainsTable& table : scene.grains) head.grain_tables.push_back(table.name);
  for (const BodyTable& body : scene.bodies) {
    head.bodies.push_back(
        {body.name, body.shapes.size(), body.pose, body.velocity, body.angular_velocity});
  }
  for (const JointTable& joint : scene.joints) head.joints.push_back(identity_of(joint, scene));
  return head;
}

/// Collective. Writes this rank's grains, first those of its store and then the dormant ones, and
/// returns their blocks.
std::vector<Block> append_grains(SharedFile& file, const RankContext& context,
                                 const Simulation& simulation) {
  const auto& dormant = simulation.sleep().dormant().by_cell();
  auto next_cell = dormant.begin();
  std::vector<Block> blocks;
  for (Index first = 0;; first += grains_a_block) {
    Migrants grains = simulation.own_store().copy_out(context.device, first, grains_a_block);
    for (; next_cell != dormant.end() && grains.grains.size() < grains_a_block; ++next_cell)
      grains.add(next_cell->second);
    if (context.ranks.max(grains.grains.size()) == 0) return blocks;
    const std::string bytes = grains.grains.empty() ? "" : encode(grains);
    const std::uint64_t offset = file.append(bytes);
    if (!bytes.empty())
      blocks.push_back({offset, bytes.size(), checksum_of(bytes), grains.grains.size()});
  }
}

/// Collective. Returns the blocks written by rank (own + size / 2) mod size. That rank is most
/// likely on another machine, so reading them tests the file system and not the writer's cache.
std::span<const Block> blocks_to_verify(std::span<const Block> all, std::uint64_t own_count,
                                        const Communicator& ranks) {
  const std::vector<std::uint64_t> counts = ranks.all_gather(own_count);
  const int writer = (ranks.rank() + ranks.size() / 2) % ranks.size();
  return all.subspan(std::accumulate(counts.begin(), counts.begin() + writer, std::uint64_t{0}),
                     counts[writer]);
}

void require_known_fields(const CheckpointHead& head, const fs::path& path) {
  const std::vector<StoredField> known = stored_grain_fields();
  for (const StoredField& field : head.grain_fields) {
    if (std::ranges::count(known, field) > 0) continue;
    throw InputError(path.string(),
                     fmt::format("its grains have a field \"{}\" of {} bytes, which this program "
                                 "would lose. Use Scree {}, which wrote it, or a newer version",
                                 field.name, field.bytes, head.program));
  }
}

fs::path make_room_in(const fs::path& folder, const Communicator& ranks) {
  fs::path path = folder / file_names::checkpoint;
  ranks.together([&] {
    std::error_code told_by_the_file;
    if (ranks.is_root()) fs::create_directory(path.parent_path(), told_by_the_file);
  });
  return path;
}

}  // namespace

/// Reads a checkpoint and verifies its checksums. It keeps the file open, since a run that is still
/// going may replace it.
class CheckpointReader {
 public:
  explicit CheckpointReader(const fs::path& path) : path_(path), file_(path, std::ios::binary) {
    std::error_code error(file_ ? 0 : errno, std::generic_category());
    if (!error && fs::is_directory(path, error)) error = make_error_code(std::errc::is_a_directory);
    if (error) throw InputError(path_.string(), "cannot be read: " + error.message());
    size_ = file_.seekg(0, std::ios::end).tellg();
    opening_ = read_as<Opening>(0);
    if (opening_.signature != Opening{}.signature) refuse();
    closing_ = read_as<Closing>(size_ - sizeof(Closing));
  }

  [[nodiscard]] std::uint64_t version() const { return opening_.version; }
  [[nodiscard]] std::uint64_t fingerprint() const { return closing_.head_checksum; }

  CheckpointHead read_head() {
    const std::uint64_t count = size_ - sizeof(Closing) - closing_.head_offset;
    // A corrupt offset must not cause most of a huge file to be read into memory.
    constexpr std::uint64_t longest_head = std::uint64_t{1} << 30U;
    if (count > longest_head) refuse();
    const std::string bytes = read({closing_.head_offset, count, closing_.head_checksum});
    if (opening_.version > checkpoint_version) {
      throw InputError(path_.string(),
                       fmt::format("the checkpoint has format {}, and this program reads up to {}. "
                                   "Use a newer version of Scree",
                                   opening_.version, checkpoint_version));
    }
    if (opening_.version < oldest_checkpoint_version) {
      throw InputError(
          path_.string(),
          fmt::format("the checkpoint has format {}, which no released version of "
                      "Scree wrote; this program reads from {} on. Run its scene again",
                      opening_.version, oldest_checkpoint_version));
    }
    CheckpointHead head = decode_head(bytes, opening_.version);
    require_known_fields(head, path_);
    return head;
  }

  std::string read(const Block& block) {
    std::string bytes = read(block.offset, block.bytes);
    if (checksum_of(bytes, opening_.version) != block.checksum) refuse();
    return bytes;
  }

 private:
  std::string read(std::uint64_t offset, std::uint64_t count) {
    if (offset > size_ || count > size_ - offset) refuse();
    std::string bytes(count, '\0');
    file_.seekg(static_cast<std::streamoff>(offset));
    if (!file_.read(bytes.data(), static_cast<std::streamsize>(count))) refuse();
    return bytes;
  }

  template <class T>
  T read_as(std::uint64_t offset) {
    T value;
    std::memcpy(static_cast<void*>(&value), read(offset, sizeof value).data(), sizeof value);
    return value;
  }

  [[noreturn]] void refuse() const {
    throw InputError(path_.string(),
                     "the checkpoint is damaged: it has been cut short or altered. Restore it from "
                     "a copy, or run its scene again with --overwrite");
  }

  fs::path path_;
  std::ifstream file_;
  std::uint64_t size_ = 0;
  Opening opening_;
  Closing closing_;
};

namespace {

/// Throws RunError unless the checksums of `blocks` match. The last rank also verifies the head.
void verify_checkpoint(const fs::path& path, std::span<const Block> blocks,
                       const Communicator& ranks) {
  try {
    CheckpointReader reader(path);
    for (const Block& block : blocks) reader.read(block);
    if (ranks.rank() + 1 == ranks.size()) reader.read_head();
  } catch (const Failure&) {
    fail_to_write(path,
                  "it does not read back as it was written, so the file system has lost or changed "
                  "data. Any earlier checkpoint is kept");
  }
}

}  // namespace

void require_room_for_checkpoint(const fs::path& folder, const Communicator& ranks) {
  as_input_error([&] { const SharedFile abandoned(make_room_in(folder, ranks), ranks); });
}

void write_checkpoint(const fs::path& folder, const RankContext& context, const Model& model,
                      const Simulation& simulation, const Bookmark& bookmark) {
  const Communicator& ranks = context.ranks;
  SharedFile file(make_room_in(folder, ranks), ranks, SharedFile::Writers::all,
                  SharedFile::Manner::durable);
  file.append_once(bytes_of(Opening{}));
  CheckpointHead head = head_of(model, simulation, bookmark, ranks.is_root());
  const std::vector<Block> own = append_grains(file, context, simulation);
  head.blocks = ranks.concatenate(own);
  const std::string bytes = ranks.is_root() ? encode(head) : "";
  const Closing closing{file.append(bytes), checksum_of(bytes)};
  file.append_once(bytes_of(closing));
  const std::span<const Block> others = blocks_to_verify(head.blocks, own.size(), ranks);
  file.finish([&](const fs::path& written) { verify_checkpoint(written, others, ranks); });
}

bool Checkpoint::exists_in(const fs::path& folder, const Communicator& ranks) {
  // A file whose status cannot be read counts as present. Otherwise the run would start afresh.
  std::error_code error;
  const fs::file_type type = fs::symlink_status(folder / file_names::checkpoint, error).type();
  return ranks.max(type != fs::file_type::not_found ? 1 : 0) != 0;
}

Checkpoint::Checkpoint(const fs::path& folder, const Communicator& ranks)
    : path_(folder / file_names::checkpoint), ranks_(ranks) {
  ranks.together([&] {
    reader_ = std::make_shared<CheckpointReader>(path_);
    head_ = reader_->read_head();
  });
  const std::uint64_t newest = ranks.max(reader_->fingerprint());
  ranks.together([&] {
    if (reader_->fingerprint() == newest) return;
    throw InputError(path_.string(), "the ranks found different checkpoints here; try again");
  });
}

Migrants Checkpoint::read_grains(std::uint64_t host_bytes) const {
  std::uint64_t total = 0;
  for (const Block& block : head_.blocks) total += block.grains;
  GrainBudget(ranks_, host_bytes).spend(total, path_.string());

  const std::size_t first = head_.blocks.size() * ranks_.rank() / ranks_.size();
  const std::size_t last = head_.blocks.size() * (ranks_.rank() + 1) / ranks_.size();
  const std::span<const Block> own = std::span(head_.blocks).subspan(first, last - first);
  Migrants migrants;
  std::uint64_t count = 0;
  for (const Block& block : own) count += block.grains;
  migrants.grains.reserve(count);
  ranks_.together([&] {
    for (const Block& block : own) {
      decode_onto(migrants, reader_->read(block), reader_->version(), head_.grain_fields);
    }
  });
  return migrants;
}

}  // namespace scree
