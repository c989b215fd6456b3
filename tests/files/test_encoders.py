import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import torch
from PIL import Image

from dsreg.encoders import load_encoder

RESNET, DINO = "timm/resnet18.a1_in1k", "facebook/dinov2-small"
COARSE = np.random.default_rng(0).integers(30, 226, (2, 6, 8, 3), np.uint8)
IMAGES = [Image.fromarray(frame).resize((96, 72), Image.Resampling.BILINEAR) for frame in COARSE]
FRAMES = np.stack(IMAGES)
TINY = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
TINY_IMAGES = TINY | {"image_size": 16, "patch_size": 4}


@pytest.fixture(scope="module")
def transformers():
    return pytest.importorskip("transformers")


@pytest.fixture
def folder(tmp_path, transformers):
    """A tiny classifier, which has no weights for the pooling layer of its bare model."""
    with torch.random.fork_rng():
        torch.manual_seed(0)
        transformers.ViTForImageClassification(transformers.ViTConfig(**TINY_IMAGES)).save_pretrained(tmp_path)
    transformers.ViTImageProcessor(size={"height": 16, "width": 16}).save_pretrained(tmp_path)
    return tmp_path


def assert_agrees(encoder, inputs, model):
    """Floats, and frames at a size of our own, are resized without rounding to bytes, so within a level or two."""
    prepared = encoder.prepare(torch.tensor(FRAMES / 255))
    assert (prepared - inputs).abs().max() < 0.035
    torch.testing.assert_close(encoder(FRAMES), model(prepared if encoder.size else inputs), atol=1e-3, rtol=0)


@torch.no_grad()
def test_resnet_gives_what_timm_gives(transformers):
    import timm

    model = timm.create_model(f"hf_hub:{RESNET}", pretrained=True, num_classes=0).eval()
    config = timm.data.resolve_model_data_config(model)
    whole = config | {"input_size": (3, 64, 64), "crop_pct": 1, "crop_mode": "squash"}
    for size, settings in [(None, config), (64, whole)]:
        inputs = torch.stack([timm.data.create_transform(**settings)(image) for image in IMAGES])
        assert_agrees(load_encoder(RESNET, size=size), inputs, model)


@torch.no_grad()
def test_dinov2_gives_what_transformers_gives(transformers):
    model, processor = (
        transformers.AutoModel.from_pretrained(DINO),
        transformers.AutoImageProcessor.from_pretrained(DINO),
    )
    name = DINO
    for size, settings in [(None, {}), (84, {"size": {"height": 84, "width": 84}, "do_center_crop": False})]:
        encoder = load_encoder(name, size=size)
        inputs = processor(IMAGES, return_tensors="pt", **settings).pixel_values
        assert_agrees(encoder, inputs, lambda inputs: model(inputs).pooler_output)
        name = encoder.name
    assert len(name.removeprefix(f"{DINO}@")) == 40


@pytest.mark.parametrize("size", [None, 24])
def test_the_embedding_does_not_depend_on_the_load_the_layout_or_the_batches(folder, size):
    grey = FRAMES[..., 0].repeat(3, 0)
    expected = load_encoder(str(folder), size=size)(grey[..., None].repeat(3, 3))
    torch.rand(1)  # weights that were left random would now differ
    encoder = load_encoder(str(folder), size=size)
    for frames in [grey, grey[:, None], torch.tensor(grey / 255), grey.astype(np.uint16) * 257]:
        torch.testing.assert_close(encoder(frames, batch_size=4), expected, atol=1e-4 if size else 0.01, rtol=0)
    for frames, message in [(grey * 1.0, "floats from 0 to 1"), (grey[:, 0], "takes images")]:
        with pytest.raises(ValueError, match=message):
            encoder(frames)


def test_a_model_of_images_and_text_gives_its_image_half(folder, transformers):
    model = transformers.CLIPModel(transformers.CLIPConfig(text_config=TINY, vision_config=TINY_IMAGES))
    model.save_pretrained(folder)
    encoder = load_encoder(str(folder))
    expected = model.vision_model(encoder.prepare(torch.tensor(FRAMES))).pooler_output
    torch.testing.assert_close(encoder(FRAMES), expected)


def test_a_model_that_would_give_noise_is_refused(folder, transformers):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 2}))
    with pytest.raises(ValueError, match="weights lack"):
        load_encoder(str(folder))
    transformers.ViTMAEModel(transformers.ViTMAEConfig(**TINY_IMAGES)).save_pretrained(folder)
    with pytest.raises(ValueError, match="output is random"):
        load_encoder(str(folder))


def test_neither_a_models_own_code_nor_a_pickle_is_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    (folder / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.A", "AutoModel": "own.B"}}'
    )
    with pytest.raises(ValueError, match=r"^[^\n]*custom code[^\n]*$"):
        load_encoder(str(folder))
    assert not (folder / "ran").exists()
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(ValueError, match=r"no model\.safetensors"):
        load_encoder(str(folder))


def test_a_missing_model_or_network_is_one_line(transformers, monkeypatch):
    from huggingface_hub import constants

    class EmptyHub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), EmptyHub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        try:
            for name in ["nobody/nothing", "./no/such/folder"]:
                with pytest.raises(ValueError, match=rf"^{name} is neither a folder nor a model[^\n]*$"):
                    load_encoder(name)
        finally:
            server.shutdown()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(ValueError, match=r"^nobody/nothing has not been downloaded[^\n]*cannot be reached[^\n]*$"):
        load_encoder("nobody/nothing")


@pytest.mark.parametrize("module", ["timm", "transformers"])
def test_without_the_extra_only_pixels_work(monkeypatch, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ValueError, match=r"pip install '\.\[encoders\]'"):
        load_encoder(DINO)
    expected = FRAMES.reshape(2, 4, 18, 4, 24, 3).mean((2, 4)).reshape(2, -1) / 255
    np.testing.assert_allclose(load_encoder("pixels", size=4)(FRAMES), expected, rtol=1e-5)
