# Sourced by the tests of whole programs, whose first argument is the build folder. Leaves the shell in an empty folder,
# with an X screen of its own.

if [[ ${1:---help} == --help ]]; then
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
  exit
fi
[[ ${OSGSDF_TEST_SCREEN:-} ]] || OSGSDF_TEST_SCREEN=1 exec xvfb-run -a -s "-screen 0 ${screen:-320x240}x24 -noreset" "$0" "$@"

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

# Prints a scene of one node. Its block's content comes from the input.
sceneOf() {
  printf '%s\n' '#Ascii Scene' '#Version 161' '#Generator OpenSceneGraph 3.6.5' 'osgSDF::SDFNode { UniqueID 1' 'SDF {'
  cat
  echo '} }'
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
    kill -0 $! || fail "$* has ended"
    import -window root screen.png
    count=$(orange screen.png)
    ((count < 500)) || break
  done
  kill $!
  wait $! || true
  ((count >= 500)) || fail "$* showed nothing orange"
}

# consumerDraws SCENE CMAKE_OPTION...: a user's project, built in ./consumer.
consumerDraws() {
  cmake -S "$project/tests/programs/consumer" -B consumer "${@:2}" >output 2>&1 || fail "$(<output)"
  cmake --build consumer --parallel "$(nproc)" >output 2>&1 || fail "$(<output)"
  onScreen consumer/consumer "$1"
}

# drawsWithPkgConfig SCENE PREFIX [LINKER_OPTION...]
drawsWithPkgConfig() {
  read -ra flags < <(PKG_CONFIG_PATH=$2/lib/pkgconfig pkg-config --cflags --libs osgSDF openscenegraph-osgViewer)
  c++ -std=c++17 "$project/tests/programs/consumer/main.cpp" "${@:3}" "${flags[@]}" -o byHand
  LD_LIBRARY_PATH=$2/lib onScreen ./byHand "$1"
}
