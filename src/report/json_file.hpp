// Reads a JSON file, and turns the JSON library's exceptions into errors that name the file.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "kernels/failure.hpp"
#include "src/report/result_text.hpp"

namespace scree {

using JsonTree = nlohmann::json;

/// Calls `take` with the file's contents. Throws InputError if it is not JSON, or if `take` asks
/// for a key or a type that it does not have. `what` says what it should have been.
template <class Take>
void read_json_file(const std::filesystem::path& file, const std::string& what, const Take& take) {
  try {
    take(JsonTree::parse(read_result(file)));
  } catch (const JsonTree::exception& error) {
    // The message begins with the library's error code in brackets, which is dropped.
    const std::string cause = error.what();
    throw InputError(file.string(), "this is damaged, or is not " + what + ": " +
                                        cause.substr(cause.find("] ") + 2));
  }
}

}  // namespace scree
