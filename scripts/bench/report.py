"""A measured figure, and its target."""

from typing import NamedTuple


class Figure(NamedTuple):
    """One measured value, with the bounds that it must keep to, if any."""

    name: str
    value: float
    unit: str = ""
    detail: str = ""  # what a ratio was taken from
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)

    def __str__(self) -> str:
        bounds = (">=", self.at_least), ("<=", self.at_most)
        target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        verdict = "MISSED" * self.is_missed
        row = f"{self.name:56} {value + self.unit:>10}  {target:8} {verdict:6} {self.detail}"
        return row.rstrip()
