"""The command line in the user's language: which that is, and the help and usage errors that Typer writes."""

import locale
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from inspect import cleandoc
from typing import Any

from ..core.domain.errors import InvalidSettings
from ..core.domain.messages import LANGUAGE, Language, catalogue, local, tr
from ..places import PREFIX, settings_file

# Typer has no catalogue, so its own words are replaced in what it prints.
_TYPER_PHRASES = (
    tr("Usage:"), tr("Options:"), tr("Arguments:"), tr("Commands:"), tr("Examples:"), tr("Example:"), tr("[default:"),
    tr("[required]"), tr("Show this message and exit."), tr("No such option:"), tr("Possible options:"),
    tr("No such command"), tr("Did you mean"), tr("Missing argument"), tr("Missing command."), tr("Invalid value for"),
    tr("Invalid value:"), tr("is not one of"), tr("requires an argument."), tr("Got unexpected extra argument(s)"),
)  # fmt: skip


def chosen_language(env_file: str | None) -> Language:
    """From the setting, or else the system. A fault in the settings is reported when a command loads them."""
    name = os.environ.get(f"{PREFIX}LANGUAGE")
    with suppress(InvalidSettings, OSError, UnicodeError):
        if not name and (file := settings_file(env_file)):
            from dotenv import dotenv_values

            name = dotenv_values(file, encoding="utf-8-sig").get(f"{PREFIX}LANGUAGE")
    return "zh" if (name or _system_language()).strip().lower().startswith("zh") else "en"


def help_texts(program: Any) -> Iterator[tuple[Any, str]]:
    """Each command, argument and option with its help, without the examples."""
    for command in (program, *program.commands.values()):
        for each in (command, *command.params):
            if each.help:
                yield each, " ".join(cleandoc(each.help).partition("\b")[0].split())


def translate_help(program: Any) -> None:
    for each, words in help_texts(program):
        each.help = "\n\n\b".join([catalogue(LANGUAGE.get()).gettext(words), *cleandoc(each.help).split("\b")[1:]])
        each.short_help = each.help.partition("\n")[0].partition("。")[0]
    for command in (program, *program.commands.values()):
        command.get_help = lambda context, english=command.get_help: in_our_words(english(context))


def in_our_words(text: str) -> str:
    for phrase in _TYPER_PHRASES:
        text = text.replace(phrase, local(phrase))
    return text


def _system_language() -> str:
    if stated := next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None):
        return stated
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""
