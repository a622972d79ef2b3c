"""Rules and boards saved to disk, and what the reader makes of them."""

from pathlib import Path

import pytest

from raceway_cli.engine.loading import load_rules
from raceway_cli.errors import BadInput

MONZA = "extends: monza\n"
RACEWAY = "extends: rolling-raceway\n"


def load(folder, rules, board=None, **others):
    """Load `rules`, saved as r.yaml, with `board` as b.yaml and the others under their names."""
    for name, text in {"r": rules, "b": board, **others}.items():
        if text is not None:
            Path(folder, f"{name}.yaml").write_bytes(text.encode() if type(text) is str else text)
    return load_rules(folder / "r.yaml", None if board is None else folder / "b.yaml")


def refusal(folder, rules, board=None, **others):
    """The message that refuses these files, without their folder."""
    with pytest.raises(BadInput) as error:
        load(folder, rules, board, **others)
    return str(error.value).replace(f"{folder}/", "")
