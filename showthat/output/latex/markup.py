"""What differs between LaTeX and Markdown. Both take their formulas, and the rows of their displays, in LaTeX."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from showthat.output.escaping import escaped, printable
from showthat.output.maths.rows import break_rows, unmarked
from showthat.output.maths.widths import formula_width, text_width
from showthat.output.wording import Code, Maths, Reference, Sentence

_LONGEST_UNBROKEN = 24  # rows of a display that are kept on one page
_THEOREM_HEAD, _BOLD = 90, 1.15  # the width of "Theorem 12.3 ()." in points; how much wider bold type is

# A document that has these environments of its own keeps them.
_ENVIRONMENTS = r"""\ifdefined\theorem\else\newtheorem{theorem}{Theorem}\fi
\ifdefined\proof\else\newenvironment{proof}{\par\noindent\emph{Proof.} }{\hfill\ensuremath{\square}\par}\fi
"""
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage{amsmath,amssymb,amsthm}
\newtheorem{theorem}{Theorem}
\setlength{\textwidth}{450pt}
\setlength{\oddsidemargin}{0pt}
\setlength{\textheight}{680pt}
\setlength{\topmargin}{-30pt}
\setlength{\emergencystretch}{20em}
"""


class Markup(ABC):
    width: float = 345  # in points: that of LaTeX's article class
    unnumbered = ""  # what ends a row that has no number, in a display that has some

    def __init__(self, standalone: bool) -> None:
        self.standalone = standalone
        self.labels: dict[int, str] = {}  # of the numbered steps of the derivation at hand

    def prose(self, sentence: Sentence) -> str:
        return "".join(map(self._part, sentence))

    def _part(self, part: str) -> str:
        if isinstance(part, Maths):
            return self.inline(part)
        if isinstance(part, Reference):
            return self.reference(self.labels[part.last])
        return self.code(part) if isinstance(part, Code) else self.text(part)

    @abstractmethod
    def text(self, words: str) -> str: ...
    @abstractmethod
    def code(self, words: str) -> str: ...
    @abstractmethod
    def inline(self, formula: str) -> str: ...
    @abstractmethod
    def bold(self, prose: str) -> str: ...
    @abstractmethod
    def label(self, wanted: str) -> str:
        """A label that no equation of this document has yet."""

    @abstractmethod
    def numbered(self, label: str) -> str:
        """What ends the row that has this label."""

    @abstractmethod
    def reference(self, label: str) -> str: ...
    @abstractmethod
    def directive(self, text: str) -> str: ...
    @abstractmethod
    def display(self, environment: str, rows: Sequence[str], numbered: bool = False) -> str: ...
    @abstractmethod
    def theorem(self, title: Sentence, label: str, lines: Sequence[str]) -> list[str]: ...
    @abstractmethod
    def proof(self, lines: Sequence[str]) -> list[str]: ...
    @abstractmethod
    def remark(self, head: str, lines: Sequence[str]) -> list[str]: ...
    @abstractmethod
    def note(self, prose: str) -> list[str]: ...
    @abstractmethod
    def heading(self, title: Sentence, level: int) -> str: ...
    @abstractmethod
    def snippet(self, body: str) -> str: ...
    @abstractmethod
    def document(self, title: Sentence, contents: dict[str, list[Sentence]], body: str) -> str: ...


class Latex(Markup):
    unnumbered = " \\notag"

    def __init__(self, standalone: bool) -> None:
        super().__init__(standalone)
        self.width = 450 if standalone else self.width
        self._taken: set[str] = set()

    def prose(self, sentence: Sentence) -> str:
        """A reference is tied to the word before it. Two formulas that meet are one, since `$$` opens a display."""
        return re.sub(r"(?<!\\)\$\$", " ", super().prose(sentence)).replace(" \\eqref{", "~\\eqref{")

    def text(self, words: str) -> str:
        return breakable(words, "\\allowbreak{}")

    def code(self, words: str) -> str:
        return f"\\texttt{{{self.text(words)}}}"

    def inline(self, formula: str) -> str:
        room = self.width / 2
        return "$" + " \\allowbreak ".join(break_rows(formula, formula_width, room, room, "\\times")) + "$"

    def bold(self, prose: str) -> str:
        return f"\\textbf{{{prose}}}"

    def label(self, wanted: str) -> str:
        while wanted in self._taken:
            wanted += "+"
        self._taken.add(wanted)
        return wanted

    def numbered(self, label: str) -> str:
        return f" \\label{{{label}}}"

    def reference(self, label: str) -> str:
        return f"\\eqref{{{label}}}"

    def directive(self, text: str) -> str:
        return f"% showthat: {text}"

    def display(self, environment: str, rows: Sequence[str], numbered: bool = False) -> str:
        name = environment if numbered else f"{environment}*"
        is_long = len(rows) > _LONGEST_UNBROKEN
        joint = " \\\\\n  " if is_long else " \\\\*\n  "
        display = f"\\begin{{{name}}}\n  {joint.join(rows)}\n\\end{{{name}}}"
        return f"\\begingroup\\allowdisplaybreaks\n{display}\n\\endgroup" if is_long else display

    def theorem(self, title: Sentence, label: str, lines: Sequence[str]) -> list[str]:
        """LaTeX cannot break the head of a theorem, so a long title opens its text."""
        name, head = self.prose(title), "\\begin{theorem}"
        if name and _BOLD * text_width(name) + _THEOREM_HEAD > self.width:
            lines = [f"\\textup{{({name})}}", *lines]
        elif name:
            head += f"[{{{name}}}]"
        return [f"{head}\\label{{{self.label(label)}}}", *lines, "\\end{theorem}", ""]

    def proof(self, lines: Sequence[str]) -> list[str]:
        return ["\\begin{proof}\\relax", *lines, "\\end{proof}", ""]

    def remark(self, head: str, lines: Sequence[str]) -> list[str]:
        return [f"\\medskip\\noindent\\emph{{{head}}}", *lines, ""]

    def note(self, prose: str) -> list[str]:
        return [f"\\medskip\\noindent{{\\footnotesize {prose}\\par}}\\medskip", ""]

    def heading(self, title: Sentence, level: int) -> str:
        return f"\\{'sub' * (level - 1)}section{{{self.prose(title)}}}\n"

    def snippet(self, body: str) -> str:
        return f"{_ENVIRONMENTS}\\begingroup\\setlength{{\\emergencystretch}}{{20em}}\n{body}\\endgroup\n"

    def document(self, title: Sentence, contents: dict[str, list[Sentence]], body: str) -> str:
        front = f"\\title{{{self.prose(title)}}}\n\\author{{}}\n\\date{{}}\n\\begin{{document}}\n\\maketitle\n"
        if contents:
            front += "\\tableofcontents\n\\clearpage\n"
        return f"{_PREAMBLE}{front}\n{body}\n\\end{{document}}\n"


class Markdown(Markup):
    """CommonMark with dollar signs, for MathJax and KaTeX. Equations are numbered through the document."""

    def __init__(self, standalone: bool) -> None:
        super().__init__(standalone)
        self._equations = 0

    def prose(self, sentence: Sentence) -> str:
        """What would start a list or a heading at the start of a line is escaped."""
        line = re.sub(r"(?<!\\)\$\$", " ", super().prose(sentence)).strip()
        return re.sub(r"^(\d+(?=[.)])|(?=[-+=]))", r"\1\\", line)

    def text(self, words: str) -> str:
        """A square bracket is given by number, since `\\[` opens a display in some renderers."""
        marked = re.sub(r"[\\`*_#$|~!{}]", r"\\\g<0>", printable(words).replace("&", "&amp;"))
        return re.sub(r"[<>\[\]]", lambda sign: f"&#{ord(sign[0])};", marked)

    def code(self, words: str) -> str:
        return f"`{words}`" if re.fullmatch(r"[\w.-]+", words) else self.text(words)

    def inline(self, formula: str) -> str:
        return f"${_inert(unmarked(formula))}$"

    def bold(self, prose: str) -> str:
        return f"**{prose}**"

    def label(self, wanted: str) -> str:
        self._equations += 1
        return str(self._equations)

    def numbered(self, label: str) -> str:
        return f" \\tag{{{label}}}"

    def reference(self, label: str) -> str:
        return f"({label})"

    def directive(self, text: str) -> str:
        return f"<!-- showthat: {_inert(re.sub('-(?=-)', '- ', text))} -->"

    def display(self, environment: str, rows: Sequence[str], numbered: bool = False) -> str:
        body = _inert(" \\\\\n  ".join(rows))
        return f"\n$$\n\\begin{{{environment}*}}\n  {body}\n\\end{{{environment}*}}\n$$\n"

    def theorem(self, title: Sentence, label: str, lines: Sequence[str]) -> list[str]:
        return [f"**Theorem** ({self.prose(title)})." if title else "**Theorem.**", *lines, ""]

    def proof(self, lines: Sequence[str]) -> list[str]:
        return ["*Proof.*", *lines, "∎", ""]

    def remark(self, head: str, lines: Sequence[str]) -> list[str]:
        return [f"*{head}*", *lines, ""]

    def note(self, prose: str) -> list[str]:
        return [f"<sub>{prose}</sub>", ""]

    def heading(self, title: Sentence, level: int) -> str:
        return f"{'#' * (level + 1)} {self.prose(title)}\n"

    def snippet(self, body: str) -> str:
        return re.sub(r"\n{3,}", "\n\n", body)

    def document(self, title: Sentence, contents: dict[str, list[Sentence]], body: str) -> str:
        lines = [self.heading(title, 0)]
        for topic, titles in contents.items():
            lines += [f"- {self.prose(Sentence(topic))}", *(f"  - {self.prose(title)}" for title in titles)]
        return self.snippet("\n".join([*lines, "", body]))


def breakable(words: str, joint: str) -> str:
    """As LaTeX text, with `joint` at places to break inside any word that could be wider than a line."""
    return joint.join(map(escaped, re.sub(r"\S{20}(?=\S{8})", "\\g<0>\n", printable(words)).split("\n")))


def _inert(formula: str) -> str:
    """Spaces mean nothing in a formula, and keep a renderer that knows no maths from seeing a tag or a link in it."""
    return re.sub(r"<(?=\S)|\](?=\()", r"\g<0> ", formula)
