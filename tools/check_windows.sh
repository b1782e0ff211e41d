#!/bin/sh
# Runs the tests on Python for Windows, under wine. Run it by hand: CI does not.
#
# usage: tools/check_windows.sh [PYTEST_ARGUMENT...]
#
# It needs wine (Debian's wine and wine64), micromamba, and python3 with pip. What it sets up stays
# in the cache folder for the next run, and is safe to delete.
set -eu
cd "$(dirname "$0")/.."

folder="${XDG_CACHE_HOME:-$HOME/.cache}/pykustomize-ci/windows"
python_version=3.12

# wine would offer to install Mono and Gecko, and its WMI breaks Python's `platform` module.
export WINEDLLOVERRIDES='mscoree,mshtml,wbemprox=' WINEPREFIX="$folder/wine" WINEDEBUG=-all

# The project's dependencies and the libraries that the tests import. The pinned versions are known
# to load under wine 8. pytest needs colorama on Windows, which pip on Linux ignores.
requirements=$(python3 - <<'END'
import re, tomllib

project = tomllib.load(open("pyproject.toml", "rb"))["project"]
pinned = {"cryptography": "42.0.5", "bcrypt": "4.1.2", "rpds-py": "0.18.0"}
for line in project["dependencies"] + project["optional-dependencies"]["dev"] + ["colorama"]:
    if re.match(r"[\w.-]+", line)[0] not in {*pinned, "mypy", "ruff"}:
        print(line)
for name, version in pinned.items():
    print(f"{name}=={version}")
END
)

if [ "$requirements" != "$(cat "$folder/installed.txt" 2>/dev/null)" ]; then
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder/python" --platform win-64 \
        --channel conda-forge "python=$python_version"
    # micromamba on Linux leaves a lib/ beside Lib/, and wine would take either for the other.
    rm -rf "$folder/python/lib"
    echo "$requirements" > "$folder/wanted.txt"
    python3 -m pip install --quiet --no-compile --no-warn-conflicts --only-binary :all: \
        --platform win_amd64 --python-version "$python_version" \
        --target "$folder/python/Lib/site-packages" --requirement "$folder/wanted.txt"
    # wine 8 crashes on CopyFile2, and shutil can do without it.
    echo "import _winapi; del _winapi.CopyFile2" > "$folder/python/Lib/sitecustomize.py"
    wine wineboot --init
    mv "$folder/wanted.txt" "$folder/installed.txt"
fi

# Under wine, Python cannot start on a stream that is redirected to a file, so all three are pipes.
status=$(mktemp)
trap 'rm -f "$status"' EXIT
set -- -o faulthandler_timeout=180 -o faulthandler_exit_on_timeout=true "$@"
true | { wine "$folder/python/python.exe" -m pytest "$@" 2>&1 || echo $? > "$status"; } | cat
exit "$(grep . "$status" || echo 0)"
