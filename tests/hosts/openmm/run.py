"""usage: run.py PLATFORM [OPTION...]

Runs this folder's tests on one of OpenMM's platforms, or tells CTest that they are skipped. The
options are those of `unittest discover`, such as -v and -k NAME.
"""

import os
import sys
import unittest
from pathlib import Path

# With its default method, PoCL compiles OpenMM's minimiser into code that crashes.
os.environ.setdefault("POCL_WORK_GROUP_METHOD", "cbs")

import openmm  # noqa: E402

if len(sys.argv) < 2:
    sys.exit(__doc__)
platform = os.environ["LEYDEN_TEST_PLATFORM"] = sys.argv[1]
try:
    system = openmm.System()
    system.addParticle(1)
    openmm.Context(system, openmm.VerletIntegrator(1), openmm.Platform.getPlatformByName(platform))
except openmm.OpenMMException as error:
    print(f"skipped: OpenMM cannot use its {platform} platform here: {error}")
    sys.exit(77)

folder = str(Path(__file__).parent)
unittest.main(module=None, argv=["run.py", "discover", "-s", folder, *sys.argv[2:]])
