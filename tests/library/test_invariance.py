"""The latents do not depend on the basis of h, the order of the rows, or the order of x's columns."""

from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dsreg import DSReg
from dsreg.benchmarks.synthetic import masks
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.metrics import mcc

AGREEMENT = 0.99

pytestmark = pytest.mark.parametrize("method", ["auto", "paper"])
few = settings(max_examples=8, derandomize=True, deadline=None, database=None)
worlds = st.tuples(st.sampled_from([masks.diverse, masks.nested, masks.banded]), st.sampled_from([4, 8]))
seeds = st.integers(0, 2**32 - 1)


def latents(h, x, method):
    return DSReg(method=method, random_state=0).fit(h, x).transform(h)


def rotation(d, generator):
    return np.linalg.qr(generator.normal(size=(d, d))).Q


@cache
def reference(world, method):
    """(h, x, the latents found from them)"""
    mask, d = world
    split, _ = FootprintWorld(0, mask, d).splits(4000, 1)
    h, x = split.z.numpy() @ rotation(d, np.random.default_rng(0)), split.x.numpy()
    z = latents(h, x, method)
    assert mcc(z, split.z) > 0.9  # agreement between two wrong answers would show nothing
    return h, x, z


@few
@given(world=worlds, seed=seeds, condition=st.floats(1, 1e4), dtype=st.sampled_from([np.float32, np.float64]))
@example(world=(masks.nested, 8), seed=0, condition=1e4, dtype=np.float32)
def test_linear_maps_of_h(method, world, seed, condition, dtype):
    h, x, z = reference(world, method)
    d, generator = h.shape[1], np.random.default_rng(seed)
    matrix = rotation(d, generator) * np.geomspace(1, condition, d) @ rotation(d, generator)
    assert mcc(latents((h @ matrix).astype(dtype), x, method), z) >= AGREEMENT


@few
@given(world=worlds, seed=seeds)
def test_the_order_of_rows(method, world, seed):
    h, x, z = reference(world, method)
    order = np.random.default_rng(seed).permutation(len(h))
    assert mcc(latents(h[order], x[order], method), z[order]) >= AGREEMENT


@few
@given(world=worlds, seed=seeds)
def test_the_order_of_columns_of_x(method, world, seed):
    h, x, z = reference(world, method)
    assert mcc(latents(h, np.random.default_rng(seed).permutation(x, axis=1), method), z) >= AGREEMENT
