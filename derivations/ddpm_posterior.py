"""One step back in a diffusion model, given the clean sample, is Gaussian."""

from showthat import Derivation, Normal, distributed, equals, gaussian, identity, norm, sqrt, zeros

page = Derivation(
    "The posterior of a diffusion step",
    topic="Probability",
    summary="In a DDPM, the step back given x₀ is Gaussian",
)

d = page.size("d")
clean, last, now = page.vector("x_0", d), page.vector("x_{t-1}", d), page.vector("x_t", d)
alpha = page.scalar(r"\alpha_t", above=0, below=1)
so_far = page.scalar(r"\bar{\alpha}_{t-1}", above=0, below=1)
beta, in_all = page.define(r"\beta_t", 1 - alpha), page.define(r"\bar{\alpha}_t", alpha * so_far)
I = identity(d)

page.say("One more step mixes new noise into a noisy sample, and the two noises make one.")
old, fresh = page.vectors(r"\epsilon \epsilon'", d, "independent")
with page.suppose(distributed(old, Normal(zeros(d), I)), distributed(fresh, Normal(zeros(d), I))):
    noisy = sqrt(alpha) * (sqrt(so_far) * clean + sqrt(1 - so_far) * old) + sqrt(beta) * fresh
    marginal = page.show(
        distributed(noisy, Normal(sqrt(in_all) * clean, (1 - in_all) * I)), "the variances of the two noises add up"
    )

page.say("The chain forgets $x_0$ once $x_{t-1}$ is known.")
q = page.distribution("q", of=(clean, last, now))
posterior = q(last, given=(now, clean))
with page.suppose(q.independent(now, clean, given=last)):
    bayes = page.show(
        posterior,
        equals(q(now, given=(last, clean)) * q(last, given=clean) / q(now, given=clean), "Bayes' rule"),
        equals(q(now, given=last) * q(last, given=clean) / q(now, given=clean), "the Markov property"),
    )
    page.slip(posterior == q(now, given=last) * q(last) / q(now), "the condition on $x_0$ lost")

page.say("All three factors are Gaussian. Complete the square in $x_{t-1}$.")
step = gaussian(now, sqrt(alpha) * last, beta * I)
to_last = gaussian(last, sqrt(so_far) * clean, (1 - so_far) * I)
to_now = gaussian(now, sqrt(in_all) * clean, (1 - in_all) * I)
mean = page.define(
    r"\tilde{\mu}_t", sqrt(so_far) * beta / (1 - in_all) * clean + sqrt(alpha) * (1 - so_far) / (1 - in_all) * now
)
variance = page.define(r"\tilde{\beta}_t", (1 - so_far) / (1 - in_all) * beta)
below_one = page.show(1 - in_all > 0, r"both factors of $\bar{\alpha}_t$ are below 1")
positive = page.show(variance > 0, below_one)
square = page.show(
    norm(now - sqrt(alpha) * last) ** 2 / beta
    + norm(last - sqrt(so_far) * clean) ** 2 / (1 - so_far)
    - norm(now - sqrt(in_all) * clean) ** 2 / (1 - in_all)
    == norm(last - mean) ** 2 / variance,
    "expand both sides",
    positive,
)
product = page.show(
    step * to_last / to_now == gaussian(last, mean, variance * I),
    "the normalising constants agree too",
    square,
    below_one,
    positive,
)
page.slip(step * to_last / to_now == gaussian(last, mean, beta * I), "the forward variance for the backward one")

page.say("A network predicts the noise $e$ in $x_t$ rather than $x_0$.")
e = page.define("e", (now - sqrt(in_all) * clean) / sqrt(1 - in_all))
by_noise = page.show(
    mean == 1 / sqrt(alpha) * (now - beta / sqrt(1 - in_all) * e), "collect $x_0$ and $x_t$", below_one
)
page.slip(mean == 1 / sqrt(alpha) * (now - beta / (1 - in_all) * e), "the root lost")

page.conclude("If the sample before a step has the usual law given $x_0$, so has the one after:", marginal)
page.conclude("In a Markov chain, the step back is a quotient of three forward densities:", bayes)
page.conclude("With the Gaussians of the forward process in their places, it is Gaussian too:", product)
page.conclude("In terms of the noise, its mean is", by_noise)
