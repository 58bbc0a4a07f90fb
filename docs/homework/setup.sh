#!/usr/bin/env bash
# Gradescope runs this once, to build its image. To try it elsewhere, set AUTOGRADER to a folder that
# has the zip's files in source/.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}"

# The default image has Python 3.10, and cilog needs 3.11 or later.
python=python3
if ! "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install -y software-properties-common
    add-apt-repository -y ppa:deadsnakes/ppa
    apt-get install -y python3.12 python3.12-venv
    python=python3.12
fi

"$python" -m venv venv
venv/bin/pip install source/cilog*.whl

# A mistake in the checks then stops the build, and not a student's submission.
venv/bin/cilog test source/checks.cil
