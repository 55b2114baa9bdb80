"""Writes a report's tables as LaTeX, and its figures as SVG and PDF with their captions."""

import re
import shutil
from pathlib import Path
from urllib.parse import unquote

from plotly.io.json import to_json_plotly

from moadrift.errors import InputError, extra
from moadrift.files import replacing
from moadrift.report.figures import Figure
from moadrift.report.offline import render
from moadrift.report.page import Report
from moadrift.report.section import Section

WIDTH = 640
"""Of a figure, in pixels. At the width of a page's text, its letters are about 9 points."""
FILE_NAME = re.compile(
    r"^(?!moa:)(?:[^,]*[/\\])?([^,]+?)(?:[-_]?\{seed\})?(?:\.[a-z]\w*){1,2}(?=, )"
)
ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"±": r"$\pm$", "×": r"$\times$", "µ": r"$\mu$", "−": "$-$", "–": "--", "…": r"\dots{}"}
    | {"\n": " ", "\r": " "}
)
DOCUMENT = r"""\documentclass{article}
\usepackage{booktabs,graphicx}
\begin{document}
%s\end{document}
"""
TABLE = r"""%% Needs the packages booktabs and graphicx.
\begin{table}
\centering
\caption{%(caption)s}
\label{tab:%(name)s}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%(columns)s}
\toprule
%(head)s \\
\midrule
%(body)s \\
\bottomrule
\end{tabular}}

\smallskip
\parbox{\linewidth}{\footnotesize %(notes)s}
\end{table}
"""
FIGURE = r"""\begin{figure}
\centering
\includegraphics[width=\linewidth,height=0.8\textheight,keepaspectratio]{%(name)s.pdf}
\caption{%(caption)s}
\label{fig:%(name)s}
\end{figure}
"""


def write_paper(report: Report, out: Path) -> None:
    """Writes NAME.tex for each table and figure, and all.tex, which shows them all."""
    parts = [("", section) for section in report.leading]
    for group, title in zip(report.groups, _titles([group.name for group in report.groups])):
        own = [Section("", figures=group.trade_offs), *group.sections]
        parts += [(f"{title}. ", section) for section in own]
    sources: dict[str, str] = {}
    figures: dict[str, Figure] = {}
    for about, section in parts:
        if section.table is not None and any(map(section.holds_numbers, section.headings())):
            name = _name(about + section.title, sources)
            sources[name] = latex_table(section, name, about)
        for figure in section.figures:
            name = _name(about + figure["title"], sources)
            caption = latex(f"{about}{figure['title']}. {figure['note']}".strip())
            figures[name], sources[name] = figure, FIGURE % {"name": name, "caption": caption}
    sources["all"] = DOCUMENT % "".join(f"\\input{{{name}}}\\clearpage\n" for name in sources)
    out.mkdir(parents=True, exist_ok=True)
    for name, source in sources.items():
        with replacing(out / f"{name}.tex") as draft:
            draft.write_text(source, "utf-8")
    _draw(figures, out)


def latex(text: str) -> str:
    return text.translate(ESCAPES)


def latex_table(section: Section, name: str, about: str = "") -> str:
    """Spells a section's table with booktabs. A note below it explains the columns."""
    headings = section.headings()
    meanings = (rf"\emph{{{latex(x)}}}: {latex(text)}." for x, text in section.meanings().items())
    lines = (" & ".join(_latex_cell(*cell) for cell in line) for line in section.lines())
    return TABLE % {
        "name": name,
        "caption": latex(f"{about}{section.title}. {section.text}".strip()),
        "notes": " ".join(meanings),
        "columns": "".join("r" if section.holds_numbers(each) else "l" for each in headings),
        "head": " & ".join(map(latex, headings)),
        "body": " \\\\\n".join(lines),
    }


def _latex_cell(text: str, number: float | None) -> str:
    if number is None:
        return latex(text)
    return re.sub(r"e\+?(-?)0*(\d+)", r"$\\cdot10^{\1\2}$", latex(re.sub("^-", "−", text)))


def _titles(groups: list[str]) -> list[str]:
    """Names each file without its folders, seed and suffixes, if that still tells them apart.

    Examples:
        >>> _titles(["/data/sea-{seed}.arff.gz, forest", "insects, forest"])
        ['sea, forest', 'insects, forest']
    """
    short = [FILE_NAME.sub(r"\1", name) for name in groups]
    return short if len(set(short)) == len(short) else groups


def _name(title: str, taken: dict[str, str]) -> str:
    """Returns a name for a file and a label that no other has."""
    stem = "-".join(re.findall("[a-z0-9]+", title.lower()))[-100:].strip("-")
    names = (stem + f"-{number}" * (number > 1) for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _draw(figures: dict[str, Figure], out: Path) -> None:
    """A browser draws them, so that they are the report's own figures."""
    playwright = extra("playwright.sync_api", "paper")
    with playwright.sync_playwright() as driver:
        try:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        except playwright.Error as failure:
            raise InputError(
                f"{out}: the tables are written, but the figures need Chromium; run `playwright"
                f" install chromium` ({failure.message.splitlines()[0]})"
            ) from None
        page = browser.new_context(offline=True).new_page()
        page.set_content(render(__package__, "paper.html.jinja", title="", width=WIDTH))
        for name, figure in figures.items():
            # Through JSON, as on the page, where an undefined value is null.
            image, height = page.evaluate("text => show(text)", to_json_plotly(figure))
            with replacing(out / f"{name}.svg") as draft:
                draft.write_text(unquote(image.partition(",")[2]), "utf-8")
            with replacing(out / f"{name}.pdf") as draft:
                page.pdf(path=draft, width=f"{WIDTH}px", height=f"{height + 1}px", page_ranges="1")
