"""What a mark within a Markdown line opens: maths, code, a comment, a definition or an included file."""

from __future__ import annotations

import re
from typing import Literal

from showthat.writeups.sources.macros.standard import DISPLAYS
from showthat.writeups.sources.markdown.blocks import BREAK, PERCENT, Block, Page
from showthat.writeups.sources.passages import RELATION

_INNER = ("aligned", "alignedat", "gathered", "split", "array", "cases", "matrix", "pmatrix", "bmatrix")
MARK = re.compile(
    r"""\n | <!-- | \{::comment\} | \{\{?/\* | %+ | `+ | \$` | \$\$? | \\\$\$ | \\\\?[\[(]
      | \\(?P<edge>begin|end)\ *\{(?P<environment>[a-zA-Z]+)(?P<star>(?:\\?\*)?)\}
      | (?P<macro>\\(?:(?:re)?new(?:command|environment)|providecommand|[gex]?def|let|Declare[A-Z]\w+|NewDocument\w+)
                  (?=\*?\ *(?:\{?\ *\\|\{\w)))
      | <(?P<tag>pre|code|script|style)\b[^<>\n]*>
      | \{(?:%-?|\{[<%])\ *(?P<shortcode>highlight|comment|math|m|katex|mathjax|latex)\b(?P<options>[^{}\n]*)\}\}?
      | (?:\{\{[<%\#]\ *include|\{%-?\ *include(?:_relative|-markdown)?|--8<--)\ +["']?(?P<file>[^\s"'<>{}%]+)
        [^{}\n]*\}{0,2}
      | \\(?:input|include)\{(?P<latex>[^{}\n]+)\} | !\[\[(?P<note>[^][|\#\n.]+(?:\.md)?)(?:\|[^][\n]*)?\]\]
      | (?P<role>\{math\}`) | \{(?:eq|math:numref|numref)\}`[^`\n]+` | \\.""",
    re.VERBOSE,
)
_COMMENT_ENDS = {"<!--": "-->", "{::comment}": r"\{:/(?:comment)?\}", "{/*": r"\*/\}", "{{/*": r"\*/\}\}"}
_INLINE_ENDS = {"$`": r"`\$", "{math}`": "`", r"\(": r"\\\)", r"\\(": r"\\\\\)"}
_DOLLARS = r"(?<!\\)\$\$|(?<=\\\\)\$\$"
_NO_FORMULA = r"\n[ \t>]*(?:```|~~~|#+ |\n[ \t>]*[^\\\n=]{0,80}?(?:[^\W\d_]{2,}[ ,]+){3})"
_LABEL = re.compile(r"\s{0,4}\{#(?P<quarto>[^\s{}]+)[^{}\n]*\}|[ \t]*\((?P<myst>[\w:.-]+)\)[ \t]*$", re.MULTILINE)
_SHIELDED = re.compile(r"\$.+\$|\\[(\[].+\\[)\]]|\\begin\{.+\}", re.DOTALL)
_INLINE_CODE = re.compile(r"`\{?(?:r|python)\}? [^`]*`")

Found = tuple[Block | None, int]  # the block that a mark opens, if it opens one, and where to go on


class Spans:
    def __init__(self, page: Page) -> None:
        self.page, self.text = page, page.text
        self.shield_end = -1  # of the backticks around a formula

    def read(self, mark: re.Match[str]) -> Found:
        opening, start = mark[0], mark.end()
        if opening == "\n":
            return None, start
        if mark["environment"]:
            return self._environment(mark)
        if mark["macro"]:
            end = self._definition_end(mark.start())
            return Block("macros", mark.start(), end), end
        if mark.lastgroup in ("file", "latex", "note"):
            is_text = mark.lastgroup != "file" or mark["file"].lower().endswith(("md", ".markdown", ".tex"))
            return Block("include" if is_text else "header", *mark.span(mark.lastgroup), name=mark.lastgroup), start
        if mark["tag"]:
            return self._element(mark)
        if mark["shortcode"]:
            return self._shortcode(mark)
        if self.page.dialect.is_latex and PERCENT.match(self.text, mark.start()):
            end = self.page.position("\n", start)
            return Block("code", start, end), end
        if opening in _COMMENT_ENDS or opening == "%%":
            return self._comment(mark)
        if opening in ("$$", r"\$$"):
            return self._dollars(mark)
        if opening in (r"\[", r"\\["):
            return self._brackets(mark)
        if opening[0] == "`":
            return self._backticks(mark)
        if opening == "$":
            return self._dollar(start)
        return self._span("inline", start, _INLINE_ENDS[opening]) if opening in _INLINE_ENDS else (None, start)

    def _span(self, kind: Literal["inline", "code"], start: int, ending: str) -> Found:
        closing = self.page.next(ending, start)
        if closing is None or closing.start() > self.page.position(BREAK, start):
            return None, start
        return Block(kind, start, closing.start(), self.page.quoted), closing.end()

    def _backticks(self, mark: re.Match[str]) -> Found:
        if mark.end() == self.shield_end or self.page.dialect.is_latex:
            return None, mark.end()
        block, after = self._span("code", mark.end(), f"(?<!`){mark[0]}(?!`)")
        if block and self.page.dialect.is_hugo and _SHIELDED.fullmatch(self.text, block.start, block.end):
            self.shield_end = after
            return None, mark.end()
        return block, after

    def _comment(self, mark: re.Match[str]) -> Found:
        page, start = self.page, mark.end()
        closing = page.next(_COMMENT_ENDS.get(mark[0], "%%"), start)
        if mark[0] == "%%":  # Obsidian's, unless both marks only open comments as in LaTeX
            is_closed = closing and closing.end() == page.position(r"[ \t]*$", closing.end())
            is_closed = closing and (is_closed or closing.start() < page.position("\n", start))
            if not is_closed or self.text[start - 3 : start - 2].isdigit():
                return None, start
        if closing:
            return Block("comment", start, closing.start()), closing.end()
        return (Block("code", mark.start(), start, unclosed=mark[0]) if mark[0] == "<!--" else None), start

    def _element(self, mark: re.Match[str]) -> Found:
        closing = self.page.next(f"</{mark['tag']}>", mark.end())
        if closing is None:
            return None, mark.end()
        block = Block("code", mark.end(), closing.start())
        if "math/tex" in mark[0]:
            block = block._replace(kind="display" if "mode=display" in mark[0] else "inline")
        elif mark["tag"] == "script":
            block = block._replace(kind="metadata", name="script")
        return block, closing.end()

    def _shortcode(self, mark: re.Match[str]) -> Found:
        """A pair of Liquid tags or of Hugo's shortcodes. Those for maths may hold delimiters, or stand for them."""
        name, start = mark["shortcode"], mark.end()
        closing = self.page.next(rf"\{{(?:%-?|\{{[<%]) *(?:end|e|/ *){name}\b[^{{}}\n]*\}}\}}?", start)
        if closing is None:
            return None, start
        if name in ("highlight", "comment"):
            return Block("code", start, closing.start()), closing.end()
        if re.compile(r"\s*(\$|\\[(\[])").match(self.text, start):
            return None, start
        if name == "m":
            return Block("inline", start, closing.start(), self.page.quoted), closing.end()
        is_display = "display" in mark["options"] and "false" not in mark["options"]
        kind = "display" if is_display else self._kind_between(mark, closing)
        return Block(kind, start, closing.start(), self.page.quoted), closing.end()

    def _dollar(self, start: int) -> Found:
        """Inline maths, unless the dollar is a price or a shell's, or its partner belongs to a display or to code."""
        block, after = self._span("inline", start, r"(?<!\\)\$")
        if block is None:
            return None, start
        inside, following = self.text[start : block.end], self.text[after : after + 2]
        price = following[:1].isdigit() and inside[0].isdigit()
        opens_display = following[:1] == "$" and (inside[-1].isspace() or following[1:].isspace())
        if price or "`" in _INLINE_CODE.sub("", inside) or (opens_display and "\\" not in inside):
            return None, start
        return block, after

    def _dollars(self, mark: re.Match[str]) -> Found:
        """In kramdown, a backslash before a formula that opens a paragraph keeps it inline."""
        page, start = self.page, mark.end()
        closing = page.next(_DOLLARS, start)
        is_closed = closing and closing.start() <= page.position(_NO_FORMULA, start)
        if mark[0] != "$$" and not (is_closed and mark.start() == page.line_start):
            return None, start - 1
        if closing is None or not is_closed:
            return self._unclosed(mark, start)
        label = _LABEL.match(self.text, closing.end())
        name = (label["quarto"] or label["myst"]) if label else ""
        return Block(self._kind_between(mark, closing), start, closing.start(), page.quoted, name=name), closing.end()

    def _kind_between(self, opening: re.Match[str], closing: re.Match[str]) -> Literal["embedded", "display"]:
        before = self.text[max(self.page.line_start, opening.start() - 80) : opening.start()]
        after = self.text[closing.end() : min(self.page.position("\n", closing.end()), closing.end() + 80)]
        return "embedded" if _has_words(before) or _has_words(after) else "display"

    def _brackets(self, mark: re.Match[str]) -> Found:
        """A display, unless the backslashes only escape the brackets of a note such as \\[1\\]."""
        page, start, slashes = self.page, mark.end(), re.escape(mark[0][:-1])
        closing, alone = page.next(slashes + r"\]", start), mark.start() == page.line_start
        limit = min(page.position(_NO_FORMULA, start), page.position(rf"(?<!\\){slashes}\[(?!-?[\d.]+ ?\w\w\])", start))
        if closing is None or closing.start() > limit:
            return self._unclosed(mark, start) if alone else (None, start)
        inside = self.text[start : closing.start()]
        if RELATION.search(inside) or re.search(r"[\\^_\n]" if alone else r"\\[a-zA-Z]|\^", inside):
            return Block("display", start, closing.start(), page.quoted), closing.end()
        return None, start

    def _environment(self, mark: re.Match[str]) -> Found:
        page, name, at = self.page, mark["environment"], mark.end()
        edges = rf"\\(begin|end) *\{{{re.escape(name + mark['star'])}\}}"
        if mark["edge"] == "end":
            page.raw_depth = max(page.raw_depth - 1, 0)
            return Block("end", at, at, name=name), at
        if name in ("comment", "verbatim", "lstlisting") and (closing := page.next(rf"\\end\{{{name}\}}", at)):
            return Block("code", at, closing.start()), closing.end()
        if name not in DISPLAYS and name not in _INNER:
            page.raw_depth += 1
            return Block("begin", at, at, name=name, about=name), at
        depth, limit = 1, page.position(_NO_FORMULA, at)
        while depth and (edge := page.next(edges, at)) and edge.start() < limit:
            if edge[1] == "begin" and name in DISPLAYS:
                limit = edge.start()
                break
            at, depth = edge.end(), depth + (1 if edge[1] == "begin" else -1)
        if depth:
            return self._unclosed(mark, mark.start(), limit)
        return Block("display", mark.start(), at, page.quoted), at

    def _unclosed(self, mark: re.Match[str], start: int, limit: int | None = None) -> Found:
        end = min(self.page.position(BREAK, mark.end()), limit or len(self.text))
        return Block("display", start, end, self.page.quoted, mark[0]), end

    def _definition_end(self, start: int) -> int:
        """The end of the first line at which the braces of a definition are closed, or a display on that line."""
        end, depth, limit = start, 0, self.page.position(BREAK, start)
        while end < limit and (depth > 0 or end == start):
            stop = self.page.position(r"\n|\$\$", end + 1)
            depth += self.text.count("{", end, stop) - self.text.count("}", end, stop)
            end = stop
        return end


def _has_words(text: str) -> bool:
    """Whether text beside a formula is prose, and not just its label, number, tags or punctuation."""
    return bool(re.search(r"[^\W\d_]", re.sub(r"<[^<>]*>|\{[^{}]*\}|\([\w:.-]*\)|&\w+;|\\\w+|:\w+:`.*?`", "", text)))
