"""A page's state: one frozen dataclass, read from the address and written back to it.

    @dataclass(frozen=True)
    class PoemView(View):
        poem: str | None = None                    # ?poem=…  None stands for the page's own choice
        line: int = belongs_to("poem", default=1)  # &line=3  back to 1 when the poem changes

    view = PoemView.read()
    poem = controls.select(view, "poem", "Poem", titles)
    controls.button(view, "Next line", {"line": view.line + 1})

A page draws from its view alone, and a control does nothing but call `view.update`. Widgets are set
from the view on every run and remember nothing. So a link, Back and a reload all show the same.

A field is text, a whole number, a truth value or a `StrEnum`, with or without `| None`. It can also
be a `tuple[str, ...]` (`slice=a&slice=b`) or a `Mapping[int, …]` (`n0=5&n1=7`). A field of the type
`Mapping[str, str]` takes all the parameters that have no field of their own. A field that would be
a Python keyword ends in `_`, which the address leaves out.
"""

import string
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Self, TypeVar, get_args, get_origin, get_type_hints

import streamlit as st

from . import guessing
from .text import literal

T = TypeVar("T")
Changes = Mapping[str, object]
"""New values, by the names of their parameters. None stands for the default."""

# The address as the server last knew it. A change starts from this, and not from the address that
# the browser sends, which lags behind when a person types in a box and at once clicks elsewhere.
_LATEST = "address.latest"
_USED = "address.used"  # the keys of the widgets that the person has changed since they were drawn
_RENEWALS = "address.renewals"  # by key, how often a widget has been replaced by a new one


def belongs_to(*owners: str, default: Any = None) -> Any:
    """Declare a field that goes back to its default when any of the fields `owners` changes."""
    return field(default_factory=lambda: default, metadata={"owners": owners})


@dataclass(frozen=True)
class View:
    """What a page shows. Each page has a subclass, with a field for each of its parameters."""

    @classmethod
    def read(cls) -> Self:
        """The view in the address. A value of the wrong type gives a warning, and the default."""
        names = [name for name in st.query_params if name != guessing.PARAMETER]
        st.session_state[_LATEST] = {name: st.query_params.get_all(name) for name in names}
        return cls._from_latest()

    def update(self, **changes: object) -> Self:
        """Write new values to the address, as one step of the browser's history.

        Fields that belong to a changed field are dropped, unless they are given too. Returns the
        new view.
        """
        changed = self.assume(**changes)
        st.query_params.from_dict(st.session_state[_LATEST])
        return changed

    def assume(self, **changes: object) -> Self:
        """Like `update`, but the address shows the new values only with the next change."""
        latest: dict[str, list[str]] = st.session_state[_LATEST]
        written = {name.rstrip("_"): self._written(name, new) for name, new in changes.items()}
        changed = [name for name, texts in written.items() if texts != latest.get(name, [])]
        dropped = self._dependants({self._field_of(name) for name in changed})
        kept = {name: latest[name] for name in latest if self._field_of(name) not in dropped}
        st.session_state[_LATEST] = {
            name: texts for name, texts in (kept | written).items() if texts
        }
        return self._from_latest()

    def pin(self, **values: object) -> None:
        """Write into the address what the page chose by itself. Nothing that belongs to it goes."""
        latest = st.session_state[_LATEST]
        latest |= {name: self._written(name, value) for name, value in values.items()}
        st.query_params.from_dict(latest)

    def pick(self, name: str, options: Collection[T], default: T | None = None) -> T:
        """The one of `options` that the parameter `name` asks for.

        If it asks for none, this is `default`, or else the first option. If it asks for something
        else, there is a warning too.
        """
        asked = self.value(name)
        if asked is not None:
            for option in options:
                if str(option) == str(asked):
                    return option
            self.reject(name)
        return next(iter(options)) if default is None else default

    def value(self, name: str) -> Any:
        """The value of the parameter `name`, for code that serves more than one kind of view."""
        field_name = self._field_of(name)
        found = getattr(self, field_name)
        if isinstance(found, Mapping):
            return found.get(self._key_of(name))
        return found

    def bind(
        self,
        name: str,
        shown: object,
        *,
        key: str | None = None,
        changes: Callable[[Any], Changes] | None = None,
        renew: bool = True,
    ) -> dict[str, Any]:
        """The arguments that make any Streamlit widget show `shown` and change the field `name`.

        `changes` turns the widget's new value into changes, where it is not simply the new value
        of `name`. `key` tells the widget from others, and is `name` unless it is given. Without
        `renew`, the widget is never replaced (see `_current_key`), so a table keeps its scroll.
        """
        widget = _current_key(key or name, shown) if renew else key or name

        def on_change() -> None:
            nonlocal shown
            new = st.session_state[widget]
            if new != shown:  # Streamlit also calls this for an untouched widget that has just gone
                shown = new
                st.session_state.setdefault(_USED, set()).add(widget)
                self.update(**(changes(new) if changes else {name: new}))

        st.session_state[widget] = shown
        return {"key": widget, "on_change": on_change}

    @staticmethod
    def reject(name: str, advice: str = "The default is shown instead.") -> None:
        """Warn, once, that the parameter `name` cannot be followed. The next change drops it."""
        asked = st.session_state[_LATEST].pop(name, None)
        if asked:
            warn(f"The link asks for {name} “{asked[-1][:60]}”, which is not here. {advice}")

    @classmethod
    def _from_latest(cls) -> Self:
        values: dict[str, Any] = {}
        for name, texts in list(st.session_state[_LATEST].items()):
            field_name = cls._field_of(name)
            kind = _types(cls).get(field_name)
            try:
                if get_origin(kind) is tuple:
                    values[field_name] = tuple(texts)
                elif get_origin(kind) is Mapping:
                    entries = values.setdefault(field_name, {})
                    entries[cls._key_of(name)] = _parse(get_args(kind)[1], texts[-1])
                elif kind is not None:  # other parameters are left alone
                    values[field_name] = _parse(kind, texts[-1])
            except ValueError:
                cls.reject(name)
        return cls(**values)

    @classmethod
    def _field_of(cls, name: str) -> str:
        """The field that holds a parameter: `n` for `n0`, and `from_` for `from`."""
        types = _types(cls)
        stem = name.rstrip(string.digits)
        if get_origin(types.get(stem)) is Mapping:
            return stem
        for spelling in (name, f"{name}_"):
            if spelling in types:
                return spelling
        return next((each for each in types if types[each] == Mapping[str, str]), name)

    @classmethod
    def _key_of(cls, name: str) -> int | str:
        """A parameter's key in the mapping that holds it: 0 for `n0`."""
        field_name = cls._field_of(name)
        is_numbered = get_args(_types(cls)[field_name])[0] is int
        return int(name.removeprefix(field_name)) if is_numbered else name

    @classmethod
    def _written(cls, name: str, value: object) -> list[str]:
        """A value as the address holds it. A default is left out."""
        default = cls().value(name)
        if value is None or value == default:
            return []
        if isinstance(value, list | tuple):
            return [str(each) for each in value]
        return [str(value).lower() if isinstance(value, bool) else str(value)]

    @classmethod
    def _dependants(cls, owners: set[str]) -> set[str]:
        """The fields that belong to `owners`, those that belong to these, and so on."""
        found = {each.name for each in fields(cls) if owners & set(each.metadata.get("owners", ()))}
        return found | cls._dependants(found) if found else found


def warn(message: str) -> None:
    """Say in plain text that the address asks for something that is not here."""
    st.warning(literal(message), icon=":material/link_off:")


def _current_key(key: str, shown: object) -> str:
    """The key of a widget that is about to show `shown`.

    With each action, a browser sends the values of all its widgets. If it has not been redrawn yet,
    an old value looks like a change back to it. So a widget whose value was changed by anything but
    the person's own use of it is replaced by a new one, under a new key.
    """
    renewals: Counter[str] = st.session_state.setdefault(_RENEWALS, Counter())
    used: set[str] = st.session_state.setdefault(_USED, set())
    widget = f"{key}.renewed.{renewals[key]}" if renewals[key] else key
    if widget in used:
        used.remove(widget)
    elif st.session_state.get(widget, shown) != shown:
        renewals[key] += 1
        widget = f"{key}.renewed.{renewals[key]}"
    return widget


_types: Callable[[type], dict[str, Any]] = cache(get_type_hints)
"""The type of each field of a view, by the field's name."""


def _parse(kind: Any, text: str) -> Any:
    """`text` as a value of the type `kind`. Raises `ValueError` if it is none."""
    if get_args(kind):  # `int | None`
        kind = get_args(kind)[0]
    if kind is bool:
        return bool(["false", "true"].index(text.lower()))
    return kind(text)
