"""The rules that take or refuse a candidate. They run in order, and each may overturn those before it."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from ...domain.messages import tr
from ...domain.text import word_count
from .candidates import MAX_HEADING_CHARS, TEXT_CHARS, Candidate
from .looks import MUCH_LARGER
from .survey import Survey
from .wording import CALL, CREDIT, DETAIL, EXCLAIMS_OR_LEADS_IN, LABEL, QUOTATION, SENTENCE

MAX_WORDS, MAX_STRONG_WORDS = 24, 50  # a Chinese character is one word
MOST = 0.6  # of the lines of a look
ASIDES = ("detail", "call", "label", "quotation")  # set in any look, so they say nothing against their family


class Rule(NamedTuple):
    name: str
    example: str
    why: str
    test: Callable[[Candidate, Survey], object]
    takes: bool = False
    whole_family: bool = False


def _long(line: Candidate, _: Survey) -> bool:
    strong = line.marked or line.look.strength >= 2
    limit = MAX_STRONG_WORDS if strong and not SENTENCE.search(line.text) else MAX_WORDS
    return len(line.text) > MAX_HEADING_CHARS or (len(line.text) > limit and word_count(line.text) > limit)


def _sentence(line: Candidate, _: Survey) -> object:
    """A styled `1. 先选种。` may end in a full stop, and so may a very large bold phrase."""
    large = line.look.bold and line.look.growth >= MUCH_LARGER and not {"，", "、"} & set(line.text)
    excused = large or (line.counted and (line.tag or line.look.strength))
    return SENTENCE.search(line.text.rstrip("。…~～") if excused else line.text)


def _slogan(line: Candidate, survey: Survey) -> object:
    if line.marked:  # in a heading's look, only a closing line with nothing at all after it
        return not line.tag and survey.content_before[line.places[-1] + 1] == survey.content_before[-1]
    return EXCLAIMS_OR_LEADS_IN.search(line.text) or not (survey.body.centred or survey.opens_text(line))


def _emphasis(line: Candidate, _: Survey) -> bool:
    left, judged = len(line.peers), sum(each.rule not in ASIDES for each in line.family)
    return left < judged / 3 if line.tag else left < MOST * judged or (not line.marked and left < min(judged, 3))


def _empty(line: Candidate, survey: Survey) -> bool:
    """Text set as centred phrases stresses a line in every stanza. There a heading needs several stanzas under it."""
    enough = TEXT_CHARS * (4 if survey.body.centred and not line.marked else 1)
    starts, before = [each.places[-1] for each in line.peers], survey.content_before
    filled = sum(before[end] - before[start + 1] >= enough for start, end in pairwise([*starts, -1]))
    display = not (line.counted or line.look.framed or survey.body.centred or any(map(survey.opens_text, line.peers)))
    return not line.tag and (display or filled < MOST * len(starts))


def _weak(line: Candidate, _: Survey) -> bool:
    """In plain text `一、` and `1.1` number sections, but `1.` and `①` the items of a list."""
    formal = line.number and (line.look.strength or line.number.rank <= 2 or line.number.scheme.endswith("level"))
    counts = formal and sum(each.counted for each in line.peers) >= 2
    return not (counts or line.tag or line.look.bold or line.look.growth >= 2 or line.look.strength >= 2)


def _alone(line: Candidate, survey: Survey) -> bool:
    striking = line.look.strength >= 3 and line.look.growth >= (1 if line.look.framed else MUCH_LARGER)
    return len(line.peers) == 1 and not (line.tag or (striking and "，" not in line.text and survey.opens_text(line)))


def _sibling(line: Candidate, survey: Survey) -> bool:
    """Beside accepted lines of its look, a tag is trusted whatever it says, and a strong look however it ends."""
    doubts = (*ASIDES, "sentence", "slogan") if line.tag else ("sentence", "slogan") if line.look.strength > 2 else ()
    trusted = line.rule in ("alone", "opening") or (line.rule in doubts and survey.opens_text(line))
    return trusted and (line.look, line.tag) in survey.taken_looks


def _gap(line: Candidate, _: Survey) -> bool:
    taken = [each.number.value for each in line.count if each.taken and each.number]
    if not (taken and line.number) or line.number.value in taken or word_count(line.text) > MAX_STRONG_WORDS:
        return False
    return taken[0] < line.number.value < taken[-1] or (line.rule in ("weak-look", "alone") and not line.counted)


RULES = (
    Rule("long", "把种子先在温水里泡上半天再捞出来用湿布盖好放在暖和的地方", tr("It is too long."), _long),
    Rule("series", "春种一粒", tr("It is one of several alike in a row."), lambda line, _: line.in_series),
    Rule("small-print", "田里的苗", tr("It is small or grey, like a note."),
         lambda line, _: line.look.muted and line.look.bold + bool(line.tag) + line.counted < 2),
    Rule("link", "上一篇：怎样选种", tr("It is a link."),
         lambda line, _: not line.tag and all(run.link for run in line.runs if run.text.strip())),
    Rule("detail", "作者 | 某人", tr("It gives a credit, a time, a place or a price."),
         lambda line, _: not line.counted and (CREDIT.match(line.text) or DETAIL.search(line.text))),
    Rule("call", "长按识别二维码", tr("It calls on the reader to act, or marks the end."),
         lambda line, _: not line.counted and CALL.search(line.text)),
    Rule("label", "表1 历年收成", tr("It labels or introduces a figure, a table or a list."),
         lambda line, _: not line.counted and LABEL.match(line.text)),
    Rule("quotation", "“种地的人最懂得等待”", tr("It is a quotation, or names who said one."),
         lambda line, _: QUOTATION.match(line.text)),
    Rule("sentence", "水温不要太高。", tr("It is a sentence."), _sentence),
    Rule("repeated", "农户：", tr("It returns, like a speaker's name, or it repeats the title."),
         lambda line, survey: not (line.tag or line.counted)
         and (line.text == survey.title or survey.uses[line.text, line.look] > 1)),
    Rule("slogan", "人走一定要断电", tr("It exclaims or leads in, or no running text follows it."), _slogan),
    Rule("emphasis", "一定要耐心", tr("Too many lines of its look are no headings."), _emphasis, whole_family=True),
    Rule("poster", "全场五折", tr("Lines of its look have too little under them."), _empty, whole_family=True),
    Rule("weak-look", "1. 选种", tr("Its look is too close to the text."), _weak, whole_family=True),
    Rule("caption", "晒场", tr("Every line of its look is centred under a picture."),
         lambda line, _: line.look.centred and line.look.growth <= 0 and not (line.marked or line.tag)
         and all(each.under_picture for each in line.peers), whole_family=True),
    Rule("opening", "春日读书会", tr("Its look appears only before the text begins, like a title."),
         lambda line, survey: not line.number and (line.look.centred or not line.tag)
         and survey.content_before[line.peers[-1].places[0]] < TEXT_CHARS, whole_family=True),
    Rule("alone", "每天看一眼", tr("No other heading has its look."), _alone, whole_family=True),
    Rule("tag", "选种", tr("It has a heading tag."), lambda line, _: line.tag and not line.rule, takes=True),
    Rule("look", "一、选种", tr("Its look marks sections."), lambda line, _: not (line.tag or line.rule), takes=True),
    Rule("sibling", "设计：从草图到成品", tr("Other headings have its look or tag."), _sibling, takes=True),
    Rule("gap", "二、育苗", tr("Its number is missing from the headings' count."), _gap, takes=True),
)  # fmt: skip
