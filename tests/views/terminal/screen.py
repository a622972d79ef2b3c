"""A stand-in for a terminal of 80 by 24."""

import io
import re

CONTROL = re.compile(r"\x1b\[(?:[0-9;]*m|H|J|2K)")


class Screen(io.StringIO):
    def isatty(self):
        return True

    def frames(self):
        """The lines of each frame: what was written from the corner up to the final erasure."""
        frames = re.findall(r"\x1b\[H(.*?)\x1b\[J", self.getvalue(), re.DOTALL)
        return [CONTROL.sub("", frame).splitlines() for frame in frames if frame]
