"""What the contenders for whole trajectories have in common."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

DURATION = 20.0

States = NDArray[np.float64]

Run = Callable[[States], tuple[float, States]]
"""From starts, the seconds taken and the states after `DURATION`."""

Integrator = Callable[[float], Run]
"""From a tolerance, a run with all that can be prepared in advance."""
