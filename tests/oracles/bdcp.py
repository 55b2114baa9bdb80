from .common import change_point, clamped

SPECS = ["bdcp", "bdcp:window=400", "bdcp:preset=paper,window=300,stride=10,floor=0.6"]
ROWS = slice(2400, 3400)


def alarms(block, window, alpha, stride, guard, floor, **_):
    values = []
    for row, confidence in enumerate(block.confidences):
        values = [
            *(values[window // 2 :] if len(values) == window else values),
            clamped(confidence),
        ]
        if len(values) % stride == 0 and (found := change_point(values, alpha, guard, floor)):
            yield row, found[0]
            values = values[found[1] + 1 :]
