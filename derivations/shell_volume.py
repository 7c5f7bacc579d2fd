"""In high dimensions, almost all of a ball lies just under its surface."""

from showthat import Derivation, equals, limit, oo

page = Derivation(
    "The volume of a thin shell", topic="High dimensions", summary="A thin outer shell holds almost all of a ball"
)

d = page.size("d")
S, a = page.scalars("S a", "positive")
eps = page.scalar("epsilon", above=0, below=a)
V = page.define("V", S * a**d / d, of=a)

page.say("$S$ is the area of the unit sphere. It depends on the dimension, but cancels.")
share = page.show(
    (V(a) - V(a - eps)) / V(a),
    equals(1 - (a - eps) ** d / a**d, "the constants cancel"),
    equals(1 - (1 - eps / a) ** d),
)
almost_all = page.show(limit(1 - (1 - eps / a) ** d, d, oo) == 1, "the base lies between 0 and 1")

page.conclude(r"The outer shell of thickness $\epsilon$ holds this share of the volume:", share)
page.conclude("The share tends to 1 as the dimension grows:", almost_all)
