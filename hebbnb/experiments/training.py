"""Training any learner once."""

import time

from sklearn.base import clone

from hebbnb.cache import cached
from hebbnb.data.corpus import Corpus
from hebbnb.embedding import Embedding
from hebbnb.learn.base import Learner


@cached
def _train(learner: Learner, corpus: Corpus) -> Embedding:
    return clone(learner).fit(corpus).embedding_


def train(learner: Learner, corpus: Corpus) -> Embedding:
    """The learner's embedding of the corpus. A class that a reader wrote is trained afresh each time."""
    ours = type(learner).__module__.startswith("hebbnb.")
    return _train(learner, corpus) if ours else clone(learner).fit(corpus).embedding_


def fit_timed(learner: Learner, corpus: Corpus) -> tuple[Embedding, float]:
    """The embedding, and the CPU seconds that it took."""
    # Keep importing and compiling off the clock.
    clone(learner).set_params(dim=getattr(learner, "winners", 1), min_count=1).fit([list("abcdefgh") * 20])
    start = time.process_time()
    embedding = clone(learner).fit(corpus).embedding_
    return embedding, time.process_time() - start


train_timed = cached(fit_timed)
