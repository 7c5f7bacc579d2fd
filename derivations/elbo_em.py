"""The evidence lower bound, and why a step of EM never lowers the likelihood."""

from showthat import KL, Derivation, E, Total, at_least, equals, log

page = Derivation(
    "The evidence lower bound, and the ascent of EM",
    topic="Probability",
    summary="log p(x) is the ELBO plus a divergence, so EM ascends",
)

d, m, r = page.sizes("d m r")
x, z = page.vector("x", d), page.vector("z", m)
theta, new = page.vector("theta", r), page.vector(r"\theta'", r)
p, q = page.distribution("p", of=(x, z), parameters=theta), page.distribution("q", of=z)
evidence, posterior = log(p(x)), p(z, given=x)
elbo = page.define(r"\mathcal{L}", E(log(p(x, z) / q(z)), under=q(z)))

page.say("The evidence does not depend on $z$, so it is its own mean under any $q$.")
split = page.show(
    evidence,
    equals(E(log(p(x, z) / posterior), under=q(z)), "the product rule"),
    equals(Total(q(z) * (log(p(x, z) / q(z)) + log(q(z) / posterior)), z), "multiply and divide by $q(z)$"),
    equals(elbo + KL(q(z), posterior), "split the integral"),
)
gap = page.show(KL(q(z), posterior) >= 0, r"$\log$ lies below its tangent at 1")
bound = page.show(evidence >= elbo, "drop the divergence", split, gap)
terms = page.show(
    elbo == E(log(p(x, given=z)), under=q(z)) - KL(q(z), p(z)), r"factor the joint as $p(x \mid z) p(z)$ instead"
)
page.slip(evidence == elbo + KL(posterior, q(z)), "the arguments of the divergence swapped")
page.slip(elbo == E(log(p(x, given=z)), under=q(z)) - KL(q(z), posterior), "the posterior in place of the prior")


def moved(value):
    return value.at({theta: new})


page.say(r"The E step takes the posterior under $\theta$ for $q$. The M step then moves to some $\theta'$.")
before = page.define("Q", E(log(p(x, z)), under=posterior))
after = page.define("Q'", E(moved(log(p(x, z))), under=posterior))
drift = KL(posterior, moved(posterior))
tight = page.show(E(log(p(x, z) / posterior), under=posterior) == evidence, "the ratio does not depend on $z$")
apart = page.show(drift >= 0, "a divergence is not negative")
gain = page.show(
    moved(evidence) - evidence,
    equals(after - before + drift, "split both evidences"),
    at_least(after - before, apart),
)
with page.suppose(after >= before):
    ascent = page.show(moved(evidence) >= evidence, gain)
page.slip(
    moved(evidence) - evidence >= E(moved(log(p(x, z))) - log(p(x, z)), under=moved(posterior)),
    "the new posterior under the expectation",
)

page.conclude(
    r"For any $q$, the evidence is $\mathcal{L}$ plus a divergence, and so is at least $\mathcal{L}$:", split, bound
)
page.conclude("The bound is a mean log-likelihood less the divergence from the prior:", terms)
page.conclude("The posterior makes it tight:", tight)
page.conclude(
    r"From $\theta$ to $\theta'$ the evidence gains at least what $Q$ does, so EM never lowers it:", gain, ascent
)
