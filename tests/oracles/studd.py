import math

from moadrift.detectors.studd import STUDENT_SEED_OFFSET
from sklearn.tree import DecisionTreeClassifier

SPECS = ["studd", "studd:preset=paper,threshold=8"]


def alarms(block, delta, threshold, scale, student_rows, window, **_):
    lessons = [row for row in range(window) if student_rows == 1 or row % 5 != 4]
    # A tree breaks ties between splits by its seed, so this one needs the student's.
    student = DecisionTreeClassifier(max_depth=4, random_state=STUDENT_SEED_OFFSET)
    student.fit(block.rows[lessons], block.predictions[lessons])
    errors = student.predict(block.rows) != block.predictions
    count = wrong = total = 0
    for row in range(window, len(errors)):
        count, wrong = count + 1, wrong + int(errors[row])
        rate = wrong / count
        noise = max(0.3, math.sqrt(rate * (1 - rate)) / 0.5) if scale == "noise" else 1
        total = max(0, 0.9999 * total + (errors[row] - rate) / noise - delta)
        if count + 1 >= 30 and total > threshold:
            yield row, total
            count = wrong = total = 0
