"""Hebbian word vectors, and how to tell what a score is worth."""

import lazy_loader

# The names are listed in __init__.pyi, where editors see them too. Each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

__version__ = "0.5.0"
