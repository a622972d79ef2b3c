"""Writing a command's output to a file that the user has named."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import BinaryIO

from raceway_cli.reporter import note
from raceway_cli.results.targets import check_target
from raceway_cli.system.files import is_stream, replacing
from raceway_cli.system.outputs import Output


class Target:
    """Where output is to go. Make it before the work begins, so that a refusal costs nothing."""

    def __init__(self, path: Path | None, kind: Output, *inputs: Path | None) -> None:
        self.path, self._kind, self._inputs = path, kind, inputs
        if path:
            check_target(path, kind, inputs)

    def __bool__(self) -> bool:
        return self.path is not None

    def write(self, data: bytes) -> None:
        with self.opened() as file:
            file.write(data)

    @contextmanager
    def printing(self) -> Iterator[None]:
        """What the block prints goes to the file, if one was named."""
        if not self:
            yield
            return
        with self.opened() as file:
            text = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="\n")
            with text, redirect_stdout(text):
                yield
        if self.path and self.path.suffix == ".html":
            note(f"Wrote {self.path}. Open it in a browser.")

    @contextmanager
    def opened(self) -> Iterator[BinaryIO]:
        """The file, which takes the place of an earlier one once the block has ended well."""
        assert self.path
        check_target(self.path, self._kind, self._inputs)  # the command may have put a file there
        follows_link = self.path.is_symlink() and not is_stream(self.path)
        path = Path(os.path.realpath(self.path)) if follows_link else self.path
        with replacing(path, self._kind.private) as file:
            yield file
