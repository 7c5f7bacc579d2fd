"""Terms as an author would write them: order kept, and just the brackets that the notation's reading rules need."""

from __future__ import annotations

from fractions import Fraction

from showthat.output.maths import binders
from showthat.output.maths.arithmetic import sizeless
from showthat.output.maths.chance import STATEMENTS
from showthat.output.maths.names import has_evident_range, is_named, set_name, shown
from showthat.output.maths.pieces import (
    AND,
    ATOM,
    CALL,
    IMPLIES,
    LOWERED,
    OR,
    PRODUCT,
    QUOTIENT,
    RAISED,
    RELATION,
    SUM,
    Piece,
)
from showthat.output.maths.rows import CLAUSE, LAST_RESORT, unmarked
from showthat.output.maths.symbols import Symbols
from showthat.terms import ONE, Term, blocks, build, varying
from showthat.terms.operators import OPERATORS

RELATIONS = {op: OPERATORS[op].spelling for op in build.RELATIONS}
_BIG = ("sum", "prod", "max_over", "min_over")
_FUNCTIONS = ("log", "tanh", "sin", "cos", "det", "trace")  # these may go without brackets
_BARE_ARGUMENTS = ("var", "named", "index", "num", "pi", "entry")
_BARE_UNDER_LOG = ("density", "apply", "sum", "prod", "gaussian", "count", "det")


class Layout(Symbols):
    """Lays out `terms` and their parts, with one name for each index throughout.

    The strings that it returns carry the marks of `rows`. `names` lets many formulas agree on their symbols.
    """

    def formula(self, term: Term) -> str:
        if term.op in varying.OPS:
            return self._up_to_a_constant(term) if term.op != varying.SAME_OPTIMA else self._optima(term)
        return (self.condition(term) if term.op in build.CONDITIONS else self.piece(term)).text

    def sides(self, relation: Term) -> tuple[str, str, str]:
        """The left side, the sign and the right side."""
        return self.piece(sizeless(relation.args)[0]).text, *self.link(relation)

    def link(self, relation: Term) -> tuple[str, str]:
        """The sign and the right side, with which a relation continues a chain."""
        return self.spell.glyph(RELATIONS[relation.op]), self.piece(sizeless(relation.args)[1]).text

    def piece(self, term: Term) -> Piece:
        op = term.op
        if op in build.CONDITIONS:
            return self._indicator(term)
        if op in _BIG:
            return self._big(term)
        if op in _FUNCTIONS:
            return self._function(term)
        return getattr(self, "_" + op, self._call)(term)

    # Conditions

    def condition(self, term: Term, level: int = IMPLIES) -> Piece:
        op, args, spell = term.op, term.args, self.spell
        if op in RELATIONS:
            left, sign, right = self.sides(term)
            piece = Piece(f"{left} {CLAUSE}{sign} {right}", RELATION)
        elif op == "member" or (op == "not" and args[0].op == "member"):
            position, within = args if op == "member" else args[0].args
            sign = spell.glyph("\\in" if op == "member" else "\\notin")
            piece = Piece(f"{self.piece(position).text} {sign} {self.set(within).text}", RELATION)
        elif op in STATEMENTS:
            piece = self.statement(term)
        elif op == "not":
            piece = Piece(spell.words("not ") + self.condition(args[0], ATOM).text, RELATION)
        elif op == "true":
            piece = Piece(spell.words("true"))
        elif op == "implies":
            sign = spell.glyph("\\implies")
            piece = Piece(f" {CLAUSE}{sign} ".join(self.condition(arg, OR).text for arg in args), IMPLIES)
        else:
            word = CLAUSE + spell.words(f" {op} ")
            word = f" {word} " if spell.stacks else word
            parts = [self.condition(arg, AND if arg.op == op else RELATION).text for arg in args]
            piece = Piece(word.join(parts), AND if op == "and" else OR)
        return self.at_least(level, piece)

    def _varied(self, claim: Term) -> list[str]:
        return [self.name(self.names.of(symbol)).text for symbol in varying.variables(claim)]

    def _up_to_a_constant(self, claim: Term) -> str:
        spell, where = self.spell, claim.args[2]
        added = [f" + {spell.words('const')}" if mark else "" for mark in varying.marks(claim)]
        left, right = (self.piece(side).text + constant for side, constant in zip(claim.args, added))
        sign = spell.glyph("\\propto") if claim.op == varying.PROPORTIONAL else "="
        gap = " " if spell.stacks else ""
        scope = [spell.words(" in "), ", ".join(self._varied(claim))]
        if where.op != "true":
            scope += [spell.words(" where "), self.condition(where).text]
        return f"{left} {CLAUSE}{sign} {right}{gap}{CLAUSE}{gap.join(scope)}"

    def _optima(self, claim: Term) -> str:
        spell, below = self.spell, [",".join(self._varied(claim))]
        with self.inline():
            below += [] if claim.args[2].op == "true" else [self.condition(claim.args[2]).text]
        signs = (spell.subscript(spell.glyph(f"\\operatorname{{arg{mark}}}"), *below) for mark in varying.marks(claim))
        return f" {CLAUSE}= ".join(self._prefixed(sign, self.piece(side)).text for sign, side in zip(signs, claim.args))

    def _cases(self, term: Term) -> Piece:
        branches, gap = [], " " if self.spell.stacks else ""
        while term.op == "cases":
            condition, then, term = term.args
            branches.append((self.piece(then).text, self.spell.words("if ") + gap + self.condition(condition).text))
        branches.append((self.piece(term).text, self.spell.words("otherwise")))
        text = self.spell.cases(branches)
        return Piece(text, PRODUCT, self.brackets(text)) if self.spell.stacks else Piece(text)

    # Functions

    def _function(self, term: Term) -> Piece:
        name, (argument,) = self.spell.glyph(OPERATORS[term.op].spelling), term.args
        inner = self.piece(argument)
        called = name + self.brackets(inner.text)
        bare = argument.op in _BARE_ARGUMENTS and inner.level >= RAISED and not inner.text.startswith(("(", "\\big"))
        if term.op == "log":
            bare = bare or argument.op in _BARE_UNDER_LOG or (argument.op == "div" and inner.level == CALL)
        return Piece(f"{name} {inner.text}", PRODUCT, called) if bare else Piece(called, CALL)

    def _call(self, term: Term) -> Piece:
        if term.op == "exp" and self._is_short(term.args[0]):
            return self.raised(Piece("e"), term.args[0])
        return Piece(self.spell.glyph(OPERATORS[term.op].spelling) + self.brackets(self.listed(term.args)), CALL)

    def _is_short(self, exponent: Term) -> bool:
        """Whether `e^{...}` is legible, and e is not the name of something else."""
        parts = list(shown(exponent))
        plain = all(part.op in ("var", "named", "index", "num", "neg", "mul") for part in parts)
        taken = self.names.has("e") or "e" in self._wanted
        return plain and not taken and sum(part.op in ("var", "named") for part in parts) <= 3

    def _gaussian(self, term: Term) -> Piece:
        point, mean, covariance = term.args
        _, covariance = sizeless((point, covariance))
        inside = f"{self.piece(point).text}; {self.listed((mean, covariance))}"
        return Piece(self.spell.glyph("\\mathcal{N}") + self.brackets(inside), CALL)

    # Operators that reach to the next sign

    def _prefixed(self, operator: str, body: Piece) -> Piece:
        text = f"{operator} {LAST_RESORT}{self.at_least(QUOTIENT, body).text}"
        return Piece(text, PRODUCT, self.brackets(text))

    def _at(self, term: Term) -> Piece:
        point, given, body = term.args
        with self.inline():
            value = self.piece(given).text
        with self._binding([point]) as name:
            bar = "\\Big|" if self.spell.stacks else "|"
            text = self.spell.subscript(f"{self.at_least(QUOTIENT, self.piece(body)).text} {bar}", f"{name}={value}")
        return Piece(text, SUM)

    def _big(self, term: Term) -> Piece:
        spell, binding = self.spell, binders.binding(term)
        with self.inline():
            first, last = (self.piece(end).text for end in binding.indices[0].args)
            within = self.set(binding.within).text if binding.within else set_name(binding.indices[0].args, spell)
        with self._binding(binding.indices) as names:
            with self.inline():
                below, above = [self.condition(condition, AND).text for condition in binding.conditions], ""
            if within:
                below.insert(0, " ".join((names, spell.glyph("\\in"), within)))
            elif self._conditions_suffice(binding):
                pass
            elif term.op in ("sum", "prod"):
                below, above = [f"{names}={first}", *below], last
            elif not below and has_evident_range(binding.indices[0], binding.body):
                below = [names]
            else:
                below.insert(0, " {} ".format(spell.glyph("\\le")).join((first, names, last)))
            operator = spell.subscript(spell.glyph(OPERATORS[term.op].spelling), *below)
            return self._prefixed(spell.superscript(operator, above) if above else operator, self.piece(binding.body))

    def _minimum(self, term: Term) -> Piece:
        point, guard, body = term.args
        with self._binding([point]) as name:
            with self.inline():
                below = [] if guard.op == "true" else [self.condition(guard, AND).text]
            if guard.args[:1] != (point,):
                below.insert(0, name)
            operator = self.spell.subscript(self.spell.glyph(OPERATORS[term.op].spelling), *below)
            return self._prefixed(operator, self.piece(body))

    _maximum = _minimum

    def _integral(self, term: Term) -> Piece:
        spell, (point, body) = self.spell, term.args
        with self.inline():
            low, high = (self.piece(end).text for end in point.args[:2])
            size = spell.glyph("\\times").join(self.piece(size).text for size in point.shape if size != ONE)
        sign = spell.glyph("\\int")
        if point.is_scalar:
            sign = spell.superscript(spell.subscript(sign, low), high)
        else:
            sign = spell.subscript(sign, spell.superscript(spell.glyph("\\mathbb{R}"), size))
        with self._binding([point]) as name:
            differential = spell.join((spell.glyph("\\,"), spell.glyph("\\mathrm{d}"), name))
            whole = self._prefixed(sign, self.piece(body)).text + differential
        return Piece(whole, PRODUCT, self.brackets(whole))

    def _series(self, term: Term) -> Piece:
        spell, (index, body) = self.spell, term.args
        with self.inline():
            first, last = (self.piece(end).text for end in index.args)
        with self._binding([index]) as name:
            sign = spell.superscript(spell.subscript(spell.glyph("\\sum"), f"{name}={first}"), last)
            return self._prefixed(sign, self.piece(body))

    def _polygamma(self, term: Term) -> Piece:
        name = self.spell.glyph("\\psi") + self.spell.glyph("'") * (term.data or 0)
        return Piece(name + self.brackets(self.listed(term.args)), CALL)

    def _conditions_suffice(self, binding: binders.Binding) -> bool:
        """Whether a condition such as `i < j` or `j ≠ i` shows by itself which indices are bound, and their range."""
        if len(binding.conditions) != 1 or binding.conditions[0].op not in ("<", "<=", ">", ">=", "!="):
            return False
        compared = binding.conditions[0].args
        return (
            compared[0] in binding.indices
            and all(index in compared and has_evident_range(index, binding.body) for index in binding.indices)
            and all(side in self._bound or self._is_anchored(side) for side in compared)
        )

    def _is_anchored(self, index: Term) -> bool:
        return all(index in binders.anchored(term) for term in self._terms)

    def _blocks(self, term: Term) -> Piece:
        rows = [[unmarked(self.piece(cell).text) for cell in row] for row in blocks.grid(term)]
        return Piece(self.spell.matrix(rows))

    def _slice(self, term: Term) -> Piece:
        matrix, ranges = term.args[0], []
        for side in (blocks.ROWS, blocks.COLUMNS):
            first, last = blocks.ends(term, side)
            if matrix.shape[side] != ONE or (side == blocks.ROWS and matrix.is_scalar):
                is_whole = (first, last) == (ONE, matrix.shape[side]) and not matrix.is_vector
                ranges.append(":" if is_whole else self._positions([first]) + ":" + self._positions([last]))
        return Piece(self.spell.subscript(self.operand(matrix, ATOM).text, ",".join(ranges)), LOWERED)

    def _table(self, term: Term) -> Piece:
        row, column, body = term.args
        indices = [row] if column.args[1] == ONE and column not in body.free else [row, column]
        sizes, sign = [self.piece(index.args[1]).text for index in indices], self.spell.glyph("\\le")
        with self._binding(indices):
            ranges = ", ".join(f"{self.piece(index).text} {sign} {size}" for index, size in zip(indices, sizes))
            return Piece(self.spell.subscript(self.spell.fence("[", self.piece(body).text, "]"), ranges), RAISED)

    def _limit(self, term: Term) -> Piece:
        variable, point, body = term.args
        with self.inline():
            target = self.piece(point)
            if term.data:
                target = Piece(self.spell.superscript(self.at_least(LOWERED, target).text, self.spell.glyph(term.data)))
        below = " ".join((self.piece(variable).text, self.spell.glyph("\\to"), target.text))
        return self._prefixed(self.spell.subscript(self.spell.glyph("\\lim"), below), self.piece(body))

    def _derivative(self, term: Term) -> Piece:
        spell, (body, by) = self.spell, term.args
        variable, nabla = self.piece(by).text, spell.glyph("\\nabla")
        if not by.is_scalar and body.op == "derivative" and body.args[1] == by and body.args[0].is_scalar:
            hessian = spell.superscript(spell.subscript(nabla, variable), "2")
            return self._prefixed(hessian, self._differentiated(body.args[0]))
        inner = self._differentiated(body)
        if body.is_scalar and not by.is_scalar:
            return self._prefixed(spell.subscript(nabla, variable), inner)
        partial, short = spell.glyph("\\partial"), is_named(body) and inner.level >= RAISED
        top = spell.join((partial, inner.text)) if short else partial
        bottom = spell.join((partial, variable))
        text = unmarked(f"\\frac{{{top}}}{{{bottom}}}") if spell.stacks else f"{top}/{bottom}"
        return Piece(text, CALL if spell.stacks else QUOTIENT) if short else self._prefixed(text, inner)

    def _differentiated(self, body: Term) -> Piece:
        """A product under a derivative is bracketed, since readers differ on how far the sign reaches."""
        piece = self.piece(body)
        return self.at_least(ATOM, piece) if body.op in ("mul", "div") and piece.level < CALL else piece

    def _matrix_power(self, term: Term) -> Piece:
        matrix = term.args[0]
        if term.data == Fraction(-1) and matrix.op == "transpose":
            above = self.spell.glyph("-\\top")
            return Piece(self.spell.superscript(self.base(self.piece(matrix.args[0])), above), RAISED)
        return self.raised(self.piece(matrix), build.num(term.data))
