from mdlframe.data import Source
from mdlframe.testing import CompressorSuite, ReaderSuite
from mdlframe_markov import LINES, Lines, Markov


class TestMarkov(CompressorSuite):
    compressor = Markov.record()
    data = Lines(("the cat sat on the mat", "GET /home 200", "the dog sat"))
    unseen = Lines(("Привет", ""))


class TestLines(ReaderSuite):
    reader = LINES
    sample = Source("lines.txt", b"the cat sat\nGET /home 200\n")
