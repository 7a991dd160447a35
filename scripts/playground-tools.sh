# shellcheck shell=bash
# Installs what the playground is built with, where it is missing, and goes to its folder.
# shellcheck source=scripts/apt.sh
source scripts/apt.sh

WASM=wasm32-unknown-unknown
builds=${CARGO_TARGET_DIR:-target}
mkdir -p "$builds"
builds=$(cd "$builds" && pwd)
# Apart from the usual builds, which may be another compiler's.
export CARGO_TARGET_DIR=$builds/wasm

# Puts the programs of these conda-forge packages on the PATH. The first word names their folder.
use_conda_forge() {
  local folder=$CARGO_TARGET_DIR/tools/$1
  shift
  if [ ! -e "$folder/installed" ]; then
    micromamba create -y -q -p "$folder" -c conda-forge "$@"
    touch "$folder/installed"
  fi
  export PATH=$folder/bin:$PATH
}

has_wasm_target() {
  [ -d "$(rustc --print target-libdir --target $WASM)" ]
}

has_recent_node() {
  command -v npm >/dev/null &&
    node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 100 + +minor < 2019 ? 1 : 0)'
}

command -v cc >/dev/null || apt_install build-essential

if ! has_wasm_target; then
  if [ -e "$CARGO_TARGET_DIR/tools/rust/installed" ] || ! rustup target add $WASM; then
    use_conda_forge rust rust=1.96.0 rust-std-$WASM
  fi
fi

if ! has_recent_node; then
  if command -v micromamba >/dev/null; then
    use_conda_forge node nodejs=22
  else
    apt_install npm
  fi
  if ! has_recent_node; then
    echo "the playground needs Node.js 20.19 or later, from https://nodejs.org" >&2
    exit 1
  fi
fi

cd playground || exit
if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
  npm ci --no-audit --no-fund
fi
export PATH=$PWD/node_modules/.bin:$PATH

# Writes the library as WebAssembly, with the JavaScript that loads it, to `generated`.
build_engine() {
  local module=$CARGO_TARGET_DIR/$WASM/release/engine.wasm
  cargo build --release --package engine --target $WASM
  if [ ! generated/engine_bg.wasm -nt "$module" ]; then
    cargo run --package bindgen -- "$module" generated
  fi
}
