"""Settings that are accepted must build, or end a chapter with what it needs."""

import random

import pytest

from hebbnb import InputError
from hebbnb.course import params
from hebbnb.data.named import datasets
from hebbnb.publish import kernel, sources

pytestmark = pytest.mark.book

# The least that each setting may be, and other values that are far from the usual ones.
UNUSUAL = {
    "data": ["generated"],
    "seed": [1, 2**31 - 10_000],
    "repeats": [2, 4],
    "target_language": ["de"],
    "max_tokens": [1, 3_000, 20_000],
    "names": ["European Union, no such name"],
    "lemmas": [True],
    "drop_top": [0, 1, 1_500],
    "take": [1, 30, 100, 50_000],
    "dim": [1, 2, 3, 8, 130],
    "winners": [1, 2, 100],
    "rate": [1e-9, 0.001, 1.0],
    "boundary": ["sentence", "paragraph"],
    "net_tokens": [1, 400, 1_500],
    "neighbours": [1, 2, 5_000],
    "tsne_words": [20],
    "corpus_tokens": [1, 2_000, 30_000],
    "glove_dim": [1, 2, 5],
    "glove_epochs": [1],
    "glove_radius": [1],
    "glove_min_count": [1, 300],
    "top_words": [1, 25, 200],
    "code_words": [1, 30, 300],
    "lasso_atoms": [1, 2, 10],
    "lasso_penalty": [0.001, 100.0],
    "atom_penalty": [1.0, 1e6],
    "lasso_steps": [1],
    "ksvd_atoms": [1, 5],
    "ksvd_nonzeros": [1, 40],
    "ksvd_passes": [1],
    "morph_learner": ["glove", "two-stage"],
    "morph_dim": [30, 250],
    "morph_radius": [1, 20],
    "morph_words": [200],
    "class_splits": [4],
    "planted_tokens": [20_000],
    "stretches": [2, 2_000],
    "signal_share": [0.0, 1.0],
    "simulated_studies": [1],
    "pivot_language": ["fi"],
}
REPORTED = [
    ("17", {"dim": 8}),
    ("07", {"dim": 1, "winners": 1}),
    ("06", {"dim": 2, "winners": 1, "rate": 1.0}),
]


def unusual_settings(chapter, seed):
    """Up to three of the chapter's settings, at values that validation accepts."""
    rng = random.Random(f"{chapter} {seed}")
    listed = [name for name in sources.parameter_names(sources.read_chapter(chapter)) if name in UNUSUAL]
    while True:
        given = {name: rng.choice(UNUSUAL[name]) for name in rng.sample(listed, min(3, len(listed)))}
        if "dim" in given and "winners" in listed:
            given["winners"] = min(given.get("winners", 10), given["dim"])
        try:
            params.validate({"preset": "quick"} | given)
        except InputError:
            continue
        return given


SAMPLE = [
    (chapter, unusual_settings(chapter, seed)) for chapter in sources.chapter_names() for seed in range(2)
]


@pytest.mark.parametrize(("chapter", "given"), REPORTED + SAMPLE, ids=str)
def test_the_chapter_ends_well(chapter, given):
    notebook = sources.read_chapter(sources.find_chapter(chapter))
    error = kernel.failure(kernel.execute(notebook, {"preset": "quick"} | given))
    assert error is None or error.lacks_data, str(error)


@pytest.mark.parametrize(
    ("chapter", "shown"),
    [("16", "more analogies than default skip-gram"), ("17", "CBOW"), ("19", "a branch of skip-gram")],
)
def test_full_effort_brings_in_the_slow_rivals(chapter, shown):
    if not (datasets.available() and datasets.extra("recordings/brainbench")):
        pytest.skip("needs the real texts and recordings")
    # Chapter 17 needs enough text to meet the recorded nouns.
    given = {"preset": "quick", "effort": "full", "with_word2vec": True, "dim": 20}
    given |= {"corpus_tokens": 1_000_000 if chapter == "17" else 200_000}
    executed = kernel.execute(sources.read_chapter(sources.find_chapter(chapter)), given, threads=2)
    assert kernel.failure(executed) is None
    assert any(shown in output.data.get("text/html", "") for output in kernel.outputs(executed.cells))
