"""Where the maths, prose, headings and comments of a Markdown text lie. Code lies in none of them.

No one dialect fits: GitHub, Jupyter, Pandoc, kramdown, MkDocs and MyST each set maths that the others do not.
So this reads their union, and takes maths before blocks, as a line of a formula may look like a list or a quote.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from showthat.writeups.sources.gathering import DISPLAYS
from showthat.writeups.sources.passages import RELATION

_INNER = ("aligned", "alignedat", "gathered", "split", "array", "cases", "matrix", "pmatrix", "bmatrix")
_ENVIRONMENT = "|".join(map(re.escape, (*DISPLAYS, *_INNER)))
_MARK = re.compile(
    rf"""\n | <!-- | `+ | \$` | \$\$? | \\begin\ *\{{(?P<environment>{_ENVIRONMENT})\}} | \\\\?[\[(]
       | (?P<macro>\\(?:(?:re)?newcommand|providecommand|def|let|Declare[A-Z]\w+)(?=\*?\ *\{{?\ *\\))
       | (?P<code><(?P<tag>pre|code|script|style)\b[^<>\n]*>|\{{%-?\ *(?P<liquid>highlight|comment)\b[^%\n]*%\}})
       | \{{\{{<\ *include\ +(?P<file>[^\s>]+)\ *>\}}\}} | (?P<role>\{{(?:eq|math:numref|numref)\}}`[^`\n]+`)
       | \\(?P<edge>begin|end)\{{(?P<raw>[a-zA-Z]+)\*?\}} | \\.""",
    re.VERBOSE,
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w#-]+.*:)(?:.*\n)*?(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_MARGIN = re.compile(r"(?P<quotes>(?:[ \t]*> ?)*)(?P<indent>[ \t]*)")
_CONTAINER = re.compile(r"(?:[-+*:]|\d{1,9}[.)]|\(?[a-z]\)|[a-z]\.|\[\^[^]\n]+\]:|!!!|\?\?\?\+?|===(?= +\"))[ \t]+")
_FENCE = re.compile(r"(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}|:{3,}(?=\{math\}))[ \t]*(?P<info>.*)", re.MULTILINE)
_MATHS_FENCE = re.compile(r"(?:math|katex)\b|\{\.?math\}", re.IGNORECASE)
_PROSE_FENCE = re.compile(
    r"\{(?:=latex|=tex|prf:|(?:note|tip|hint|important|warning|caution|attention|admonition|seealso|dropdown|toggle"
    r"|margin|sidebar|exercise|solution|theorem|lemma|corollary|proposition|definition|example|proof|remark|block2?"
    r"|asis|tab-set|tab-item|card)\b)"
)
_DIV = re.compile(r":{3,}[ \t]*(?P<kind>\{[^}\n]*\}|[\w-]*)[ \t:]*(?P<title>.*)|<div\b(?P<html>[^>\n]*)>|</div>")
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?)[ \t]+(?P<kind>[\w-]+)[ \t]*"?(?P<title>[^"\n]*)')
_CALLOUT = re.compile(r"\[!(?P<kind>[\w-]+)\][+-]?[ \t]*(?P<title>.*)")
_NAMED = re.compile(r"""\b(?:name|title)=["']([^"'\n]*)""")
_RUN_IN = re.compile(
    r"(\*{1,3}|_{1,3})(?P<title>[^\s*_][^*\n]{0,150}?)\1(?![*\w])|<(b|strong|em)>(?P<html>[^<\n]{1,150})</"
)
_LABEL = re.compile(r"\s{0,4}\{#(?P<quarto>[^\s{}]+)[^{}\n]*\}|[ \t]*\((?P<myst>[\w:.-]+)\)[ \t]*$", re.MULTILINE)
_FENCE_OPTIONS = re.compile(r"(?:\n[ \t>]*:[\w-]+:.*)*")
_HEADING = re.compile(r"#{1,6}[ \t]+(?P<atx>.*)|(?P<setext>[^\s$\\<].*)\n {0,3}(?:={2,}|-{3,})[ \t]*$", re.MULTILINE)
_BREAK = r"\n[ \t>]*(?:\n|```|~~~)"
_NO_FORMULA = r"\n[ \t>]*(?:```|~~~|#+ |\n[ \t>]*[^\\\n=]{0,80}?(?:[^\W\d_]{2,}[ ,]+){3})"


Boundary = Literal["heading", "begin", "end", "item", "title"]


class Block(NamedTuple):
    """`embedded` maths is between `$$` on a line with prose. `unclosed` names a delimiter that lacks its partner."""

    kind: Literal["display", "embedded", "inline", "prose", "comment", "macros", "include", "code"] | Boundary
    start: int
    end: int
    quoted: bool = False
    unclosed: str = ""
    name: str = ""  # a display's label; a heading's level, in `#`; what a `begin` and its `end` share


def find_blocks(text: str) -> Iterator[Block]:
    return _Scanner(text).blocks()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.found: dict[str, re.Match[str] | None] = {}
        self.containers: list[int] = []  # the indents of the markers of open list items and admonitions
        self.prose_fence_ends: set[int] = set()
        self.boundaries: list[Block] = []  # those of the outline on the current line
        self.in_callout = False
        self.quoted = self.in_paragraph = False
        self.line_start = 0  # past the line's margin and markers

    def blocks(self) -> Iterator[Block]:
        text = self.text
        front = _FRONT_MATTER.match(text)
        prose = at = front.end() if front else 0
        if front:
            yield Block("macros", 0, at)
        while at < len(text):
            if at == 0 or text[at - 1] == "\n":
                start, (block, at) = at, self._line(at)
                if self.boundaries:
                    yield Block("prose", prose, start)
                    yield from self.boundaries
                    prose, self.boundaries = start, []
                if block:
                    yield Block("prose", prose, start)
                    yield block
                    prose = at
                    continue
            if not (mark := _MARK.search(text, at)):
                break
            block, at = self._mark(mark)
            if block:
                yield Block("prose", prose, mark.start())
                yield block
                prose = at
        yield Block("prose", prose, len(text))

    def _next(self, pattern: str, start: int) -> re.Match[str] | None:
        """The first match from `start` on. As `start` only grows, each pattern passes over the text once."""
        if pattern not in self.found or ((match := self.found[pattern]) and match.start() < start):
            self.found[pattern] = re.compile(pattern, re.MULTILINE).search(self.text, start)
        return self.found[pattern]

    def _position(self, pattern: str, start: int) -> int:
        match = self._next(pattern, start)
        return match.start() if match else len(self.text)

    def _line(self, start: int) -> tuple[Block | None, int]:
        """Follow the block structure at the start of a line: a block that begins here, and where to go on."""
        text, margin = self.text, _MARGIN.match(self.text, start)
        assert margin
        at, indent, line_end = margin.end(), len(margin["indent"].expandtabs(4)), self._position("\n", start)
        self.quoted, self.line_start = bool(margin["quotes"]), at
        was_in_paragraph, self.in_paragraph = self.in_paragraph, at < line_end
        if self.in_callout and not self.quoted and (at == line_end or not was_in_paragraph):
            self.in_callout = False
            self.boundaries.append(Block("end", start, start, name=">"))
        if at == line_end:
            return None, at
        marker = _CONTAINER.match(text, at)
        if marker or not was_in_paragraph:
            while self.containers and indent <= self.containers[-1]:
                self.containers.pop()
                self.boundaries.append(Block("end", start, start, name=f"indent {len(self.containers)}"))
        if not was_in_paragraph and indent >= (self.containers[-1] + 8 if self.containers else 4):
            self.in_paragraph = False
            return Block("code", start, line_end), line_end
        if marker:
            self._open_container(marker)
            self.containers.append(indent)
            at = self.line_start = marker.end()
        self._follow_outline(at, bool(marker) or not was_in_paragraph)
        if fence := _FENCE.match(text, at):
            self.in_paragraph = False
            return self._fence(fence)
        if heading := _HEADING.match(text, at):
            title = heading.span("atx" if heading["setext"] is None else "setext")
            if not any(mark in text[at:line_end] for mark in ("$$", "<!--")) and not (was_in_paragraph and heading[2]):
                self.in_paragraph = False
                marks = heading[0].split()[0] if heading["setext"] is None else "#" if "=" in heading[0][-2:] else "##"
                return Block("heading", *title, name=marks), heading.end()
        return None, at

    def _open_container(self, marker: re.Match[str]) -> None:
        name = f"indent {len(self.containers)}"
        if admonition := _ADMONITION.match(self.text, marker.start()):
            self.boundaries.append(Block("begin", *admonition.span("title"), name=f"{name}\n{admonition['kind']}"))
        elif not self.containers and marker[0].strip()[-1] in ".)":
            self.boundaries = [block for block in self.boundaries if block.name != name]
            self.boundaries.append(Block("item", marker.start(), marker.start(), name=name))

    def _follow_outline(self, at: int, opens_paragraph: bool) -> None:
        text = self.text
        if (div := _DIV.match(text, at)) and div["kind"] != "{math}":
            name, kind = ("div", div["html"]) if div["kind"] is None else (":::", div["kind"])
            named = _NAMED.search(text, at, div.end())
            title = named.span(1) if named else div.span("title") if div["title"] else (at, at)
            if kind or div["html"] is not None:
                self.boundaries.append(Block("begin", *title, name=f"{name}\n{kind}"))
            else:
                self.boundaries.append(Block("end", at, at, name=name))
            self.in_paragraph = False
        elif self.quoted and (callout := _CALLOUT.match(text, at)):
            self.boundaries.append(Block("begin", *callout.span("title"), name=f">\n{callout['kind']}"))
            self.in_callout = True
        elif opens_paragraph and not self.containers and (run_in := _RUN_IN.match(text, at)):
            self.boundaries.append(Block("title", *run_in.span("title" if run_in["title"] else "html")))

    def _fence(self, fence: re.Match[str]) -> tuple[Block | None, int]:
        marks, info = fence["fence"], fence["info"]
        if fence.end() in self.prose_fence_ends:
            self.boundaries.append(Block("end", fence.start(), fence.start(), name=marks[0]))
            return Block("code", *fence.span()), fence.end()
        closing = self._next(rf"^[ \t>]*{marks}{marks[0]}*[ \t]*$", fence.end())
        if _PROSE_FENCE.match(info):
            self.prose_fence_ends.add(closing.end() if closing else 0)
            kind, _, title = info.partition("}")
            start = fence.end() - len(title.lstrip())
            self.boundaries.append(Block("begin", start, fence.end(), name=f"{marks[0]}\n{kind}"))
            return Block("code", *fence.span()), fence.end()
        end, after = closing.span() if closing else (len(self.text), len(self.text))
        unclosed = "" if closing else marks
        if _MATHS_FENCE.match(info):
            options = _FENCE_OPTIONS.match(self.text, fence.end(), end)
            start = options.end() if options else fence.end()
            if not closing:
                end = after = self._position(_BREAK, start)
            label = re.search(r":(?:label|name): *(\S+)", self.text[fence.end() : start])
            return Block("display", start, end, self.quoted, unclosed, label[1] if label else ""), after
        return Block("code", fence.start(), end, unclosed=unclosed), after

    def _mark(self, mark: re.Match[str]) -> tuple[Block | None, int]:
        """The block that a mark opens, if it opens one, and where to go on."""
        opening, start = mark[0], mark.end()
        if opening == "\n":
            return None, start
        if mark["environment"]:
            name = re.escape(mark["environment"])
            return self._environment(mark, rf"\\(begin|end) *\{{{name}\}}")
        if mark["raw"]:
            name = f"{mark['raw']}\n{mark['raw']}" if mark["edge"] == "begin" else mark["raw"]
            return Block("begin" if mark["edge"] == "begin" else "end", start, start, name=name), start
        if mark["macro"]:
            end = self._definition_end(mark.start())
            return Block("macros", mark.start(), end), end
        if mark["file"]:
            return Block("include", *mark.span("file")), start
        if mark["code"]:
            closing = self._next(f"</{mark['tag']}>" if mark["tag"] else rf"\{{%-? *end{mark['liquid']}.*?%\}}", start)
            kind: Literal["display", "code"] = "display" if "math/tex; mode=display" in opening else "code"
            return (Block(kind, start, closing.start()), closing.end()) if closing else (None, start)
        if opening == "<!--":
            if closing := self._next("-->", start):
                return Block("comment", start, closing.start()), closing.end()
            return Block("code", mark.start(), start, unclosed=opening), start
        if opening == "$$":
            return self._dollars(mark)
        if opening in (r"\[", r"\\["):
            return self._brackets(mark)
        if opening[0] == "`":
            return self._span("code", start, f"(?<!`){opening}(?!`)")
        if opening == "$":
            return self._dollar(start)
        ending = {"$`": r"`\$", r"\(": r"\\\)", r"\\(": r"\\\\\)"}.get(opening)
        return self._span("inline", start, ending) if ending else (None, start)

    def _span(self, kind: Literal["inline", "code"], start: int, ending: str) -> tuple[Block | None, int]:
        closing = self._next(ending, start)
        if closing is None or closing.start() > self._position(_BREAK, start):
            return None, start
        return Block(kind, start, closing.start(), self.quoted), closing.end()

    def _dollar(self, start: int) -> tuple[Block | None, int]:
        """Inline maths, unless the dollar is a price or a shell's, or its partner belongs to a display or to code."""
        block, after = self._span("inline", start, r"(?<!\\)\$")
        if block is None:
            return None, start
        inside, following = self.text[start : block.end], self.text[after : after + 2]
        price = following[:1].isdigit() and inside[0].isdigit()
        opens_display = following[:1] == "$" and (inside[-1].isspace() or following[1:].isspace())
        if price or "`" in inside or (opens_display and "\\" not in inside):
            return None, start
        return block, after

    def _dollars(self, mark: re.Match[str]) -> tuple[Block | None, int]:
        start, closing = mark.end(), self._next(r"(?<!\\)\$\$|(?<=\\\\)\$\$", mark.end())
        if closing is None or closing.start() > self._position(_NO_FORMULA, start):
            return self._unclosed(mark, start)
        before = self.text[max(self.line_start, mark.start() - 80) : mark.start()]
        after = self.text[closing.end() : min(self._position("\n", closing.end()), closing.end() + 80)]
        embedded = _has_words(before) or _has_words(after)
        label = _LABEL.match(self.text, closing.end())
        name = (label["quarto"] or label["myst"]) if label else ""
        return Block(
            "embedded" if embedded else "display", start, closing.start(), self.quoted, name=name
        ), closing.end()

    def _brackets(self, mark: re.Match[str]) -> tuple[Block | None, int]:
        """A display, unless the backslashes only escape the brackets of a note such as \\[1\\]."""
        start, slashes = mark.end(), re.escape(mark[0][:-1])
        closing, alone = self._next(slashes + r"\]", start), mark.start() == self.line_start
        limit = min(self._position(_NO_FORMULA, start), self._position(rf"(?<!\\){slashes}\[", start))
        if closing is None or closing.start() > limit:
            return self._unclosed(mark, start) if alone else (None, start)
        inside = self.text[start : closing.start()]
        if RELATION.search(inside) or (alone and re.search(r"[\\^_\n]", inside)):
            return Block("display", start, closing.start(), self.quoted), closing.end()
        return None, start

    def _environment(self, mark: re.Match[str], edges: str) -> tuple[Block | None, int]:
        at, depth, limit = mark.end(), 1, self._position(_NO_FORMULA, mark.end())
        while depth and (edge := self._next(edges, at)) and edge.start() < limit:
            if edge[1] == "begin" and mark["environment"] in DISPLAYS:
                limit = edge.start()
                break
            at, depth = edge.end(), depth + (1 if edge[1] == "begin" else -1)
        if depth:
            return self._unclosed(mark, mark.start(), limit)
        return Block("display", mark.start(), at, self.quoted), at

    def _unclosed(self, mark: re.Match[str], start: int, limit: int | None = None) -> tuple[Block, int]:
        end = min(self._position(_BREAK, mark.end()), limit or len(self.text))
        return Block("display", start, end, self.quoted, mark[0]), end

    def _definition_end(self, start: int) -> int:
        """The end of the first line at which the braces of a definition are closed."""
        end, depth, limit = start, 0, self._position(_BREAK, start)
        while end < limit and (depth > 0 or end == start):
            line_end = self._position("\n", end + 1)
            depth += self.text.count("{", end, line_end) - self.text.count("}", end, line_end)
            end = line_end
        return end


def _has_words(text: str) -> bool:
    """Whether text beside a formula is prose, and not just its label, number, tags or punctuation."""
    return bool(re.search(r"[^\W\d_]", re.sub(r"<[^<>]*>|\{[^{}]*\}|\([\w:.-]*\)|&\w+;|\\\w+|:\w+:`.*?`", "", text)))
