"""What IPython sends to a notebook."""

from html.parser import HTMLParser
from xml.etree import ElementTree

from IPython.core.formatters import DisplayFormatter

import puzzengine
from puzzengine import load, parse


def shown(value):
    return DisplayFormatter().format(value)[0]


class Markup(HTMLParser):
    def __init__(self, value):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(shown(value)["text/html"])

    def handle_starttag(self, tag, _):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_positions_show_their_pictures():
    puzzle = load("turnstile")
    scramble = next(puzzle.scrambler(seed=1))
    values = [puzzle, puzzle.solved().draw(), scramble.position, scramble]
    pictures = [shown(value)["image/svg+xml"] for value in values]
    assert all(ElementTree.fromstring(it).tag.endswith("svg") for it in pictures)
    assert int(ElementTree.fromstring(pictures[0]).attrib["width"]) <= 480
    assert pictures[0] == pictures[1] != pictures[2] == pictures[3]


def test_results_show_their_tables_or_their_text():
    floppy = load("floppy")
    analysis = Markup(floppy.analyze())
    assert "table" in analysis.tags
    assert {"24", "53", "64", "31"} <= set(analysis.texts)
    assert "120" in Markup(puzzengine.Family("pancakes", n=[4, 5]).count()).texts
    assert shown(floppy.solve("R")) == {"text/plain": "R\n1 move in metric `turn`, shortest"}
    assert Markup(floppy.page()).tags == ["iframe"]


def test_a_users_text_stays_text():
    title = "<script>x</script> <b>$a$ | [l](u)"
    named = f'puzzle "{title}"\nmetric only "{title}" = R\nstage "{title}" = orient {{ edges }}'
    puzzle = parse(f'include "floppy"\n{named}')
    for value in [puzzle.count(), puzzle.analyze("only"), puzzle.cases(metric="turn")]:
        markup = Markup(value)
        assert title in "".join(markup.texts)
        assert not {"script", "b", "a"} & set(markup.tags)
    assert Markup(puzzle.cases(metric="turn")).tags.count("img") == 15
