"""The smallest RNN that 8.5 can set beside attention."""

import numpy as np

from ..formula import Array

MEMORY = 0.5  # the share of the state that is passed on


def rnn(V: Array) -> Array:
    """The state after each token. None can be computed before the one above it."""
    states = [np.zeros(V.shape[1])]
    for v in V:
        states.append(np.tanh(v + MEMORY * states[-1]))
    return np.array(states[1:])
