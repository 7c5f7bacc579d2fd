"""A display as statements: its rows, columns, remarks and arrows sorted into chains of sides and relation signs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile, zip_longest

from showthat.terms import Span
from showthat.writeups.syntax import lexicon, numerals
from showthat.writeups.syntax.parser import parse
from showthat.writeups.syntax.tokens import Token, spell, tokenize
from showthat.writeups.syntax.tree import Node, ReadError

_OPERATORS = ("+", "-", r"\cdot", r"\times", "*", "/", r"\odot")
_REPEATABLE = {*_OPERATORS, *lexicon.RELATIONS} - {"-"}
_BREAKS = (",", ";", ".", "&", r"\quad")
_LEADS = {
    "constraint": r"s\.? ?t\.?|subject to|such that|so that|subj\.? to",
    "where": r"where|with|let|define|here",
    "if": r"if|for|when|whenever|provided|for (all|each|every|any)|assuming",
    "implies": r"so|then|hence|thus|therefore|gives|yields|implies|i\.?e\.?,?|iff|that is",
    "and": r"and",
    "or": r"or( (if|when|for))?",
}
_SIGNS = {r"\implies": "implies", r"\iff": "implies", r"\forall": "if", r"\because": "remark", r"\Leftarrow": "remark"}
_REASON = re.compile(r"(?i)[(\[]|(by|since|because|as|using|use|from|via|so|then|now|which|this|we)\b|.*[:,]$")
_HYPOTHESIS = re.compile(r"(\\neg )?(H|\\math[a-z]+\{H\})_(\w|\{\w\}):")
_MODULUS = re.compile(r"(?i)\\bmod|.*\bmod(ulo)?\b.*")
_SYSTEMS = ("array", "cases", "dcases", "rcases", "matrix", "tabular")


@dataclass(frozen=True, eq=False)
class Side:
    """What stands between two relation signs."""

    tokens: tuple[Token, ...]

    @property
    def span(self) -> Span:
        return (self.tokens[0].start, self.tokens[-1].end) if self.tokens else (-1, -1)

    @cached_property
    def parsed(self) -> Node | ReadError:
        try:
            return parse(self.tokens)
        except ReadError as error:
            return error

    @property
    def tree(self) -> Node:
        if isinstance(self.parsed, ReadError):
            raise self.parsed.with_traceback(None)
        return self.parsed

    @cached_property
    def carried(self) -> Side:
        """This side as the start of another display, where its positions are negative since they lie outside."""
        shift = self.span[1] + 1
        return Side(tuple(token._replace(start=token.start - shift, end=token.end - shift) for token in self.tokens))


@dataclass(eq=False)
class Statement:
    """A chain, or a formula with no relation sign. The first side is empty where it goes on from an earlier display.

    `lead` tells how it is introduced: "", "and", "where", "or", "constraint", "implies" or "if".
    """

    sides: list[Side]
    signs: list[Token]
    lead: str = ""
    conditions: list[Statement] = field(default_factory=list)  # what follows "if" or "for"
    unsure: dict[int, str] = field(default_factory=dict)  # links whose extent or conditions were guessed, and why

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        later = (token for sign, side in zip(self.signs, self.sides[1:]) for token in (sign, *side.tokens))
        return (*self.sides[0].tokens, *later)

    @cached_property
    def whole(self) -> Side:
        return Side(self.tokens)


@dataclass
class _Piece:
    """A stretch of a row between two breaks, such as commas, wide spaces and column marks."""

    before: list[Token]  # the breaks and words that precede it
    tokens: list[Token] = field(default_factory=list)
    signs: list[int] = field(default_factory=list)
    new_row: bool = False
    is_guessed: bool = False  # operands in two columns were joined, which may be cells of a table

    def follows(self, *texts: str) -> bool:
        return any(token.text in texts for token in self.before)

    @property
    def lead(self) -> str:
        leads = [_lead(token) for token in self.before if token.kind == "words" or token.text in _SIGNS]
        return next((lead for lead in reversed(leads) if lead != "and"), leads[0] if leads else "")

    def mind_colon_and_bar(self) -> None:
        """Some signs relate nothing: those of `H_0: b = 0` and `Y | X = x \\sim P`. And `f: X \\to Y` is no limit."""
        if not self.signs:
            return
        left, signs = self.tokens[: self.signs[0]], [self.tokens[place].text for place in self.signs]
        texts = [token.text for token in left]
        if ":" in texts and _HYPOTHESIS.match(spell(left[:8])):
            self.signs = []
        elif ":" in texts and signs == [r"\to"]:
            self.tokens[len(left)] = self.tokens[len(left)]._replace(text=r"\mapsto")
        elif signs == ["=", r"\sim"] and (texts.count("|") + texts.count(r"\mid")) % 2 and "(" not in texts:
            self.signs = self.signs[-1:]

    def extend(self, other: _Piece, between: list[Token]) -> None:
        if self.tokens and other.tokens and self.tokens[-1].text == other.tokens[0].text in _REPEATABLE:
            # A sign that ends one row is often repeated at the start of the next.
            self.signs = [place for place in self.signs if place != len(self.tokens) - 1]
            self.tokens.pop()
        self.tokens += between
        self.signs += [place + len(self.tokens) for place in other.signs]
        self.tokens += other.tokens


def _lead(token: Token) -> str:
    words = token.text.lower().strip(" ,:;")
    found = next((lead for lead, pattern in _LEADS.items() if re.fullmatch(pattern, words)), "remark")
    return _SIGNS.get(token.text, found)


@lru_cache(maxsize=8192)
def split_display(text: str) -> tuple[Statement, ...]:
    statements: list[Statement] = []
    main: Statement | None = None
    columns = 0
    tokens = _unwrapped(tokenize(text))
    pieces = _joined(_pieces(tokens))
    for piece, following in zip_longest(pieces, pieces[1:]):
        remarks = [token.text for token in piece.before if token.kind == "words" and _lead(token) == "remark"]
        if main and any(re.search(r"\b(if|for|when|assum\w+|provided|at)\b", remark) for remark in remarks):
            main.unsure[len(main.signs) - 1] = "a remark beside it may state a condition"
        if main and piece.before and remarks and _follows_a_numeral(piece.before[0], main):
            main.unsure[len(main.signs) - 1] = "the words after its numeral may scale it"
        if not piece.tokens or (piece.lead == "remark" and not piece.new_row and main):
            continue
        piece.mind_colon_and_bar()
        statement = _statement(piece)
        sides = statement.sides
        is_listed = main and main.conditions and statement.lead in ("", "and") and not piece.new_row
        if main and not sides[0].tokens:
            main.unsure |= {link + len(main.signs): why for link, why in statement.unsure.items()}
            if columns > 1:
                main.unsure[len(main.signs)] = "it is not plain which equation this row continues"
            main.sides += sides[1:]
            main.signs += statement.signs
        elif main and main.conditions and not piece.new_row and any(map(_is_or, piece.before)):
            while len(main.conditions) > 1 and main.conditions[-1].lead == "and":  # "and" binds tighter
                last = main.conditions.pop()
                main.conditions[-1] = _joint(main.conditions[-1], "and", last)
            main.conditions[-1] = _joint(main.conditions[-1], "or", statement)
        elif main and is_listed and statement.lead == "and" and any(map(_is_or, main.conditions[-1].tokens)):
            main.conditions[-1] = _joint(main.conditions[-1], "and", statement)
        elif main and (_qualifies(piece) or (is_listed and not _stands_alone(statement, following))):
            main.conditions.append(statement)
        else:
            for either in (statement, main) if main and is_listed else ():
                either.unsure |= dict.fromkeys(range(len(either.signs)), "it is not plain where its conditions end")
            for either in (statement, *statements[-1:]) if statement.lead == "or" else ():
                either.unsure |= dict.fromkeys(range(len(either.signs)), "it is one of two alternatives")
            statements.append(statement)
            if statement.lead not in ("where", "constraint") or main is None:
                main, columns = statement, 1 if piece.new_row or statement.lead == "implies" else columns + 1
    for statement in statements:
        _mind_numerals(statement, is_modular=any(_MODULUS.fullmatch(token.text) for token in tokens))
    if not any(statement.signs for statement in statements):
        worded = [token for token in tokens if token.kind == "words" and re.search(r"\w\W*=\W*\w", token.text)]
        return (_unread(worded[:1]),) if worded and r"\begin" not in spell(tokens) else tuple(statements)
    return tuple(statements)


def _statement(piece: _Piece) -> Statement:
    if not piece.signs and _hides_a_relation(piece.tokens):
        return _unread(piece.tokens)
    edges = [-1, *piece.signs, len(piece.tokens)]
    sides = [Side(tuple(piece.tokens[start + 1 : stop])) for start, stop in zip(edges, edges[1:])]
    statement = Statement(sides, [piece.tokens[place] for place in piece.signs], piece.lead.replace("remark", ""))
    for link, side in enumerate(sides):
        if any(kind == "name" and "-" in name for kind, name, _, _ in side.tokens):  # a phrase
            statement.unsure |= dict.fromkeys((link - 1, link), "it may rest on what its words mean")
    if piece.is_guessed:
        statement.unsure |= dict.fromkeys(range(len(sides)), "its columns may not belong together")
    if len(sides) > 2 and _unclosed(piece.tokens):
        statement.unsure |= dict.fromkeys(range(len(sides)), "a bracket around it is never closed")
    return statement


def _unread(tokens: list[Token]) -> Statement:
    """What looks like a claim, but cannot be split into sides."""
    side = Side(tuple(tokens))
    return Statement([side, side], [tokens[0]._replace(kind="symbol", text=lexicon.OTHER_RELATION)])


def _hides_a_relation(tokens: list[Token]) -> bool:
    """Whether a comparison stands in a command's argument or in an environment, but not in a script or a case."""
    opened: list[bool] = []
    for before, token, after in zip([tokens[0], *tokens], tokens, [*tokens[1:], tokens[-1]]):
        if token.text in lexicon.CLOSERS:
            is_argument = token.text == "{" and before.text not in ("_", "^")
            opened.append(is_argument or (token.text == r"\begin" and "cases" not in after.text))
        elif token.text in lexicon.CLOSING and opened:
            opened.pop()
        elif token.text in lexicon.COMPARISONS and opened and all(opened):
            return True
    return False


def _follows_a_numeral(token: Token, statement: Statement) -> bool:
    last = statement.sides[-1].tokens[-1:]
    is_bare = token.kind == "words" and not _REASON.match(token.text)
    return is_bare and bool(last) and last[0].kind == "digit" and 0 <= token.start - last[0].end < 4


def _mind_numerals(statement: Statement, is_modular: bool) -> None:
    """Take out the units, and note what a failure between numbers may be due to."""
    written = [side.tokens for side in statement.sides]
    units = numerals.units(written)
    for link, pair in enumerate(pairwise(written)):
        has_unit = [any(token.text in units for token in side) for side in pair]
        if is_modular:
            statement.unsure[link] = "it may hold only modulo a number"
        elif any(map(numerals.may_hold_euler, pair)):
            statement.unsure[link] = "its e may be the constant, or mark a power of ten"
        elif any(has_unit) and (
            len(units) > 1 or (not all(has_unit) and numerals.is_scaled(min(units), pair[0] + pair[1]))
        ):
            statement.unsure[link] = "units are not converted"
    if units:
        statement.sides = [Side(tokens) for tokens in numerals.without(units, written)]


def _qualifies(piece: _Piece) -> bool:
    return piece.lead == "if" or (_is_range(piece) and not piece.new_row)


def _stands_alone(statement: Statement, following: _Piece | None) -> bool:
    """Whether what comes after a condition is a new equation: it has a condition of its own, or two long sides."""
    if statement.lead or not statement.signs:
        return False
    is_long = statement.signs[0].text == "=" and all(len(side.tokens) > 1 for side in statement.sides)
    return is_long or bool(following and following.lead == "if" and not following.new_row)


def _is_or(token: Token) -> bool:
    return token.kind == "words" and _lead(token) == "or"


def _joint(first: Statement, connective: str, second: Statement) -> Statement:
    """Two conditions as one."""
    word = Token("words", connective, first.whole.span[1], second.whole.span[0])
    middle = Side((*first.sides[-1].tokens, word, *second.sides[0].tokens))
    return Statement([*first.sides[:-1], middle, *second.sides[1:]], [*first.signs, *second.signs], first.lead)


def _unwrapped(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """An environment that only gathers equations, as a system in `cases` does, gives way to its rows."""
    out: list[Token] = []
    ends: set[int] = set()
    for place, token in enumerate(tokens):
        if place in ends:
            out.append(token._replace(text=r"\\"))
        elif token.kind == "environment" and out[-1].text != r"\begin":
            continue
        elif token.text == r"\begin" and tokens[place + 1].text in _SYSTEMS and (end := _system_end(tokens, place)):
            ends.add(end)
            out[-1:] = [] if out and out[-1].text == r"\{" else out[-1:]
            out.append(token._replace(text=r"\\" if out and out[-1].text not in _SIGNS else "&"))
        else:
            out.append(token)
    return tuple(out)


def _system_end(tokens: tuple[Token, ...], begin: int) -> int:
    """Where the environment ends, if it is no operand and has a comparison in it; or else 0."""
    before = [token for token in tokens[max(begin - 3, 0) : begin] if token.text not in ("&", r"\quad", r"\{")]
    if before and before[-1].kind != "words" and before[-1].text not in (*_SIGNS, r"\\", r"\to", r"\end", ",", ":"):
        return 0
    level, has_sign = 0, False
    for place in range(begin, len(tokens)):
        text = tokens[place].text
        level += (text in lexicon.CLOSERS) - (text in lexicon.CLOSING)
        has_sign |= level == 1 and text in (*lexicon.COMPARISONS, r"\approx")
        if not level:
            goes_on = any(token.text in ("=", *_OPERATORS) for token in tokens[place + 1 : place + 2])
            is_operand = (
                _awaits_operand(list(tokens[: begin - 1]))
                if before and before[-1].text == r"\\" and begin > 1
                else False
            )
            return place if has_sign and text == r"\end" and not goes_on and not is_operand else 0
    return 0


def _unclosed(tokens: Sequence[Token]) -> set[int]:
    """The places of the brackets that are never closed."""
    opened: list[int] = []
    for place, token in enumerate(tokens):
        if token.text in lexicon.CLOSERS:
            opened.append(place)
        elif opened and (
            token.text in lexicon.CLOSING or (token.kind == "words" and token.text.count(")") > token.text.count("("))
        ):
            opened.pop()
    return set(opened)


def _pieces(tokens: tuple[Token, ...]) -> list[_Piece]:
    pieces = [_Piece([], new_row=True)]
    opened: list[str] = []
    unclosed = _unclosed(tokens)  # they hide no relation sign
    for place, token in enumerate(tokens):
        if (
            token.text == r"\to"
            and not opened
            and (pieces[-1].signs or not pieces[-1].tokens)
            and _equation_follows(tokens, place)
        ):
            token = token._replace(text=r"\implies")
        text, piece = token.text, pieces[-1]
        if token.kind in ("name", "digit"):  # most tokens
            piece.tokens.append(token)
            continue
        following = [later.text for later in tokens[place + 1 : place + 4] if later.text not in ("&", r"\quad")]
        inside = "{" in opened or r"\begin" in opened
        if text == r"\\" and not inside and opened and not lexicon.RELATIONS.isdisjoint(following[:1]):
            opened.clear()  # a bracket left open spoils its own row alone
        decimal = (
            text == "." and following[:1] != [] and following[0].isdigit() and tokens[place + 1].start == token.end
        )
        if token.kind == "words" and opened[-1:] == ["("] and text.count(")") > text.count("("):
            opened.pop()  # a remark whose closing bracket is a part of its text
            piece.tokens += [token, Token("symbol", ")", token.end - 1, token.end)]
            continue
        if not piece.tokens and text in lexicon.RELATIONS and (words := _words_as_a_side(piece)):
            piece.before.remove(words)
            piece.tokens.append(words)
        if opened or decimal or not (text in (*_BREAKS, r"\\", *_SIGNS) or token.kind == "words"):
            if text in lexicon.RELATIONS and not opened:
                piece.signs.append(len(piece.tokens))
            elif text in lexicon.CLOSERS and place not in unclosed:
                opened.append(text)
            elif text in lexicon.CLOSING and opened:
                opened.pop()
            if r"\begin" in opened or text not in ("&", r"\\", r"\quad") or (inside and text == r"\\"):
                piece.tokens.append(token)
            continue
        if piece.tokens or (text == r"\\" and any(earlier.kind == "words" for earlier in piece.before)):
            pieces.append(piece := _Piece([]))
        piece.before.append(token)
        piece.new_row |= text == r"\\"
    return pieces


def _words_as_a_side(piece: _Piece) -> Token | None:
    """Words that open a row, right before its relation sign, are its left side unless they give a reason."""
    marks = [token for token in piece.before if token.text not in ("&", r"\quad")]
    is_first = (
        piece.new_row and marks and marks[-1].kind == "words" and [one.text for one in marks[-2:-1]] in ([], [r"\\"])
    )
    return marks[-1] if is_first and _lead(marks[-1]) == "remark" and not _REASON.match(marks[-1].text) else None


def _equation_follows(tokens: tuple[Token, ...], place: int) -> bool:
    row = takewhile(lambda token: token.text != r"\\", tokens[place + 1 : place + 200])
    return any(token.text in lexicon.COMPARISONS for token in row)


def _joined(pieces: list[_Piece]) -> list[_Piece]:
    """Pieces are put together again where a break was only spacing, or a long side went on in the next row."""
    out: list[_Piece] = []
    for place, piece in enumerate(pieces):
        spoken = [earlier for earlier in out[-4:] if earlier.tokens and (earlier.lead != "remark" or earlier.new_row)]
        last = (spoken or out)[-1] if piece.new_row and out else out[-1] if out else None
        if last is None or not last.tokens or not piece.tokens or piece.lead:
            out.append(piece)
            continue
        first = piece.tokens[0].text
        following = pieces[place + 1] if place + 1 < len(pieces) else None
        leads_to_sign = following is not None and following.signs[:1] == [0] and not following.lead
        is_left_side = bool(piece.signs) or (leads_to_sign and following is not None and not following.new_row)
        stopped = piece.follows(",", ";", ".")
        if _awaits_operand(last.tokens) and not stopped:
            last.extend(piece, [])
        elif not piece.new_row and last.signs and (condition := _bracketed_condition(piece)):
            out.append(condition)
        elif not piece.new_row and _is_remark(piece, last):
            words = (token.text for token in piece.tokens if token.kind == "words")
            piece.before.append(Token("words", f"({' '.join(words)})", 0, 0))
            out.append(piece)
        elif piece.signs[:1] == [0]:
            if last.lead in ("remark", "where", "if") and piece.new_row or (piece.new_row and last.signs):
                out.append(piece)
            else:
                last.extend(piece, [])
        elif stopped:
            listed = not piece.new_row and piece.follows(",") and (not last.signs or not is_left_side)
            if listed and not (last.signs and _opens_a_range(piece, following)):
                last.extend(piece, [token for token in piece.before if token.text == ","][:1])
            else:
                out.append(piece)
        elif first in _OPERATORS and (first != "-" or not is_left_side or not last.signs or piece.follows("&")):
            last.extend(piece, [])
        elif piece.new_row and first == "{" and not any(token.kind == "name" for token in piece.tokens):
            out.append(piece)  # a boxed answer
        elif last.signs and (is_left_side or (piece.new_row and leads_to_sign)) or (piece.new_row and not last.signs):
            out.append(piece)
        else:
            last.is_guessed |= bool(last.signs) and piece.follows("&") and not piece.new_row
            last.extend(piece, [])
    return out


def _awaits_operand(tokens: list[Token]) -> bool:
    """Whether the tokens end with a sign, or with an operator such as `\\max_x` and its scripts."""
    end = len(tokens)
    for _ in "_^":
        start, level = end - 1, int(tokens[end - 1].text == "}")
        while level and start:
            start -= 1
            level += (tokens[start].text == "}") - (tokens[start].text == "{")
        if start > 1 and tokens[start - 1].text in ("_", "^"):
            end = start - 1
    is_sign = tokens[-1].text in _OPERATORS or tokens[-1].text in lexicon.RELATIONS
    return is_sign or tokens[end - 1].text in (r"\sum", r"\prod", "max", "min", "argmax", "argmin", "lim")


def _opens_a_range(piece: _Piece, following: _Piece | None) -> bool:
    """Whether a piece is the `i` of `\\quad i, j = 1, \\dots, n`."""
    is_letter = [token.kind for token in piece.tokens] == ["name"] and piece.follows("&", r"\quad")
    return is_letter and following is not None and following.follows(",") and following.signs[:1] == [1]


def _bracketed_condition(piece: _Piece) -> _Piece | None:
    """The condition in `\\quad (i \\ne j)`."""
    inner = piece.tokens[1:-1]
    signs = [place for place, token in enumerate(inner) if token.text in lexicon.RELATIONS]
    condition = _Piece([Token("words", "if", 0, 0)], inner, signs)
    is_set_off = piece.follows("&", r"\quad", ",") and piece.tokens[0].text == "(" and piece.tokens[-1].text == ")"
    return condition if is_set_off and not piece.signs and _is_range(condition) else None


def _is_remark(piece: _Piece, last: _Piece) -> bool:
    """Whether what is set off at the end of a row is an equation's number or a word about the step."""
    tokens = piece.tokens
    if not last.signs or piece.signs or not piece.follows("&", r"\quad"):
        return False
    words = [token.kind == "words" or (token.text.startswith(r"\mathrm{") and len(token.text) > 10) for token in tokens]
    if tokens[0].text in "([" and tokens[-1].text in ")]":
        inner = tokens[1:-1]
        numbered = re.fullmatch(r"([A-Z]\.)?[\d.*]*", spell(inner))
        cited = any(token.text in (r"\because", r"\ref", r"\eqref", "=") for token in inner)
        return any(words) or bool(numbered) or cited
    rest = [token.text for token, is_word in zip(tokens, words) if not is_word and token.text not in ("{", "}", r"\\")]
    is_box_of_words = len(rest) == 3 and rest[::2] == [r"\begin", r"\end"] and any(t.kind == "words" for t in tokens)
    return all(words) or is_box_of_words or tokens[0].text == r"\eqref" or tokens[0].text in lexicon.END_MARKS


def _is_range(piece: _Piece) -> bool:
    """Whether a piece is `i = 1, \\dots, n`, `1 \\le i \\le n` or `i \\ne j`."""
    texts = [token.text for token in piece.tokens]
    listed = texts[1:2] in (["="], [r"\in"], [","]) and r"\dots" in texts and "," in texts
    return listed or texts[:2] == ["1", "<="] or (len(texts) == 3 and texts[1] in ("!=", "<", ">", ">=", "<="))
