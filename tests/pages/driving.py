"""Using a page without a browser, as a person would: by the labels of its controls."""

import re
from html import unescape

CONTROLS = (
    *("selectbox", "multiselect", "button_group", "radio", "slider", "select_slider"),
    *("toggle", "checkbox", "text_input", "text_area", "number_input"),
)
TEXTS = ("header", "subheader", "markdown", "caption", "info", "warning", "success", "error")


def control(app, label, place=0):
    """The control whose label starts with `label`."""
    assert not app.exception
    found = [each for kind in CONTROLS for each in app.main.get(kind)]
    return [each for each in found if each.label.startswith(label)][place]


def button(app, label):
    assert not app.exception
    return next(each for each in app.button if each.label.startswith(label))


def address(app):
    """The page's parameters. One that is repeated is a list."""
    found = {name: [v] if isinstance(v, str) else v for name, v in app.query_params.items()}
    return {name: values if len(values) > 1 else values[0] for name, values in found.items()}


def go(app, **query):
    """Reach another address in the same session, as a link or Back does."""
    app.query_params.clear()
    app.query_params.update(query)
    return app.run()


def seen(app):
    """All the words on the page, those in its tables included."""
    assert not app.exception
    parts = [each.value for kind in TEXTS for each in getattr(app.main, kind)]
    parts = [re.sub(r'<span class="term"[^>]*>(.*?)</span>', r"\1", part) for part in parts]
    parts += [f"{each.label} {each.value}" for each in app.metric]
    parts += [each.value.to_csv() for each in app.dataframe]
    parts += [each.proto.label for each in app.main.get("page_link")]
    for element in app.main.get("html"):
        parts.append(
            unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", element.proto.body, flags=re.S))
        )
    return "\n".join(parts)
