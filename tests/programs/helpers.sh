# Sourced by the tests of whole programs, whose first argument is the build folder. Leaves the shell in an empty folder.

build=$(realpath "$1")
project=$(realpath "$(dirname "$0")/../..")
scenes=$project/examples/scenes
work=$(mktemp -d)
trap 'jobs -pr | xargs -r kill -9; rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "FAILED: $*"
  exit 1
}

# fails TEXT COMMAND...: the command must fail, and say TEXT.
fails() {
  ! "${@:2}" >output 2>&1 || fail "${*:2} succeeded"
  grep -qF -- "$1" output || fail "${*:2} did not say '$1', but: $(<output)"
}

# How many pixels of a picture are orange.
orange() {
  convert "$1" -fx 'r > 0.3 && r > 1.5 * g && g > 2 * b' -format '%[fx:round(mean * w * h)]' info:
}

# Runs a program in a window until it has drawn something orange.
onScreen() {
  "$@" --window 0 0 320 240 &
  local count=0
  for _ in {1..120}; do
    sleep 0.5
    import -window root screen.png
    count=$(orange screen.png)
    ((count < 500)) || break
  done
  kill $!
  wait $! || true
  ((count >= 500)) || fail "$* showed nothing orange"
}
