"""Renders a page that needs no network. Its template extends `base.html.jinja`."""

from typing import Any

import jinja2
from plotly.offline import get_plotlyjs
from plotly.utils import PlotlyJSONEncoder


def render(package: str | None, template: str, **values: Any) -> str:
    """Fills a template that lies in `package`."""
    loaders = [jinja2.PackageLoader(str(each), ".") for each in (package, __package__)]
    templates = jinja2.Environment(loader=jinja2.ChoiceLoader(loaders), autoescape=True)
    # Plotly's encoder writes undefined values as null.
    templates.policies["json.dumps_kwargs"] = {"cls": PlotlyJSONEncoder}
    return templates.get_template(template).render(plotly=get_plotlyjs(), **values)
