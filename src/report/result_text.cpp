#include "src/report/result_text.hpp"

namespace scree {

TextFile open_result(const std::filesystem::path& file) {
  refuse_pipe(file, file.string());
  return {file, file.string()};
}

std::string read_result(const std::filesystem::path& file) {
  TextFile source = open_result(file);
  std::string text;
  while (source.read_more(text)) continue;
  return text;
}

bool is_there(const std::filesystem::path& path) {
  std::error_code unknown;
  return std::filesystem::exists(path, unknown);
}

}  // namespace scree
