"""What one evaluation measured."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Result(Mapping[str, Any]):
    """Fields can be read as attributes or as keys. None means not measured, or undefined."""

    stream: str
    detector: str
    lang: str
    model: str
    train: int
    handling: str
    cooldown: int
    budget: float | None
    without: str | None
    label_delay: int
    block: int
    threads: int
    seed: int
    rows: int

    accuracy: float | None
    f1: float | None
    kappa: float | None
    req_labels: float
    detections: int
    refits: int
    alarms: list[int] = field(repr=False)

    dd_us_per_row: float
    r_predict: float
    r_dd: float
    r_handle: float
    r_sum: float
    rro: float
    r_load: float
    r_bridge: float

    own_model: bool
    offline: bool
    simulated: bool
    change_points: list[int] | None
    change_width: int
    curve: list[tuple[int, float | None]] = field(repr=False)
    explanation: list[list[float]] = field(repr=False)
    features: list[str] = field(repr=False)
    other_cores_busy: float
    left_out: dict[str, str]
    stream_hash: str = field(repr=False)
    versions: dict[str, str] = field(repr=False)
    hardware: dict[str, Any] = field(repr=False)
    m_peak_mb: float | None = None
    ram_hours: float | None = None
    twins_agree: bool | None = None

    def to_dict(self) -> dict[str, Any]:
        return dict(self)

    def agrees_with(self, twin: "Result") -> bool:
        return (self.alarms, self.accuracy) == (twin.alarms, twin.accuracy)

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))
