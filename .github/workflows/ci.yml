name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.12", "3.13", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install uv && python -m uv sync --locked
      - run: python -m uv run pytest -n auto
        env:
          REQUIRE_BROWSER: ${{ runner.os == 'Linux' && '1' || '' }}
      - name: Install the wheel, run pip check, and use each front
        run: python -m uv build && python .ci/check_install.py dist/*.whl

  lint-and-audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install uv && uv sync --locked
      - run: uv run ruff check . && uv run ruff format --check .
      - run: uv run mypy && uv run lint-imports
      - name: Audit the locked dependencies
        run: |
          uv export --quiet --no-dev --no-emit-project --output-file "$RUNNER_TEMP/requirements.txt"
          uvx pip-audit --disable-pip --requirement "$RUNNER_TEMP/requirements.txt"
