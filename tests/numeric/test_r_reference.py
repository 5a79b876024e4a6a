"""Every number that R records for fourteen models, to a relative 1e-9."""

import json
import math

import numpy as np
import pytest

import numeric
from crosscheck.data import read_table

MODELS = [
    "fetos",
    "alligator",
    "boston_model1",
    "boston_model2",
    "boston_model3",
    "boston_model4",
    "birthwt",
    "wls",
    "no_intercept",
    "interaction",
    "rank_deficient",
    "gls_ar1",
    "logistic",
    "poisson",
]
DESCRIPTIVE = {"kind", "data", "rows", "formula", "printed_in", "weights", "rho", "covariance", "family", "link"}
# What `glm` gives when it stops early describes R's default tolerance, not the model.
DESCRIPTIVE |= {"r_default_control"}


class Reference:
    def __init__(self, folder):
        self.folder = folder
        self.recorded = json.loads((folder / "r-reference.json").read_text())
        self.splits = json.loads((folder / "splits.json").read_text())

    def data(self, file, rows):
        columns = dict(read_table(self.folder / file))
        for name, factor in self.recorded["factors"].get(file, {}).items():
            labels = dict(zip(factor["codes"], factor["labels"], strict=True))
            columns[name] = numeric.Factor([labels[code] for code in columns[name]], factor["labels"])
        if rows == "all":
            return columns
        positions = np.array(self.splits[rows]["rows"] if isinstance(rows, str) else rows) - 1
        return {name: column[positions] for name, column in columns.items()}

    def fit(self, name, precision=None, formula=None):
        record = self.recorded["models"][name]
        data, formula = self.data(record["data"], record["rows"]), formula or record["formula"]
        if record["kind"] == "glm":
            return numeric.glm(formula, data, family=record["family"], link=record["link"])
        lags = abs(np.subtract.outer(range(record["n"]), range(record["n"])))
        covariance = record["rho"] ** lags if "rho" in record else None
        return numeric.lm(formula, data, weights=record.get("weights"), covariance=covariance, precision=precision)

    def new_data(self, record):
        wanted = record["predict"]
        return wanted.get("newdata") or self.data(record["data"], wanted["newdata_rows"])


@pytest.fixture(scope="module")
def reference(shared):
    return Reference(shared / "numeric")


def columns(rows, names):
    return {key: [getattr(row, field) for row in rows] for key, field in names.items()}


def inference(fit):
    return {"estimate": fit.coef, "std_error": fit.se, "statistic": fit.t, "p_value": fit.p, "vcov": fit.cov}


def limits(ends, prefix):
    return {f"{prefix}_low": ends[:, 0], f"{prefix}_high": ends[:, 1]}


def path(selection):
    formula = selection.model.specification.formula
    steps = columns(selection.steps, {"step": "change", "aic": "aic", "rss": "deviance", "df_residual": "df_resid"})
    return steps | {"final_terms": [formula.label(term) for term in formula.terms]}


def linear_results(reference, name, precision):
    """A function for each recorded key, as some are costly and some exist for a few models only."""
    record, fit = reference.recorded["models"][name], reference.fit(name, precision)
    response, scope = record["formula"].split("~")
    table = {
        "term": "term",
        "Df": "df",
        "Sum Sq": "sum_sq",
        "Mean Sq": "mean_sq",
        "F value": "statistic",
        "Pr(>F)": "p",
    }

    def predict():
        new = reference.new_data(record)
        at = fit.predict(new, weights=1 / np.array(new["DOF"]) if "weights" in record else 1)
        return {"fit": at.fit, "se_fit": at.se} | limits(at.confidence, "conf") | limits(at.prediction, "pred")

    def held_out():
        new = reference.data(record["data"], record["test"]["rows"])
        predicted = fit.predict(new).fit.astype(float)
        return {"fit": predicted, "rmse": numeric.rmse(new["medv"], np.exp(predicted))}

    def nested():
        row = numeric.compare(reference.fit(record["nested_f_test"]["reduced"], precision), fit)
        return {"df": row.df, "sum_sq": row.sum_sq, "f_statistic": row.statistic, "p_value": row.p}

    def from_intercept(direction):
        return path(numeric.step(reference.fit(name, precision, f"{response} ~ 1"), scope, direction=direction))

    same = ("n", "rank", "sigma", "rss", "log_lik", "aic", "bic", "log_lik_reml")
    plain = inference(fit) | limits(fit.conf_int(), "conf") | {key: getattr(fit, key) for key in same}
    plain |= {
        "df_residual": fit.df_resid,
        "terms": fit.names,
        "r_squared": fit.r2,
        "adj_r_squared": fit.adj_r2,
        "f_statistic": fit.f,
        "f_df": [fit.df_model, fit.df_resid],
        "f_p_value": fit.f_p,
        "extract_aic": fit.extract_aic(),
        "log_lik_ml": fit.log_lik,
        "residual_quantiles": np.quantile(fit.weighted_residuals.astype(float), [0, 0.25, 0.5, 0.75, 1]),
    }
    return plain | {
        "anova_type1": lambda: columns(fit.anova(), table),
        "anova_type2": lambda: columns(fit.anova(2), table),
        "vif": lambda: columns(
            fit.vif(), {"term": "term", "VIF": "gvif", "GVIF": "gvif", "Df": "df", "GVIF^(1/(2*Df))": "adjusted"}
        ),
        "robust_std_error": lambda: {kind: fit.robust(kind).se for kind in ("HC0", "HC1", "HC2", "HC3")},
        "robust_interval": lambda: inference(fit.robust()) | limits(fit.robust().conf_int(), "conf"),
        "shapiro": lambda: dict(zip(("W", "p_value"), numeric.shapiro(fit.residuals), strict=True)),
        "observations": lambda: {
            "fitted": fit.fitted,
            "residual": fit.residuals,
            "hat": fit.leverage,
            "cooks": fit.cooks_distance,
            "rstandard": fit.standardized_residuals,
            "rstudent": fit.studentized_residuals,
            "sigma_loo": fit.sigma_loo,
        },
        "predict": predict,
        "test": held_out,
        "nested_f_test": nested,
        "step_backward": lambda: path(numeric.step(fit)),
        "step_backward_bic": lambda: path(numeric.step(fit, penalty=math.log(fit.n))),
        "step_forward": lambda: from_intercept("forward"),
        "step_both_from_intercept": lambda: from_intercept("both"),
    }


def generalized_results(reference, name):
    fit = reference.fit(name)
    at = fit.predict(reference.new_data(reference.recorded["models"][name]))
    fields = {"term": "term", "Df": "df", "Deviance": "deviance", "Resid. Df": "resid_df"}
    sequential = columns(fit.anova(), fields | {"Resid. Dev": "resid_deviance", "Pr(>Chi)": "p"})
    null_row = {"term": "NULL", "Resid. Df": fit.df_null, "Resid. Dev": fit.null_deviance}
    same = ("n", "df_null", "deviance", "null_deviance", "log_lik", "aic", "bic")
    plain = inference(fit) | limits(fit.conf_int(), "wald_conf") | {key: getattr(fit, key) for key in same}
    return plain | {
        "df_residual": fit.df_resid,
        "terms": fit.names,
        "pearson_chisq": fit.pearson_chi2,
        "anova_type1": {key: [null_row.get(key, math.nan), *values] for key, values in sequential.items()},
        "anova_type2": columns(fit.anova(2), {"term": "term", "LR Chisq": "deviance", "Df": "df", "Pr(>Chisq)": "p"}),
        "predict": {"link": at.link, "se_link": at.se_link, "response": at.response},
        "observations": {
            "fitted": fit.fitted,
            "deviance_residual": fit.deviance_residuals,
            "pearson_residual": fit.pearson_residuals,
            "hat": fit.leverage,
            "cooks": fit.cooks_distance,
        },
    }


def assert_same(found, recorded, where):
    if isinstance(recorded, dict):
        found = found() if callable(found) else found
        inputs = {"newdata", "newdata_rows", "level", "rows", "definition", "reduced", "type", "quantile"}
        for key in sorted(recorded.keys() - inputs):
            assert_same(found[key], recorded[key], f"{where}.{key}")
    elif isinstance(recorded, list) and isinstance(recorded[0], str):
        assert found == recorded, where
    else:
        np.testing.assert_allclose(np.array(found, dtype=float), np.array(recorded, dtype=float), 1e-9, err_msg=where)


def test_every_recorded_model_is_listed(reference):
    assert list(reference.recorded["models"]) == MODELS


@pytest.mark.parametrize(
    ("name", "precision"),
    [(name, None) for name in MODELS]
    + [(name, precision) for name in ("wls", "no_intercept", "birthwt", "gls_ar1") for precision in ("exact", 20)]
    + [("rank_deficient", "exact")],
)
def test_agrees_with_r(reference, name, precision):
    record = reference.recorded["models"][name]
    generalized = record["kind"] == "glm"
    found = generalized_results(reference, name) if generalized else linear_results(reference, name, precision)
    assert_same(found, {key: value for key, value in record.items() if key not in DESCRIPTIVE}, name)
