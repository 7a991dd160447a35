# shellcheck shell=bash
# Installs Debian packages, through sudo unless this is root.
apt_install() {
  if ! command -v apt-get >/dev/null; then
    echo "install these with your package manager, then try again: $*" >&2
    return 1
  fi
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq "$@"
}
