# What builds Scree without root. ./dev makes this environment in .conda/.
channels: [conda-forge, nodefaults]
dependencies:
  - cccl
  - cli11
  - cmake
  - cxx-compiler
  - eigen
  - fmt
  - hdf5
  - libboost-devel
  - muparser
  - ninja
  - nlohmann_json
  - openmpi
  - pkg-config
  - qhull
  - tinyxml2
  - tomlplusplus
  - xxhash
  - zlib
