# Sourced by the scripts that test whole programs. Leaves the shell in an empty temporary folder.
#
# A script's arguments are the build folder and, optionally, the name of one test. Each of its functions named testName
# is a test, and gets an entry in ctest. The script ends by calling runTests.

if [[ ${1:---help} == --help ]]; then
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
  exit
fi

script=$(realpath "$0")
build=$(realpath "$1")
chosenTest=${2:-}
project=$(realpath "$(dirname "$0")/../..")
scenes=$project/examples/scenes
work=$(mktemp -d)
xServer=
cleanUp() {
  # Unlike a program under test, the X server must get to remove its socket.
  jobs -pr | grep -vx "$xServer" | xargs -r kill -9 || true
  [[ -z $xServer ]] || kill "$xServer"
  rm -rf "$work"
}
trap cleanUp EXIT
cd "$work"
unset DISPLAY

# Runs the chosen test, or else each test in a process and a folder of its own.
runTests() {
  if [[ $chosenTest ]]; then
    "test$chosenTest"
    return
  fi
  for name in $(sed -nE 's/^test([A-Z]\w*).*/\1/p' "$script"); do
    echo "$name"
    "$script" "$build" "$name"
  done
}

# needScreen WIDTHxHEIGHT: starts an X server, unless the test has one. The server picks a free display itself, so tests
# can start at the same time.
needScreen() {
  [[ -z $xServer ]] || return 0
  mkfifo "$work/display"
  Xvfb -displayfd 3 -screen 0 "$1x24" -noreset -nolisten tcp 3>"$work/display" >"$work/Xvfb.log" 2>&1 &
  xServer=$!
  read -r DISPLAY <"$work/display" || fail "Xvfb did not start: $(<"$work/Xvfb.log")"
  export DISPLAY=:$DISPLAY
}

# Installs the build in ./prefix, and lets the shell and OSG find it there.
installBuild() {
  cmake --install "$build" --prefix prefix >/dev/null
  export PATH=$work/prefix/bin:$PATH OSG_LIBRARY_PATH=$work/prefix/lib
}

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
  needScreen 320x240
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
  LD_LIBRARY_PATH=$2/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} onScreen ./byHand "$1"
}
