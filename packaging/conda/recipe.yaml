# The conda package, for rattler-build; `./dev conda` builds it. No library is pinned, so the build
# also shows that Scree compiles against conda-forge's newest.
package:
  name: scree
  version: 0.2.0

source:
  path: ../..

build:
  script:
    - >
      cmake --preset demo -B conda-build $CMAKE_ARGS -DSCREE_QUICK_BUILD=OFF -DSCREE_CUDA=OFF
      -DSCREE_PYTHON=ON
      "-DPython_EXECUTABLE=$PYTHON" "-DSCREE_PYTHON_DESTINATION=$SP_DIR"
    - cmake --build conda-build --parallel $CPU_COUNT
    - cmake --install conda-build --strip

requirements:
  build:
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake
    - ninja
    - pkg-config
  host:
    - cccl
    - cli11
    - eigen
    - embree
    - fmt
    - font-ttf-dejavu-sans-mono
    - freetype
    - hdf5
    - libboost-devel
    - libiconv
    - libjpeg-turbo
    - libpng
    - muparser
    - nlohmann_json
    - openmpi
    - pybind11
    - python
    - qhull
    - tinyxml2
    - tomlplusplus
    - xxhash
    - zlib
  run:
    - numpy >=1.24
    - python

tests:
  - script:
      - scree doctor
      - python -c "import scree; scree.Scene.example('tank')"

about:
  summary: Millions of rigid bodies in hard frictional contact
  license: BSD-3-Clause
  license_file: LICENSE
