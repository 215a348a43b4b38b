// scree new
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <fstream>
#include <memory>

#include "kernels/failure.hpp"
#include "src/program/commands.hpp"
#include "src/results/folder.hpp"
#include "src/scene/scene.hpp"
#include "src/scene/wording.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

/// The folder is found relative to the executable, so that an installation can be moved.
fs::path folder_of_examples() {
  std::error_code error;
  const fs::path here = fs::read_symlink("/proc/self/exe", error).parent_path();
  const fs::path installed = (here / SCREE_SCENES_FROM_PROGRAM).lexically_normal();
  for (const fs::path& folder : {here / "scenes", installed}) {
    if (fs::is_regular_file(folder / "tank.toml", error)) return fs::canonical(folder);
  }
  throw InputError(installed.string(), "the example scenes are missing from this installation");
}

std::vector<std::string> names_of_examples(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

/// The first sentence of the comment at the top of a scene file.
std::string first_sentence(const fs::path& scene) {
  std::ifstream file(scene);
  std::string comment;
  for (std::string line; std::getline(file, line) && line.starts_with("# ");)
    comment += line.substr(2) + ' ';
  return comment.substr(0, std::min(comment.find(". "), comment.find(": ")));
}

void list_examples(const fs::path& folder) {
  fmt::print("`scree new NAME` copies one of these scenes into the working folder:\n\n");
  for (const std::string& name : names_of_examples(folder))
    fmt::print("  {:<24} {}\n", name, first_sentence(folder / (name + ".toml")));
}

/// The scene file, then all files that it reads, then its look. Paths are relative to `folder`.
std::vector<fs::path> files_of_example(const fs::path& folder, const std::string& name) {
  const std::vector<std::string> names = names_of_examples(folder);
  if (std::ranges::count(names, name) == 0) {
    throw InputError("command line",
                     fmt::format("there is no example {}; {}", cite(name),
                                 suggest(name, {names.begin(), names.end()}, "examples")));
  }
  std::vector<fs::path> files;
  for (const fs::path& input : read_scene(folder / (name + ".toml")).input_files()) {
    const fs::path file = fs::relative(input, folder);
    if (std::ranges::count(files, file) == 0) files.push_back(file);
  }
  if (const fs::path look = fs::path("looks") / files[0]; fs::exists(folder / look))
    files.push_back(look);
  return files;
}

bool have_the_same_bytes(const fs::path& a, const fs::path& b) {
  using Bytes = std::istreambuf_iterator<char>;
  std::error_code error;
  if (!fs::is_regular_file(b, error)) return false;
  std::ifstream one(a, std::ios::binary);
  std::ifstream other(b, std::ios::binary);
  return std::equal(Bytes(one), Bytes(), Bytes(other), Bytes());
}

void copy_example(const fs::path& folder, const std::string& name, const fs::path& out) {
  const std::vector<fs::path> files = files_of_example(folder, name);
  std::error_code error;
  for (const fs::path& file : files) {
    if (!fs::exists(fs::symlink_status(out / file, error)) ||
        have_the_same_bytes(folder / file, out / file)) {
      continue;
    }
    throw InputError(
        (out / file).string(),
        "is there already, and is not the example's; choose another folder with --out");
  }
  for (const fs::path& file : files) {
    const fs::path copy = out / file;
    if (copy.has_parent_path()) create_folder(copy.parent_path());
    // An installation's files may be read-only.
    if (fs::copy_file(folder / file, copy, fs::copy_options::skip_existing, error))
      fs::permissions(copy, fs::perms::owner_write, fs::perm_options::add, error);
    if (error) throw InputError(copy.string(), "cannot be written: " + error.message());
    fmt::print("{}\n", copy.string());
  }
}

}  // namespace

Action declare_new(CLI::App& command) {
  const auto name = std::make_shared<std::string>();
  const auto out = std::make_shared<fs::path>();
  command.add_option("name", *name, "The example; without it, they are listed");
  command.add_option("--out", *out, "The folder to copy it into; by default the working folder");
  return [name, out](const Communicator& ranks) {
    ranks.together([&] {
      if (!ranks.is_root()) return;
      if (name->empty()) return list_examples(folder_of_examples());
      const std::size_t suffix = name->ends_with(".toml") ? 5 : 0;
      copy_example(folder_of_examples(), name->substr(0, name->size() - suffix), *out);
    });
  };
}

}  // namespace scree
