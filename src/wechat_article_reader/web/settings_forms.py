"""Change the settings file from the page: check a form, save it, and apply it at once."""

from pathlib import Path
from threading import Lock

from pydantic import ValidationError

from ..bootstrap import save_settings, use_summary_settings
from ..core.domain.errors import InvalidArgument
from ..core.domain.messages import tr
from ..core.reader import Reader
from ..settings import PREFIX, DeepSeek, load_settings, settings_file, user_settings_file

_MISTAKES = {
    "api_key": tr("That is not a key: a key has only Latin letters, digits and signs. Copy it again."),
    "base_url": tr("The address must start with https:// or http://, and hold no login or query."),
    "model": tr("Give the model's name, as the service writes it."),
}


class SettingsForms:
    def __init__(self, reader: Reader, named_file: str | Path | None) -> None:
        self._reader, self._named_file = reader, named_file
        self._applied: DeepSeek | None = None
        self._lock = Lock()

    @property
    def path(self) -> Path:
        """Where settings are saved. Never a `./.env`, whose folder may be shared or under version control."""
        return (self._named_file and settings_file(self._named_file)) or user_settings_file()

    def locked(self) -> set[str]:
        """What the environment fixes. Its key fixes the address too, or the next start would send it to a new one."""
        fixed = load_settings(None).deepseek.model_fields_set & _MISTAKES.keys()
        return fixed | {"base_url"} if "api_key" in fixed else fixed

    def warnings(self) -> list[str]:
        warnings = []
        if self.locked():
            warnings.append(_fixed_by_environment())
        if (in_effect := settings_file(self._named_file)) not in (None, self.path):
            outranked = tr(
                "The reader was started beside {path}, and reads that file instead of yours. "
                "What you save here holds until the reader stops; to keep it, remove that file or write it there.",
                path=in_effect,
            )
            warnings.append(outranked)
        return warnings

    def save(self, api_key: str, base_url: str, model: str, forget_key: bool) -> dict[str, str]:
        with self._lock:
            old = self._applied or load_settings(settings_file(self._named_file)).deepseek
            held, entered = old.api_key.get_secret_value(), api_key.strip()
            form = {"api_key": "" if forget_key else entered or held, "base_url": base_url, "model": model.strip()}
            new = _checked(old, form)
            if any(getattr(new, name) != getattr(old, name) for name in self.locked()):
                raise InvalidArgument(_fixed_by_environment())
            values = {"MODEL": new.model}
            moved = new.base_url != old.base_url
            if moved and held and not (entered or forget_key):
                raise InvalidArgument(tr("The address has changed, so enter the key again. Nothing was saved."))
            if moved or entered or forget_key:  # a key and its address are only ever written together
                values |= {"API_KEY": form["api_key"], "BASE_URL": new.base_url}
            save_settings(self.path, {f"{PREFIX}DEEPSEEK__{name}": value for name, value in values.items()})
            use_summary_settings(self._reader, new)
            self._applied = new
        return {"message": tr("Saved, and in use now.")}

    def keep_originals(self, keep: bool) -> dict[str, str]:
        fixed = load_settings(None)
        if "keep_originals" in fixed.model_fields_set and keep != fixed.keep_originals:
            raise InvalidArgument(tr("This was fixed where the reader was started, and cannot be changed here."))
        with self._lock:
            save_settings(self.path, {f"{PREFIX}KEEP_ORIGINALS": str(keep).lower()})
            self._reader.keep_originals = keep
        return {"message": tr("Saved, and in use now.")}


def _checked(old: DeepSeek, form: dict[str, str]) -> DeepSeek:
    # In a settings file, `${NAME}` stands for a variable whatever the quotes.
    wrong = [name for name, value in form.items() if "${" in value or not value.strip().isprintable()]
    wrong += [] if form["model"] else ["model"]
    try:
        new = DeepSeek.model_validate(dict(old) | form)
    except ValidationError as error:
        wrong.append(str(error.errors()[0]["loc"][0]))
    if wrong:
        raise InvalidArgument(_MISTAKES[wrong[0]])
    return new


def _fixed_by_environment() -> str:
    return tr("The grey fields are fixed by environment variables on this computer, and cannot be changed here.")
