"""What jobs return."""

import json
from typing import Any


class Fields(dict[str, Any]):
    """A dict whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no {name}; there are {', '.join(self)}") from None


def of_json(text: str) -> Any:
    """With `Fields` for objects."""
    return json.loads(text, object_hook=Fields)
