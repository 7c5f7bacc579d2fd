"""The mean squared error of a prediction is squared bias, plus variance, plus noise."""

from showthat import Cov, Derivation, E, Sum, Var, equals, independent

page = Derivation(
    "Bias and variance", topic="Probability", summary="Squared error is squared bias, plus variance, plus noise"
)

f = page.scalar("f")
guess, noise = page.scalar(r"\hat{f}", "random"), page.scalar("epsilon", "random")
y = page.define("y", f + noise)
bias = page.define("b", E(guess) - f)
error = E((y - guess) ** 2)
page.assume(E(noise) == 0, "centred noise")

page.say(r"At one input, $f$ is the true value, $y$ a new observation of it, and $\hat{f}$ the prediction.")
about_mean = page.show(
    E((guess - f) ** 2),
    equals(
        E((guess - E(guess)) ** 2) + 2 * bias * E(guess - E(guess)) + bias**2, r"expand about the mean of $\hat{f}$"
    ),
    equals(bias**2 + Var(guess), "the deviations have mean 0"),
)
general = page.show(
    error,
    equals(E((guess - f) ** 2) + E(noise**2) - 2 * E(noise * (guess - f)), "expand the square"),
    equals(
        bias**2 + Var(guess) + Var(noise) - 2 * Cov(guess, noise), "as above, and as the noise has mean 0", about_mean
    ),
)
page.slip(
    error == bias**2 + Var(guess) + Var(noise),
    "the usual formula on the training set, where the prediction has seen the noise",
)
with page.suppose(independent(guess, noise)):
    page.say("A prediction that is made from other data knows nothing of the new noise.")
    split = page.show(error == bias**2 + Var(guess) + Var(noise), "their covariance is then 0", general)
    page.slip(error == bias**2 + Var(guess), "the noise left out")

page.say(r"To see the trade, predict $c$ times the mean of $n$ observations with independent errors $e_i$.")
n, c = page.size("n"), page.scalar("c")
i = page.index("i", n)
e = page.scalar("e", "iid", per=i)
shrunk = page.define("g", c / n * Sum(f + e[i], i))
with page.suppose(E(e[i]) == 0):
    centre = page.show(E(shrunk) == c * f, "the errors have mean 0")
    spread = page.show(Var(shrunk) == c**2 / n * Var(e[1]), "the variances of independent terms add up")
    trade = page.show(
        E((shrunk - f) ** 2),
        equals((E(shrunk) - f) ** 2 + Var(shrunk), "squared bias plus variance"),
        equals((1 - c) ** 2 * f**2 + c**2 / n * Var(e[1]), "put in both", centre, spread),
    )

page.conclude(r"As a prediction of $y$, any $\hat{f}$ has the mean squared error", general)
page.conclude("On new data the last term vanishes, which leaves squared bias, variance and noise:", split)
page.conclude("Shrinking a sample mean adds bias and takes away variance:", trade)
