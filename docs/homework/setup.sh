#!/usr/bin/env bash
# Gradescope runs this once, to build its image. That has Python 3.10, and cilog needs 3.11 or later.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

apt-get update
apt-get install -y software-properties-common
add-apt-repository -y ppa:deadsnakes/ppa
apt-get install -y python3.12 python3.12-venv

python3.12 -m venv /autograder/venv
/autograder/venv/bin/pip install /autograder/source/cilog*.whl

# A mistake in the checks then stops the build, and not a student's submission.
/autograder/venv/bin/cilog test /autograder/source/checks.cil
