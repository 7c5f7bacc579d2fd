import pytest

from showthat.writeups.sources import from_text


def outline(text, name):
    passages = from_text(text, name).passages
    return [(p.level, p.environment, p.text.strip()) for p in passages if p.kind == "heading"]


def test_the_outline_of_a_latex_file():
    text = r"""\newtheorem{mine}{Main Lemma}[section] \newenvironment{sol}{\par\textbf{Answer.}}{}
    \section{One} \begin{mine}[Jensen] So \emph{all} hold. \end{mine}

    \noindent{\bf Problem 2.} Show \textbf{this}.
    \begin{enumerate} \item a \begin{enumerate} \item b \end{enumerate} \item \begin{sol} c \end{sol} \end{enumerate}
    \begin{itemize} \item d \end{itemize} \paragraph{Last}"""
    assert outline(text, "a.tex") == [
        (3, "", "One"),
        (8, "lemma", "Jensen"),
        (8, "end", ""),
        (7, "problem", "Problem 2."),
        (8, "item", ""),
        (8, "item", ""),
        (10, "solution", "Answer."),
        (10, "end", ""),
        (8, "end", ""),
        (6, "", "Last"),
    ]


def test_an_exam():
    text = r"\begin{questions}\question a \begin{parts}\part b \part[2] c \end{parts}\question d \end{questions}"
    assert [one[:2] for one in outline(text, "a.tex")] == [
        (8, "item"),
        (10, "item"),
        (10, "item"),
        (10, "end"),
        (8, "item"),
        (8, "end"),
    ]


@pytest.mark.parametrize("opening", [r"\begin{frame}[fragile]{Means}", r"\begin{frame} \frametitle{Means}"])
def test_a_frame(opening):
    assert outline(opening + r" a \end{frame}", "a.tex") == [(8, "frame", "Means"), (8, "end", "")]


@pytest.mark.parametrize(
    "text",
    [
        '::: {.example name="Coins"}\n$$a$$\n:::',
        '::: {#exm-coins name="Coins"}\n::: note\n$$a$$\n:::\n:::',
        ":::{prf:example} Coins\n$$a$$\n:::",
        "```{prf:example} Coins\n$$a$$\n```",
        '!!! example "Coins"\n\n    $$a$$',
        "> [!example]- Coins\n> $$a$$",
        '<div class="example" title="Coins">\n$$a$$\n</div>',
        "\\begin{example}\n\n**Coins** $$a$$\n\\end{example}",
    ],
)
def test_an_environment_in_markdown(text):
    assert outline(text + "\n\nAfter.", "a.md") == [(8, "example", "Coins"), (8, "end", "")]


def test_the_outline_of_a_markdown_file():
    text = "## One\n\n**Problem 2.** So **this**\n\n1. a\n   1. b\n2. c\n\n*Aside:* d\n\n- e\n\nTwo\n==="
    assert outline(text, "a.md") == [
        (2, "", "One"),
        (7, "problem", "Problem 2."),
        (8, "item", ""),
        (8, "item", ""),
        (8, "end", ""),
        (7, "paragraph", "Aside:"),
        (1, "", "Two"),
    ]


@pytest.mark.parametrize(
    ("display", "citation", "name"),
    [
        (r"\begin{equation}a\label{eq:x}\end{equation}", r"\cref{eq:x}", "eq:x"),
        (r"$$a\tag{3.1}$$", r"$\ref{3.1}$", "3.1"),
        ("```{math}\n:label: x\na\n```", "{eq}`x`", "x"),
        ("$$a$$ (x)", "[](#x)", "x"),
        ("$$\na\n$$ {#eq-x}", "@Eq-x", "eq-x"),
        (r"\begin{equation}a (\#eq:x)\end{equation}", r"\@ref(eq:x)", "eq:x"),
    ],
)
def test_labels_and_citations(display, citation, name):
    first, *rest = from_text(f"{display}\n\nBy {citation}.", "a.md").passages
    assert [label for _, label in first.labels] == [name]
    assert "".join(passage.text for passage in rest).endswith(rf"By \eqref{{{name}}}.")


def test_a_label_lies_in_its_row():
    [display] = from_text(r"\begin{align}a \label{x} \\ b \tag*{(y)}\end{align}", "a.tex").passages
    assert display.labels == ((2, "x"), (17, "y"))
