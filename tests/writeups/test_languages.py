"""Prose in other languages says what the same words say in English."""

import pytest
from writeups.reading import check

from showthat.writeups.prose.glossary import in_english

GRADIENT = r"\[ \nabla_x x^T A x = 2 A x \]"


@pytest.mark.parametrize(
    "words",
    [
        "Soit $A$ une matrice symétrique.",
        "Sea $A$ una matriz simétrica.",
        "Seja $A$ uma matriz simétrica.",
        "Sei $A$ eine symmetrische Matrix.",
        "Пусть $A$ является симметричной матрицей.",
        "设 $A$ 是对称矩阵。",
    ],
)
def test_a_premise_is_taken(words):
    assert check(f"{words} {GRADIENT}").steps[-1].verdict == "proved"


@pytest.mark.parametrize(
    "words",
    [
        "La matrice $A$ n'est pas symétrique.",
        "Soit $A$ une matrice non symétrique.",
        "Soit $A$ une matrice anti-symétrique.",
        "Soit $A$ une matrice, pas nécessairement symétrique.",
        "La matriz $A$ no es simétrica.",
        "A matriz $A$ não é simétrica.",
        "Die Matrix $A$ ist nicht symmetrisch.",
        "Die Matrix $A$ ist keine symmetrische Matrix.",
        "Матрица $A$ не является симметричной.",
        "$A$ 不是对称矩阵。",
        "$A$ 不一定是对称矩阵。",
        "$A$ 是反对称矩阵。",
    ],
)
def test_a_denied_one_is_not(words):
    assert check(f"{words} {GRADIENT}").steps[-1].verdict in ("doubtful", "unchecked")


@pytest.mark.parametrize("words", ["On obtient", "Portanto", "Отсюда получаем", "因此", "よって"])
def test_a_conclusion_is_no_definition(words):
    assert check(rf"{words} \[ v = \frac{{a + b}}{{2}} \]").steps[-1].verdict == "unchecked"


@pytest.mark.parametrize(
    "sentence, expected",
    [
        ("une matrice semi-définie positive", "a matrix positive semidefinite"),
        ("linéairement indépendants", "linearly independent"),
        ("the son falls, as in como", "the son falls, as in como"),
        ("tel, que", "tel, que"),
    ],
)
def test_phrases(sentence, expected):
    assert in_english(sentence) == expected


@pytest.mark.parametrize(
    "words",
    [
        "Soit $y$ une fonction de $x$.",
        "Sea $y$ una función de $x$.",
        "Sei $y$ eine Funktion von $x$.",
        "Ici $y$ dépend de $x$.",
        "Пусть $y$ зависит от $x$.",
        "$y$ 依赖于 $x$。",
    ],
)
def test_a_name_that_depends_on_the_variable_is_not_held_constant(words):
    assert check(rf"{words} \[ \frac{{d}}{{dx}}(x^2 + y^2) = 2x \]").steps[-1].verdict != "proved"
