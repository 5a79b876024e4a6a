"""Notes in a statistician's notation that mean nothing, for fuzzing."""

import random
import re

ATOMS = r"""
    x y n p k a b i j 0 1 2 0.5 1.96 -1 10^{9} x_i y_i x_j x_0 x_{ij} y_{ij} e_i w_i n_i h_{ii} \bar{x} \bar{y}
    \bar{y}_{i.} \bar{y}_{..} \hat{y}_i \hat{y} \beta \beta_0 \beta_1 \beta_j \hat\beta \hat\beta_0 \hat\beta_1
    \varepsilon \varepsilon_i \mu \sigma \sigma^2 \hat\sigma^2 s s^2 s_x r R^2 F t X Y X_i H I V A \mathbf{X} \mathbf{y}
    \mathbf{1}_n I_n J_n \lambda \alpha SSE SSR SST MSE S_{xx} S_{xy} \pi e \infty \cdots t_{n-2} t_{\alpha/2,n-2}
    z_{1-\alpha/2} \chi^2_{n-p} f(x) L
""".split()  # noqa: SIM905
# Each @ stands for a term.
FORMS = r"""
    @+@ @-@ @+@ @-@ @~@ @~@ @~@ -@ (@) (@)^2 (@)^T (@)' (@)^{-1} (@)^{-} {@}^{@} {@}_{@} @/@ \frac{@}{@} \frac{@}{@}
    \sqrt{@} \sqrt[@]{@} \sum_{i=1}^n~@ \sum_{i=1}^n(@)^2 \sum~@ \sum_j~@ \sum_{@}^{@}~@ \sum_{j=1}^{n_i}~@ \sum_{i<j}~@
    \prod_{i=1}^n~@ \log~@ \exp(@) e^{@} |@| \|@\|^2 E[@] E(@|@) Var(@) Cov(@,@) Corr(@,@) se(@) tr(@) \det(@) rank(@)
    diag(@) \frac{\partial~@}{\partial~@} \frac{\partial}{\partial\beta_1}(@) \frac{\partial^2~@}{\partial~@^2}
    \nabla_{@}@ \bar{@} \hat{@} \mathbf{@} f(@) f(@,@) f'(@) \max(@,@) \min_{@}@ \int_0^1@dx \binom{@}{@} @! \Gamma(@)
    P(@<@<@) @\pm~@ @+\cdots+@ (@,\ldots,@) N(@,@) t_{@} \chi^2_{@} F_{@,@} \underbrace{@}_{@}
    \begin{pmatrix}@&@\\@&@\end{pmatrix} \begin{bmatrix}@\\\vdots\\@\end{bmatrix} \begin{bmatrix}@&\cdots&@\end{bmatrix}
    \begin{cases}@&@\\@&@\end{cases}
""".split()  # noqa: SIM905
CLAIMS = r"""
    @=@ @=@ @=@ #=@ #=@ #=@=@ @=@=@ @=0 @\le~@ @>@ @\ne~@ @\approx~@ @\propto~@ #:=@ @=@\Rightarrow~#=@ @=0\iff~@=@
    @\sim~N(@,@) #\sim~N(@,@) @\sim~t_{@} @\sim\chi^2_{@} @\sim~F_{@,@} H_0:#=@ P(@\le~@\le~@)=1-\alpha @\pm~#~@ f(#)=@
    E(#)=@ Var(#)=@ #\in\mathbb{R}^{@\times~@} @=@,\quad~i=1,\ldots,@ \begin{aligned}@&=@\\&=@\\&+@\end{aligned} =@ @=
""".split()  # noqa: SIM905
SCRAPS = [*ATOMS, *(scrap for form in FORMS + CLAIMS for scrap in re.split("[@#~]", form) if scrap)]
PREFACES = (
    "",
    r"Let $y_i = \beta_0 + \beta_1 x_i + \varepsilon_i$, with $\varepsilon_i \sim N(0, \sigma^2)$.",
    r"Let $y = X\beta + \varepsilon$, where $X$ is an $n \times p$ matrix and $\varepsilon \sim N(0, \sigma^2 V)$.",
    r"Let $y_{ij} = \mu + \alpha_i + \varepsilon_{ij}$, for $i = 1, \ldots, k$ and $j = 1, \ldots, n_i$.",
    r"Let $X_1, \ldots, X_n$ be iid $N(\mu, \sigma^2)$.",
    r"Let $y_i = @ + \varepsilon_i$, and let $#$ be a symmetric $# \times #$ matrix.",
)
WORDS = ("", "", "Then", "Suppose that", "Define", "where", "Under $H_0$,", "A confidence interval is", "\n# Next\n")


def notes(seed):
    rng = random.Random(seed)

    def filled(form, depth):
        def hole(found):
            is_leaf = found[0] == "#" or rng.random() * 3 >= depth
            return rng.choice(ATOMS) if is_leaf else filled(rng.choice(FORMS), depth - 1)

        return re.sub("[@#]", hole, form.replace("~", " "))

    claims = (f"{rng.choice(WORDS)} $${filled(rng.choice(CLAIMS), rng.randint(1, 3))}$$" for _ in range(5))
    return "\n".join([filled(rng.choice(PREFACES), 2), *claims])
