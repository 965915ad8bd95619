"""Each feature's meaning, after its weights in the two judgements. `benchmarks.outline.train` writes the numbers."""

from ...domain.messages import tr

BIAS = (1.5, 0.3)
WEIGHTS = {
    "weak-look": (-4.5, -1.2, tr("Its look is too close to the text.")),
    "long": (-2.8, -4.1, tr("It is too long.")),
    "series": (-5.7, -2.2, tr("It is one of several alike in a row.")),
    "small-print": (-4.3, -2.3, tr("It is small or grey, like a note.")),
    "link": (-4.0, -2.7, tr("It is a link.")),
    "detail": (-4.0, -3.1, tr("It gives a credit, a time, a place or a price.")),
    "call": (-5.1, -3.1, tr("It calls on the reader to act, or marks the end.")),
    "label": (-4.8, -3.3, tr("It labels or introduces a figure, a table or a list.")),
    "quotation": (-4.7, -2.9, tr("It is a quotation, or names who said one.")),
    "sentence": (-5.2, -3.0, tr("It is a sentence, or leads in to what follows.")),
    "slogan": (-4.6, -4.1, tr("It exclaims, or no running text follows it.")),
    "repeated": (-4.9, -3.5, tr("It returns, like a speaker's name, or it repeats the title.")),
    "caption": (-3.9, -1.5, tr("Every line of its look is centred under a picture.")),
    "opening": (-4.1, -2.4, tr("Its look appears only before the text begins, like a title.")),
    "closing": (-2.7, -2.3, tr("It comes when the article is nearly over.")),
    "poster": (-3.2, -2.6, tr("It has too little under it.")),
    "alone": (-2.9, -0.8, tr("No other line has its look, which is not striking.")),
    "tag": (0.9, 0.3, tr("It has a heading tag.")),
    "look": (1.9, 0.2, tr("Its look marks sections.")),
    "number": (1.7, 0.1, tr("It is numbered like a section.")),
    "wording": (0.1, 1.8, tr("It is worded like a heading.")),
    "emphasis": (0, -5.7, tr("Too many lines of its look are no headings.")),
    "rival": (0, -1.5, tr("The article's headings have another look.")),
    "family": (0, 2.9, tr("Other headings have its look, tag and numbering.")),
    "sibling": (0, 4.1, tr("Other headings have its look.")),
    "gap": (0, 2.5, tr("Its number belongs to the headings' count.")),
}
