import numpy as np
import pytest

from hebbnb.data.corpus import Corpus
from hebbnb.data.text import read_corpus, read_text, save_tokens
from hebbnb.errors import InputError

START, END = (f"\n*** {mark} OF THE PROJECT GUTENBERG EBOOK A\nTALE ***\n" for mark in ("START", "END"))


def test_each_file_of_a_folder_has_its_own_encoding_and_paragraph(tmp_path):
    (tmp_path / "1.txt").write_text("Un été", "cp1252")
    (tmp_path / "2.txt").write_text("un cœur", "utf-16")
    corpus = read_corpus(tmp_path, "fr")
    assert (list(corpus), corpus.paragraphs.tolist()) == ([["un", "été"], ["un", "cœur"]], [0, 1])
    assert (corpus.name, corpus.ids.dtype) == (tmp_path.name, np.int32)


def test_licences_go_but_a_long_text_after_one_stays(tmp_path):
    path = tmp_path / "books.txt"
    path.write_text(f"Licence.{START}One.{END}Licence.{START}Two.{END}Licence.")
    assert list(read_text(path)) == [["one"], ["two"]]
    path.write_text(f"One.{END}" + "Another book. " * 5000)
    assert read_text(path).n_tokens == 10_001


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_no_break_spaces_hide_neither_a_licence_nor_verse_numbers(tmp_path, space):
    path = tmp_path / "a.txt"
    path.write_text(f"Licence.{START}One.{END}Licence.".replace(" ", space), "utf-8")
    assert list(read_text(path)) == [["one"]]
    path.write_text("".join(f"3:{n}{space}Verse.\n" for n in range(5)), "utf-8")
    with pytest.warns(UserWarning, match="first column"):
        assert list(read_text(path)) == [["verse"]] * 5


def test_punctuation_alone_is_no_text(tmp_path):
    (tmp_path / "a.txt").write_text("... !\n")
    with pytest.raises(InputError, match="no words"):
        read_text(tmp_path / "a.txt")


def test_saved_tokens_read_back_the_same(tmp_path):
    corpus = Corpus.from_sentences([["=1+1", "Two words", "l'"], [], ["été", "l'"]], "fr", "<b>")
    save_tokens(corpus, tmp_path / "tokens.npz")
    again = read_corpus(tmp_path / "tokens.npz")
    assert (list(again), again.digest, again.name) == (list(corpus), corpus.digest, "<b>")


def test_tokens_outside_the_vocabulary_are_refused(tmp_path):
    save_tokens(Corpus(["a"], np.array([0, 1]), np.array([0, 2]), np.array([0])), tmp_path / "tokens.npz")
    with pytest.raises(InputError, match="does not hold tokens"):
        read_text(tmp_path / "tokens.npz")


def test_markdown_gives_the_words_that_its_page_shows(tmp_path):
    (tmp_path / "notes.md").write_text("# Cats\n\nSee [the page](https://example.org/a) **now**.\n")
    assert list(read_text(tmp_path / "notes.md")) == [["cats"], ["see", "the", "page", "now"]]


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_text_of_many_blocks_gives_every_word_on_any_number_of_threads(tmp_path, monkeypatch, threads):
    monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
    monkeypatch.setattr("hebbnb.data.text.BLOCK", 200)
    sentences = [[f"w{n}" for n in row] for row in np.random.default_rng(0).zipf(1.3, (300, 8))]
    (tmp_path / "a.txt").write_text("".join(" ".join(words).capitalize() + ".\n" for words in sentences))
    assert list(read_text(tmp_path / "a.txt")) == sentences
