"""A point's silhouette lies between −1 and 1."""

from showthat import Derivation, Max, at_least, at_most

page = Derivation("The range of the silhouette", topic="Judging clusters", summary="A silhouette lies between −1 and 1")

a, b = page.scalars("a b", "nonnegative")
page.assume(a + b > 0, "not both are 0")
s = page.define("s", (b - a) / Max(a, b))

page.say("Here $a$ is a point's mean distance to its own cluster, and $b$ that to the nearest other one.")
positive = page.show(Max(a, b) > 0, "not both are 0")
upper = page.show(
    s, at_most(b / Max(a, b), "$a$ is not negative", positive), at_most(1, "$b$ is at most the larger", positive)
)
lower = page.show(
    s, at_least(-a / Max(a, b), "$b$ is not negative", positive), at_least(-1, "$a$ is at most the larger", positive)
)

page.conclude("The silhouette lies between −1 and 1:", lower, upper)
