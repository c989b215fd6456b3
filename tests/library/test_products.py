"""The fast matrix products equal the plain ones, however their operands lie in memory."""

import pytest
import torch

from dsreg.core import products
from dsreg.core.products import cross, product

pytestmark = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="torch was built without oneDNN")


class Names(torch.overrides.TorchFunctionMode):
    def __init__(self):
        self.names = set()

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.names.add(func.__name__)
        return func(*args, **kwargs or {})


LAYOUTS = {
    "rows": lambda a: a,
    "columns": lambda a: a.mT.contiguous().mT,
    "gaps": lambda a: a.repeat_interleave(2, -2)[..., ::2, :],
}


@pytest.fixture(autouse=True)
def onednn_ran(monkeypatch):
    """Take the private operator's path on any processor, and fail if the test never reached it."""
    monkeypatch.setattr(products, "_USE_ONEDNN", True)
    with Names() as called:
        yield
    assert "_linear_pointwise" in called.names


def normal(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape)))


@pytest.mark.parametrize("left", LAYOUTS)
@pytest.mark.parametrize("right", LAYOUTS)
@pytest.mark.parametrize("batches", [((), ()), ((), (1,)), ((), (2,)), ((2,), ()), ((2, 3), ()), ((2,), (2,))])
def test_a_product_keeps_float32_precision(left, right, batches):
    a, b = normal(*batches[0], 150, 201), normal(*batches[1], 201, 170)
    found = product(LAYOUTS[left](a), LAYOUTS[right](b))
    torch.testing.assert_close(found, (a.double() @ b.double()).float(), atol=1e-4, rtol=0)


def test_a_cross_product_covers_every_row():
    a, b = normal(5000, 70), normal(5000, 60)
    torch.testing.assert_close(cross(a.view(2, -1, 70), b), (a.double().T @ b.double()).float(), atol=1e-3, rtol=0)
