#!/bin/sh
# Installs edge-emotion on a Raspberry Pi or Jetson. See ./flash.sh --help.
set -eu

if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; then
    echo "flash.sh: needs Python 3.9 or later here, and a supported system on the board." >&2
    exit 1
fi
PYTHONPATH=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
export PYTHONPATH
exec python3 -B "$PYTHONPATH/deploy" "$@"
