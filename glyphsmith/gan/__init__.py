"""MA-Font: layers, generator, critics, objective, trainer and model files."""

import os

# Idle torch threads spin by default. If anything else is using a core, that makes a training step
# tens of times slower. OpenMP reads this when torch is first imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
