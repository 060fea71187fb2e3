from random import Random

import pytest


@pytest.fixture
def rng(request):
    return Random(request.node.name)
