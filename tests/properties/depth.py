"""How hard the generated tests try. MEMGUARD_TEST_DEPTH multiplies their examples."""

import os

from hypothesis import HealthCheck, Phase, seed, settings

DEPTH = int(os.environ.get("MEMGUARD_TEST_DEPTH", "1"))
SEED = int(os.environ.get("MEMGUARD_TEST_SEED", "0"))


def budget(examples, *, shrink=True, **more):
    return settings(
        max_examples=examples * DEPTH,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        **more,
    )


def seeded(examples, **more):
    return lambda test: seed(SEED)(budget(examples, **more)(test))
