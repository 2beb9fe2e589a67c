#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
root=$(cd "${AUTOGRADER_ROOT:-/autograder}" && pwd)
umask 022  # student code runs as another user, and must read the libraries

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "The grader needs Python 3.10 or later. Choose Ubuntu 22.04 or later as the base image." >&2
    exit 1
fi
if ! python3 -c 'import ensurepip' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
fi

# Gradescope's own harness runs on the system's Python, which is left as it is.
python3 -m venv "$root/venv"
cd "$root/source"
# PyTorch's usual build brings gigabytes of CUDA. What it requires comes from the usual index, below.
if [ -f requirements-cpu.txt ]; then
    "$root/venv/bin/python" -m pip install --no-cache-dir --no-deps -r requirements-cpu.txt ||
        echo "The CPU build of PyTorch could not be installed, so the usual build is taken." >&2
fi
"$root/venv/bin/python" -m pip install --no-cache-dir -r requirements.txt
chmod 700 .
