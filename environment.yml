# From the checkout: conda env create -f environment.yml && conda activate hogface
# Python comes from conda-forge, and pip installs the dependencies that pyproject.toml lists.
name: hogface
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - --prefer-binary
      - --editable .[test]
