"""The command line. Each command imports what it needs, so that --help is instant."""

import gc
import json
import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path

import hebbnb
from hebbnb.errors import ChapterFailed, InputError, show_notes
from hebbnb.learn.names import LEARNERS
from hebbnb.support.progress import tell, working

MODELS = [name.lower() for name in LEARNERS]
SETTING = {"nargs": 2, "action": "append", "default": [], "metavar": ("NAME", "VALUE"), "dest": "pairs"}
BUILD_FOLDER = {"type": Path, "default": Path("_build"), "metavar": "DIR", "help": "default: _build"}
LIMIT = {"type": int, "metavar": "N", "help": "read only the first N words of a file"}


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="hebbnb", description="Build the book, or use its methods on your own text.")
    top.add_argument("--version", action="version", version=hebbnb.__version__)
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: Callable[[Namespace], None], purpose: str) -> Callable[..., object]:
        """Add a command. The result adds an argument to it."""
        subparser = commands.add_parser(name, help=purpose, description=purpose)
        subparser.set_defaults(run=run)
        return subparser.add_argument

    add = command("build", _build, "run the chapters and publish the site")
    add("--preset", help="quick runs every chapter small")
    add("--params", type=Path, metavar="FILE.yml", help="a file of settings")
    add("-p", **SETTING, help="one setting; it wins over the file")
    add("--only", action="append", default=[], metavar="CHAPTER", help="a number or a name")
    add("--export", action="store_true", help="also write the tables, figures and vectors as files")
    add("--out", **BUILD_FOLDER)

    add = command("sweep", _sweep, "run a notebook over a grid of settings")
    add("grid", type=Path, metavar="GRID.yml")
    add("--out", type=Path, required=True, metavar="DIR")
    add("--jobs", type=int, metavar="N", help="runs at a time; default: one a core")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler, in place of --jobs")

    add = command("diff", _diff, "show the settings, data and verdicts that differ between two builds")
    add("first", type=Path, metavar="DIR1")
    add("second", type=Path, metavar="DIR2")

    add = command("pdf", _pdf, "print a built site to DIR/hebbnb.pdf")
    add("--out", **BUILD_FOLDER)

    command("data", _data, "fetch the default texts now, and say where they are")

    add = command("lexicon", _lexicon, "induce word pairs from a text and its translation")
    add("first", type=Path, metavar="A.txt")
    add("second", type=Path, metavar="B.txt")
    add("--languages", nargs=2, required=True, metavar=("A", "B"), help="their codes, such as en fi")
    add("--out", type=Path, required=True, metavar="FILE.csv")

    add = command("train", _train, "learn word vectors from a text")
    add("text", type=Path, metavar="TEXT", help="a text file, a folder or CoNLL-U")
    add("--language", default="en", help="its code; default: en")
    add("--model", choices=MODELS, type=str.lower, default="two-stage", help="default: two-stage")
    for option in ("--dim", "--min-count", "--seed"):
        add(option, metavar="N", help=f"short for -p {option[2:].replace('-', '_')} N")
    add("-p", **SETTING, help="a setting of the learner")
    add("--out", type=Path, required=True, metavar="FILE", help="word2vec's format; .bin is binary")

    add = command("neighbours", _neighbours, "list the nearest words to some words")
    add("first", type=Path, metavar="A.vec")
    add("words", nargs="+", metavar="WORD")
    add("-k", type=int, default=10, help="how many; default: 10")
    add("--limit", **LIMIT)

    add = command("translate", _translate, "look for some words' translations among other vectors")
    add("first", type=Path, metavar="A.vec")
    add("second", type=Path, metavar="B.vec")
    add("words", nargs="+", metavar="WORD")
    add("--lexicon", type=Path, metavar="FILE", help="word pairs to learn from; default: none are used")
    add("-k", type=int, default=5, help="how many; default: 5")
    add("--limit", **LIMIT)

    add = command("compare", _compare, "score two sets of vectors, beside chance")
    add("first", type=Path, metavar="A.vec")
    add("second", type=Path, metavar="B.vec")
    add("--lexicon", type=Path, metavar="FILE", help="word pairs; default: identical words")
    add("--limit", **LIMIT)
    add("--json", action="store_true", help="print JSON instead of a table")
    return top


def _build(arguments: Namespace) -> None:
    from hebbnb.course.params import validate
    from hebbnb.course.params.files import read_parameters

    given = read_parameters(arguments.params) if arguments.params else {}
    given |= {"preset": arguments.preset} if arguments.preset else {}
    given |= dict(arguments.pairs)
    if "model" in given:
        raise InputError("model is the workbench's own: change it in that notebook, or in a sweep of it")
    settings = validate(given)

    from hebbnb.publish.build import build

    build(settings, arguments.only, arguments.out, arguments.export)


def _train(arguments: Namespace) -> None:
    from hebbnb.course.params import learner_named
    from hebbnb.data.text import read_corpus
    from hebbnb.data.tokenising.steps import language_code
    from hebbnb.publish.folder import single_file

    short = {name: value for name in ("dim", "min_count", "seed") if (value := getattr(arguments, name))}
    learner = learner_named(arguments.model, short | dict(arguments.pairs))
    language = language_code(arguments.language)
    with single_file(arguments.out), working(arguments.text.name):
        corpus = read_corpus(arguments.text, language)
        embedding = learner.fit(corpus).embedding_
        with working("saving"):
            embedding.save(arguments.out)
    tell(
        f"Wrote {len(embedding):,} words × {embedding.dim} to {arguments.out}, from {corpus.n_tokens:,} tokens"
    )


def _compare(arguments: Namespace) -> None:
    lexicon = hebbnb.read_lexicon(arguments.lexicon) if arguments.lexicon else None
    with working("Comparing"):
        first = hebbnb.read_vectors(arguments.first, limit=arguments.limit)
        second = hebbnb.read_vectors(arguments.second, limit=arguments.limit)
        scores = hebbnb.compare(first, second, lexicon)
    tell(json.dumps(scores.to_dict(), indent=1) if arguments.json else str(scores))


def _lexicon(arguments: Namespace) -> None:
    from hebbnb.course.bitext import induced_lexicon
    from hebbnb.data.tokenising.steps import language_code
    from hebbnb.publish.folder import single_file

    first, second = map(language_code, arguments.languages)
    with single_file(arguments.out):
        lexicon = induced_lexicon((arguments.first, arguments.second), (first, second))
        lexicon.save(arguments.out)
    tell(f"Wrote {len(lexicon):,} pairs to {arguments.out}. They are guesses: read them, and correct them.")


def _neighbours(arguments: Namespace) -> None:
    vectors = hebbnb.read_vectors(arguments.first, limit=arguments.limit)
    for word in _known_words(arguments, vectors):
        _tell_nearest(word, vectors.neighbours(word, arguments.k))


def _translate(arguments: Namespace) -> None:
    lexicon = hebbnb.read_lexicon(arguments.lexicon) if arguments.lexicon else None
    first = hebbnb.read_vectors(arguments.first, limit=arguments.limit)
    words = _known_words(arguments, first)
    second = hebbnb.read_vectors(arguments.second, limit=arguments.limit)
    translator = hebbnb.Translator().fit(first, second, lexicon)
    if translator.failed_:  # its note has said why
        raise InputError("nothing was translated, since any answer would be noise")
    for word in words:
        # A word that the rotation was fitted on is no test of it.
        given = " (in the lexicon)" if lexicon and word.lower() in lexicon.sources else ""
        _tell_nearest(word + given, translator.translate(word, arguments.k))


def _known_words(arguments: Namespace, vectors: "hebbnb.Embedding") -> list[str]:
    """The words that were asked for, as the vectors spell them."""
    from hebbnb.data.tokenising.steps import normalise
    from hebbnb.metrics.pairing import finder
    from hebbnb.support.arrays import require_whole

    require_whole(1, k=arguments.k)
    find, words = finder(vectors), []
    for word in arguments.words:
        spelt = word if word in vectors else normalise(word, "").replace(" ", "_")
        if (row := find(spelt)) is None:
            like = get_close_matches(spelt, vectors.words[:50_000])
            advice = f"; it has {', '.join(like)}" if like else ""
            raise InputError(f"{arguments.first} has no vector for {spelt!r}{advice}")
        words.append(vectors.words[row])
    return words


def _tell_nearest(word: str, nearest: list[tuple[str, float]]) -> None:
    listed = ", ".join(f"{other} {cosine:.2f}" for other, cosine in nearest)
    tell(f"{word}: {listed or 'none, since its vector is zero'}")


def _diff(arguments: Namespace) -> None:
    from hebbnb.publish.diff import diff

    tell(diff(arguments.first, arguments.second))


def _sweep(arguments: Namespace) -> None:
    from hebbnb.publish.sweep.run import sweep

    sweep(arguments.grid, arguments.out, arguments.jobs, arguments.scheduler)


def _pdf(arguments: Namespace) -> None:
    from hebbnb.publish.pdf import write_pdf

    tell(f"Wrote {write_pdf(arguments.out)}")


def _data(arguments: Namespace) -> None:
    from hebbnb.data.named import datasets

    for name in datasets.SETS:
        tell(f"{name}: {datasets.locate(name)}")
    datasets.fetch_extras()
    for name in datasets.EXTRAS:
        tell(f"{name}: {datasets.find(name) or 'not here'}")


def _explain(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        from hebbnb.support.machine import memory

        detail = f" ({error})" if str(error) else ""
        return f"out of memory{detail}; the limit here is {memory() / 1e9:.1f} GB: use less text or smaller settings"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    gc.set_threshold(50_000)  # libraries and word lists are many objects, and none of them garbage
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            show_notes(lambda note: tell(f"hebbnb: {note}", sys.stderr))
            arguments.run(arguments)
    except (InputError, ChapterFailed, OSError, MemoryError) as error:
        print(f"hebbnb: {_explain(error)}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print("hebbnb: interrupted; the same command goes on from here", file=sys.stderr)
        return 130
    return 0
