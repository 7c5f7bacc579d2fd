"""What the start of a Markdown line opens or closes: lists, quotes, fences, divs and headings."""

from __future__ import annotations

import re

from showthat.writeups.sources.markdown.blocks import BREAK, PERCENT, Block, Page

_MARGIN = re.compile(r"(?P<quotes>(?:[ \t]*> ?)*)(?P<indent>[ \t]*)")
_COUNTER = r"(?:\d{1,9}|[a-z\#]|[ivx]{2,6}|[IVX]{2,6}|[A-Z](?=\)|\.[ ]{2})|@[\w-]*)"  # those of Pandoc too
_CONTAINER = re.compile(
    rf"""(?:[-+*:~] | (?P<number>{_COUNTER}[.)]|\({_COUNTER}\))
         | \[\^[^]\n]+\]: | !!! | \?\?\?\+? | ===(?=[ ]+"))[ \t]+""",
    re.VERBOSE,
)
_OPENS_MATHS = re.compile(r"\$\$|\\\[|\\begin\{")
_FENCE = re.compile(
    r"(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}|:{3,}(?=\{(?:math|include|code[\w-]*)\}))[ \t]*(?P<info>.*)", re.MULTILINE
)
_MATHS_FENCE = re.compile(r"(?:math|katex)\b.*|\{\.math\b.*|(?P<myst>\{math\})", re.IGNORECASE)
_INCLUDING_FENCE = re.compile(r"""\{include\} *(\S+)|\{r\b.*\bchild *= *(c\([^()]*\)|["'][^"']+["'])""")
_CHILD_OPTION = re.compile(r"""\n#\| *child: *["']?([^\s"']+)""")
_DIRECTIVE = re.compile(r"\{(?P<name>=?[\w:-]+)[^}\n]*\}|(?P<obsidian>ad-\w+)")
_CODE = re.compile(  # the engines of knitr and Quarto, and the directives of MyST that hold no prose
    r"r|R|Rcpp|Rscript|python3?|julia|ojs|bash|z?sh|sql|js|css|sass|scss|stan|stata|sas|octave|matlab|perl|ruby|go|c|cc"
    r"|cpp|awk|scala|haskell|fortran|webr.*|pyodide.*|shinylive.*|tikz|asy|dot|graphviz|mermaid|verbatim|embed|cat"
    r"|comment|(source)?code.*|literalinclude|raw.*|toctree|bibliography|jupyter.*|ipython.*|=(?!latex|tex|html).*"
)
_OPTIONS = re.compile(r"(?:\n[ \t>]*:[\w-]+:.*)*(?:\n--- *\n(?:[\w-]+:.*\n)+---)?")
_RST_MATHS = re.compile(r"\.\. math::(?P<options>(?:\n[ \t]+:[\w-]+:.*)*)(?P<body>.*(?:\n+[ \t]+.*)*)")
_DIV = re.compile(r":{3,}[ \t]*(?P<kind>\{[^}\n]*\}|[\w-]*)[ \t:]*(?P<title>.*)|<div\b(?P<html>[^>\n]*)>|</div>")
_ELEMENT = re.compile(r"<(/?)(?:div|details|center|table|blockquote|section|figure|[ou]l)\b")
_ADMONITION = re.compile(r'(?:!!!|\?\?\?\+?)[ \t]+(?P<kind>[\w-]+)[ \t]*"?(?P<title>[^"\n]*)')
_CALLOUT = re.compile(r"\[!(?P<kind>[\w-]+)\][+-]?[ \t]*(?P<title>.*)")
_NAMED = re.compile(r"""\b(?:name|title)=["']([^"'\n]*)""")
_RUN_IN = re.compile(r"(\*{1,3}|_{1,3})(?P<title>[^\s*_][^*\n]{0,150}?)\1(?![*\w])|<(b|strong|em)>(?P<html>[^<\n]+)</")
_HEADING = re.compile(r"(#{1,6})[ \t]+(?P<atx>.*)|(?P<setext>[^\s$\\<].*)\n {0,3}(={2,}|-{3,})[ \t]*$", re.MULTILINE)
_HOLDS_MORE = re.compile(r"\$\$|<!--|\\\[|\\begin\{")
_LINK_AS_COMMENT = re.compile(r"\[(?://|comment)\]: *(?:#|<>) *[(\"](.*)[)\"]")

Found = tuple[list[Block], int]  # the blocks that begin on a line, and where to go on


class Lines:
    def __init__(self, page: Page) -> None:
        self.page, self.text = page, page.text
        self.boundaries: list[Block] = []  # those of the outline before the current line
        self.containers: list[int] = []  # the indents of the markers of open list items and admonitions
        self.prose_fence_ends: set[int] = set()
        self.in_paragraph = self.in_callout = False

    def read(self, start: int) -> Found:
        page, text, margin = self.page, self.text, _MARGIN.match(self.text, start)
        assert margin
        at, indent, line_end = margin.end(), len(margin["indent"].expandtabs(4)), page.position("\n", start)
        if page.dialect.is_latex:
            page.line_start = at
            return [], at
        page.quoted, page.line_start = bool(margin["quotes"]), at
        was_in_paragraph, self.in_paragraph = self.in_paragraph, at < line_end
        if self.in_callout and not page.quoted and (at == line_end or not was_in_paragraph):
            self.in_callout = False
            self._end(">", start)
        if at == line_end:
            return [], at
        marker = _CONTAINER.match(text, at)
        while (marker or not was_in_paragraph) and self.containers and indent <= self.containers[-1]:
            self.containers.pop()
            self._end(f"indent {len(self.containers)}", start)
        if not was_in_paragraph and start not in page.hard_indents and self._is_code(indent, at):
            self.in_paragraph = False
            return [Block("code", start, line_end)], line_end
        if marker:
            self._open_container(marker, indent)
            at = page.line_start = marker.end()
        self._follow_outline(at, bool(marker) or not was_in_paragraph)
        return self._leaf(at, line_end, was_in_paragraph)

    def _is_code(self, indent: int, at: int) -> bool:
        """Dialects differ on the indent of a list item's text, so maths under one is never taken for code."""
        if self.page.raw_depth or any(end > at for end in self.prose_fence_ends):
            return False
        if self.containers:
            return indent >= self.containers[-1] + 8 and not _OPENS_MATHS.match(self.text, at)
        return indent >= 4

    def _leaf(self, at: int, line_end: int, was_in_paragraph: bool) -> Found:
        text = self.text
        if fence := _FENCE.match(text, at):
            self.in_paragraph = False
            return self._fence(fence)
        if self.page.dialect.is_myst and PERCENT.match(text, at):
            return [Block("code", at, line_end)], line_end
        if comment := _LINK_AS_COMMENT.match(text, at):
            return [Block("comment", *comment.span(1))], comment.end()
        if self.prose_fence_ends and (maths := _RST_MATHS.match(text, at)):
            return self._equations(*maths.span("body"), maths["options"]), maths.end()
        heading = _HEADING.match(text, at)
        if heading and not (was_in_paragraph and heading["setext"]):
            self.in_paragraph = False
            marks = heading[1] or ("#" if "=" in heading[4] else "##")
            start, end = heading.span("setext" if heading["setext"] else "atx")
            if more := _HOLDS_MORE.search(text, start, end):
                return [Block("heading", start, more.start(), name=marks)], more.start()
            return [Block("heading", start, end, name=marks)], heading.end()
        return [], at

    def _end(self, name: str, at: int) -> None:
        self.boundaries.append(Block("end", at, at, name=name))

    def _open_container(self, marker: re.Match[str], indent: int) -> None:
        name = f"indent {len(self.containers)}"
        if admonition := _ADMONITION.match(self.text, marker.start()):
            self.boundaries.append(Block("begin", *admonition.span("title"), name=name, about=admonition["kind"]))
        elif marker["number"] and not self.containers:
            self.boundaries[:] = [block for block in self.boundaries if block.name != name]
            self.boundaries.append(Block("item", marker.start(), marker.start(), name=name))
        self.containers.append(indent)

    def _follow_outline(self, at: int, opens_paragraph: bool) -> None:
        page, text = self.page, self.text
        if text[at : at + 1] == "<":
            for element in _ELEMENT.finditer(text, at, page.position("\n", at)):
                page.raw_depth = max(page.raw_depth + (-1 if element[1] else 1), 0)
        if (div := _DIV.match(text, at)) and not _FENCE.match(text, at):
            name, about = ("div", div["html"]) if div["kind"] is None else (":::", div["kind"])
            named = _NAMED.search(text, at, div.end())
            title = div.span("title") if div["title"] else (at, at)
            if named:
                title = named.span(1)
            if about or div["html"] is not None:
                self.boundaries.append(Block("begin", *title, name=name, about=about))
            if (not about and div["html"] is None) or "</div>" in text[div.end() : page.position("\n", at)]:
                self._end(name, at)
            if name == ":::":
                page.raw_depth = max(page.raw_depth + (1 if about else -1), 0)
            self.in_paragraph = False
        elif page.quoted and (callout := _CALLOUT.match(text, at)):
            self.boundaries.append(Block("begin", *callout.span("title"), name=">", about=callout["kind"]))
            self.in_callout = True
        elif opens_paragraph and not self.containers and (run_in := _RUN_IN.match(text, at)):
            self.boundaries.append(Block("title", *run_in.span("title" if run_in["title"] else "html")))

    def _fence(self, fence: re.Match[str]) -> Found:
        page, marks, info = self.page, fence["fence"], fence["info"]
        self.prose_fence_ends = {end for end in self.prose_fence_ends if end >= fence.end()}
        if fence.end() in self.prose_fence_ends:
            self._end("fence", fence.start())
            return [Block("code", *fence.span())], fence.end()
        closing = page.next(rf"^[ \t>]*{marks}{marks[0]}*[ \t]*$", fence.end())
        end, after = closing.span() if closing else (len(self.text), len(self.text))
        unclosed = "" if closing else marks
        if maths := _MATHS_FENCE.match(self.text, *fence.span("info")):
            if not closing:
                end = after = page.position(BREAK, fence.end())
                return [Block("display", maths.end(), end, page.quoted, unclosed)], after
            return self._maths_fence(maths, fence.end(), end), after
        if files := self._included(fence, end):
            return files, after
        directive = _DIRECTIVE.match(info)
        if directive and not _CODE.fullmatch(directive["name"] or ""):
            self.prose_fence_ends.add(after if closing else 0)
            title = fence.end() - len(info[directive.end() :].lstrip()), fence.end()
            if named := _NAMED.search(self.text, *fence.span("info")):
                title = named.span(1)
            about = directive["name"] or directive["obsidian"]
            self.boundaries.append(Block("begin", *title, name="fence", about=about))
            return [Block("code", *fence.span())], fence.end()
        return [Block("code", fence.start(), end, unclosed=unclosed)], after

    def _included(self, fence: re.Match[str], end: int) -> list[Block]:
        match = _INCLUDING_FENCE.match(self.text, *fence.span("info"))
        if match is None and fence["info"].startswith("{r"):
            match = _CHILD_OPTION.search(self.text, fence.end(), end)
        if match is None:
            return []
        names = re.compile(r"""[^\s"'(),]+\.\w+""").finditer(self.text, *match.span(match.lastindex or 0))
        return [Block("include", *name.span()) for name in names]

    def _maths_fence(self, opening: re.Match[str], line_end: int, end: int) -> list[Block]:
        """MyST takes a formula on the opening line too."""
        options = _OPTIONS.match(self.text, line_end, end)
        assert options
        if not opening["myst"]:
            return [Block("display", options.end(), end, self.page.quoted)]
        if not options[0]:
            return self._equations(opening.end(), end, "")
        return self._equations(opening.end(), line_end, options[0]) + self._equations(options.end(), end, options[0])

    def _equations(self, start: int, end: int, options: str) -> list[Block]:
        """In Sphinx a blank line parts two equations."""
        label, blocks = re.search(r"(?:label|name): *(\S+)", options), []
        depth = 0
        for mark in re.compile(r"\\begin\b|\\end\b|\n[ \t>]*\n|\Z").finditer(self.text, start, end):
            depth += (mark[0] == r"\begin") - (mark[0] == r"\end")
            if not mark[0] or (mark[0][0] == "\n" and depth <= 0):
                blocks.append(Block("display", start, mark.start(), self.page.quoted, name=label[1] if label else ""))
                start = mark.end()
        return blocks
