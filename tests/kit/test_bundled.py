"""The bundled plugins under the suites that third parties get."""

import io

import pytest

from mdlframe.data import Source
from mdlframe.registry import installed
from mdlframe.testing import CompressorSuite, MinerSuite, ReaderSuite
from tests.data.test_formats import ARFF, KRIMP

PLUGINS = installed()


class TestTight(CompressorSuite):
    compressor = PLUGINS.compressors["tight"]


class TestKrimp(CompressorSuite):
    compressor = PLUGINS.compressors["krimp"]


class TestSlim(CompressorSuite):
    compressor = PLUGINS.compressors["slim"]


class TestEclat(MinerSuite):
    miner = PLUGINS.miners["eclat"]


class TestClosed(MinerSuite):
    miner = PLUGINS.miners["closed"]

    def is_listed(self, itemset, supports):
        return not any(itemset < other and n == supports[itemset] for other, n in supports.items())


class TestText(ReaderSuite):
    reader = PLUGINS.readers["text"]
    sample = Source("houses.csv", b"door,rooms\nred,2\nblue,3\nred,3\n")


class TestFimi(ReaderSuite):
    reader = PLUGINS.readers["fimi"]
    sample = Source("baskets.fimi", b"1 2 3\n2 4\n")


class TestSpmf(ReaderSuite):
    reader = PLUGINS.readers["spmf"]
    sample = Source("baskets.txt", b"@ITEM=1=tea\n@ITEM=2=jam\n1 2\n2\n")


class TestArff(ReaderSuite):
    reader = PLUGINS.readers["arff"]
    sample = Source("weather.arff", f"{ARFF}clear,1\n{{0 'dark, wet'}}\n".encode())


class TestKrimpDb(ReaderSuite):
    reader = PLUGINS.readers["krimp-db"]
    sample = Source("baskets.db", KRIMP.encode())


class BinaryReaderSuite(ReaderSuite):
    is_text = False

    @property
    def sample(self):
        frame = pytest.importorskip("pandas").DataFrame({"door": ["red", "blue", "red"] * 3})
        content = io.BytesIO()
        getattr(frame, f"to_{self.reader.name}")(content, index=False)
        return Source("houses", content.getvalue())


class TestExcel(BinaryReaderSuite):
    reader = PLUGINS.readers["excel"]


class TestParquet(BinaryReaderSuite):
    reader = PLUGINS.readers["parquet"]
