"""The directives `let`, `define` and `assume`: each takes a scope to the next."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache, partial

from showthat.terms import ONE, SCALAR, Definition, Symbol, Term, TermError, build, symbols
from showthat.terms.probability import moments
from showthat.terms.shifts import narrowed
from showthat.writeups.meaning import calls, dependence, names, properties, sets, signatures
from showthat.writeups.meaning.conditions import condition, is_of_probability
from showthat.writeups.meaning.context import Clash, Unknown, Unsized
from showthat.writeups.meaning.formula import Formula
from showthat.writeups.meaning.functions import ENTRYWISE, INVERSE
from showthat.writeups.meaning.probability import declaring
from showthat.writeups.meaning.scope import NEEDED, Declaration, Function, Range, Scope, signature_key, unknown_key
from showthat.writeups.meaning.stand_ins import Opaque, recast
from showthat.writeups.sources.passages import DIRECTIVES
from showthat.writeups.syntax.displays import Side
from showthat.writeups.syntax.parser import parse
from showthat.writeups.syntax.tokens import Token, tokenize
from showthat.writeups.syntax.tree import (
    Key,
    Name,
    Node,
    ReadError,
    cover,
    free_letters,
    is_parameter,
    name_node,
    nodes,
)

_KEYWORD = re.compile(r"\A\s*([A-Za-z]+)")
DECLARING = ("let", "define", "assume")
EVERY = "for all"
TRAITS = ("random", "independent", "iid", "unknown")
_PROPERTY = "|".join(
    word.replace(" ", r"[\s-]+").replace("semi", "semi-?") for word in (*symbols.MATRIX_PROPERTIES, *TRAITS)
)
_CLAUSE = re.compile(
    rf"(?<![\\{{a-zA-Z])(for\s+all|for|set|partition|events?|distribution(?:\s+of)?|given|entrywise|where\s+needed|with\s+(?:rows|columns|entries)|{_PROPERTY})(?![a-zA-Z])",
    re.IGNORECASE,
)
_OF_LET = re.compile("set|event|distribution|given", re.IGNORECASE)  # elsewhere these may be parts of names
_PLAIN = re.compile(
    r"(?<=\s)(and|or|if|when|where|!=)(?=\s|$)"
)  # typed without \text, and read as words, not as products
PARTS = {"with rows": "row", "with columns": "column", "with entries": "entry"}


def keyword(text: str) -> str:
    return "".join(_KEYWORD.findall(text)).lower()


@lru_cache(maxsize=8192)
def apply(scope: Scope, text: str, inferred: bool = False) -> tuple[Scope, ReadError | None]:
    """The scope after a directive. After a faulty one, the names that it is about cannot be used."""
    directive = Directive(scope, text, inferred)
    try:
        return directive.run(), None
    except ReadError as error:
        return directive.spoiled(error), error
    except TermError as error:
        return directive.spoiled(ReadError(str(error))), ReadError(str(error))
    except RecursionError:
        return scope, ReadError("the directive is nested too deeply")


def with_sizes(scope: Scope, context: Formula) -> Scope:
    """The scope with the sizes that a formula brought in."""
    for found in context.used:
        if "size" in found.traits and found.key not in scope.names:
            scope = scope.declare(found)
    return scope


def with_part(scope: Scope, whole: Declaration, symbol: Symbol, op: str, head: Node) -> Scope:
    """The scope in which `head` names each "row", "column" or "entry" of a matrix."""
    key = key_of(head, {index.letter or "" for index in head.args})
    sizes = [size for size in symbol.shape if size != ONE]
    if symbol.ranges or key.below + key.above != (len(sizes) if op == "entry" else 1) or not sizes:
        raise ReadError(f"this name does not fit each {op} of a matrix", head.span)
    ends = sizes if op == "entry" else [symbol.shape[op == "column"]]
    scope = scope.with_letters({index.data.base: (ONE, last) for index, last in zip(head.args, ends)})
    part = op, build.var(symbol)
    return scope.declare(replace(whole, key=key, symbol=None, part=part, rests_on=(*whole.rests_on, whole)))


def head_of(tokens: sets.Tokens) -> tuple[Node, Node | None]:
    """The name that a directive declares, and the brackets with its parameters if it is a function."""
    row = parse(tokens)
    factors = list(row.args) if row.op == "row" else [row]
    brackets = factors.pop() if len(factors) > 1 and factors[-1].op == "group" else None
    if len(factors) == 1 and factors[0].op == "power" and _is_variance(*factors[0].args):
        return name_node(names.squared(factors[0].args[0]), row.span), brackets
    if len(factors) == 1 and brackets and (name := _inverted(factors[0])):
        return name, brackets
    *front, last = factors
    word = "".join(factor.letter or "?" for factor in front)
    if last.op != "name" or (front and not (word + last.data.base).isalpha()):
        raise ReadError("a name is needed here", row.span)
    return Node("name", last.args, Name(word + last.data.base, *last.data[1:]), cover(factors[0], last)), brackets


@lru_cache(maxsize=16384)
def named(side: Side) -> tuple[Node, Node | None] | None:
    """The name, and any brackets after it, where a side is no more than that."""
    try:
        return head_of(side.tokens) if side.tokens else None
    except ReadError:
        return None


def _inverted(node: Node) -> Node | None:
    """`g^{-1}` as one name."""
    if node.op != "power" or not node.args[0].letter or node.args[1].data != "-":
        return None
    is_inverse = [part.data for part in nodes(node.args[1]) if not part.args] == [1]
    return name_node(node.args[0].letter + INVERSE, node.span) if is_inverse else None


def _is_variance(base: Node, exponent: Node) -> bool:
    """`\\hat\\sigma^2`, `s^2` and `S_n^2` are names. The square of a member of a family, such as `s_i`, is not."""
    if base.op != "name" or base.data.raised or any(part.letter in tuple("ijklt") for part in nodes(*base.args)):
        return False
    return bool(re.search(r"sigma|^[sSR](_|$)", base.data.spelled())) and [arg.data for arg in exponent.args] == [2]


def function_key(key: Key, head: Node, brackets: Node) -> Key:
    is_probability = "|" in brackets.data or any(arg.op == "relation" for arg in brackets.args)
    return signature_key(head, brackets.args, brackets.data) if is_probability else key


def key_of(head: Node, letters: set[str] | dict[str, Range]) -> Key:
    """A script that consists of `letters` makes a family; any other is a part of the name."""
    raised, lower = head.args[: head.data.raised], head.args[head.data.raised :]
    above, below = (all(index.letter in letters for index in script) for script in (raised, lower))
    return calls.family_key(head, above, below)


class Directive:
    def __init__(self, scope: Scope, text: str, inferred: bool) -> None:
        self.scope, self.text, self.inferred = scope, text, inferred
        self.context = Formula(scope)
        self.formula, self.stated = properties.split_off(text) if keyword(text) == "let" else (text, [])
        self.subjects: list[Key] = []
        self.body: tuple[Token, ...] = ()
        self.clauses: dict[str, tuple[Token, ...]] = {}
        self.ranges: dict[str, Range] = {}

    def tokens(self, start: int, end: int) -> tuple[Token, ...]:
        text = " " * start + self.formula[start:end]
        tokens = tokenize(text)
        for plain in _PLAIN.finditer(text):
            before = [token for token in tokens if token.end <= plain.start()]
            after = [token for token in tokens if token.start >= plain.end()]
            if len(before) + len(plain[0]) + len(after) == len(tokens):
                tokens = (*before, Token("symbol" if plain[0] == "!=" else "words", plain[0], *plain.span()), *after)
        while tokens and tokens[-1].text in (",", ".", ";"):
            tokens = tokens[:-1]
        return tokens

    def run(self) -> Scope:
        word = keyword(self.text)
        start = self.text.lower().find(word) + len(word)
        marks = [mark for mark in _CLAUSE.finditer(self.text, start) if word == "let" or not _OF_LET.match(mark[1])]
        stops = [mark.start() for mark in marks] + [len(self.text)]
        self.body = self.tokens(start, stops[0])
        for mark, stop in zip(marks, stops[1:]):
            name = re.sub(r"[\s-]+", " ", mark[1].lower().replace("semi-", "semi"))
            name = {"events": "event", "distribution of": "distribution"}.get(name, name)
            self.clauses[name] = self.tokens(mark.end(), stop)
            if name != "for" and word != (owner := "assume" if name in (NEEDED, EVERY) else "let"):
                raise ReadError(f'"{name}" belongs after {owner}', mark.span())
        if word not in DECLARING:
            raise ReadError(f"a directive starts with one of {', '.join(DIRECTIVES)}", (start - len(word), start))
        if not self.body:
            raise ReadError(f"{word} needs a formula", (start - len(word), start))
        return {"let": self.let, "define": self.define, "assume": self.assume}[word]()

    def read_ranges(self) -> None:
        if "for" in self.clauses:
            self.ranges = sets.read_ranges(self.context, self.clauses["for"])

    def declaration(self, key: Key | None) -> Declaration:
        rests_on = tuple(self.context.used)
        return Declaration(key, self.text.strip(), self.inferred, rests_on=rests_on, doubts=tuple(self.context.doubts))

    def spoiled(self, error: ReadError) -> Scope:
        mentioned = {token.text for token in self.body if token.kind == "name"}
        known = [key for key, found in self.scope.names.items() if key.name in mentioned and "size" not in found.traits]
        sizes = [key for key in self.scope.names if key.name in mentioned]
        keys = self.subjects or (known or sizes if keyword(self.text) != "let" else []) or map(Key, sorted(mentioned))
        fault = f"its definition is not read: {error}" if self.inferred else "it needs a faulty directive"
        scope = self.scope
        for key in keys:
            is_function = keyword(self.text) == "define" and "(" in [
                token.text for token in sets.split(self.body, "=")[0][-9:]
            ]
            traits = frozenset({"function"} if is_function and not key.above else ())
            scope = scope.declare(Declaration(key, self.text.strip(), self.inferred, traits=traits, fault=fault))
        return scope

    def let(self) -> Scope:
        listed, *rest = sets.split(self.body, r"\in", r"\subset", r"\subseteq", ":")
        heads = [head_of(part) for part in sets.split(listed, ",")]
        self.subjects = [key_of(head, {index.letter or "" for index in head.args}) for head, _ in heads]
        self.read_ranges()
        self.subjects = [key_of(head, self.ranges) for head, _ in heads]
        if "set" in self.clauses:
            return self.finite_sets(rest)
        if "distribution" in self.clauses:
            return self.distributions([head for head, _ in heads], rest)
        model = self.symbol(self.body[len(listed)].text if rest else "", rest)
        laws = properties.read(self.context, self.stated)
        if self.stated and not all(brackets for _, brackets in heads):
            model = properties.with_properties(self.context, model, self.stated)
        scope = with_sizes(self.scope.with_letters(self.ranges), self.context)
        traits = frozenset(TRAITS).intersection(self.clauses)
        random = next((word for word in ("iid", "independent", "random") if word in traits), model.random)
        apart = tuple(key.name for key in self.subjects) if random in ("iid", "independent") and heads[1:] else ()
        opaque = frozenset({"opaque", *{ENTRYWISE}.intersection(self.clauses)})
        if ENTRYWISE in self.clauses and (model.shape != SCALAR or not all(brackets for _, brackets in heads)):
            raise ReadError(
                r"this is said of a function, as in let g(x) \in \mathbb{R} entrywise", sets.extent(self.body)
            )
        for (head, brackets), key in zip(heads, self.subjects):
            letters = [index.letter or "" for index in calls.family_indices(key, head)]
            if len(set(letters)) < len(letters) or (self.ranges and not letters and len(heads) == 1):
                raise ReadError("the indices of the name do not match those after for", head.span)
            if "partition" in self.clauses and len(letters) != 1:
                raise ReadError("a partition needs one index, as in let C_k partition 1..n for k = 1..K", head.span)
            ranges = (*map(self.ranges.__getitem__, letters), *model.ranges)
            symbol = replace(model, name=key.name, ranges=ranges, raised=key.above > 0)
            own = opaque if brackets else frozenset()
            if brackets and not (model.inputs or laws.properties or laws.moduli):
                symbol = replace(symbol, inputs=declaring.inputs_of(self.context, brackets.args))
            elif not brackets:
                symbol = replace(symbol, random=random, apart=apart)
            if symbol.inputs or symbol.bracketed:
                own, brackets = frozenset({"function"}), None
            key = unknown_key(key.name) if brackets else key
            symbol = recast(symbol, Opaque) if "unknown" in traits else symbol
            declaration = replace(self.declaration(key), symbol=symbol, traits=own, laws=laws)
            scope = self.parts(scope.declare(declaration), declaration, symbol)
        return scope

    def distributions(self, heads: list[Node], rest: list[sets.Tokens]) -> Scope:
        if rest or set(self.clauses) - {"distribution", "given"}:
            raise ReadError("a distribution is declared as in let q distribution of z given x", sets.extent(self.body))
        own, given = (
            declaring.names_in(self.context, self.clauses.get(word, ())) for word in ("distribution", "given")
        )
        scope = self.scope
        for head in heads:
            for declaration in declaring.distribution(self.context, self.declaration(None), head, own, given):
                scope = scope.declare(declaration)
        return scope

    def finite_sets(self, rest: list[sets.Tokens]) -> Scope:
        if rest or any(self.clauses.values()) or len(self.clauses) > 1:
            raise ReadError(r"a finite set is declared as in let \mathcal{A} set", sets.extent(self.body))
        scope = self.scope
        for key in self.subjects:
            size = signatures.size_of_set(key.name)
            scope = scope.declare(replace(self.declaration(key), symbol=size, traits=frozenset({"set"})))
        return scope

    def symbol(self, sign: str, rest: list[sets.Tokens]) -> Symbol:
        if sign == ":" and len(rest) == 1:
            if other := set(self.clauses) - {"for", "unknown"}:
                raise ReadError(f'a function cannot be "{min(other)}"', sets.extent(self.body))
            return signatures.read_signature(self.context, rest[0])
        if "event" in self.clauses:
            if rest or self.clauses["event"] or ("partition" in self.clauses and len(self.clauses) > 3):
                raise ReadError("events are declared as in let A, B events", sets.extent(self.body))
            return moments.event("", kind=moments.PARTITION if "partition" in self.clauses else moments.RANDOM)
        if "partition" in self.clauses or "subset" in sign:
            kind = "subset" if sign else "partition"
            first, last = sets.read_range(self.context, rest[0] if rest else self.clauses["partition"])
            if first != ONE or sign == r"\subseteq":
                raise ReadError(
                    "a set is a proper subset, or a part, of a range that starts at 1", sets.extent(self.body)
                )
            return Symbol("", (last, ONE), domain=symbols.BINARY, properties=frozenset({kind}))
        if len(rest) != 1 or not rest[0]:
            raise ReadError(r"let needs a set, as in let x \in \mathbb{R}^d", sets.extent(self.body))
        domain, shape = sets.read_set(self.context, rest[0])
        kinds = frozenset(symbols.MATRIX_PROPERTIES).intersection(self.clauses)
        for name in (*kinds, *TRAITS):
            if self.clauses.get(name) and [token.text for token in self.clauses[name]] != ["and"]:
                raise ReadError("this property is not known", sets.extent(self.clauses[name]))
        if kinds and shape[0] != shape[1]:
            raise ReadError(f"only a square matrix can be {min(kinds)}", sets.extent(rest[0]))
        return Symbol("", shape, domain=domain, properties=kinds)

    def parts(self, scope: Scope, whole: Declaration, symbol: Symbol) -> Scope:
        """The names that `with rows x_i` and the like give to the parts of a matrix."""
        for clause, op in PARTS.items():
            if clause in self.clauses:
                scope = with_part(scope, whole, symbol, op, head_of(self.clauses[clause])[0])
        return scope

    def define(self) -> Scope:
        left, *right = sets.split(self.body, "=", ":=")
        head, brackets = head_of(left)
        self.subjects = [key_of(head, {index.letter or "" for index in head.args})]
        if len(right) != 1:
            raise ReadError("a definition is written define NAME = EXPRESSION", sets.extent(self.body))
        self.read_ranges()
        return self.defined(head, brackets, parse(right[0]))

    def defined(self, head: Node, brackets: Node | None, tree: Node) -> Scope:
        self.subjects = [key_of(head, {index.letter or "" for index in head.args})]
        context = self.context
        [body] = context.prepare(tree)
        mentioned = {
            part.letter for part in nodes(body) if part.letter in context.free or part.letter in _open_letters(body)
        }
        indices = {letter for letter in mentioned if letter and self.is_index(letter, head)}
        indices -= self.spelling_letters(body)
        key = key_of(head, indices | set(self.ranges)) if not _shares(head, indices) else self.subjects[0]
        self.subjects = [key]
        if brackets is None:
            definition = self.definition(key, head, body)
            key = self.subjects[0]
            declaration = replace(self.declaration(key), definition=definition)
        else:
            parameters = tuple(map(context.grouper.group, brackets.args))
            key = self.subjects[0] = function_key(key, head, brackets)
            declaration = self.function(key, Function(head, parameters, body, self.scope, tuple(self.ranges.items())))
        if declaration.mentions(key):
            raise ReadError(f"{key.name} is defined in terms of itself", head.span)
        return with_sizes(self.scope, self.context).declare(declaration)

    def definition(self, key: Key, head: Node, body: Node) -> Definition:
        """A script that indexes nothing, as in `x_t = x_{t-1} + 1` with names for both, is a part of the name."""
        letters = [index.letter or "" for index in calls.family_indices(key, head)]
        try:
            return calls.define(self.context, key, letters, body, self.ranges)
        except Unsized:
            if not letters or any(part.letter in letters for part in (body, *_outside_names(body))):
                raise
        self.subjects = [Key(head.data.spelled())]
        return calls.define(self.context, self.subjects[0], [], body, {})

    def spelling_letters(self, body: Node) -> set[str]:
        """The letters that are a part of a name, as l is where `W^{(l)}` has a declaration of its own."""
        whole = (part for part in nodes(body) if part.op == "name" and self.context.find(Key(part.data.spelled())))
        return {letter.letter for part in whole for letter in nodes(*part.args) if letter.letter}

    def is_index(self, letter: str, head: Node) -> bool:
        """Whether a letter of a defined name's script is an index, as k is in `\\mu_k`, but not n in `S_n`."""
        found = self.context.find(Key(letter))
        if found is None and is_parameter(name_node(letter)):
            return False
        if found is None:
            return self.context.free.get(letter) != "limit" or letter in self.scope.letters
        return self.context.free.get(letter) == "index" and not found.is_integer

    def function(self, key: Key, function: Function) -> Declaration:
        """The body is typed here once, to find its faults and what it mentions."""
        trial = Declaration(key, function=function)
        variables = [parameter for parameter in function.parameters if calls.is_variable(function, parameter)]
        known = [self.scope.names.get(Key(variable.data.spelled())) for variable in variables]
        shapes = tuple(found.symbol.shape if found and found.symbol else SCALAR for found in known)
        try:
            _, inner = calls.specialise(trial, shapes, Formula)
            self.context.used |= inner.used
        except ReadError as error:
            is_parameter = any(str(error).startswith(variable.data.base) for variable in variables)
            if all(known) or not (
                isinstance(error, Clash) or (isinstance(error, Unknown) and is_parameter) or "ind" in str(error)
            ):
                raise
            for part in nodes(function.body):
                if part.op != "name" or part in variables:
                    continue
                for candidate, _, _ in names.keys(part):
                    if found := self.context.find(candidate):
                        self.context.use(found)
        return replace(self.declaration(key), function=function)

    def assume(self) -> Scope:
        self.read_ranges()
        return self.assumed(parse(self.body), frozenset({NEEDED}).intersection(self.clauses))

    def assumed(self, relation: Node, traits: frozenset[str]) -> Scope:
        context = self.context
        [tree] = context.prepare(relation)
        indices = {letter: build.index(letter, *ends) for letter, ends in self.ranges.items()}
        relations = tree.args if tree.op == "list" and not is_of_probability(tree) else (tree,)
        scope = self.scope

        def attempt(relation: Node) -> Term:
            with context.binding(indices):
                if EVERY in self.clauses:
                    return signatures.for_all(context, self.clauses[EVERY], relation)
                term = condition(context, relation)
                return term if self.inferred else declaring.at_all_values(term)

        for relation in relations:
            term = context.settle(partial(attempt, relation))
            dependence.mind(context, term)
            for part in term.args if term.op == "and" else (term,):
                scope = scope.declare(replace(self.declaration(None), condition=narrowed(part), traits=traits))
        return with_sizes(scope, context)


def _outside_names(node: Node) -> list[Node]:
    """The parts of a formula, but not the scripts of its names."""
    return [] if node.op == "name" else [part for arg in node.args for part in (arg, *_outside_names(arg))]


def _open_letters(body: Node) -> set[str]:
    """The letters in the conditions of sums, which the left side of a definition may bind."""
    return {letter for part in nodes(body) if part.op == "over" and part.data.open for letter in part.data.letters}


def _shares(head: Node, indices: set[str]) -> bool:
    """Whether some of the lower indices occur in the body, and all are letters: then all are indices."""
    return (
        not head.data.raised and all(index.letter for index in head.args) and not indices.isdisjoint(free_letters(head))
    )
