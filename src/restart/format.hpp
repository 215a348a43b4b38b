// Turns the parts of a checkpoint into bytes, and back. docs/how-to/restart.md describes the file.
#pragma once

#include <string>
#include <string_view>

#include "src/restart/head.hpp"

namespace scree {

/// The version of the format. Raise it with any change to the bytes, except a new field of `Grain`.
/// Keep reading the released versions, and add a checkpoint of the new one to
/// tests/program/checkpoints/. The encoding of `feature_key` and the choice of `Model::mass_unit`
/// are part of the format too.
inline constexpr std::uint64_t checkpoint_version = 4;
inline constexpr std::uint64_t oldest_checkpoint_version = 3;

/// The fields of `Grain` in this program, in the order in which `encode` stores them.
std::vector<StoredField> stored_grain_fields();

std::string encode(const CheckpointHead& head);
std::string encode(const Migrants& migrants);

// The decoders do not validate the bytes, so the caller must have verified their checksum.
CheckpointHead decode_head(std::string_view bytes, std::uint64_t version);
/// Appends the decoded grains to `migrants`. Each of `grain_fields` must be among
/// `stored_grain_fields`. Fields that the file lacks keep their defaults.
void decode_onto(Migrants& migrants, std::string_view bytes, std::uint64_t version,
                 const std::vector<StoredField>& grain_fields);

}  // namespace scree
