"""Uses the window of `moadrift gui` as a person would, and prints what it saw as JSON.

Arguments: an ARFF file, and a PNG to save the window in.
"""

import json
import os
import sys
import threading
import time
import traceback

from moadrift.bridge import jvm
from moadrift.bridge.jvm import java
from moadrift.cli import main


def wait_for(find):
    deadline = time.monotonic() + 40
    while not (found := find()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
    return found


def on_ui(action):
    java("javax.swing.SwingUtilities").invokeAndWait(action)


def inside(parent, kind):
    found = [parent] if isinstance(parent, java(kind)) and parent.isShowing() else []
    return found + [x for child in parent.getComponents() for x in inside(child, kind)]


def windows():
    return [window for window in java("java.awt.Window").getWindows() if window.isShowing()]


def button(parent, text):
    return next(x for x in inside(parent, "javax.swing.JButton") if x.getText() == text)


def dialog_from(opener):
    before = len(windows())
    java("javax.swing.SwingUtilities").invokeLater(lambda: opener.doClick())
    return wait_for(lambda: windows()[before:])[0]


def confirm(dialog):
    on_ui(lambda: button(dialog, "OK").doClick())
    wait_for(lambda: not dialog.isShowing())
    on_ui(lambda: None)


def choose(dialog, name):
    menu = inside(dialog, "javax.swing.JComboBox")[0]
    listed = {str(menu.getItemAt(i).getSimpleName()): i for i in range(menu.getItemCount())}
    on_ui(lambda: menu.setSelectedIndex(listed[name]))
    return list(listed)


def editors(dialog):
    labels = [x for x in inside(dialog, "javax.swing.JLabel") if x.getLabelFor()]
    assert all(label.getToolTipText() for label in labels), "an option has no help"
    return {str(label.getText()): label.getLabelFor() for label in labels}


def field(dialog, option):
    return inside(editors(dialog)[option], "javax.swing.JTextField")[0]


def edit_class(dialog, option, name):
    inner = dialog_from(button(editors(dialog)[option], "Edit"))
    return inner, choose(inner, name)


def drive(stream, picture):
    wait_for(lambda: jvm._owner)
    frame = wait_for(windows)[0]
    tasks = wait_for(lambda: inside(frame, "moa.gui.TaskManagerPanel"))[0]
    task_table = inside(tasks, "javax.swing.JTable")[0]
    seen = {"view": str(inside(tasks, "javax.swing.JComboBox")[0].getSelectedItem())}

    def run(until):
        on_ui(lambda: button(tasks, "Run").doClick())
        wait_for(lambda: task_table.getValueAt(0, 1) in (until, "failed"))

    def result():
        preview = inside(frame, "moa.gui.PreviewPanel")[0]
        table = wait_for(lambda: inside(preview, "javax.swing.JTable"))[0]
        wait_for(lambda: table.getRowCount() and table.getValueAt(table.getRowCount() - 1, 0) > 600)
        time.sleep(1.5)
        names = [str(table.getColumnName(i)) for i in range(table.getColumnCount())]
        return {
            name: float(table.getValueAt(table.getRowCount() - 1, i))
            for i, name in enumerate(names)
        }

    dialog = dialog_from(button(tasks, "Configure"))
    choose(dialog, "EvaluateUnsupervisedDrift")
    confirm(dialog)
    run(until="running")
    seen["preview"] = result()
    on_ui(lambda: button(tasks, "Cancel").doClick())
    wait_for(lambda: task_table.getValueAt(0, 1) == "cancelled")

    for detector in ("PythonDetector", "IKS"):
        dialog = dialog_from(button(tasks, "Configure"))
        inner, _ = edit_class(dialog, "stream", "StrictArffStream")
        on_ui(lambda: field(inner, "arffFile").setText(stream))  # noqa: B023
        confirm(inner)
        confirm(edit_class(dialog, "learner", "BatchForest")[0])
        inner, seen["detectors"] = edit_class(dialog, "detector", detector)
        if detector == "IKS":
            preset = inside(editors(inner)["preset"], "javax.swing.JComboBox")[0]
            on_ui(lambda: preset.setSelectedItem("paper"))  # noqa: B023
            seen["paper_window"] = str(field(inner, "window").getText())
            on_ui(lambda: field(inner, "window").setText("200"))  # noqa: B023
        confirm(inner)
        confirm(dialog)
        run(until="completed")
        seen[detector] = result()
    seen["task"] = str(task_table.getValueAt(0, 0))
    canvas = inside(frame, "moa.gui.visualization.GraphCanvas")[0]
    measures = canvas.getClass().getDeclaredField("measure0")
    measures.setAccessible(True)
    seen["plotted"] = int(measures.get(canvas).getNumberOfValues(0))
    shot = java("java.awt.Robot")().createScreenCapture(frame.getBounds())
    java("javax.imageio.ImageIO").write(shot, "png", java("java.io.File")(picture))
    print(json.dumps(seen), flush=True)
    closing = java("java.awt.event.WindowEvent")
    frame.getToolkit().getSystemEventQueue().postEvent(closing(frame, closing.WINDOW_CLOSING))


def drive_or_fail(*arguments):
    try:
        drive(*arguments)
    except Exception:
        traceback.print_exc()
        os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=drive_or_fail, args=sys.argv[1:], daemon=True).start()
    sys.argv[1:] = ["gui"]
    main()
