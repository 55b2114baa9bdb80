"""Row by row, with every neighbour search and prediction done afresh."""

import math
import statistics

import numpy as np
from moadrift.bridge.learners import make_learner
from moadrift.core.contract import Block

from .common import SplitMix, min_max, squared_distances, winner

SPECS = ["pinage", "pinage:trees=3,settling=20,drift=0.7", "pinage:preset=paper,trees=3,rate=0.02"]
ROWS = slice(1800, 3700)


class Eddm:
    def __init__(self):
        self.errors, self.highest, self.buffer, self.warned = [0], 0, [], False

    def level(self, time, settling):
        self.errors.append(time)
        gaps = np.diff(self.errors).tolist()
        reach = statistics.fmean(gaps) + 2 * np.std(gaps)
        if reach > self.highest:
            self.highest = reach if time >= 30 and len(gaps) >= settling else self.highest
            return 1
        return reach / self.highest if len(gaps) > 30 else 1


def alarms(block, trees, neighbours, rate, warning, drift, settling, response, train=500, **_):
    random, rows = SplitMix(), Block(block.rows, block.labels.copy())

    def new_tree():
        return make_learner("hoeffding-tree").untrained(rows[:train], 0)

    def bagged(ensemble, lessons):
        for tree in ensemble:
            tree.learn(lessons, np.array([random.poisson() for _ in range(len(lessons))], float))
        return ensemble

    def wait():
        return random.exponential() / (rate * trees) if rate else math.inf

    members = bagged([new_tree() for _ in range(trees)], rows[: int(0.7 * train)])
    validation, lesson, start = rows[int(0.7 * train) : train], train + wait(), train
    backgrounds, eddms = [new_tree() for _ in members], [Eddm() for _ in members]
    for row in range(train, len(rows)):
        scale, current = min_max(validation.rows), rows[row : row + 1]
        squares = squared_distances(scale(validation.rows), scale(current.rows))
        near = validation[np.argsort(squares, kind="stable")[:neighbours]]
        votes = [tree.predict(current).predictions[0] for tree in members]
        skill = [(tree.predict(near).predictions == near.labels).sum() for tree in members]
        rows.labels[row] = winner(votes, [each == max(skill) for each in skill])
        warned, drifted = set(), None
        for j, eddm in enumerate(eddms):
            if votes[j] != rows.labels[row]:
                level = eddm.level(row + 1 - start, settling)
                if level < warning:
                    if not eddm.warned:
                        eddm.buffer, backgrounds[j] = [], new_tree()
                    eddm.buffer.append(row)
                    warned.add(j)
                eddm.warned = level < warning
                drifted = (j, level) if level < drift and len(eddm.buffer) >= 5 else drifted
        while lesson < row + 1:
            j = random.below(trees)
            (backgrounds if j in warned else members)[j].learn(current, np.ones(1))
            lesson += wait()
        if drifted:
            yield row, drifted[1]
            buffer = rows[np.array(eddms[drifted[0]].buffer[-500:])]
            if response == "teach":
                members[drifted[0]].learn(buffer, np.ones(len(buffer)))
            else:
                members, validation = bagged(backgrounds, buffer), buffer
            backgrounds, eddms, start = (
                [new_tree() for _ in members],
                [Eddm() for _ in members],
                row + 1,
            )
