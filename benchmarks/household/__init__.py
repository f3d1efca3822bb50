"""A fictional household's document folder and 100 questions, for measuring search quality.

The questions are model-labelled and were written without sight of the ranking. Every person,
firm and number is invented. Put `examples/` on `sys.path` before importing this package.
"""

from .folder import write_household
from .labelled import Question, questions

__all__ = ["Question", "questions", "write_household"]
