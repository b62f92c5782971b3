"""The examples of the manual, and the docstrings."""

import doctest
import inspect
import re
from pathlib import Path

import pytest

import puzzengine

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_examples_print_what_is_shown(page):
    # Other lines become blank, so that a failure names its line.
    blocks = re.split(r"(?s)```pycon(.*?)```", (ROOT / page).read_text(encoding="utf-8"))
    text = "".join(it if nth % 2 else "\n" * it.count("\n") for nth, it in enumerate(blocks))
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (result.failed, result.attempted > 0) == (0, True)


def test_the_example_of_the_package_works():
    assert doctest.testmod(puzzengine) == (0, 4)


def test_all_that_is_public_has_a_docstring():
    for name in puzzengine.__all__:
        item = getattr(puzzengine, name)
        members = [it for key, it in vars(item).items() if not key.startswith("_")]
        for each in [item, *filter(inspect.isfunction, members)]:
            # A dataclass with none gets its signature.
            assert not (each.__doc__ or f"{name}(").startswith(f"{name}("), each
