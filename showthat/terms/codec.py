"""Terms, symbols and definitions as one table of JSON rows, in which each row refers only to earlier ones."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from showthat.terms import build
from showthat.terms.symbols import Definition, Domain, Input, Symbol
from showthat.terms.term import Term, TermError

_KINDS: dict[str, Any] = {kind.__name__: kind for kind in (Symbol, Domain, Definition, Input)}
_KINDS |= dict.fromkeys(("Opaque", "Moment", "OpaqueMoment"), Symbol)  # as 0.1.0 wrote the symbols of its reader


class Encoder:
    def __init__(self) -> None:
        self.table: list[Any] = []
        self._rows: dict[Any, int] = {}

    def reference(self, value: Any) -> Any:
        """JSON for a value, as `json.dumps` asks of its `default`."""
        if isinstance(value, Fraction):
            return {"fraction": [hex(value.numerator), hex(value.denominator)]}
        if isinstance(value, tuple | frozenset):
            return {"set": sorted(value)} if isinstance(value, frozenset) else list(map(self.reference, value))
        if not isinstance(value, Term) and not is_dataclass(value):
            return value
        if value not in self._rows:
            if isinstance(value, Term):
                row = [value.op, self.reference(value.args), self.reference(value.data)]
            else:
                kind = Symbol if isinstance(value, Symbol) else type(value)
                row = [kind.__name__, {f.name: self.reference(getattr(value, f.name)) for f in fields(value)}]
            self._rows[value] = len(self.table)
            self.table.append(row)
        return {"row": self._rows[value]}


class Decoder:
    """Each term is built by its constructor, so a malformed one raises an error."""

    def __init__(self, table: list[Any]) -> None:
        self._rows: list[Any] = []
        for kind, *parts in table:
            if kind in _KINDS:
                values = {name: self._frozen(value) for name, value in parts[0].items()}
                if not all(_is_plain(*field) for field in values.items()):
                    raise TermError("a declaration is malformed")
                self._rows.append(_KINDS[kind](**values))
            else:
                self._rows.append(build.make(kind, *map(self._frozen, parts)))
                if kind == "var" and not _is_well_declared(self._rows[-1].data):
                    raise TermError("a declaration is malformed")

    def _frozen(self, data: Any) -> Any:
        return tuple(map(self._frozen, data)) if isinstance(data, list) else self.resolve(data)

    def resolve(self, data: Any) -> Any:
        """JSON with its references replaced by what they stand for."""
        match data:
            case {"row": int(number)}:
                return self._rows[number]
            case {"fraction": [top, bottom]}:
                return Fraction(int(top, 16), int(bottom, 16))
            case {"set": members}:
                return frozenset(members)
            case dict():
                return {key: self.resolve(value) for key, value in data.items()}
            case list():
                return list(map(self.resolve, data))
        return data


def _is_plain(field: str, value: Any) -> bool:
    """A name must not pass for a number, and a flag is true or false."""
    if field == "name":
        return isinstance(value, str) and any(map(str.isalpha, value))
    if field == "random":
        return value in ("", "random", "independent", "iid", "partition")
    return isinstance(value, bool) or field not in ("low_open", "high_open", "integer", "nonzero", "raised")


def _is_well_declared(symbol: Symbol) -> bool:
    places = list(symbol.bracketed)
    fits = places == sorted(set(places)) and len(places) <= len(symbol.ranges)
    return fits and all(type(each) is Input for each in symbol.inputs) and not any(part.free for part in symbol.parts)
