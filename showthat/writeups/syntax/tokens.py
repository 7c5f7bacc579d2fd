"""LaTeX as tokens, with all that is only typography taken out: spacing, sizes of brackets, labels and colours.

A letter with its font and accents is one token. Nothing here fails: what is not known is left for the parser to name.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from showthat.writeups.syntax import arrows, languages, lexicon, neighbours, numerals, packages
from showthat.writeups.syntax.lexicon import BOLD, UPRIGHT, Token
from showthat.writeups.syntax.superscripts import Numbered
from showthat.writeups.syntax.tree import ReadError

__all__ = ["MAX_NESTING", "Token", "spell", "tokenize"]

MAX_NESTING = 60
MAX_FORMULA = 100_000

_BARE = "|".join(
    sorted({*lexicon.FUNCTIONS} - {"var", "cov", "tg", "sh", "ch", "Sp"}, key=lambda word: (-len(word), word))
)
_DIMENSION = r"[-+]?\s*[\d.,]+\s*(?:em|ex|pt|mm|cm|in|mu|bp|pc|px)"
_SCRIPT = f"[{languages.SCRIPTS}]+"
_RAW = (
    # bookdown's label, a run of spaces, a space by its length, and the end of a row with its skip
    r"(?P<label>\(\\#eq:[\w/-]+\))|(?P<gap>(?:\\[; ]\s*|~\s*){2,}(?:\\[; ]|~)"
    # or two before a condition or a mark
    r"|(?:\\[; ]\s*|~\s*){2}(?=[a-zA-Z]\s*(?:[<>]|\\(?:[lgn]eq?|in)\b)|\((?:\*+|[a-z]\s*=[^()]*dots[^()]*)\)))|"
    r"(?P<number>\\l?eqno(?![a-zA-Z]).*)|(?P<built>\\buildrel(?![a-zA-Z]).{1,80}?\\over(?![a-zA-Z]))|"
    rf"(?P<kern>\\(?:m?kern|[hm]skip)\s*{_DIMENSION})|(?P<row>\\\\\*?(?:\s*\[\s*{_DIMENSION}\s*\]|\[[^\[\]=]*\\[a-z]+\])?)|"
    # beamer's overlays. What \only shows on some slides alone may give way to another formula, and is not read
    r"(?P<shown>\\(?:uncover|visible|onslide|alert)(?:<[^<>]*>)?(?=\s*\{)|\\only<[^<>]*->)|"
    r"(?P<only>\\only<[^<>]*>)|"
    r"(?P<pause>\\pause(?![a-zA-Z])|\\onslide(?:<[^<>]*>)?|(?<=color)<[^<>]*>)|"
    r"(?P<joined>(?<![a-zA-Z\\])[A-Za-z]{2,}(?:\\_[A-Za-z0-9]+)+)|"
    r"(?<=\d)\{,\}(?=\s*\d)|\\(?:operatorname|tag|[hv]space)\*|\\[a-zA-Z]+|\\.|:=|=:|<=|>=|(?P<dots>\.{2,})"
    rf"|(?<![a-zA-Z])(?:(?:{_BARE}|var|cov)(?=\s*(?:[(\[]|(?<=[Vv]ar)_|\\left|\\[bB]ig))|(?:log|mod|(?<!_\{{)ln|exp|(?:arg)?m(?:in|ax))(?![a-zA-Z]))"
    # a function that is run together with a letter, and words with no \text around them
    r"|(?<![a-zA-Z])(?:(?:sin|cos|tan)(?=[xy]?(?![a-zA-Z]))|(?<!_\{)ln(?=[a-zA-Z](?![a-zA-Z])))"
    r"|(?<![a-zA-Z]{3})(?:log(?=[a-zA-Z]?(?![a-zA-Z]))|exp(?=\(|\\left|\\\{))"
    rf"|(?P<prose>{_SCRIPT}|(?<![a-zA-Z])(?:{'|'.join(languages.ALWAYS_WORDS)})(?![a-zA-Z])"
    rf"|(?:(?<=[&~])|(?<=[&,~] )|(?<=\\[ ,;])|(?<=\\[ ,;] )|(?<=quad ))"
    rf"(?:{'|'.join(languages.SPACED_WORDS)})(?=[\s~\\]))"
    r"|(?<![a-zA-Z])(?:s\.t\.?|(?:i\.e|e\.g|a\.[se]|i\.i\.d|w\.r\.t|w\.p)\.|const(?:ant)?(?![a-zA-Z])\.?)|\S"
)
_AS_COMMAND: dict[str | None, str] = {"label": r"\notag", "gap": r"\quad", "kern": r"\,", "row": r"\\"}
_AS_COMMAND |= {"dots": r"\dots", "shown": r"\mathord", "only": r"\only"}
_AS_COMMAND |= dict.fromkeys(("number", "built"), r"\notag")
_PROSE = frozenset((*languages.ALWAYS_WORDS, *languages.SPACED_WORDS))
_SPACES = ("~", "\\ ", r"\,", r"\;", r"\:", r"\quad", r"\qquad")
_CONSTANT = re.compile(r"(?i)(const(ant)?s?|cst|cte)\.?")
_JOINED_WORDS = re.compile(r"[A-Za-z]+(\\_[A-Za-z0-9]+)+|[A-Za-z]{2,}_[A-Za-z]{2,}(_[A-Za-z0-9]+)*")
_CLAUSE = re.compile(r"(if|when|for|for (?:all|each|every|any)|where) +\$+[^$]+\$+(?: +and +\$+[^$]+\$+)* *[.,]?")
_NO_RELATIONS = ("|", r"\mid", r"\|", ":", "+", "-", r"\implies", r"\iff")  # though they are spaced as ones
_WITH_LIMITS = (r"\sum", r"\prod", r"\int")
_MARKED_EQUALS = {  # by what stands over the sign
    **dict.fromkeys(("def", "defn", "df", "delta", "triangle", "vartriangle"), ":="),
    **dict.fromkeys(("!", "set"), "=!"),
    **dict.fromkeys(("d", "law", "c", "+", "+c"), lexicon.OTHER_RELATION),  # in distribution, or up to a constant
}
_OPTION = re.compile(rf"\[([tbclr]|{_DIMENSION})\]")
_RAISED = {"°": ("symbol", r"\circ"), "²": ("digit", "2"), "³": ("digit", "3")}
_LENGTH = re.compile(r"(\d*\.?\d+) *(em|cm|mm|in|pt)")
_EMS = {"em": 1, "cm": 2.8, "mm": 0.28, "in": 7.2, "pt": 0.1}


def tokenize(text: str, numbered: Numbered = frozenset()) -> tuple[Token, ...]:
    if len(text) > MAX_FORMULA:
        raise ReadError(f"the formula is past the limit of {MAX_FORMULA:,} characters", (0, 1))
    scanner = _Scanner(text)
    return neighbours.settle(scanner.run(0, len(scanner.raw), None, 0), numbered)


def spell(tokens: Sequence[Token]) -> str:
    """The tokens as LaTeX, in one spelling."""
    text = ""
    for place, token in enumerate(tokens):
        if _braces_one_script(tokens, place) or _braces_one_script(tokens, place - 2):
            continue
        gap = " " if token.text[:1].isalpha() and re.search(r"\\[a-zA-Z]+$", text[-20:]) else ""
        text += gap + (rf"\mathrm{{{token.text}}}" if token.kind in ("function", "words") else token.text)
    return text


@cache
def _raw_pattern(is_ascii: bool) -> re.Pattern[str]:
    """The ranges of other scripts are slow to compile, so they are left out until a formula needs them."""
    return re.compile(_RAW.replace(f"{_SCRIPT}|", "") if is_ascii else _RAW, re.DOTALL)


def _braces_one_script(tokens: Sequence[Token], place: int) -> bool:
    """Whether the brace at this place opens a script of one character, as in `x_{i}`."""
    if place < 1 or place + 2 >= len(tokens) or tokens[place].text != "{":
        return False
    return tokens[place - 1].text in ("_", "^") and tokens[place + 2].text == "}" and len(tokens[place + 1].text) == 1


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        found = (one for one in _raw_pattern(text.isascii()).finditer(text) if one.lastgroup != "pause")
        words = (packages.Word(_AS_COMMAND.get(one.lastgroup) or one[0], *one.span()) for one in found)
        self.raw = packages.plain(list(words))
        self.partner = self.pairs("{", "}")
        self.right = self.pairs(r"\left", r"\right")
        self.evaluating: set[int] = set()  # the places of each \right that ends what is evaluated at a point
        self.environments: list[str] = []

    def pairs(self, opener: str, closer: str) -> dict[int, int]:
        found, opened = {}, []
        for place, (word, _, _) in enumerate(self.raw):
            if word == opener:
                opened.append(place)
            elif word == closer and opened:
                found[opened.pop()] = place
        return found

    def word(self, place: int) -> str:
        return self.raw[place][0] if 0 <= place < len(self.raw) else ""

    def sign(self, place: int) -> str:
        return lexicon.SYNONYMS.get(self.word(place), self.word(place))

    def argument(self, place: int, stop: int) -> tuple[int, int, int]:
        """The raw tokens of the argument at `place`, and the place after it."""
        if place in self.partner:
            return place + 1, self.partner[place], self.partner[place] + 1
        end = place
        while end < stop and (self.word(end) in lexicon.FONTS or self.word(end) in lexicon.ACCENTS):
            end += 1
        end = min(self.partner.get(end, end) + 1, stop)
        return place, end, end

    def source(self, first: int, last: int) -> str:
        return self.text[self.raw[first][1] : self.raw[last - 1][2]] if first < last else ""

    def run(self, place: int, stop: int, font: str | None, depth: int) -> list[Token]:
        out: list[Token] = []
        while place < stop:
            word, start, end = self.raw[place]
            if depth > MAX_NESTING:
                return [Token("symbol", "too deep", start, end)]
            word = lexicon.SYNONYMS.get(word, word)
            place += 1
            if (len(word) == 1 and word.isascii() and word.isalpha()) or word in lexicon.LETTERS:
                out.append(Token("name", f"{font}{{{word}}}" if font else word, start, end))
            elif word in lexicon.NAMES:
                out.append(Token("name", lexicon.NAMES[word], start, end))
            elif word in _PROSE or (not word.isascii() and re.fullmatch(_SCRIPT, word)):
                out.append(Token("words", languages.in_english(word, is_spaced=True) or word, start, end))
            elif word in ("{", "^") and (after := self.past_left_transpose(out, place - 1)):
                out.append(Token("symbol", lexicon.LEFT_TRANSPOSE, start, self.raw[after - 1].end))
                place = after
            elif word in _RAISED:
                out += [Token("symbol", "^", start, end), Token(*_RAISED[word], start, end)]
            elif word in "0123456789":
                out.append(Token("digit", word, start, end))
            elif word in "_^" and font:
                first, last, place = self.argument(place, stop)
                out += [Token("symbol", word, start, end), *self.braced(first, last, None, depth)]
            elif word == "{" and place - 1 in self.partner:
                first, last, place = self.argument(place - 1, stop)
                self.brace(out, first, last, font, depth)
            elif word in lexicon.SILENT:
                continue
            elif word in lexicon.FONT_SWITCHES:
                out += self.styled(lexicon.FONT_SWITCHES[word], place, stop, start, self.raw[stop - 1][2], depth)
                place = stop
            elif len(word) == 1:
                self.symbol(out, word, start, end)
            elif self.is_bare_macro(word, place):
                out.append(Token("name", f"{font}{{{word}}}" if font else word, start, end))
            else:
                place = self.command(out, word, place, stop, font, depth)
        return out

    def past_left_transpose(self, out: list[Token], place: int) -> int:
        """The place after a transpose that stands on nothing, as in `{}^t A`, or else 0."""
        if self.word(place) == "{":
            mark = place + 2 if self.word(place + 1) == "}" else -1
        else:
            is_first = not out or out[-1].text in (*lexicon.RELATIONS, "+", "-", "(", "&")
            mark = place if is_first or (self.word(place - 1) in _SPACES and self.word(place + 1) == "t") else -1
        if self.word(mark) != "^":
            return 0
        first, last, after = self.argument(mark + 1, len(self.raw))
        script = [word for word, _, _ in self.raw[first:last] if word not in (r"\!", "{", "}", *lexicon.FONTS)]
        is_transpose = script == ["t"] or (script in (["T"], [r"\top"]) and not (out and out[-1].kind == "name"))
        is_misplaced = bool(out) and out[-1].text in (")", "}", "'") and script != ["t"]
        return after if is_transpose and not is_misplaced and self.word(after) not in ("", "=", "+", "-", "_") else 0

    def is_bare_macro(self, word: str, place: int) -> bool:
        """Whether the command before `place` has no definition and no argument, and is named after a letter."""
        has_argument = self.partner.get(place, place) > place + 1
        return lexicon.is_undefined(word) and lexicon.is_macro_name(word) and not has_argument

    def symbol(self, out: list[Token], word: str, start: int, end: int) -> None:
        joined = {(r"\not", "="): "!=", (r"\not", r"\in"): r"\notin", (":", "="): ":=", ("=", "="): "="}
        if word in ("=", r"\in") and out and (out[-1].text, word) in joined:
            word, start = joined[out[-1].text, word], out.pop().start
        elif word in lexicon.OTHER_SIGNS:
            word = lexicon.OTHER_RELATION
        elif word in lexicon.RELATIONS and out and out[-1].text == r"\not":
            word, start = lexicon.OTHER_RELATION, out.pop().start
        out.append(Token("symbol", word, start, end))

    def braced(self, first: int, last: int, font: str | None, depth: int) -> list[Token]:
        start, end = self.raw[max(first - 1, 0)][1], self.raw[min(last, len(self.raw) - 1)][2]
        inner = self.run(first, last, font, depth + 1)
        return [Token("symbol", "{", start, start + 1), *inner, Token("symbol", "}", end - 1, end)]

    def brace(self, out: list[Token], first: int, last: int, font: str | None, depth: int) -> None:
        """Braces group, unless what they hold is plainly a piece of the formula around them."""
        tokens = self.braced(first, last, font, depth)
        inner = tokens[1:-1]
        before = out[-1].text if out else ""
        is_argument = before in ("_", "^", "}", "]", r"\frac", r"\sqrt", r"\binom") or (
            out and out[-1].kind == "function"
        )
        is_argument = is_argument or (len(out) > 1 and out[-2].text in (r"\frac", r"\binom"))
        is_argument = is_argument or (out and out[-1].kind == "symbol" and lexicon.is_undefined(before))
        coloured = self.word(first) == r"\color" or self.word(first - 5) == r"\color"
        loose = (
            not inner
            or inner[0].text in ("+", "-", "=", "^")
            or _is_operator(inner)
            or (_is_chain(inner) and not (out and out[-1].kind == "name"))
            or (len(inner) == 1 and inner[0].kind != "digit")
        )
        scripted = self.word(last + 1) in ("^", "_") and len(inner) > 1
        fraction = any(token.text in (r"\over", r"\choose") for token in inner)
        whole = not out and last + 1 >= len(self.raw)
        is_argument = is_argument and (bool(inner) or before != "}")
        if len(inner) == 1 and inner[0].text in (*lexicon.CLOSERS, *lexicon.CLOSING):  # as in `\big{(}`
            is_argument = False
        out += inner if (loose or coloured or whole) and not (is_argument or scripted or fraction) else tokens

    def command(self, out: list[Token], word: str, place: int, stop: int, font: str | None, depth: int) -> int:
        """Scan the command that stands before `place`, with its arguments, and return the place after them."""
        _, start, end = self.raw[place - 1]
        word = word.removesuffix("*")
        first, last, after = self.argument(place, stop)
        reach = self.raw[after - 1][2]
        if word in lexicon.FONTS:
            style = lexicon.FONTS[word]
            out += self.styled(
                BOLD if font == BOLD and style in ("", UPRIGHT) else style, first, last, start, reach, depth
            )
        elif word in lexicon.TEXTS:
            if "intertext" in word:
                out.append(Token("symbol", r"\\", start, end))
            else:
                out += self.words(self.source(first, last), first, last, start, reach, depth)
        elif word == r"\underline" and _is_emphasised(self.source(first, last)):
            out += self.wrapped(out, word, self.braced(first, last, font, depth), after)
        elif word in lexicon.ACCENTS:
            out += _accented(lexicon.ACCENTS[word], self.run(first, last, font, depth + 1), start, reach)
        elif word == r"\mathchoice":
            out += self.run(first, last, font, depth + 1)
            for _ in range(3):
                after = self.argument(after, stop)[2]
        elif word == r"\hspace" and _is_wide(self.source(first, last)):
            out.append(Token("symbol", r"\quad", start, reach))
        elif word in lexicon.SILENT_WITH_ARGUMENT:
            pass
        elif word in lexicon.WRAPPERS or (place in self.partner and lexicon.COLOUR.fullmatch(word)):
            if "brac" in word and self.word(after) == ("_" if "under" in word else "^"):
                after = self.argument(after + 1, stop)[2]
            out += self.wrapped(out, word, self.braced(first, last, font, depth), after)
        elif word in (r"\overset", r"\stackrel", r"\underset"):
            note, (first, last, after) = (first, last), self.argument(after, stop)
            out += self.stacked(word, note, self.run(first, last, font, depth + 1), depth)
        elif word in lexicon.SIZERS:
            return self.sized(out, word, place)
        elif word in (r"\begin", r"\end"):
            return self.environment(out, word, "".join(map(self.word, range(first, last))), after, stop, (start, reach))
        else:
            self.plain_command(out, word, start, end)
            return place
        return after

    def wrapped(self, out: list[Token], command: str, braced: list[Token], after: int) -> list[Token]:
        """What a box, a colour or a brace under it holds. A boxed negative number in a row of its own is no term."""
        inner = braced[1:-1]
        if not inner:
            return []
        if (
            command == r"\mathrel"
            and inner
            and not any(token.text in (*lexicon.RELATIONS, *_NO_RELATIONS) for token in inner)
        ):
            return [Token("symbol", lexicon.OTHER_RELATION, inner[0].start, inner[-1].end)]
        before = next((token.text for token in reversed(out) if token.text != "&"), r"\\")
        is_answer = command == r"\boxed" and before == r"\\" and [token.text for token in inner[:1]] == ["-"]
        is_answer = is_answer and self.word(after) in ("", ".", r"\\", r"\end") and not _is_chain(inner)
        return braced if is_answer or self.word(after) in ("^", "_") or before in ("^", "_") else inner

    def plain_command(self, out: list[Token], word: str, start: int, end: int) -> None:
        name = word.removeprefix("\\")
        if _JOINED_WORDS.fullmatch(word):
            out.append(Token("name", neighbours.word_name(word), start, end))
        elif word == "mod":
            out.append(Token("symbol", r"\bmod", start, end))
        elif name in lexicon.FUNCTIONS:
            if name in ("min", "max") and out and out[-1].text in (r"\arg", r"\mathrm{arg}"):
                name, start = "arg" + name, out.pop().start
            elif name in ("min", "max") and spell(out[-3:]) == "arg":
                name, start = "arg" + name, out[-3].start
                del out[-3:]
            out.append(Token("function", lexicon.FUNCTIONS[name], start, end))
        elif word[0].isalpha() and word[1:2] == ".":
            out.append(Token("words", word, start, end))
        elif _CONSTANT.fullmatch(word):
            out.append(Token("symbol", "const", start, end))
        else:
            self.symbol(out, word, start, end)

    def styled(self, font: str, first: int, last: int, start: int, end: int, depth: int) -> list[Token]:
        source = self.source(first, last)
        word = re.sub(r"\\[,;:! ]|[\s{}~]|\\(?:rm|text|mathrm)\b|\\(?=arg|min|max)", "", source)
        if word in lexicon.FUNCTIONS:
            return [Token("function", lexicon.FUNCTIONS[word], start, end)]
        if word in ("0", "1") and font in (BOLD, r"\mathbb"):
            return [Token("name", rf"\mathbf{{{word}}}", start, end)]
        if font in (UPRIGHT, "") and _JOINED_WORDS.fullmatch(source):
            return [Token("name", neighbours.word_name(source), start, end)]
        is_word = word.isalpha() and len(word) > 1
        is_word = is_word or ("/" in word and numerals.is_unit(word))
        if (font == UPRIGHT and re.fullmatch(r"[A-Za-z][A-Za-z0-9.\-]*", word)) or (is_word and font in ("", UPRIGHT)):
            return self.words(re.sub(r"\\[,;: ]|~", " ", source) if is_word else word, first, last, start, end, depth)
        tokens = self.run(first, last, None if font == UPRIGHT else font, depth + 1)
        return [tokens[0]._replace(start=start, end=end)] if len(tokens) == 1 else tokens

    def words(self, text: str, first: int, last: int, start: int, end: int, depth: int) -> list[Token]:
        """Upright text: a function, a name or a remark."""
        if text.lstrip().startswith(("$", r"\boldmath", r"\bf", r"\scriptstyle")) and text.rstrip().endswith("$"):
            return self.run(first, last, BOLD if "bold" in text or r"\bf" in text else None, depth + 1)
        word = text.replace("~", " ").strip()
        joined = word.replace(" ", "")
        if self.partner.get(first - 1) == last:
            text = self.text[self.raw[first - 1].end : self.raw[last].start].replace("~", " ") or text
        is_spaced = word != text or self.word(last + 1) in _SPACES
        is_script = self.word(first - 3 - (self.word(first - 3) == "{")) in ("_", "^")
        if not is_script and (english := languages.in_english(word, is_spaced and (len(word) > 1 or text[0] == " "))):
            return [Token("words", english, start, end)]
        if joined in lexicon.FUNCTIONS:
            return [Token("function", lexicon.FUNCTIONS[joined], start, end)]
        if _CONSTANT.fullmatch(word):
            return [Token("symbol", "const", start, end)]
        if re.fullmatch(r"mod(ulo)?", word):
            return [Token("symbol", r"\bmod", start, end)]
        if "/" in word and numerals.is_unit(word):
            return [Token("name", rf"\mathrm{{{word}}}", start, end)]
        if not any(character.isalpha() for character in word) and "(" not in word:
            return self.run(first, last, None, depth + 1)
        if re.fullmatch(r"[A-Za-z][A-Za-z0-9\-]*", word) and word.lower() not in lexicon.PROSE:
            is_prose = word == "using" or (is_spaced and word.lower() in languages.OPENING_WORDS)
            is_prose = is_prose or (len(word) > 3 and text[0] == text[-1] == " " and not numerals.is_unit(word))
            if is_prose and not is_script:
                return [Token("words", word, start, end)]
            return [Token("name", rf"\mathrm{{{word}}}", start, end)]
        if _JOINED_WORDS.fullmatch(word):
            return [Token("name", neighbours.word_name(word), start, end)]
        clause = self.clause(first, last, depth) if _CLAUSE.fullmatch(word) else []
        return (
            clause if any(token.text in lexicon.RELATIONS for token in clause) else [Token("words", word, start, end)]
        )

    def clause(self, first: int, last: int, depth: int) -> list[Token]:
        """Text such as `if $x > 0$`: words and formulas by turns."""
        dollars = (place for place in range(first, last) if self.word(place) == "$" != self.word(place + 1))
        edges = [first - 1, *dollars, last]
        out = []
        for number, (before, after) in enumerate(pairwise(edges)):
            if number % 2 or after == last:
                out += self.run(before + 1, after, None, depth + 1)
            else:
                words = self.source(before + 1, after).strip("$ ")
                out.append(Token("words", words, self.raw[before + 1][1], self.raw[after][1]))
        return out

    def stacked(self, command: str, note: tuple[int, int], base: list[Token], depth: int) -> list[Token]:
        """A note over or under a relation sign is a remark, and under an operator its subscript."""
        if len(base) == 1 and base[0].text == "=":
            remark = re.sub(r"\\(text|math|rm|script|tiny)[a-z]*|[\s{}.\\]", "", self.source(*note))
            return [base[0]._replace(text=_MARKED_EQUALS.get(remark.lower(), "="))]
        if len(base) == 1 and base[0].text == r"\to":
            script = (base[0]._replace(text="_"), *self.braced(*note, None, depth))
            return [*base, *script] if arrows.is_approach(script) else base
        takes_limits = base and (base[-1].kind == "function" or base[-1].text in (*_WITH_LIMITS, *lexicon.EXPECTATIONS))
        if command == r"\underset" and takes_limits:
            return [*base, Token("symbol", "_", base[-1].end, base[-1].end), *self.braced(*note, None, depth)]
        if command == r"\underset" or not base or base[0].kind != "name":
            return base
        return [Token("symbol", command, base[0].start, base[0].end), *base]

    def sized(self, out: list[Token], sizer: str, place: int) -> int:
        """A size says nothing, except on which side a bar stands."""
        bracket, span = self.sign(place), (self.raw[place - 1].start, self.raw[min(place, len(self.raw) - 1)].end)
        side = ""
        if sizer.endswith(("left", "gl")):
            side = "l"
        elif sizer.endswith(("right", "gr")):
            side = "r"
        if place - 1 in self.evaluating:
            out.append(Token("symbol", r"\right|", *span))
            return place + 1
        if bracket == ".":
            right = self.right.get(place - 1, -3)
            if self.sign(right + 1) in ("|", r"\rvert") and self.word(right + 2) in ("_", "^"):
                self.evaluating.add(right)
                out.append(Token("symbol", r"\left.", *span))
            return place + 1
        sided = {"|": rf"\{side}vert", r"\|": rf"\{side}Vert", "<": r"\langle", ">": r"\rangle"} if side else {}
        text = r"\mid" if sizer == r"\middle" and bracket == "|" else sided.get(bracket)
        if text is None:
            return place
        out.append(Token("symbol", text, *span))
        return place + 1

    def environment(self, out: list[Token], word: str, name: str, place: int, stop: int, span: tuple[int, int]) -> int:
        """One that only lays out rows leaves no token. With a brace on its left alone, any one is a list of cases."""
        if word == r"\end":
            if (self.environments.pop() if self.environments else name.rstrip("*")) not in lexicon.LAYOUTS:
                out.append(Token("symbol", word, *span))
            return place
        has_options = name.endswith("matrix*") or name == "array" or name.rstrip("*") in lexicon.LAYOUTS
        begin = next(at for at in range(place - 1, -1, -1) if self.word(at) == r"\begin")
        name = name.rstrip("*") if name[:1].isalpha() else "unnamed"
        while has_options and (option := _OPTION.match("".join(self.word(at)[:1] for at in range(place, place + 12)))):
            place += option.end()
        if name in ("array", "alignat", "alignedat", "subarray"):
            place = self.argument(place, stop)[2]
        right = self.right.get(begin - 2, -3)
        if out and out[-1].text == self.sign(begin - 1) == r"\{" and self.word(right + 1) == ".":
            name, span = "cases", (out.pop().start, span[1])
        self.environments.append(name)
        if name not in lexicon.LAYOUTS:
            out += [Token("symbol", word, *span), Token("environment", name, *span)]
        return place


def _is_chain(tokens: list[Token]) -> bool:
    """Whether the tokens hold a comparison outside all brackets."""
    level = 0
    for token in tokens:
        level += lexicon.nesting(token.text)
        if not level and token.text in (*lexicon.COMPARISONS, r"\approx"):
            return True
    return False


def _is_operator(tokens: list[Token]) -> bool:
    """Whether the tokens are a sum sign with its limits and no more."""
    outline = "".join("a" if token.kind in ("name", "digit") else token.text for token in tokens[:60])
    return bool(re.fullmatch(r"\\(sum|prod)([_^](a|\{[^{}]*\}))*", outline))


def _is_emphasised(underlined: str) -> bool:
    """Whether what is underlined is a number or a formula, and so no vector's name."""
    outside_scripts = re.sub(r"[_^](\{[^{}]*\}|.)", "", underlined)
    return bool(re.search(r"[-+=]|\\d?frac|\\underline|\d", outside_scripts)) and outside_scripts.strip() not in "01"


def _is_wide(length: str) -> bool:
    match = _LENGTH.fullmatch(length)
    return match is not None and float(match[1]) * _EMS[match[2]] >= 1


def _accented(accent: str, tokens: list[Token], start: int, end: int) -> list[Token]:
    """An accent on a letter, with or without its subscript, on a run of letters or on a function's name."""
    if len(tokens) > 2 and tokens[0].text == "{" and tokens[2].text == "}":
        tokens = [tokens[1], *tokens[3:]]
    if len(tokens) == 1 and accent in (r"\vec", r"\bar", r"\underline") and tokens[0].text == r"\nabla":
        return tokens
    if len(tokens) == 1 and accent == r"\vec" and tokens[0].text in ("0", "1"):
        return [Token("name", rf"\mathbf{{{tokens[0].text}}}", start, end)]
    if tokens and all(token.kind in ("name", "function") for token in tokens):
        return [Token("name", f"{accent}{{{spell(tokens)}}}", start, end)]
    outline = "".join("a" if token.kind in ("name", "digit") else token.text for token in tokens)
    if re.fullmatch(r"a(_a|_\{[^{}]*\}|\^\{\([^{}]*\)\}|\^\*|\^\{\*\})+", outline) and tokens[0].kind == "name":
        return [Token("name", f"{accent}{{{tokens[0].text}}}", start, tokens[0].end), *tokens[1:]]
    square = re.fullmatch(r"a(_a|_\{a+\})?\^(a|\{a\})", outline)
    if square and tokens[0].kind == "name" and "2" in spell(tokens[-2:]):  # which need not be the square of an estimate
        return [Token("name", f"{accent}{{{tokens[0].text}^2}}", start, end), *tokens[1 : 1 + len(square[1] or "")]]
    return [
        Token("symbol", accent, start, start + 1),
        Token("symbol", "{", start, start + 1),
        *tokens,
        Token("symbol", "}", end - 1, end),
    ]
