"""The cue words of probability."""

from __future__ import annotations

import re
from enum import Enum
from functools import cache


class Word(Enum):
    INDEPENDENT = r"ind[eé]pend\w+|i\.?i\.?d|unabhängig\w*|random sample|muestra aleatoria"
    SAMPLE = rf"{INDEPENDENT}|sample"
    DEPENDENT = r"d[eé]pend[ea]n\w+|correlated|abhängig\w*"
    ANY = r"any|arbitrary|alternative|in general|regardless|otherwise|always|cualesquiera|quelconques?|beliebig\w*"
    IS = r"^(is|are|be|has|have|follows?|denotes?|represents?|counts?|es|sea|est|suit|ist|sei)(?! known| observed)"
    FAMILY = (
        r"(normal|poisson|bino|bern|expon|unif|geom|gamma|beta|gauss|cauchy(?!\W+schwar)|logist|"
        r"weibull|pareto|hyperg|laplac|lognor)\w*"
    )
    DISTRIBUTED = rf"{FAMILY}|densi\w+|p[dm]f|distribu\w+|variables?|values|cdf|survival|i\.?i\.?d|independent"
    DENSITY = (
        r"densit\w+|densidade?|\w*dichte\w*|p\.?[dm]\.?f|mass function|probability function|función de probabilidad"
    )
    FORCING = r"normali[sz]\w+|integra\w+|must|needs?|requires?|forces"
    NORMALISING = rf"{FORCING}|constant\w*|sum\w*|total|one"
    CDF = r"c\.?d\.?f|distribution function|función de distribución|fonction de répartition|verteilungsfunktion"
    SURVIVAL = r"surviv\w+|reliability|supervivencia|survie|überlebens\w+"
    HAZARD = r"hazard|failure rate"
    QUANTILE = r"[qc]uantil\w*"
    MGF = r"m\.?g\.?f|moment.generating|genera\w+ de(s| los)? moment\w+|momenterzeugende\w*"
    CGF = r"c\.?g\.?f|cumulant.generating"
    PGF = (
        r"p\.?g\.?f|(?<!moment.)(?<!cumulant.)generating function|genera\w+ de probabilidad\w*|"
        r"fonction génératrice(?! des mom)|wahrscheinlichkeitserzeugende\w*"
    )
    NONNEGATIVE = (
        r"non-?negative|positive (random|variables?|r\.?v)|no negativ[ao]s?|nichtnegativ\w*|"
        r"variable( aléatoire)? positive"
    )
    EVENT = r"events?|sucesos?|eventos?|[ée]v[ée]nements?|ereignis\w*"
    ITS = r"its|su|sua|sa|seine|ihre"
    INEQUALITY = (
        r"(in|des)(equalit|igualdad|égalité)\w*|\w*ungleichung|jensen|schwarz|boole|bonferroni|entrop\w+|any|always"
    )
    BITS = r"bits?"
    SINCE = r"where|since|because|with|donde|où|wobei"
    INDICATOR = r"indica[td]or\w*|indicatrices?"
    ENTROPY = r"entrop\w+|information"
    OTHERWISE = r"otherwise|else\w*|o\.?/?w|otro caso|resto|sinon|ailleurs|sonst|c\.c|contrário"
    GIVEN = r"(given|condition(al|ally|ed|ing) on|dado|sachant|gegeben)( that| que)? ␂"
    GOING_ON = r"^(in particular|indeed|moreover|furthermore|hence|thus|therefore|then|its|in (this|that) case)"
    SIZE = r"(sample|mean|average) of (size )?(?P<size>\d+)(?![.,]\d)(?= [a-z]+s\b| indep| is| from|,)"
    INTRODUCING = r"let|suppose|assume|for|if|sean?|soi(en)?t|sei(en)?"
    LAW = r"(multiplication|addition|product|chain|bayes\W?s?) (rule|theorem)|law of total \w+|schwarz|bonferroni|boole"
    OF_ANY = r"for (any |arbitrary |all |two |three )*(events|random variables)( with finite( \w+){1,2})?"
    FINITE = r"finite( \w+)?( and \w+)? (means?|variances?|moments?|entropies|alphabets)"
    NEUTRAL = (  # of events and variables
        r"suppose|assume|that|if|the|is|ha(s|ve)|with|events?|discrete|jointly distributed|respectively|"
        r"(conditionally |mutually )?independent( given)?|positive probability|sucesos|événements|ereignisse"
    )
    VALUE = r"\d\S*|zero|one|unit\w*|standard(?! dev)|fair|large|small|negligible|vanish\w+|equal\w*|same|example|case"
    PROVIDED = r"provided( that)? ␂"
    CONNECTIVE = r"then|so|thus|hence|therefore|and|while|also|moreover|shows|that|we|entonces|y|alors|donc|et|dann|und"
    CLAUSE = r"then|so|if|where|for|that|we|is|are|be|let|has|have|since|as|thus|hence|which|when|while|but"
    OF_ANOTHER = r"sum|square|m(in|ax)imum|(?<!with )mean|average|ratio|product|posterior|prior|conditional|its \w+ has"
    CIRCUMSTANCE = (
        r"(for|with|in|at|after|once|per|para|con|pour|avec|für|mit)"
        r"(?!( \w+){0,3} ␂| density| least| most| probability$"
        r"| particular| fact| terms of| closed form| the sample mean| a random\w*)"
    )
    METHOD = r"(?:^|(?<=[,;] ))(?:by|using|applying|\w+(?:at|nd|is|iz|ut|umm|olv|pass)ing) [^,;]*,"
    CONDITIONING = r"given|condition\w+|truncat\w+"
    VANISHING = r"vanish\w+|cancel\w*|factori[sz]\w+"
    NEXT_CLAUSE = (
        r"^(and|so|then|as|because|since|y|et|und|(be |are |sont )?(ind[eé]pend\w+|i\.?i\.?d)|respectively|the|its|we|"
        r"(for|where|with|on|para)( \w+)? ␂)"
    )
    UNIT = r"^[ ]?(%|percent|per|thousand|million|seconds?|minutes?|hours?|days?|weeks?|months?|years?)"
    CHANGED = (  # the law, or what is meant by equal
        r"truncat\w+|censor\w+|shifted|modified|inflated|mixture|ap+roxim\w+|asymptot\w+|instead|simulat\w+|"
        r"empirical\w*|kernel|proportional|unnormali[sz]ed|multivariate|vectors?|matri(x|ces)"
    )
    ALTERED = (
        rf"{CHANGED}|conditional\w*|given(?! by)|posterior|under|null|alternative|estimat\w+|bound\w*|large|"
        r"in the limit|limiting|limit (theorem|law|distribution)|general|chebyshev|markov|"
        r"thousands?|millions?|percent|per cent"
    )

    def search(self, words: str) -> re.Match[str] | None:
        return _compiled(self).search(words)

    def without(self, words: str) -> str:
        return _compiled(self).sub("", words)

    def is_all_of(self, words: str) -> bool:
        return all(map(self.search, re.findall(r"\w+", words)))

    def find_all(self, words: str) -> list[re.Match[str]]:
        return list(_compiled(self).finditer(words))


@cache
def _compiled(word: Word) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{word.value})(?!\w)", re.IGNORECASE)
