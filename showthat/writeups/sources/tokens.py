"""LaTeX as a stream of tokens that know their places. Verbatim text and plain comments never enter it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from showthat.results import Place
from showthat.writeups.sources.files import Source

DIRECTIVE = re.compile(r"%+[ \t]*showthat[ \t]*:", re.IGNORECASE)
PARAGRAPH = "\n\n"
ENTER, LEAVE = "\0begin ", "\0end "  # with its name, what is left of an environment that the author has defined
MAX_WASTED = 500_000

_TOKEN = re.compile(
    r"""(?P<plain>[^\\{}$%\#\n]{1,200}|[{}]|\$\$?|\#{1,4}[1-9]?)
      | (?P<code>\\(?:verb\*?|lstinline(?:\[[^]\n]{0,200}\])?|mintinline\{\w+\})
                    (?:\{[^}\n]*\}?|(?P<mark>[^a-zA-Z\s]).*?(?:(?P=mark)|$))
                | \\(?:url|href|path)\{[^}\n]*\}?)
      | (?P<environment>\\(?P<edge>begin|end)[ ]*\{[ ]*(?P<name>[\w*@-]+)[ ]*\})
      | (?P<command>\\(?:[a-zA-Z@]+|[^\n])?)
      | (?P<comment>%.*)
      | (?P<paragraph>\n(?:[ \t]*\n)+)
      | \n""",
    re.VERBOSE | re.MULTILINE,
)


class Token(NamedTuple):
    """A command, brace, `\\begin{name}`, directive or run of text. One that a macro made is not `literal`."""

    text: str
    source: Source
    offset: int
    literal: bool = True

    @property
    def place(self) -> Place:
        return self.source.place(self.offset)

    @property
    def end(self) -> int:
        return self.offset + len(self.text) * self.literal

    def made(self, text: str) -> Token:
        """`text`, standing in this token's place."""
        return Token(text, self.source, self.offset, False)

    def after(self, count: int) -> Token:
        """This token without its first `count` characters."""
        return Token(self.text[count:], self.source, self.offset + count * self.literal, self.literal)


def lex(source: Source, start: int, end: int, verbatim: Container[str] = ()) -> Iterator[Token]:
    """The tokens of a stretch of `source`. Of the `verbatim` environments, only an unclosed one leaves its start."""
    text, unclosed = source.text, set()
    while match := _TOKEN.match(text, start, end):
        kind, at, start = match.lastgroup, start, match.end()
        if kind == "environment":
            name = match["name"]
            if match["edge"] == "begin" and name in verbatim and name not in unclosed:
                if (close := text.find(f"\\end{{{name}}}", start, end)) >= 0:
                    start = close + len(f"\\end{{{name}}}")
                    continue
                unclosed.add(name)
            yield Token(f"\\{match['edge']}{{{name}}}", source, at)
        elif kind == "paragraph":
            yield Token(PARAGRAPH, source, at)
        elif kind != "code" and (kind != "comment" or DIRECTIVE.match(match[0])):
            yield Token(match[0], source, at)


def spell(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens).strip()


def trace(tokens: Sequence[Token]) -> tuple[str, Callable[[int], Place]]:
    """The text of one or more tokens, and the way from an offset in it back to the source."""
    parts, starts, anchors = [], [], []
    length, last = 0, None
    for token in tokens:
        if not (last and last.literal and token.literal and last.offset + len(last.text) == token.offset):
            if last and last.text[:1] == "\\" and last.text[-1].isalpha() and token.text[:1].isalpha():
                parts.append(" ")  # or the letter would join the command's name
                length += 1
            starts.append(length)
            anchors.append((token.source, token.offset, token.literal))
        parts.append(token.text)
        length += len(token.text)
        last = token

    def locate(offset: int) -> Place:
        run = max(bisect_right(starts, offset) - 1, 0)
        source, start, literal = anchors[run]
        return source.place(start + (offset - starts[run]) * literal)

    return "".join(parts), locate


class Runaway(Exception):
    """An argument that is missing or never closed."""


class Stream:
    """Tokens that can be put back, and read as TeX reads arguments."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.unread = iter(tokens)
        self.pending: list[Token] = []  # put back, the next one last
        self.wasted = 0  # tokens that were put back, as what they follow is never closed
        self.taken: list[Token] | None = None  # from `unread`, while looking ahead

    @contextmanager
    def looking_ahead(self) -> Iterator[None]:
        """Whatever is taken within stays in the stream."""
        pending, self.taken = list(self.pending), []
        try:
            yield
        finally:
            self.pending, self.taken = [*reversed(self.taken), *pending], None

    def is_hopeless(self) -> bool:
        return self.wasted > MAX_WASTED

    def give_up(self, tokens: Sequence[Token], message: str) -> Runaway:
        """Put back what was read in search of a closing mark."""
        self.put_back(tokens)
        self.wasted += len(tokens)
        return Runaway(message)

    def take(self) -> Token | None:
        if self.pending:
            return self.pending.pop()
        token = next(self.unread, None)
        if token and self.taken is not None:
            self.taken.append(token)
        return token

    def put_back(self, tokens: Sequence[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def take_one(self) -> Token | None:
        """The next token, where a run of text counts character by character."""
        token = self.take()
        if token and len(token.text) > 1 and token.text[0] not in "\\$%#\n\0":
            self.pending.append(token.after(1))
            return Token(token.text[0], *token[1:])
        return token

    def accept(self, text: str) -> Token | None:
        """Take `text` and the spaces before it, if it comes next."""
        seen = []
        while token := self.take_one():
            if token.text == text:
                return token
            seen.append(token)
            if token.text not in " \t\n":
                break
        self.put_back(seen)
        return None

    def argument(self) -> list[Token]:
        """The inside of a group, or a single token."""
        while (token := self.take_one()) and token.text in " \t\n":
            pass
        if token is None or token.text in ("}", PARAGRAPH, "$", "$$", "\\]") or token.text.startswith("\\end{"):
            self.put_back([token] if token else [])
            raise Runaway("an argument is missing")
        return self.until(("}",), self.take) if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        """The inside of square brackets, if they come next."""
        return self.until(("]",), self.take_one) if self.accept("[") else None

    def until(self, ending: Sequence[str], take: Callable[[], Token | None]) -> list[Token]:
        """The tokens before `ending`, which is taken too, and counts only outside braces."""
        tokens: list[Token] = []
        depth, last = 0, ending[-1]
        while not self.is_hopeless() and (token := take()):
            tokens.append(token)
            text = token.text
            if text == last and not depth and [t.text for t in tokens[-len(ending) :]] == list(ending):
                return tokens[: -len(ending)]
            depth += (text == "{") - (text == "}")
            if depth < 0:
                break
        raise self.give_up(tokens, f"a closing {''.join(ending)} is missing")
