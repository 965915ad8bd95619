"""The names of formats and looks. They are apart from the results, so that `--help` loads none of those."""

from typing import Literal

Format = Literal["markdown", "html", "docx", "epub", "pdf", "xlsx", "csv"]
Look = Literal["plain", "styled", "original"]
