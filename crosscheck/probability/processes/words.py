"""The cue words of time series and econometrics."""

from __future__ import annotations

import re
from enum import Enum
from functools import cache


class Say(Enum):
    MODEL = (
        r"mod[eè]l\w*|regres\w+|régression|instrument\w*|measurement|measured|observe|endogen\w+|exogen\w+|omit\w+|"
        r"demand|structural|ols|prox(y|ies)|attenuat\w+|panel|error terms?|projection|treatment"
    )
    SERIES = (
        r"stationar\w+|estacionari\w+|stationnaires?|white[- ]noise|ruido blanco|bruit blanc|random walk|"
        r"auto-?(co(var|rrel)|regress)\w+|moving average|(ar|ma|arma|arima) ?(\(|␂)?|time series|brownian|wiener|"
        r"poisson process|serial\w*|panel|clusters?|equicorrelat\w+|g?arch"
    )
    NAMED_SERIES = r"(ar|ma|arma|arima) ?[(␂]\S*|autor+egres+i\w+|moving[- ]average|random walk"
    UNSTEADY = r"(non-? ?|not )stationary"
    STATIONARY = r"(?<!non-)(?<!non )(?<!not )(stationar\w+|estacionari\w+|stationnaires?|stationär\w*)"
    FORECAST = r"forecast\w*|predict\w+|pron[oó]stic\w+|predicci[oó]n|pr[ée]vis\w+|prognose\w*"
    REWRITES = r"substitut\w+|iterat\w+|recursi\w+|unroll\w*|reduced[- ]form|solving|differenc(es?|ing)|sustitu\w+"
    MARKET = r"demand\w*|supply|simultaneous\w*"
    INSTRUMENT = r"instrument\w*|iv|2sls|tsls"
    LEAST_SQUARES = r"ols|least[- ]squares|mco"
    OMITTED = r"omit\w+|short|alone|only|leav\w+ out|left out|drop\w*|unobserv\w+|exclud\w+|ignor\w+"
    MEASURED = r"measur\w+|observe[sd]?|prox(y|ies)|noisy|attenuat\w+|errors[- ]in[- ]variables|report\w+"
    HOMOSKEDASTIC = r"homosk?c?edastic\w*"
    MEAN = r"(?<!sample )mean|expect\w+|media|moyenne|espérance"
    SPECTRUM = r"spectral densit\w+|spectrum|densidad espectral"
    OTHER_SPECTRUM = r"normali[sz]ed|cross|sample|estimat\w+|filter|transfer|gain"
    VOLATILITY = r"g?arch"
    UNCONDITIONAL = r"unconditional|long[- ]run|marginal|no condicional|incondicional"
    PARTIAL = r"partial auto-?correlations?|pacf|autocorrelaci[oó]n parcial"
    WEIGHTS = r"weights|impulse[- ]responses?|causal|wold"
    IS_CONTINUOUS = r"^(is|be|denotes?) an? (standard |homogeneous )?(brownian motion|wiener process|poisson process)"
    CALLS_CONTINUOUS = r"(an?|the|for) (standard |homogeneous )?(brownian motion|wiener process|poisson process)$"
    UNIT_TIME = r"bridge|unit interval"
    SPECIAL = r"fair|symmetric|unbiased|driftless|unit|case"
    # A condition that only words give. One that a formula follows has been read, and so has stationarity.
    UNREAD_CONDITION = (
        r"(if|when(ever)?|suppos\w+|assum\w+|given(?! by)|without|under|unless|provided|cuando|si)"
        r"(?!( [\w-]+){0,3}:? (␂|stationar|causal|estacionari))"
    )
    ANOTHER = r"another|other(?! words| hand| terms?)|opposite|different|alternativ\w+|negative|convention|maxim\w+|try"
    DEPENDENT_NOISE = (
        r"(?<!not )(?<!no )(serially |auto-?)correlated|(errors?|noise|␂) (is|are|follows?) (itself )?an? (ar|ma|arma)"
        r"|heterosk?c?edastic\w*|colou?red"
    )
    STARTS = r"(start\w*|begin\w*|initiali[sz]ed) (at|from|with) (an? |some )?(fixed|constant|given|known|␂)"
    FROM_ZERO = r"(start\w*|begin\w*) (at|from) (zero|0|the origin)"
    OTHER_ESTIMATOR = (
        r"ridge|lasso|within|between|fixed effects?|random effects?|differenc\w+|gls|gmm|reverse\w*|pooled|"
        r"censor\w+|truncat\w+|select\w+|probit|logit|tobit"
    )
    ALTERED = (
        r"approxim\w+|aproxim\w+|large|limit\w*|asymptotic\w*|sample (auto|co|var)\w+|empirical\w*|null|instead|"
        r"would|vectors?|matri(x|ces|z)|heterosk?c?edastic\w*|g?arch|non-?causal|explosive|conditional\w*|"
        r"standardi[sz]\w+|cross|residuals?|naive|wrong\w*|misspecif\w+|estimated|bridge|geometric"
    )
    TRANSITIONS = r"transition\w*|transici[oó]n|transição|übergangs\w+|markov|chain|stochastic matrix"
    EQUILIBRIUM = (
        r"stationar\w+|invariant\w*|long[- ](run|term)|limiting|equilibrium|steady[- ]state|estacionari\w+|"
        r"stationnaire|stationäre\w*|balance"
    )
    OTHER_LAW = (
        r"initial\w*|start\w* (with|from|distribution)|unnormali[sz]ed|proportional|measure|"
        r"guess\w*|instead|eigenvectors?|continuous|columns?"
    )
    RETURN = (
        r"(mean|expected) (return|recurrence) times?|expected (time|number of steps) (to|until|between) \w*return\w*"
    )

    def all_in(self, words: str) -> set[str]:
        return {found[0].lower() for found in _compiled(self).finditer(words)}

    def is_in(self, words: str) -> bool:
        return _compiled(self).search(words) is not None


@cache
def _compiled(cue: Say) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{cue.value})(?!\w)", re.IGNORECASE)
