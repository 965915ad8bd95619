"""Settings, from the environment and then from one file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import platformdirs
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from .core.domain.errors import InvalidSettings
from .core.domain.messages import Language, chain, tr
from .places import APP_NAME
from .places import PREFIX as PREFIX
from .places import settings_file as settings_file
from .places import user_settings_file as user_settings_file

WECHAT_ON_IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_6 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Mobile/15E148 MicroMessenger/8.0.54(0x1800363a) NetType/WIFI Language/zh_CN"
)


def _header_text(text: str) -> str:
    if not (text.isascii() and text.strip().isprintable()):
        raise ValueError(tr("it may hold only ASCII characters, on one line"))
    return text.strip()


def _secret(secret: SecretStr) -> SecretStr:
    return SecretStr(_header_text(secret.get_secret_value()))


def _base_url(url: str) -> str:
    parts = urlsplit(url := url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.username or parts.query or parts.port == 0:
        raise ValueError(tr("it must be an http(s) address with no login or query in it"))
    return url.rstrip("/")


def _folder(path: Path) -> Path:
    if min(str(path)) < " ":
        raise ValueError(tr("inside double quotes a backslash starts an escape such as \\n, so leave the quotes out"))
    return Path(os.path.expanduser(path))


Folder = Annotated[Path, AfterValidator(_folder)]
Secret = Annotated[SecretStr, AfterValidator(_secret)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
Count = Annotated[int, Field(gt=0)]


class Export(BaseModel):
    default_output_dir: Folder = Path("output")


class Scraper(BaseModel):
    timeout: Seconds = 30
    max_retries: int = Field(default=3, ge=0, le=100)
    min_request_interval_seconds: float = Field(default=2, ge=0, le=86_400)
    user_agent: Annotated[str, AfterValidator(_header_text)] = WECHAT_ON_IPHONE
    max_response_bytes: Count = 16 * 2**20
    max_content_chars: Count = 500_000


class DeepSeek(BaseModel):
    api_key: Secret = SecretStr("")
    base_url: Annotated[str, AfterValidator(_base_url)] = "https://api.deepseek.com"
    model: str = Field(default="deepseek-flash", max_length=200)
    max_input_chars: Count = 50_000
    total_timeout: Seconds = 120
    daily_call_limit: int = Field(default=200, ge=0)


class Mcp(BaseModel):
    auth_token: Secret = SecretStr("")
    max_result_bytes: int = Field(default=131_072, ge=65_536)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_nested_delimiter="__",
        env_ignore_empty=True,
        env_file_encoding="utf-8-sig",
        extra="ignore",
    )

    runtime_dir: Folder = Field(default_factory=lambda: platformdirs.user_data_path(APP_NAME, appauthor=False))
    language: Annotated[Language | None, BeforeValidator(lambda name: name and str(name).strip()[:2].lower())] = None
    keep_originals: bool = False
    export: Export = Export()
    scraper: Scraper = Scraper()
    deepseek: DeepSeek = DeepSeek()
    mcp: Mcp = Mcp()

    @property
    def database(self) -> Path:
        return self.runtime_dir.absolute() / "articles.sqlite3"


def load_settings(file: Path | None) -> Settings:
    try:
        return Settings(_env_file=file)  # type: ignore[call-arg]
    except ValidationError as error:
        # Pydantic's own text repeats the value, which may be a key.
        problems = chain(*map(_problem, error.errors()), separator="; ")
        raise InvalidSettings(
            tr("{problems}. Correct it in the environment or the settings file.", problems=problems)
        ) from None
    except UnicodeDecodeError:
        raise InvalidSettings(tr("{path} is not in UTF-8. Save it again as UTF-8.", path=file)) from None
    except (OSError, SettingsError) as error:
        raise InvalidSettings(tr("The settings cannot be read: {cause}", cause=error)) from None


def _problem(problem: Mapping[str, Any]) -> str:
    ours = problem.get("ctx", {}).get("error")
    name = PREFIX + "__".join(map(str, problem["loc"])).upper()
    return chain(name, ours.args[0] if isinstance(ours, ValueError) and ours.args else problem["msg"], separator=": ")
