import copy
import re
from base64 import b64decode
from html.parser import HTMLParser
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image

from dsreg import DSReg
from dsreg.report import page, plot_dependencies, plot_gaussianity, plot_latents, render_report
from dsreg.report.exhibits import exhibit
from dsreg.report.gaussianity import measure_gaussianity
from dsreg.report.wording import ADVICE, premise

NAMES = ["<script>alert(1)</script>", "=1+1", r"$\nope{$", "温度\x01", "a & b", "{{ 7*7 }}"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)
        self.pictures = [Image.open(BytesIO(b64decode(a.partition(",")[2]))) for a in self.links if a[:5] == "data:"]
        self.charts = [ElementTree.fromstring(svg) for svg in re.findall("<svg.*?</svg>", html)]

    def paths(self, label, style):
        """The pen strokes of one style, as (points, 2) arrays, in each chart with that label."""
        return [
            np.array(re.findall(r"([\d.]+),([\d.]+)", stroke), float)
            for chart in self.charts
            if label in chart.itertext()
            for path in chart.findall(f"path[@class='{style}']")
            for stroke in path.get("d").split("M")[1:]
        ]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text = " ".join((self.text + " " + data).split())


@pytest.fixture(scope="module")
def on_readings(lamps):
    return DSReg(method="paper", random_state=0).fit(lamps.h, lamps.readings)


@pytest.fixture(scope="module")
def on_frames(lamps):
    return DSReg(method="paper", random_state=0, pool=18).fit(lamps.h, lamps.frames)


@pytest.mark.filterwarnings("error")
def test_the_page_is_self_contained_and_names_stay_text(on_readings, lamps):
    x = pd.DataFrame(lamps.readings, columns=NAMES)
    report = Page(render_report(on_readings, lamps.h, x, title="<marquee>", notes=["<iframe>"]))
    assert not {"script", "marquee", "iframe", "link"} & report.tags
    assert all(link.startswith(("#", "data:")) for link in report.links)
    assert (len(report.charts), len(report.pictures)) == (3 + 2, 2)
    for name in NAMES:
        assert report.text.count(name) == 2  # beside its bar, and under the dependency matrix
    assert "does not check which to trust" in report.text


@pytest.mark.parametrize("reason", ADVICE)
def test_an_unresolved_group_is_explained(on_frames, lamps, reason, monkeypatch):
    monkeypatch.setattr(page, "MOST_LATENTS", 2)
    model = copy.copy(on_frames)
    model.unresolved_, model.unresolved_reasons_, model.stability_ = [[0, 2]], [reason], np.array([0.25, 1, 0.5])
    text = Page(render_report(model, lamps.h, lamps.frames)).text
    assert "2 of the 3 are unresolved" in text
    assert f"Latent 0 unresolved: {reason}" in text
    assert "Latent 1 resolved stability 1.00" in text
    assert "Only the first 2 latents are drawn" in text
    assert [ADVICE[other].remedies[0] in text for other in ADVICE] == [other == reason for other in ADVICE]


def test_the_page_shows_the_frames_that_it_names(on_frames, lamps):
    report = Page(render_report(on_frames, lamps.h, lamps.frames))
    rows = [int(row) for row in re.findall(r"row (\d+)", report.text)]
    frames = [picture for place, picture in enumerate(report.pictures[:30]) if place % 10]
    np.testing.assert_array_equal(frames, lamps.frames[rows])


def test_each_latent_is_traced_over_time_and_no_line_crosses_a_reset(on_readings, lamps):
    label = "the first 500 rows"
    assert not Page(render_report(on_readings, lamps.h, lamps.readings)).paths(label, "line")
    report = Page(render_report(on_readings, lamps.h, lamps.readings, episodes=np.arange(600) // 200))
    strokes = report.paths(label, "line")
    assert [len(stroke) for stroke in strokes] == [200, 200, 100] * 3
    heights = -np.concatenate(strokes)[:, 1].reshape(3, 500)
    assert np.corrcoef(heights, on_readings.transform(lamps.h[:500]).T).diagonal(3).min() > 0.999
    in_time = np.argsort(lamps.z[:, 0])
    assert len(Page(render_report(on_readings, lamps.h[in_time], lamps.readings[in_time])).paths(label, "line")) == 3


def test_the_count_the_share_explained_and_the_correlations_are_shown(on_readings, lamps):
    model = copy.copy(on_readings)
    model.spectrum_, model.count_is_clear_, model.explained_ = np.array([0.4, 0.3, 0.2, 0.1, 0]), False, 0.62
    model.correlation_ = np.array([[1, 0, -0.7], [0, 1, 0], [-0.7, 0, 1]])
    report = Page(render_report(model, lamps.h, lamps.readings))
    dots = np.concatenate(report.paths("share added, %", "dots"))
    steps = np.diff(dots[dots[:, 0].argsort(), 1])
    assert len(steps) == 4
    assert 0 < steps.min() > steps.max() - 0.3  # even steps down
    assert "leave 38% of the variance of X unexplained" in report.text
    assert "number of factors is unclear" in report.text
    assert "latent 0 2 0 1.00 -0.70 2 -0.70 1.00" in report.text


def test_a_sweep_is_real_frames_in_which_one_patch_changes(on_frames, lamps):
    z = on_frames.transform(lamps.h)
    shown = exhibit(on_frames, z, torch.tensor(lamps.frames).permute(0, 3, 1, 2), range(3), None)
    for latent, sweep in shown.sweeps.items():
        np.testing.assert_array_equal(sweep.frames, lamps.frames[sweep.rows])
        assert (np.diff(z[sweep.rows, latent]) >= 0).all()
        assert sweep.values[0] < -2 < 2 < sweep.values[-1]
        patch = np.ptp(sweep.frames[:, 5, 2::6, 0], axis=0).argmax()
        assert shown.after[latent, 5, 2::6].argmax() == patch


def test_units_do_not_decide_which_columns_are_shown(on_readings, lamps):
    units = np.array([1e4, 1, 1, 1, 1, 1])
    model = copy.copy(on_readings)
    model.footprints_ = model.footprints_ * units
    shown = exhibit(model, model.transform(lamps.h), lamps.readings * units, [], None)
    assert sorted(sorted(shown.strongest(latent, 2)) for latent in range(3)) == [[0, 3], [1, 4], [2, 5]]


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (lambda generator, shape: generator.normal(size=shape), "close to Gaussian"),
        (lambda generator, shape: generator.uniform(size=shape), "roughly Gaussian"),
        (lambda generator, shape: generator.integers(0, 2, shape), "far from Gaussian"),
    ],
)
def test_the_premise_is_judged(draw, expected):
    assert premise(measure_gaussianity(draw(np.random.default_rng(1), (5000, 4))))[0] == expected


def test_the_plots_show_in_a_notebook(on_frames, lamps):
    model = copy.deepcopy(on_frames).set_output(transform="pandas")
    dependencies = plot_dependencies(model, lamps.h, lamps.frames)
    before, after = (axes.images[0].get_array() for axes in dependencies.axes[:2])
    assert after.sum() < 0.9 * before.sum()
    latents = plot_latents(model, torch.tensor(lamps.h), lamps.frames, [2, 0])
    assert [text.get_text() for text in latents.texts] == ["Latent 2", "Latent 0"]
    for figure in [dependencies, latents, plot_gaussianity(model, lamps.h)]:
        assert figure._repr_png_().startswith(b"\x89PNG")


def test_plots_refuse_what_was_not_fitted(on_readings, lamps):
    with pytest.raises(ValueError, match="shaped as for `fit`"):
        plot_latents(on_readings, lamps.h, lamps.frames)
    with pytest.raises(ValueError, match="no latent 3"):
        plot_latents(on_readings, lamps.h, lamps.readings, [3])
    with pytest.raises(ValueError, match="2 names, and x has 6"):
        plot_latents(on_readings, lamps.h, lamps.readings, columns=["a", "b"])
