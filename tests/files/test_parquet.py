import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from dsreg.files import UnreadableError, read

VALUES = np.random.default_rng(0).normal(size=(36, 6)).astype(np.float16)
ROWS = np.arange(36)
FLAT = pa.array(VALUES.ravel())
COLUMNS = {
    "float16": {f"h{j}": VALUES[:, j] for j in range(6)},
    "list": {"h": VALUES.tolist()},
    "large list": {"h": pa.array(VALUES.tolist(), pa.large_list(pa.float32()))},
    "fixed list of float16": {"h": pa.FixedSizeListArray.from_arrays(FLAT, 6)},
    "nested beside a number": {"h": VALUES[:, :4].reshape(36, 2, 2).tolist(), "a": VALUES[:, 4], "b": VALUES[:, 5]},
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.parquet"


@pytest.mark.parametrize("name", COLUMNS)
def test_columns_of_any_type_give_the_array(path, name):
    pq.write_table(pa.table(COLUMNS[name]), path, row_group_size=10)
    np.testing.assert_array_equal(read(path).values, VALUES)


def test_lists_written_by_pandas_as_arrow_columns(path):
    pa.table(COLUMNS["large list"]).to_pandas(types_mapper=pd.ArrowDtype).to_parquet(path)
    np.testing.assert_array_equal(read(path).values, VALUES)


@pytest.mark.parametrize("convert", [np.ndarray.tolist, pa.FixedShapeTensorArray.from_numpy_ndarray])
def test_nested_lists_alone_keep_their_shape(path, convert):
    pq.write_table(pa.table({"x": convert(VALUES.reshape(36, 2, 3)), "index": ROWS}), path)
    np.testing.assert_array_equal(read(path).values, VALUES.reshape(36, 2, 3))


@pytest.mark.parametrize(
    ("cell", "message"), [([1.0], "differ in length"), (None, "differ in length"), ([None] * 6, "row 36 has a missing")]
)
def test_a_bad_list_is_refused(path, cell, message):
    pq.write_table(pa.table({"h": [*VALUES.tolist(), cell]}), path)
    with pytest.raises(UnreadableError, match=message):
        read(path)


def test_bookkeeping_is_never_a_feature(path):
    table = {"when": pd.date_range("2024", periods=36), "who": "me", "words": [["a"]] * 36, "h": list(VALUES[:, :2])}
    table |= {"timestamp": ROWS % 9 / 30, "frame_index": ROWS % 9, "episode_index": ROWS // 9, "index": ROWS}
    table |= {"task_index": ROWS // 9 % 3, "next.done": ROWS % 9 == 8, "refractive_index": VALUES[:, 2]}
    pd.DataFrame(table, index=pd.Index(VALUES[:, 5].astype(float), name="key")).to_parquet(path)
    source = read(path)
    np.testing.assert_array_equal(source.values, VALUES[:, :3])
    assert source.columns == ["h[0]", "h[1]", "refractive_index"]


@pytest.mark.parametrize("labels", [{"part": ROWS // 3}, {"part": ROWS % 12, "index": ROWS}])
def test_a_partitioned_folder_keeps_the_order_of_its_rows(path, labels):
    pq.write_to_dataset(pa.table({"h": VALUES.tolist()} | labels), path, partition_cols=["part"])
    (path / "_SUCCESS").touch()
    np.testing.assert_array_equal(read(path).values, VALUES)
    np.testing.assert_array_equal(read(f"{path}:part").values[:, 0], labels["part"])


def test_a_folder_of_different_tables_is_refused(tmp_path):
    for name in "ab":
        pq.write_table(pa.table({name: VALUES[:, 0]}), tmp_path / f"{name}.parquet")
    with pytest.raises(UnreadableError, match=r"b\.parquet has other columns than"):
        read(tmp_path)


def test_a_column_of_images_is_decoded(path):
    frames, cells = np.random.default_rng(0).integers(0, 256, (3, 8, 12, 3), np.uint8), []
    for frame in frames:
        Image.fromarray(frame).save(buffer := io.BytesIO(), "PNG")
        cells.append({"bytes": buffer.getvalue(), "path": None})
    pq.write_table(pa.table({"observation.image": cells, "a": VALUES[:3, 0]}), path)
    np.testing.assert_array_equal(read(f"{path}:observation.image").values, frames)
    assert read(path).columns == ["a"]
