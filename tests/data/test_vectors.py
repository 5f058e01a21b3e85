import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st

from hebbnb.data.vectors import read_vectors
from hebbnb.embedding import Embedding
from hebbnb.errors import InputError, InputNote
from hebbnb.support.decimals import parse_rows

WORDS = ["été", "=1+1", "#", "3", '"', "a\u0085b", "nan", "1,5"]
X = np.random.default_rng(0).normal(size=(len(WORDS), 5))


@pytest.mark.parametrize("name", ["a.vec", "a.vec.gz", "a.bin"])
def test_float32_reads_back_exactly(tmp_path, name):
    saved = Embedding(WORDS, (X * np.logspace(-30, 30, 5)).astype(np.float32))
    saved.save(tmp_path / name)
    assert read_vectors(tmp_path / name).digest == saved.digest


@pytest.mark.parametrize("vectors", [X, X * 1e-200, np.full_like(X, 1e-200), X * 1e200, np.full_like(X, 0.1)])
def test_float64_reads_back_exactly(tmp_path, vectors):
    saved = Embedding(WORDS, vectors)
    saved.save(tmp_path / "a.vec")
    assert read_vectors(tmp_path / "a.vec").digest == saved.digest


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_gensims_files_are_known_by_content(tmp_path, options):
    theirs = KeyedVectors(5)
    theirs.add_vectors(WORDS, X)
    theirs.save_word2vec_format(str(tmp_path / "vectors"), **options)
    ours = read_vectors(tmp_path / "vectors")
    assert ours.words == WORDS
    assert np.array_equal(ours.vectors, theirs.vectors)


@pytest.mark.parametrize(
    "text", ["a b\t0,5\t1\nc\t2\t3", "a b  0.5 1 \r\rc 2   3\r", "2 2\n\n a b 0.5 1\nc 2 3"]
)
def test_tabs_decimal_commas_and_stray_spaces(tmp_path, text):
    (tmp_path / "a.txt").write_bytes(text.encode())
    embedding = read_vectors(tmp_path / "a.txt")
    assert (embedding.words, embedding.vectors.tolist()) == (["a b", "c"], [[0.5, 1], [2, 3]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a 1* 2\nb 1 2\nc 3 4\n", "line 1: '1\\*' is not a number"),
        (b"no. x 6 1 2\nb 1 2\nc 3 4\n", "line 1: expected 2 numbers"),
        (b"a 1\nb 1 2\nc 3 4\n", "line 1: expected 2 numbers"),
        (b"1 2\na 1 2\nb 3 4\n", "promises 1 words"),
        (b"2 2\na 1 2\nb 1 2 3\n", "line 3: expected 2 numbers"),
        (b"2 2\na 1 2\nb 1 x\n", "line 3: 'x' is not a number"),
        (b"2 2\na 1 2\nb 1 1e999\n", "line 3: the vector of 'b' is not finite"),
        (b"2 1\na \0\0\0?\nb \0\0", "cut short after 1"),
        (b"1 1\na \0\0\0?\nb \0\0\0?", "has more"),
        (b"Once upon a time.\n", "no vectors"),
        (b"0 3\n", "no vectors"),
        (b"", "no vectors"),
        (pickle.dumps([1]), "saved model"),
    ],
)
def test_faults_are_named(tmp_path, content, cause):
    (tmp_path / "a.vec").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_vectors(tmp_path / "a.vec")


@pytest.mark.parametrize("name", ["a.vec", "a.vec.gz", "a.bin", "a.bin.xz"])
@pytest.mark.parametrize("limit", [1, 8, 9])
def test_a_limit_gives_the_first_words(tmp_path, name, limit):
    saved = Embedding(WORDS, X.astype(np.float32))
    saved.save(tmp_path / name)
    assert read_vectors(tmp_path / name, limit=limit).digest == saved.subset(WORDS[:limit]).digest


def test_nothing_beyond_the_limit_is_read(tmp_path):
    (tmp_path / "a.vec").write_text("2000000000 2\na 1 2\nb 3 4\nbroken")
    assert read_vectors(tmp_path / "a.vec", limit=2).words == ["a", "b"]
    with pytest.raises(InputError, match="at least 1"):
        read_vectors(tmp_path / "a.vec", limit=0)


@pytest.mark.parametrize("content", [b"a 0.5\nb 2\na 2\n", b"3 1\na \0\0\0?\nb \0\0\0@\na \0\0\0@"])
def test_a_repeated_word_keeps_its_first_vector(tmp_path, content):
    (tmp_path / "a.vec").write_bytes(content)
    with pytest.warns(InputNote, match=r"^a\.vec: .* first vector \(1, such as 'a' in \w+ 3"):
        assert read_vectors(tmp_path / "a.vec").vectors.tolist() == [[0.5], [2]]


@pytest.mark.parametrize("other", ["cat", "été"])
def test_a_word_cut_in_mid_letter_harms_no_other(tmp_path, other):
    (tmp_path / "a.vec").write_bytes(f"{other} 1 2\n".encode() + ("я" * 50).encode()[:-1] + b" 3 4\n")
    with pytest.warns(InputNote, match="broken letter"):
        assert read_vectors(tmp_path / "a.vec").words == [other, "я" * 49 + "\\xd1"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-8-sig"])
def test_other_encodings(tmp_path, encoding):
    (tmp_path / "a.vec").write_text("2 2\ncafé 1 2\ncœur 3 4\n", encoding)
    assert read_vectors(tmp_path / "a.vec").words == ["café", "cœur"]
    assert read_vectors(tmp_path / "a.vec", encoding).words == ["café", "cœur"]


@pytest.mark.filterwarnings("ignore::hebbnb.errors.InputNote")
@pytest.mark.parametrize("top", ["", "\t0\t1\t2\n", "word x y z\n", "My vectors\n\nword 1 2 3\n"])
@pytest.mark.parametrize("first", ["word", "7", ". . ."])
def test_a_heading_is_skipped_and_a_first_word_is_not(tmp_path, top, first):
    (tmp_path / "a.txt").write_text(f"{top}{first} 0.3 0.1 0.2\n8 1 2 3\n")
    assert read_vectors(tmp_path / "a.txt").words == [first, "8"]


CELLS = st.one_of(
    st.floats(width=32, allow_nan=False, allow_infinity=False).map("{:.9g}".format),
    st.floats(-9, 9).map("{:.4f}".format),
    st.text("-.e019", min_size=1, max_size=17),
)


@settings(max_examples=500)
@given(st.lists(CELLS, min_size=1, max_size=2))
def test_the_compiled_parser_agrees_with_python_or_declines(cells):
    out = np.empty((1, len(cells)), np.float32)
    if parse_rows(np.frombuffer(f"été {' '.join(cells)} \n".encode(), np.uint8), out):
        assert out.tobytes() == np.float32([float(cell) for cell in cells]).tobytes()


def test_the_compiled_parser_takes_the_usual_forms():
    out = np.empty((2, 2), np.float32)
    assert parse_rows(np.frombuffer(b"a -0.25 3\nb 1.23456789e-05 -1e-09 \n", np.uint8), out)
    assert np.array_equal(out, np.float32([[-0.25, 3], [1.23456789e-05, -1e-09]]))


def test_many_batches_keep_their_order_and_their_line_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr("hebbnb.data.vectors._BATCH", 6)
    lines = [f"key{i} {i} {'0,5' if i % 7 else '0.5'}\n\n" for i in range(50)]
    (tmp_path / "a.vec").write_text("".join(lines))
    assert read_vectors(tmp_path / "a.vec").vectors.tolist() == [[i, 0.5] for i in range(50)]
    (tmp_path / "a.vec").write_text("".join([*lines, "last 1 1_0"]))
    with pytest.raises(InputError, match="line 101: '1_0' is not a number"):
        read_vectors(tmp_path / "a.vec")


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_file_without_a_header_grows_batch_by_batch_and_may_turn_double(tmp_path, monkeypatch, threads):
    monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
    monkeypatch.setattr("hebbnb.data.vectors._BATCH", 6)
    rows = [[n, n / 4] for n in range(100)] + [[1e-300, 0.5]]
    (tmp_path / "a.txt").write_text("".join(f"w{i} {x} {y}\n" for i, (x, y) in enumerate(rows)))
    assert read_vectors(tmp_path / "a.txt").vectors.tolist() == rows
