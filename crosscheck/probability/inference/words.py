"""The cue words of inference, in English, Spanish, Portuguese, French and German."""

from __future__ import annotations

import re
from enum import Enum
from functools import cache

from derivations.memo import recent

_LIKELIHOOD = r"likelihoods?|vraisemblance|verosimilitud|veross?imilhança"
_SCORE = r"score|puntuaci[oó]n|escore"
# Parts of words, near which a claim may be about a model. They are quicker to find than patterns.
_STEMS = (
    *("ikelihood", "vraisemblance", "erosimil", "erossimil", "MLE", "EMV", "score", "Fisher", "information", "Rao"),
    *(
        "osterior",
        "prior",
        "predictive",
        "Bayes",
        "elta method",
        "elta-",
        "ode delta",
        "do delta",
        "of moments",
        "of-moments",
    ),
    *(
        "moment estimat",
        "momentos",
        "Momenten",
        "des moments",
        "ogisti",
        "logit",
        "probit",
        "oftmax",
        "igmoid",
        " link",
    ),
    *(
        "eviance",
        "GLM",
        "Poisson regression",
        "Poisson-R",
        "xponential family",
        "exponential disp",
        "partition function",
    ),
    *("entropy", "Kullback", "KL", "bias", "Bias", "MSE", "squared error", "symptotic", "chätzer", "sesgo"),
    *(r"\mid \theta", r"\mid\theta", "Bartlett", "two moments"),
)


class Noun(Enum):
    """What a sentence may call the formula that follows."""

    LOG_LIKELIHOOD = rf"log(arithm of the| of the)?[- ]?({_LIKELIHOOD})\w*|logaritmo d\w+( la)? ({_LIKELIHOOD})"
    LIKELIHOOD = rf"({_LIKELIHOOD})\w*"
    SCORE = rf"({_SCORE})(funktion)?"
    INFORMATION = r"(fisher\W*)?informa(tion|ci[oó]n|ção)"
    HESSIAN = r"hessian[ao]?|hessienne|hesse.matrix"
    BOUND = r"cram\S{1,4}r\W+rao\S*|crlb|crb|information (bound|inequality)"
    MAXIMUM = (
        rf"m[aá]xim\w+[- ](de |du )?({_LIKELIHOOD})\S*|m\.?l\.?e\.?s?|emv|ml[- ](estimat\w+|schätzer)|"
        rf"maximi[sz]\w+ (the |this )?(log.?)?({_LIKELIHOOD})|({_LIKELIHOOD})( function)? is maximi[sz]ed|"
        r"(it|which|this) is maximi[sz]ed|(likelihood|score) equations?|score (equal )?to zero"
    )
    MOMENTS = (
        r"method[- ]of[- ]moments?|moments? estimat\w+|estimador(es)? de( los)? momentos|"
        r"m[eé]t\w+ d\w+( los)? moment\w+|momenten\w+|mome?|"
        r"(match|equat)ing( \w+){0,3} moments"
    )
    MODE = r"posterior mode|mode of the posterior|maximum a.posteriori|map|mod[ae] a posteriori"
    POSTERIOR_MEAN = (
        r"posterior (mean|expectation)|mean of the posterior|(m[eé]dia|moyenne|esp[eé]ran\w+) a posteriori|"
        r"bayes(ian)? (estimat\w+|rule)|estima\w+ de bayes|bayes-schätzer|posteriori-erwartungswert"
    )
    POSTERIOR_VARIANCE = r"posterior variance|variance of the posterior|vari[aâ]n\w+ a posteriori"
    POSTERIOR_PRECISION = r"posterior precision"
    DEVIANCE = r"d[eé]vian(ce|za|z)|desvianza"
    POSTERIOR = r"posterior\w*|full conditional"
    OTHER = r"least squares|unbiased|umvue|mvue|ols|ridge|shrink\w+|plug-in|(?<=␂ )where|ratio|statistic|prior"


ESTIMATES = (Noun.MAXIMUM, Noun.MOMENTS, Noun.MODE, Noun.POSTERIOR_MEAN)
SUMMARIES = (Noun.POSTERIOR_MEAN, Noun.POSTERIOR_VARIANCE, Noun.POSTERIOR_PRECISION, Noun.MODE)


class ModelWord(Enum):
    PRIOR = r"priors?|priori"
    POSTERIOR = r"posterior\w*|full conditional|gibbs"
    JEFFREYS = r"jeffreys\S*"
    FLAT = r"(flat|constant|improper uniform) (improper )?prior"
    SAMPLE = r"i\.?i\.?d|sample|ind[eé]pend\w+|observa\w+|trials|muestra|amostra|échantillon|stichprobe|unabhängig\w*"
    DENSITY = r"densi\w+|dichte\w*|p\.?[dm]\.?f|mass function|probability function"
    ONE = (
        r"(single|one|per|each|an|una( sola)?|uma( única)?|une( seule)?|eine[rn]?( einzelnen?)?)[- ](\w+ )?"
        r"(observa\w+|trial|draw|data point|count|measurement|beobachtung|toss)|unit information"
    )
    WHOLE = r"(whole|entire|full|total|(in|of|for|from) the) (\w+ )?(sample|information)|de la muestra|de l.échantillon"
    OBSERVED = r"observ(ed|ada|ée)( fisher)? information|informa\w+( de fisher)? observ(ada|ée)|beobachtete"
    NEGATIVE = r"(negative|minus)( \w+)? log\S*|nll|loss|cost|cross.entropy"
    AVERAGE = r"(averaged?|mean|normali[sz]ed|scaled) (negative )?(log\S*|loss)"
    CONSTANT = r"[ck]onstant\w*|proportional|kernel|ignor\w+|dropp?\w*|omit\w*"
    EXACT = r"(all|keeping|including|with) (the |its )?(\w+ )?constants|(full|exact|complete) log.likelihood"
    ASYMPTOTIC = r"asymptot\w+|asint\w+|assint\w+|delta|approx\w+|aprox\w+|large|converge\w*"
    BINARY = r"logisti\w+|logit|probit|binary|bernoulli"
    COUNTS = r"poisson.(regression|model|glm)|r[eé]gres\w+ de poisson|log-?linear"
    ONE_HOT = r"one.hot|1.of.(k|␂)|softmax|multinomial"
    SIGMOID = r"sigmo[iï]d\w*|logisti\w+"
    INVERTED = r"solv\w+|inver\w+|equivalent\w*|rearrang\w+|despej\w+|résol\w+|auflös\w+|so|hence|gives?|exponentiating"
    PROPORTION = r"(sample )?(proportion|fraction|frequency)|sample (mean|average)|proporci[oó]n"
    SUCCESSES = r"successes|heads|[eé]xitos|succès|erfolgen?|sucessos"
    TRIALS = r"trials|tosses|flips|ensayos|essais|versuchen?|ensaios"
    NEGATIVE_LOG = r"(negative|minus)( \w+)? log\S*|nll|cross.entropy"
    MARGINAL = r"marginal\w*|prior predictive"
    KNOWN = r"known|conocid[ao]|conhecid[ao]|connue?|bekannt\w*"
    BIAS = r"bias\w*|sesgo|biais|mse|squared error|risk"
    DIVERGENCE = r"divergen\w+|kullback\S*|kl"
    EXPONENTIAL_FAMILY = (
        r"exponential[- ](dispersion )?(family|families|form|model)|famil\w+ exponen\w+|exponentialfamilie"
    )
    LINK = r"link|logistic|logit|probit|log.?odds|natural parameter|canonical|enlace|lien|linkfunktion"
    ESTIMATING = r"((to|and|we) estimate|estimating|estim[ae]r|estimat\w+( ␂)? (of|for)|estima\w+ de|bound (for|on))$"
    OTHER_LOSS = r"absolute|weighted|zero.one|0.1 loss|linex|median"
    ALTERED = (
        r"truncat\w+|censor\w+|inflated|mixtures?|penali[sz]\w+|regulari[sz]\w+|profile\w*|partial likelihood|"
        r"(conditional|restricted|weighted|complete.data|pseudo|quasi|composite)[- ](log.)?likelihood|"
        r"constrain\w+|missing|latent|misspecif\w+|null|an alternative|reparam\w+|taylor|laplace approx\w+|"
        r"variational|multivariate"
    )


def places_of_stems(text: str) -> list[int]:
    return sorted(found.start() for stem in _STEMS if stem in text for found in re.finditer(re.escape(stem), text))


def matches(word: ModelWord | Noun, words: str) -> list[re.Match[str]]:
    return list(_compiled(word).finditer(words))


@recent
def says(word: ModelWord | Noun, words: str) -> bool:
    return _compiled(word).search(words) is not None


def last_noun(words: str, among: tuple[Noun, ...] = tuple(Noun)) -> Noun | None:
    """Of two that end together, as "likelihood" and "maximum likelihood" do, the longer."""
    found = [(each.end(), -each.start(), noun) for noun in among for each in matches(noun, words)]
    return max(found, key=lambda each: each[:2])[2] if found else None


@cache
def _compiled(word: ModelWord | Noun) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{word.value})(?![^\W_])", re.IGNORECASE)
