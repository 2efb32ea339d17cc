"""Seeded fuzzing. `AUWAI_TEST_EFFORT=20` tries twenty times as many inputs."""

import os

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

EFFORT = int(os.environ.get("AUWAI_TEST_EFFORT", 1))


def seeded(examples, phases=(Phase.generate, Phase.shrink)):
    return settings(
        derandomize=True,
        deadline=None,
        max_examples=examples * EFFORT,
        suppress_health_check=list(HealthCheck),
        phases=phases,
    )


def jumbles(fragments, most=25):
    """Text made of pieces that mean something to a parser, and a few that do not."""
    pieces = st.one_of(*[st.sampled_from(fragments)] * 5, st.text(max_size=3))
    return st.lists(pieces, max_size=most).map("".join)
