"""What statsmodels really prints, for data in the text and for data that the text hides."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from printed.support import alarms, having, verdicts


def page(seed, call, hidden=False):
    rng = np.random.default_rng(seed)
    x, z = rng.normal(5, 2, 24).round(2), rng.uniform(1, 9, 24).round(1)
    y = (10.0 ** (seed % 5 - 2) * (1 + x * (seed % 3) + rng.normal(size=24))).round(5)
    columns = {"x": x.tolist(), "z": z.tolist(), "y": y.tolist(), "g": list("abc") * 8}
    df = pd.DataFrame(columns).iloc[int(hidden) :]
    output = eval(call, {"df": df, "sm": sm, "smf": smf})  # the test's own code
    return f"```python\ndf = pd.DataFrame({columns})\nprint({call})\n```\n\n```text\n{output}\n```\n"


PLAIN = [
    "smf.ols('y ~ x + z', data=df).fit().summary()",
    "smf.ols('y ~ x - 1', df).fit().summary(alpha=0.1)",
    "smf.ols('y ~ x + g', df).fit().summary()",
    "sm.OLS(df['y'], sm.add_constant(df[['x', 'z']])).fit().summary()",
    "sm.stats.anova_lm(smf.ols('y ~ x + z', df).fit())",
    "sm.stats.anova_lm(smf.ols('y ~ x + C(g)', df).fit(), typ=2)",
]
OTHER = [
    "smf.ols('y ~ x', df).fit(cov_type='HC3').summary()",
    "smf.ols('y ~ x', df).fit().get_robustcov_results('HC1').summary()",
    "smf.ols('y ~ x', df).fit(cov_type='cluster', cov_kwds={'groups': df.index % 4}, use_t=True).summary()",
    "smf.ols('y ~ x', df).fit().summary2()",
    "smf.ols('y ~ 1', df).fit().summary()",
    "smf.wls('y ~ x', df, weights=1 / df.z).fit().summary()",
    "smf.glm('z ~ x', df, family=sm.families.Poisson()).fit().summary()",
    "smf.quantreg('y ~ x', df).fit().summary()",
    "smf.rlm('y ~ x', df).fit().summary()",
]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("call", PLAIN)
def test_every_number_is_confirmed(call, seed):
    text = page(seed, call)
    assert set(verdicts(text)) == {"confirmed"}
    assert len(verdicts(text)) >= (10 if "anova" in call else 22)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("call", PLAIN + OTHER)
def test_other_methods_and_hidden_changes_raise_no_alarm(call, seed):
    assert alarms(page(seed, call)) == alarms(page(seed, call, hidden=True)) == []


@pytest.mark.parametrize("label", ["Omnibus:", "Durbin-Watson:", "(JB):", "Skew:", "Kurtosis:", "Cond. No.", "AIC:"])
def test_a_wrong_diagnostic_is_refuted(label):
    text = page(1, PLAIN[0])
    digit = re.search(re.escape(label) + r"\s+-?(\d)", text)
    wrong = text[: digit.start(1)] + str((int(digit[1]) + 3) % 10) + text[digit.end(1) :]
    assert having("refuted", wrong) == [re.match(r"\S+", wrong[digit.end(1) - 1 - ("-" in digit[0][-2:]) :])[0]]
