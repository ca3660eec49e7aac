# Sourced by the scripts that build. Leaves the shell in the project's root.

# A script's help is the comment at its top.
if [[ ${1:-} == --help || ${1:-} == -h ]]; then
  sed -n '2,/^[^#]/s/^# \?//p' "$0"
  exit
fi

cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the named Debian packages that are missing.
need() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get, so these must be there under other names: $*"
    return
  fi
  local package missing=() asRoot=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || asRoot=(sudo)
  echo "Installing${asRoot:+ through sudo}: ${missing[*]}"
  "${asRoot[@]}" apt-get update -qq
  "${asRoot[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# debianSource PACKAGE FOLDER unpacks a source package of Debian's into FOLDER/PACKAGE. It changes no setting of apt's.
debianSource() {
  local folder=$(realpath -m "$2")
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$folder/lists" -o Dir::Cache="$folder/lists" -o APT::Sandbox::User="$(id -un)")
  mkdir -p "$folder"/{lists/partial,"$1"}
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' | sort -u >"$folder/sources.list"
  "${apt[@]}" update
  (cd "$folder/$1" && "${apt[@]}" source "$1" >/dev/null 2>&1)
}

# glslang's CMake package refuses to load without its tools.
buildPackages=(g++ cmake make libopenscenegraph-dev openscenegraph libegl-dev libegl-mesa0 libgl1-mesa-dri
  libglew-dev libtbb-dev libstb-dev glslang-dev glslang-tools spirv-headers spirv-tools pkgconf libimgui-dev
  libglfw3-dev
  fonts-dejavu-core libopenvdb-dev libboost-dev libmuparser-dev libpolyclipping-dev libqhull-dev libfreetype-dev
  libharfbuzz-dev libfontconfig-dev librsvg2-dev libxml2-dev lib3mf-dev libtinygltf-dev)
testPackages=(admesh fonts-liberation gdal-bin imagemagick libfcl-dev libgmock-dev libgtest-dev libgts-dev openscad
  openscad-mcad xdotool xvfb)
# This clang-tidy skips system headers, in which Debian's default version spends most of its time.
clangVersion=22
lintPackages=(clang-format clang-$clangVersion clang-tidy-$clangVersion ninja-build)

# The check of virtual tables needs type information, which glslang is built without.
sanitizerFlags="-fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"

# Builds in ./build. The arguments go to cmake.
build() {
  cmake -S . -B build "$@"
  cmake --build build --parallel "$(nproc)"
}
