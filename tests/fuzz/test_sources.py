from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from auwai.ledger.facts import FactBody
from auwai.parsing.analysis import analyse
from auwai.parsing.decoding import lines_in
from auwai.parsing.records import File
from auwai_protocol.payloads import FactData, ManifestChunk
from tests.support.fuzzing import seeded

_FOLDER = Path(__file__).parents[1] / "indexing/samples"
SAMPLES = sorted(path for path in _FOLDER.iterdir() if path.is_file() and path.suffix != ".facts")

places = st.integers(0, 1000)  # thousandths of the file
insertions = st.binary(max_size=3) | st.sampled_from(
    [*(bytes([c]) for c in b"\n\r\f\"'`{}()[]<>#\\"), b"/*", b"\n" * 200, "é\u2028".encode() * 900]
)


@seeded(150)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(places, st.integers(-80, 80), insertions), min_size=1, max_size=6),
)
def test_a_damaged_file_gives_whole_chunks_with_facts_within_them(sample, edits):
    data = sample.read_bytes()
    for place, dropped, inserted in edits:  # dropping less than nothing repeats some
        at = len(data) * place // 1000
        data = data[:at] + inserted.replace(b"\0", b"") + data[max(at + dropped, 0) :]
    analysis = analyse(File(sample.name, ""), data)
    if analysis.file.skipped:
        assert analysis.file.skipped in ("minified", "bad_notebook")
        return
    lines, row = lines_in(sample.name, data).lines, 0
    for piece in analysis.chunks:
        chunk = ManifestChunk(**piece.chunk._asdict())
        assert chunk.start_line == row + 1
        assert piece.text == "".join(f"{line}\n" for line in lines[row : chunk.end_line])
        for fact in piece.facts:
            assert FactData(**FactBody(*fact[:5])._asdict()).start_line <= chunk.end_line - row
        row = chunk.end_line
    assert row == len(lines)
