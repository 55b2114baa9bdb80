"""Cuts a stream into consecutive batches of one size."""

from collections.abc import Callable

from moadrift.core.contract import Alarm, Block


class Batcher:
    def __init__(self, size: int) -> None:
        self.size = size
        self.clear()

    def clear(self) -> None:
        self.parts: list[Block] = []
        self.missing = self.size

    def scan(self, block: Block, test: Callable[[Block], Alarm | None]) -> Alarm | None:
        """Tests each batch that the block completes, up to the first alarm, at its last row.

        A batch may be a view of the block, so a test copies what it keeps.
        """
        done = 0
        while len(block.rows) - done >= self.missing:
            part = block[done : done + self.missing]
            done += self.missing
            batch = Block.join([*self.parts, part]) if self.parts else part
            self.clear()
            if alarm := test(batch):
                return alarm._replace(row=done - 1)
        if done < len(block):
            self.parts.append((block[done:] if done else block).copy())
            self.missing -= len(block) - done
        return None
