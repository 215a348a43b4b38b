# What `./dev conda` installs to build the recipe.
channels: [conda-forge, nodefaults]
dependencies:
  - rattler-build
