"""Gathers a stream's first rows, for a detector that was given no reference."""

from collections.abc import Callable

from moadrift.core.contract import Block


class FirstRows:
    def __init__(self, count: int) -> None:
        self.parts: list[Block] = []
        self.missing = count

    def gather(self, block: Block, when_complete: Callable[[Block], None]) -> int:
        """Returns how many of the block's rows it took; hands over all of them once complete."""
        part = block[: self.missing].copy()
        self.parts.append(part)
        self.missing -= len(part)
        if self.missing == 0:
            when_complete(Block.join(self.parts))
            self.parts.clear()
        return len(part)
