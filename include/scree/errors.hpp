// What Scree throws. On several ranks, all throw the same.
#pragma once

#include <stdexcept>

/// Marks what the shared library exports.
#define SCREE_API __attribute__((visibility("default")))

namespace scree::api {

class SCREE_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A scene, a file or an argument is wrong. Nothing has changed.
class SCREE_API InputError : public Error {
 public:
  using Error::Error;
};

/// The simulation cannot go on.
class SCREE_API RunError : public Error {
 public:
  using Error::Error;
};

}  // namespace scree::api
