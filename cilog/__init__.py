"""CILog, a logic language for teaching AI. Start with `KnowledgeBase`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cilog.answers import Answer, Answers, CutOffError, Prediction, Proof
    from cilog.errors import CilogError, GoalError, LimitError, ProgramError
    from cilog.knowledge_base import CilogWarning, KnowledgeBase
    from cilog.strategies import Node, best_first
    from cilog.terms.convert import Compound, Variable
    from cilog.terms.model import Text

__all__ = [
    "Answer",
    "Answers",
    "CilogError",
    "CilogWarning",
    "Compound",
    "CutOffError",
    "GoalError",
    "KnowledgeBase",
    "LimitError",
    "Node",
    "Prediction",
    "ProgramError",
    "Proof",
    "Text",
    "Variable",
    "best_first",
]

# Each name is imported on first use, so that `import cilog` costs nothing.
_HOMES = {
    "Answer": "answers",
    "Answers": "answers",
    "CilogError": "errors",
    "CilogWarning": "knowledge_base",
    "Compound": "terms.convert",
    "CutOffError": "answers",
    "GoalError": "errors",
    "KnowledgeBase": "knowledge_base",
    "LimitError": "errors",
    "Node": "strategies",
    "Prediction": "answers",
    "ProgramError": "errors",
    "Proof": "answers",
    "Text": "terms.model",
    "Variable": "terms.convert",
    "best_first": "strategies",
}


def load_ipython_extension(shell: object) -> None:
    """Add `%%cilog` cells to a notebook. IPython calls this for `%load_ext cilog`."""
    import_module("cilog.frontends.jupyter.magic").Magic(shell).install()


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'cilog' has no attribute {name!r}")
        return getattr(import_module(f"cilog.{_HOMES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
