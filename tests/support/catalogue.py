"""The messages that the code has, and their Chinese catalogue.

After changing either, run this, and translate what it lists: `uv run python -m tests.support.catalogue`
"""

import ast
import io
from pathlib import Path

import typer
from babel.messages import Catalog, mofile, pofile
from babel.messages.extract import extract_from_file

from wechat_article_reader.cli.app import build_app
from wechat_article_reader.cli.language import help_texts

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src" / "wechat_article_reader"
PO = PACKAGE / "locale" / "zh" / "LC_MESSAGES" / "messages.po"
_FORMS = {"tr": 1, "tr_n": 2}
HEADER = """msgid ""
msgstr ""
"POT-Creation-Date: 2026-12-26 00:00+0000\\n"
"Language: zh\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=1; plural=0;\\n"

"""


def sources():
    return [*sorted(PACKAGE.rglob("*.py")), ROOT / "run_web.pyw"]


def calls(path):
    """Each call in a file, with the name that it is called by."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Call):
            yield getattr(node.func, "id", None) or getattr(node.func, "attr", None), node


def _in_python(path):
    for name, call in sorted(calls(path), key=lambda each: each[1].lineno):
        if name in _FORMS:
            forms = tuple(map(ast.literal_eval, call.args[: _FORMS[name]]))  # fails for an f-string
            yield forms if name == "tr_n" else forms[0]


def in_code():
    """Each message's English, or its singular and plural, in the order of the files."""
    found = [each for path in sources() for each in _in_python(path)]
    for path in sorted(PACKAGE.rglob("*.html")):
        found += [each[1] for each in extract_from_file("jinja2.ext:babel_extract", path, options={"silent": "false"})]
    return list(dict.fromkeys(found + [words for _, words in help_texts(typer.main.get_command(build_app()))]))


def translated():
    return pofile.read_po(io.BytesIO(PO.read_bytes()))


def compiled(catalogue):
    mofile.write_mo(out := io.BytesIO(), catalogue)
    return out.getvalue()


def update(known):
    """Write the catalogue again with exactly the code's messages, and return those that have no translation."""
    catalogue = Catalog("zh")
    for english in in_code():
        catalogue.add(english, message.string if (message := known.get(english)) else "").flags.clear()
    pofile.write_po(out := io.BytesIO(), catalogue, width=0, omit_header=True)
    PO.write_bytes(HEADER.encode() + out.getvalue().rstrip() + b"\n")
    PO.with_suffix(".mo").write_bytes(compiled(translated()))
    return [message.id for message in catalogue if message.id and not any(message.string)]


if __name__ == "__main__":
    print(*update(translated()), sep="\n")
