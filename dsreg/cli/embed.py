"""`dsreg embed`, and the embedding of frames for the other commands."""

from argparse import Namespace

from dsreg.cli.common import check_array_file, explained, shows_progress, warn, write_array
from dsreg.encoders import Encoder, load_encoder
from dsreg.files import Source, read


def embed(options: Namespace) -> None:
    check_array_file(options.out, options.overwrite)
    x = read(options.x, pool=1, progress=shows_progress(options))  # only its real frames are needed
    encoder = load_encoder(options.encoder, size=options.image_size, device=options.device)
    h = embedded(x, encoder, options).values
    write_array(options.out, h, [f"h{column}" for column in range(h.shape[1])])
    warn([f"{x.name}: {note}" for note in x.notes])
    if not options.quiet:
        print(f"Wrote an embedding of {h.shape[1]} columns for {len(h):,} frames to {options.out}")


def embedded(x: Source, encoder: Encoder, options: Namespace) -> Source:
    with explained({"x": x}):
        h = encoder(x.frames, batch_size=options.batch_size, progress=shows_progress(options))
    return Source(h.numpy(), name=encoder.name.partition("@")[0])
