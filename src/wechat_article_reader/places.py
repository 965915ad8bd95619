"""Where the settings are. This is apart from `settings`, so that `--help` finds its language without loading them."""

import os
from pathlib import Path

import platformdirs

from .core.domain.errors import InvalidSettings
from .core.domain.messages import tr

APP_NAME = "wechat-article-reader"
PREFIX = "WECHAT_ARTICLE_READER_"


def user_settings_file() -> Path:
    return platformdirs.user_config_path(APP_NAME, appauthor=False) / ".env"


def documents_folder() -> Path:
    folder = platformdirs.user_documents_path()
    return folder if folder.is_dir() else Path.home()


def settings_file(named: str | Path | None = None, *, trust_working_folder: bool = True) -> Path | None:
    if named is not None:
        if not (path := Path(os.path.expanduser(named))).is_file():
            raise InvalidSettings(tr("The settings file {path} does not exist. Correct --env-file.", path=path))
        return path.absolute()
    places = [Path(".env").absolute()] * trust_working_folder + [user_settings_file()]
    return next((path for path in places if path.is_file()), None)
