# Pushing a tag such as v0.2.0 tests augur on each system, and publishes a binary and a wheel for each.
# If the secret CARGO_REGISTRY_TOKEN is set, it publishes the crates too; if PYPI_TOKEN is, the wheels.
# Started by hand, it tests and builds, and publishes nothing.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu that is not being retired: the binary needs its C library or a later one.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, binary: augur }
          - { runner: macos-latest, target: aarch64-apple-darwin, binary: augur }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, binary: augur.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup update --no-self-update stable
          rustup default stable
      # These runners come with Google Chrome, which the browser tests drive.
      - name: Test
        run: cargo test --locked
      - name: Build
        run: cargo build --release --locked --target "$TARGET"
      - name: Play a game with the binary, and pack it
        run: |
          mkdir "augur-$TARGET"
          cp -r "target/$TARGET/release/$BINARY" README.md LICENSE docs "augur-$TARGET"
          "augur-$TARGET/$BINARY" run snake --depth 3 --seed 1 --quiet
          tar -czf "augur-$TARGET.tar.gz" "augur-$TARGET"
      - uses: actions/upload-artifact@v7
        with:
          name: augur-${{ matrix.target }}
          path: augur-${{ matrix.target }}.tar.gz
          if-no-files-found: error

  wheels:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The oldest Python that the wheel serves.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      # On Linux it builds in a manylinux container, so that the wheel needs no recent C library.
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
          rust-toolchain: stable
      - name: Install the wheel, and play with it
        run: |
          python -m pip install dist/*.whl
          augur run snake --depth 3 --seed 1 --quiet
          python -c "import augur2048; print(augur2048.bench(lambda boards, legal: legal.argmax(1)))"
      - uses: actions/upload-artifact@v7
        with:
          name: python-${{ matrix.runner }}
          path: dist/*.whl
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
          rust-toolchain: stable
      - uses: actions/upload-artifact@v7
        with:
          name: python-sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [build, wheels, sdist]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum augur* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes augur* SHA256SUMS

  crates:
    needs: build
    runs-on: ubuntu-latest
    env:
      PUBLISH: ${{ github.ref_type == 'tag' && secrets.CARGO_REGISTRY_TOKEN != '' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup update --no-self-update stable
          rustup default stable
      - name: Build each crate as it would be published
        run: cargo package --workspace --exclude augur-2048-python --locked
      # With --workspace, cargo publishes the crates of weights before augur-2048, which needs them.
      - name: Publish the crates
        if: env.PUBLISH == 'true'
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
        run: cargo publish --workspace --exclude augur-2048-python --locked --no-verify

  pypi:
    if: github.ref_type == 'tag'
    needs: [build, wheels, sdist]
    runs-on: ubuntu-latest
    env:
      PUBLISH: ${{ secrets.PYPI_TOKEN != '' }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: python-*
          path: dist
          merge-multiple: true
      - name: Publish the wheels and the source distribution
        if: env.PUBLISH == 'true'
        uses: pypa/gh-action-pypi-publish@release/v1
        with:
          password: ${{ secrets.PYPI_TOKEN }}
