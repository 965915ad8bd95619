"""Find the keys of a front matter, and where each stands in its text."""

import re
from functools import lru_cache

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from ..core.domain.errors import InvalidFile
from ..core.domain.messages import tr
from ..core.domain.port_values import Property, YamlValue

# The parser refuses these, though they stand in real notes: controls, and bytes that were not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class RuamelYaml:
    def properties(self, text: str) -> dict[str, Property]:
        return dict(_properties(text))


@lru_cache(maxsize=8)  # an update asks about one text several times
def _properties(text: str) -> dict[str, Property]:
    try:
        root = YAML(pure=True).compose(_UNPRINTABLE.sub("?", text))
    except (YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        raise _broken(mark.line if mark else 0) from error
    if not isinstance(root, MappingNode):
        raise _broken(0)
    found: dict[str, Property] = {}
    for key, value in root.value:
        if str(key.value) in found:
            raise _broken(key.start_mark.line)
        last = value.value[-1] if isinstance(value, SequenceNode) and value.value else None
        # A list of lines and a `|` text end only where the next key starts, and an empty value starts there.
        end = (last if last and not value.flow_style else value).end_mark.index
        if value.value == "" and not value.style:
            end = text.find(":", key.end_mark.index) + 1
        item = (last.start_mark.index, last.end_mark.index) if last else None
        end = len(text[:end].rstrip())
        found[str(key.value)] = Property(_value(value), key.start_mark.index, key.end_mark.index, end, item)
    return found


def _value(node: Node) -> YamlValue:
    if isinstance(node, ScalarNode):
        return "" if str(node.tag).endswith(":null") else str(node.value)
    if isinstance(node, SequenceNode) and all(isinstance(item, ScalarNode) for item in node.value):
        return [item.value for item in node.value]
    return None


def _broken(line: int) -> InvalidFile:
    """Return the error for a line. The parser counts from 0, and starts after the opening `---`."""
    return InvalidFile(tr("Its front matter is not valid YAML, near line {line}. Mend that.", line=line + 2))
