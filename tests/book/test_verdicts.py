"""The default book's findings, pinned. A changed verdict needs an explanation, not a new seed."""

import json
from pathlib import Path

import pytest

from hebbnb.chapter import read_report
from hebbnb.course import params
from hebbnb.data.named import datasets

pytestmark = pytest.mark.book
ROOT = Path(__file__).parents[2]
PINNED = json.loads(Path(__file__).with_name("verdicts.json").read_bytes())
HEADLINES = [
    ("an ALSD of {:.1f}.", "alsd-untrained-beats-81", "below"),
    ("untrained networks get {:.1f},", "alsd-untrained-beats-81", "value"),
    ("occurs translates {:.0%} of", "position-wins-on-parallel-text", "value"),
    ("spelling alone translates {:.0%}", "spelling-beats-the-learners", "value"),
    ("`TwoStageHebbian` translates {:.0%}", "two-stage-beats-tuned-rivals", "value"),
    ("chance is {:.2%}", "two-stage-beats-tuned-rivals", "floor"),
    ("{:.0%} by an independent dictionary", "derived-lexicon-flatters", "above"),
    ("skip-gram gets {:.1%}", "two-stage-beats-word2vec", "above"),
    ("PPMI-SVD, {:.0%}", "two-stage-beats-tuned-rivals", "above"),
    ("on each side it gets {:.0%}", "word-order-helps", "above"),
    ("tuned fastText, at {:.0%}", "letters-beat-fasttext", "above"),
    ("ours gets {:.0%}", "letters-beat-fasttext", "value"),
    ("untuned, fastText gets {:.0%}", "german-letters-beat-fasttext", "above"),
    ("and ours {:.0%}", "german-letters-beat-fasttext", "value"),
    ("`Translator` gets {:.0%}", "translation-needs-no-dictionary", "value"),
    ("which is {:.0%} of what", "no-dictionary-keeps-half", "value"),
    ("branches in {:.0%} of resamples", "tree-recovers-families", "value"),
    ("a rank correlation of {:.3f}", "vectors-match-fmri", "value"),
    ("word2vec has {:.3f}", "models-fall-short-of-ceiling-fmri", "value"),
    ("the other subjects {:.2f}", "models-fall-short-of-ceiling-fmri", "below"),
    ("a stability of {:.2f}", "rebuilt-vectors-more-stable", "value"),
    ("against GloVe's {:.2f}", "rebuilt-vectors-more-stable", "above"),
    ("only {:.2f} from their floor", "codes-more-stable-held-out", "value"),
    ("the best is at {:.2f}", "codes-more-stable-floor-to-ceiling", "value"),
]


@pytest.fixture(scope="module")
def claims(report):
    return read_report(str(ROOT / "_build" / "claims.json")).claims


@pytest.fixture(scope="module")
def report():
    report = json.loads((ROOT / "_build" / "claims.json").read_bytes())
    if report["settings"]["data"] == "generated":
        pytest.skip("the verdicts are pinned for the real data")
    if not all(map(datasets.find, datasets.EXTRAS)):
        pytest.skip("the verdicts are pinned for NerKor and BrainBench")
    assert params.validate(report["settings"]) == params.validate({}), "_build does not hold the default book"
    return report


def test_every_chapter_ran_and_every_claim_is_pinned(report):
    assert report["stopped_early"] == {}
    assert sorted(claim["key"] for claim in report["claims"]) == sorted(PINNED)


@pytest.mark.parametrize("key", PINNED)
def test_verdict(claims, key):
    assert claims[key].outcome == PINNED[key]


def test_no_reading_is_withheld_and_each_leading_claim_has_one(report, claims):
    assert [reading for reading in report["readings"] if reading["text"] is None] == []
    leading = {key for key, claim in claims.items() if claim.leading}
    assert leading <= {key for reading in report["readings"] for key in reading["rests_on"]}
    assert 30 <= len(leading) <= 55


@pytest.mark.parametrize(("phrase", "key", "part"), HEADLINES)
def test_the_readme_gives_this_builds_figures(claims, phrase, key, part):
    assert phrase.format(getattr(claims[key], part).value) in (ROOT / "README.md").read_text("utf-8")
