# ./dev docs builds the manual.
site_name: Scree
site_dir: build/site
strict: true
use_directory_urls: false  # so that it can be read from a folder
validation: { omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn }

theme:
  name: readthedocs
  highlightjs: false  # it would come from the internet

markdown_extensions:
  - tables
  - pymdownx.superfences
  - pymdownx.snippets: { check_paths: true }
  - toc:
      permalink: true
      # GitHub's anchors, so that one link serves both.
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options: { show_source: false, show_if_no_docstring: true, show_root_toc_entry: false }

nav:
  - index.md
  - install.md
  - tutorial.md
  - How to:
      - how-to/from-liggghts.md
      - how-to/chute.md
      - how-to/conveyors.md
      - how-to/element-tests.md
      - how-to/bonds.md
      - how-to/fluid.md
      - how-to/assemblies.md
      - how-to/urdf.md
      - how-to/accuracy.md
      - how-to/restart.md
      - how-to/pictures.md
      - how-to/reports.md
      - how-to/sweeps.md
      - how-to/calibration.md
      - how-to/python.md
  - Examples:
      - examples/gallery.md
      - examples/tracked-vehicle.md
      - examples/anchor-and-wheel.md
      - examples/forklift-and-palletizer.md
  - Reference:
      - reference/commands.md
      - reference/scene.md
      - reference/shapes.md
      - reference/joints.md
      - reference/assemblies.md
      - reference/grain-files.md
      - reference/results.md
      - reference/looks.md
      - reference/solvers.md
      - reference/problems.md
      - reference/gpus.md
      - reference/clusters.md
      - reference/python.md
      - reference/cpp.md
  - Theory:
      - theory/method.md
      - theory/step-control.md
      - theory/elastic.md
      - theory/collisions.md
      - theory/cell-and-bonds.md
      - theory/sleep.md
      - theory/placement.md
  - Validation and benchmarks:
      - validation/experiments.md
      - validation/peers.md
      - validation/performance.md
      - validation/solver-comparison.md
      - validation/scaling.md
  - Developing:
      - developing/architecture.md
