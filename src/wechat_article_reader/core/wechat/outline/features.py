"""Measure what speaks for and against a line being a heading. `weights.py` says what each feature means."""

from .candidates import Candidate, Group
from .looks import MUCH_LARGER, TEXT_CHARS
from .survey import PICTURE_CHARS, SHORT_WORDS, Survey
from .wording import EXCLAMATION, LEAD_IN, SENTENCE, STOCK_TITLE


def own_features(line: Candidate, survey: Survey) -> dict[str, float]:
    """The features that need no judgement of other lines."""
    text, look, tag, number, counted, family = line.text, line.look, line.tag, line.number, line.counted, line.family
    # In plain text `一、` and `1.1` number sections. `1.` and `①` number a list, unless they divide the text evenly.
    formal = bool(number and (number.rank <= 2 or number.scheme.endswith("level")))
    even = (line.count if counted else family).evenness if counted or len(family.lines) > 2 else 0
    strong, doubtful, stock = look.strength >= 2, look.centred or not tag, bool(STOCK_TITLE.match(text))
    numbered = (counted and look.strength) or (formal and len(line.count.lines) > 1)
    # A large phrase may end like a sentence, and so may `1. 先选种。`, but not a merely bold `第一个人，是他。`
    large = look.bold and look.growth >= MUCH_LARGER and (counted or not {"，", "、"} & set(text))
    excused = large or (counted and number and (tag or (number.scheme != "subject" and (look.strength or even == 1))))
    sentence = SENTENCE.search(text.rstrip("。…~～")) if excused else SENTENCE.search(text) or LEAD_IN.search(text)
    leeway = 48 if tag and len(family.lines) > 2 else 24 if line.marked or strong or even == 1 else 8  # in words
    return {
        "weak-look": not (tag or look.bold or look.growth >= 2 or strong or numbered) and 1 - even,
        "long": max(line.words - SHORT_WORDS, 0) / leeway,
        "series": line.in_series,
        "small-print": look.muted and look.bold + bool(tag) + counted < 2,
        "sentence": bool(sentence),
        "slogan": not line.marked and (not line.opens_text or bool(EXCLAMATION.search(text))),
        "repeated": not (tag or counted) and (text == survey.title or survey.uses[text, look] > 1),
        "caption": look.centred and look.growth <= 0 and not counted and family.under_pictures,
        "opening": doubtful and not (number or stock) and family.lines[-1].before < TEXT_CHARS,
        "closing": not (tag or counted or stock) and (line.before > 0.9 * survey.total) + (line.after == survey.total),
        "poster": doubtful and line.under < (PICTURE_CHARS if look.framed else TEXT_CHARS),
        "alone": not (tag or large) and len(line.alike.lines) == len(line.count.lines) == 1,
        "tag": tag > 0,
        "look": min(look.strength / 4, 1),
        "number": (counted + formal) / 2,
        "wording": 0.5 if text[-1] in "?？" else stock,
    } | ({line.aside: 1} if line.aside not in ("", "closing") else {})


def context_features(line: Candidate, survey: Survey, own_values: dict[str, float]) -> dict[str, float]:
    """What the first judgements of the other lines say about this one."""
    # No look makes up for being an aside, and only a strong one for being a sentence.
    vouched = line.opens_text and (line.tag or (line.look.strength > 2 and not line.aside))
    trusted = bool(
        vouched or not (line.aside or own_values["repeated"] or (own_values["sentence"] and not line.counted))
    )
    own, chance = (0, 0.0) if line.aside else (1, line.chance)
    modest = not line.tag and line.look.growth < MUCH_LARGER

    def support(group: Group) -> float:  # about what share of its other lines are headings. Few say less than many
        return trusted * (group.headings - chance) / (group.size - own + 0.5)

    return {
        "emphasis": own and 1 - (line.family.headings - chance + 1) / line.family.size,
        "rival": modest and min((survey.article.headings - line.alike.headings) / 5, 1),
        "family": support(line.family),
        "sibling": bool(line.look.strength or line.tag) and support(line.alike),
        "gap": support(line.count),
    }
