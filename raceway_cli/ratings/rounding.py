"""Figures as they are published: the same whatever order their sums were taken in."""

ELO_DIGITS = 2
SHARE_DIGITS = 6


def rounded(figure: float, digits: int = SHARE_DIGITS) -> float:
    """A plain float, never -0.0."""
    # Rounding twice keeps noise in the last bits from tipping a figure that is exactly halfway.
    return round(round(float(figure), digits + 4), digits) + 0.0


def rounded_error(error: float | None) -> float | None:
    """Half an interval in Elo, which is never rounded down to nothing."""
    return None if error is None else max(rounded(error, ELO_DIGITS), 1 / 10.0**ELO_DIGITS)
