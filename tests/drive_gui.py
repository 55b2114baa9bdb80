"""Uses the window of `moadrift gui` as a person would, and prints what it saw as JSON.

Arguments: an ARFF file, and a folder for pictures of the window and the Experimenter's results.
"""

import json
import os
import sys
import threading
import time
import traceback
from functools import partial
from pathlib import Path

from moadrift.bridge import jvm
from moadrift.bridge.jvm import java
from moadrift.cli import main

WAIKATO = "nz.ac.waikato.cms"
SUMMARISED = [
    "classifications correct (percent)",
    "labels requested (percent)",
    "detection time (ms)",
]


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


def private(owner, name):
    declared = owner.getClass().getDeclaredField(name)
    declared.setAccessible(True)
    return declared.get(owner)


def open_tab(frame, title):
    pages = wait_for(lambda: inside(frame, f"{WAIKATO}.gui.core.MultiPagePane"))[0]
    titles = [str(pages.getTitleAt(i)) for i in range(pages.getPageCount())]
    on_ui(lambda: pages.setSelectedIndex(titles.index(title)))
    return pages.getPageAt(titles.index(title))


def status(tab):
    return inside(tab, "javax.swing.JTable")[0].getValueAt(0, 1)


def run(tab, until):
    on_ui(lambda: button(tab, "Run").doClick())
    wait_for(lambda: status(tab) in (until, "failed"))


def last_line(tab):
    preview = inside(tab, "moa.gui.PreviewPanel")[0]
    table = wait_for(lambda: inside(preview, "javax.swing.JTable"))[0]
    wait_for(lambda: table.getRowCount() and table.getValueAt(table.getRowCount() - 1, 0) > 600)
    time.sleep(1.5)
    line = {}

    def read():
        for i in range(table.getColumnCount()):
            line[str(table.getColumnName(i))] = float(table.getValueAt(table.getRowCount() - 1, i))

    on_ui(read)
    return line


def plot(tab, picture):
    canvas = inside(tab, "moa.gui.visualization.GraphCanvas")[0]
    measures = private(canvas, "measure0")
    shot = java("java.awt.Robot")().createScreenCapture(windows()[0].getBounds())
    java("javax.imageio.ImageIO").write(shot, "png", java("java.io.File")(str(picture)))
    return {
        "values": [measures.getValue(0, i) for i in range(measures.getNumberOfValues(0))],
        "spacing": canvas.getProcessFrequency(),
        "width": canvas.getWidth(),
        "room": canvas.getParent().getWidth(),
        "megabytes": measures.getLastValue(5),
        "marks": [str(x.getToolTipText()) for x in inside(canvas, "javax.swing.JLabel")],
    }


def pick_file(dialog, stream):
    inner, _ = edit_class(dialog, "stream", "StrictArffStream")
    on_ui(lambda: field(inner, "arffFile").setText(stream))
    confirm(inner)
    confirm(edit_class(dialog, "learner", "BatchForest")[0])


def classification(tab, stream, folder):
    seen = {"view": str(inside(tab, "javax.swing.JComboBox")[0].getSelectedItem())}
    dialog = dialog_from(button(tab, "Configure"))
    choose(dialog, "EvaluateUnsupervisedDrift")
    confirm(dialog)
    run(tab, until="running")
    seen["preview"] = last_line(tab)
    on_ui(lambda: button(tab, "Cancel").doClick())
    wait_for(lambda: status(tab) == "cancelled")

    dialog = dialog_from(button(tab, "Configure"))
    pick_file(dialog, stream)
    inner, seen["detectors"] = edit_class(dialog, "detector", "IKS")
    preset = inside(editors(inner)["preset"], "javax.swing.JComboBox")[0]
    on_ui(lambda: preset.setSelectedItem("paper"))
    seen["paper_window"] = str(field(inner, "window").getText())
    on_ui(lambda: field(inner, "window").setText("200"))
    confirm(inner)
    confirm(dialog)
    run(tab, until="completed")
    seen["task"] = str(inside(tab, "javax.swing.JTable")[0].getValueAt(0, 0))
    return seen | {"last": last_line(tab), "plot": plot(tab, folder / "classification.png")}


def concept_drift(tab, stream, folder):
    dialog = dialog_from(button(tab, "Configure"))
    choose(dialog, "EvaluateUnsupervisedConceptDrift")
    pick_file(dialog, stream)
    inner, _ = edit_class(dialog, "detector", "PythonDetector")
    menu = editors(inner)["spec"]
    offered = [str(menu.getItemAt(i)) for i in range(menu.getItemCount())]
    on_ui(lambda: menu.setSelectedIndex(offered.index("multiscale")))
    confirm(inner)
    confirm(dialog)
    run(tab, until="completed")
    seen = {"offered": offered, "last": last_line(tab), "plot": plot(tab, folder / "drift.png")}

    dialog = dialog_from(button(tab, "Configure"))
    for option, name in [
        ("stream", "HyperplaneGeneratorForRegression"),
        ("learner", "FIMTDD"),
        ("detector", "Never"),
    ]:
        confirm(edit_class(dialog, option, name)[0])
    on_ui(lambda: field(dialog, "instanceLimit").setText("2000"))
    confirm(dialog)
    run(tab, until="completed")
    return seen | {"regression": last_line(tab)}


def experimenter(tab, stream, folder):
    panel = inside(tab, "moa.gui.experimentertab.TaskManagerTabPanel")[0]
    dialog = dialog_from(button(panel, "Add Task"))
    choose(dialog, "CompareUnsupervisedDrift")
    confirm(dialog)
    dialog = dialog_from(button(panel, "Add Algorithm"))
    choose(dialog, "UnsupervisedDriftClassifier")
    confirm(edit_class(dialog, "detector", "IKS")[0])
    confirm(dialog)
    for table, line in [
        ("algoritmModel", ["bayes.NaiveBayes", "bayes"]),
        ("streamModel", [f"ArffFileStream -f ({stream})", "file"]),
    ]:
        on_ui(lambda: private(panel, table).addRow(java("java.util.Vector")(line)))  # noqa: B023
    on_ui(lambda: private(panel, "algoritmModel").setValueAt("iks", 0, 1))
    dialog = dialog_from(button(panel, "Browse"))
    tree = inside(dialog, f"{WAIKATO}.adams.simpledirectorychooser.SimpleDirectoryChooserPanel")[0]
    on_ui(lambda: tree.setCurrentDirectory(java("java.io.File")(str(folder))))
    wait_for(lambda: str(tree.getCurrentDirectory()) == str(folder))
    on_ui(lambda: button(dialog, "Open").doClick())
    wait_for(lambda: str(private(panel, "jTextFieldDir").getText()))
    on_ui(lambda: button(panel, "Run Experiment").doClick())
    wait_for(lambda: button(panel, "Run Experiment").isEnabled())
    menu = private(panel.summary, "jComboBoxMeasure")
    measures = [str(menu.getItemAt(i)) for i in range(menu.getItemCount())]
    return {"measures": measures, "summary": summary(tab, panel.summary, menu)}


def summary(tab, panel, menu):
    on_ui(lambda: inside(tab, "javax.swing.JTabbedPane")[0].setSelectedIndex(1))

    def add(place, measure):
        menu.setSelectedItem(measure)
        button(panel, "Add Measure").doClick()
        private(panel, "measureModel").setValueAt("Last Value", place, 2)

    for place, measure in enumerate(SUMMARISED):
        on_ui(partial(add, place, measure))
    viewer = dialog_from(button(panel, "Show Summary"))
    shown = []
    for place in range(len(SUMMARISED)):
        on_ui(partial(viewer.summaryType.setSelectedIndex, place))
        table = viewer.tableSummary
        columns = range(1, table.getColumnCount())
        shown.append(
            {str(table.getColumnName(i)): int(str(table.getValueAt(0, i))) for i in columns}
        )
    on_ui(viewer.dispose)
    return shown


def drive(stream, folder):
    wait_for(lambda: jvm._owner)
    frame = wait_for(windows)[0]
    uses = {
        "Classification": classification,
        "Concept Drift": concept_drift,
        "Experimenter": experimenter,
    }
    seen = {title: use(open_tab(frame, title), stream, Path(folder)) for title, use in uses.items()}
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
