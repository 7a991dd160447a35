# shellcheck shell=bash
# What the scripts for the Python package share. They run it from the project's root.
# shellcheck source=scripts/apt.sh
source scripts/apt.sh

# Makes a virtual environment in this folder.
new_environment() {
  command -v python3 >/dev/null || apt_install python3
  python3 -c "import ensurepip" 2>/dev/null || apt_install python3-venv
  python3 -m venv --clear "$1"
}

# Enters .ci/venv, with the tools and a development build of the package in it.
develop_package() {
  command -v cc >/dev/null || apt_install build-essential
  .ci/venv/bin/python -m pip --version >/dev/null 2>&1 || new_environment .ci/venv
  export VIRTUAL_ENV="$PWD/.ci/venv" PIP_DISABLE_PIP_VERSION_CHECK=1
  PATH="$VIRTUAL_ENV/bin:$PATH"
  python -m pip install --quiet --requirement .ci/requirements.txt
  maturin develop --quiet --locked
}
