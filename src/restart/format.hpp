// Turns the parts of a checkpoint into bytes, and back. docs/how-to/restart.md describes the file.
#pragma once

#include <string>
#include <string_view>

#include "src/restart/head.hpp"

namespace scree {

/// Raise it with any change to the bytes but a new field of `Grain`, go on reading the released
/// ones, and add a checkpoint of the new version to tests/program/checkpoints/. How `feature_key`
/// is made and how `Model::mass_unit` is chosen are part of the format too.
inline constexpr std::uint64_t checkpoint_version = 4;
inline constexpr std::uint64_t oldest_checkpoint_version = 3;

/// All that this program has, as `encode` stores them.
std::vector<StoredField> stored_grain_fields();

std::string encode(const Head& head);
std::string encode(const Migrants& migrants);

// These trust the bytes, whose checksum has been verified.
Head decode_head(std::string_view bytes, std::uint64_t version);
/// Each of `grain_fields` must be among `stored_grain_fields`. The others keep their defaults.
void decode_onto(Migrants& migrants, std::string_view bytes, std::uint64_t version,
                 const std::vector<StoredField>& grain_fields);

}  // namespace scree
