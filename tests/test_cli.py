import errno
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.stats import ortho_group

import hebbnb
from hebbnb.cli import main
from hebbnb.data import generated
from hebbnb.learn.names import LEARNERS, learner_class


@pytest.fixture(autouse=True)
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("\n".join(map(" ".join, generated.languages(5_000).source)))


def test_help_imports_nothing_heavy():
    code = "import sys, hebbnb.cli; hebbnb.cli.parser(); print({'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", LEARNERS)
def test_gensim_opens_what_train_writes(name):
    model = name.lower()
    learner = learner_class(name)(dim=12, min_count=3, seed=1)
    expected = learner.fit(hebbnb.read_text("text.txt")).embedding_
    out = "v.bin" if model == "glove" else "v.vec"
    assert main(f"train text.txt --model {model} --dim 12 --min-count 3 -p seed 1 --out {out}".split()) == 0
    loaded = KeyedVectors.load_word2vec_format(out, binary=out == "v.bin")
    assert loaded.index_to_key == expected.words
    np.testing.assert_allclose(loaded.vectors, expected.vectors, rtol=1e-6, atol=1e-30)


def test_train_replaces_its_own_file_and_no_other(capsys):
    train = ["train", "text.txt", "--model", "hebbian", "--out"]
    assert main([*train, "v.vec"]) == main([*train, "v.vec", "--seed", "1"]) == 0
    before = Path("text.txt").read_bytes()
    assert main([*train, "text.txt"]) == 2
    assert Path("text.txt").read_bytes() == before and "no record" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train missing.txt --out v.vec", "missing.txt"),
        ("train text.txt --out v.vec --model hebbian -p rate 2", "rate = 2"),
        ("train text.txt --out v.vec --model hebbian -p winers 2", "nearest is 'winners'"),
        ("train text.txt --out v.vec --model hebbian --dim 5", "more than the dim"),
        ("train text.txt --out v.vec --dim many", "dim = 'many'"),
        ("train text.txt --out v.vec --dim 1000000000", "GB of memory"),
        ("train text.txt --out v.vec --min-count 9999", "too short"),
        ("train text.txt --out v.vec --language czech", "two or three letters"),
        ("compare text.txt text.txt", "text.txt"),
        ("lexicon text.txt missing.txt --languages en fr --out v.vec", "missing.txt"),
        ("diff nowhere elsewhere", "nowhere"),
        ("pdf", "run `hebbnb build` first"),
    ],
)
def test_mistakes_get_one_line(command, cause, capsys):
    assert main(command.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not Path("v.vec").exists()


def test_compare_reads_two_formats_and_a_lexicon(capsys):
    vectors = np.random.default_rng(0).normal(size=(200, 8))
    hebbnb.Embedding([f"a{i}" for i in range(200)], vectors).save("a.vec")
    hebbnb.Embedding([f"b{i}" for i in range(200)], vectors @ ortho_group.rvs(12, random_state=0)[:8]).save(
        "b.bin"
    )
    Path("pairs.csv").write_text("".join(f"a{i},b{i}\n" for i in range(200)))
    assert main(["compare", "a.vec", "b.bin", "--lexicon", "pairs.csv", "--json"]) == 0
    expected = hebbnb.compare(*map(hebbnb.read_vectors, ("a.vec", "b.bin")), hebbnb.read_lexicon("pairs.csv"))
    assert json.loads(capsys.readouterr().out) == expected.to_dict()
    assert expected.headline.value == pytest.approx(1, abs=0.01)
    assert main(["compare", "b.bin", "a.vec", "--lexicon", "pairs.csv"]) == 2
    assert "swapped" in capsys.readouterr().err


def test_neighbours_agree_with_gensim_and_forgive_capitals(capsys):
    words = [f"word{i}" for i in range(30)]
    hebbnb.Embedding(words, np.random.default_rng(0).normal(size=(30, 5))).save("a.vec")
    assert main(["neighbours", "a.vec", "Word3", "-k", "2"]) == 0
    (first, near), (second, far) = KeyedVectors.load_word2vec_format("a.vec").most_similar("word3", topn=2)
    assert capsys.readouterr().out == f"word3: {first} {near:.2f}, {second} {far:.2f}\n"
    hebbnb.Embedding(["Paris", "Rome"], np.ones((2, 2))).save("cased.vec")
    assert main(["neighbours", "cased.vec", "paris"]) == 0
    assert capsys.readouterr().out == "Paris: Rome 1.00\n"
    assert main(["neighbours", "a.vec", "word3", "wordd7"]) == 2
    assert "no vector for 'wordd7'; it has word7" in capsys.readouterr().err


def test_translate_finds_a_word_that_the_lexicon_lacks(capsys):
    vectors = np.random.default_rng(0).normal(size=(200, 8))
    hebbnb.Embedding([f"a{i}" for i in range(200)], vectors).save("a.vec")
    hebbnb.Embedding([f"b{i}" for i in range(200)], vectors @ ortho_group.rvs(8, random_state=0)).save(
        "b.vec"
    )
    Path("pairs.csv").write_text("".join(f"a{i},b{i}\n" for i in range(100)))
    assert main(["translate", "a.vec", "b.vec", "--lexicon", "pairs.csv", "a150", "a7", "-k", "1"]) == 0
    assert capsys.readouterr().out == "a150: b150 1.00\na7 (in the lexicon): b7 1.00\n"


def test_lexicon_finds_the_planted_pairs_and_refuses_unrelated_texts(capsys):
    pair = generated.languages(15_000)
    texts = {"a.txt": pair.source, "b.txt": pair.target, "c.txt": generated.languages(15_000, 1).target}
    for name, text in texts.items():
        Path(name).write_text(" ".join(" ".join(words).capitalize() + "." for words in text), "utf-8")
    options = ["--languages", "qaa", "qab", "--out", "pairs.csv"]
    assert main(["lexicon", "a.txt", "b.txt", *options]) == 0
    found = set(hebbnb.read_lexicon("pairs.csv"))
    assert len(found & set(pair.pairs)) > max(100, 0.95 * len(found))
    assert main(["lexicon", "a.txt", "c.txt", *options]) == 2
    assert "could not be aligned" in capsys.readouterr().err
    assert set(hebbnb.read_lexicon("pairs.csv")) == found


def test_an_output_that_cannot_be_written_is_refused_before_training(monkeypatch, capsys):
    monkeypatch.setattr(hebbnb.TwoStageHebbian, "fit", lambda *_: pytest.fail("it trained"))
    assert main(["train", "text.txt", "--out", "text.txt/v.vec"]) == 2
    assert "v.vec cannot be written" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("error", "cause"),
    [(OSError(errno.ENOSPC, "No space left"), "v.vec: No space left"), (MemoryError(), "the limit here is")],
)
def test_a_full_disk_or_memory_is_explained(monkeypatch, capsys, error, cause):
    def fail(*_):
        raise error

    monkeypatch.setattr("os.replace", fail)
    assert main(["train", "text.txt", "--model", "skip-gram", "--out", "v.vec"]) == 1
    assert cause in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["text.txt"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
def test_ulimit_v_counts_as_a_limit_on_memory():
    command = (
        f"ulimit -v 3000000; {shlex.quote(sys.executable)} -m hebbnb train text.txt --out v.vec --dim 9000"
    )
    ended = subprocess.run(["sh", "-c", command], capture_output=True, text=True)
    assert ended.returncode == 2
    assert re.search(r"needs about 2\.\d GB of memory, and the limit here is [12]\.\d GB", ended.stderr)
