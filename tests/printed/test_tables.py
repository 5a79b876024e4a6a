import pytest
from printed.support import alarms, having, mended, verdicts

ANOVA = [["1", "9.248", "9.248", "43.49", "0.0002"], ["8", "1.701", "0.2126", "", ""], ["9", "10.949", "", "", ""]]
LANGUAGES = [
    ("Source|df|Sum of Squares|Mean Square|F|p-value", "Regression|Residual Error|Total", "."),
    ("Fuente|gl|Suma de cuadrados (SC)|Cuadrado medio|F|Valor p", "Regresión|Residuales|Total", ","),
    ("Fonte|GL|SQ|QM|F|valor-p", "Regressão|Resíduo|Total", ","),
    ("Source|ddl|Somme des carrés|Carré moyen|F|p", "Modèle|Erreur|Total", ","),
    ("Quelle|Freiheitsgrade|Quadratsumme|Mittleres Quadrat|F-Wert|p-Wert", "Modell|Fehler|Gesamt", ","),
]


def markdown(rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def tabs(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def tabular(rows):
    body = "".join(" & ".join(f"${cell}$" if cell[:1].isdigit() else cell for cell in row) + " \\\\\n" for row in rows)
    return "\\begin{tabular}{lrrrrr}\n\\hline\n" + body + "\\end{tabular}\n"


def table(*rows):
    return markdown([row.split("|") for row in rows])


@pytest.mark.parametrize(("layout", "name"), [(markdown, "a.md"), (tabs, "a.txt"), (tabular, "a.tex")])
@pytest.mark.parametrize(("header", "labels", "mark"), LANGUAGES)
def test_an_analysis_of_variance_in_any_layout_and_language(layout, name, header, labels, mark):
    rows = [
        [label, *(cell.replace(".", mark) for cell in row)] for label, row in zip(labels.split("|"), ANOVA, strict=True)
    ]
    text = layout([header.split("|"), *rows])
    assert verdicts(text, name=name) == ["confirmed"] * 10
    wrong = text.replace(f"1{mark}701", f"1{mark}071")
    assert having("refuted", wrong, name=name) == [f"1{mark}071"]
    assert mended(wrong, name=name) == text


def test_the_total_degrees_of_freedom_are_blamed():
    text = table("Source|df|SS|MS|F", "Model|1|9.248|9.248|43.49", "Error|8|1.701|0.2126|", "Total|10|10.949||")
    assert having("refuted", text) == ["10"]


def test_a_coefficient_table():
    text = table("Term|Estimate|SE|t|p", "Constant|2.550|0.342|7.46|<0.001", "x|0.680|0.103|9.60|<0.001")
    assert having("refuted", text) == ["9.60"]
    assert alarms(mended(text)) == []


def test_thousands_separators():
    text = table("Source|df|SS|MS|F", "Model|2|12,400|6,200|12.4", "Error|20|10,000|500|", "Total|22|22,400||")
    assert set(verdicts(text)) == {"confirmed"}


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param(
            ("Term|Estimate|SE|t|p", "a|2.0|1.0|2.00|0.028", "b|1.0|1.0|1.00|0.163", "c|9.0|1.0|9.0|0.000"),
            id="one-sided",
        ),
        pytest.param(("Term|Estimate|SE|z|p", "a|2.00|1.00|2.00|0.137", "b|9.00|1.00|9.00|<0.001"), id="adjusted p"),
        pytest.param(("Term|Estimate|SE|z", "a|2.718|0.500|2.00", "b|1.649|0.250|2.00"), id="odds ratios"),
        pytest.param(("Term|Estimate|SE|t", "a|-2.00|1.00|2.00", "b|3.00|1.00|3.00"), id="absolute t"),
        pytest.param(("Term|Estimate|SE|t", "slope|1.20|0.10|2.00"), id="another null"),
        pytest.param(
            (
                "Source|df|SS|MS|F|p",
                "A|2|60|30|3.00|0.125",
                "B|3|90|30|3.00|0.117",
                "A:B|6|60|10|5.00|0.002",
                "Error|24|48|2||",
            ),
            id="random effects",
        ),
        pytest.param(
            ("Source|df|SS|MS|F", "A|1|10|10|5", "B|1|20|20|10", "Error|10|20|2|", "Total|12|57||"), id="type III"
        ),
        pytest.param(
            (
                "Source|df|SS|MS|F",
                "Regression|2|30|15|7.5",
                "x1|1|10|10|5",
                "x2|1|20|20|10",
                "Error|10|20|2|",
                "Total|12|50||",
            ),
            id="nested rows",
        ),
        pytest.param(
            ("Source|df|SS|MS|F", "Model|1|30|30|15", "Error|10|20|2|", "Total|12|950||"), id="uncorrected total"
        ),
        pytest.param(
            (
                "Source|df|SS|MS|F",
                "Model|1|30|30|15",
                "Error|10|20|2|",
                "Lack of fit|3|12|4|3.5",
                "Pure error|7|8|1.143|",
                "Total|11|50||",
            ),
            id="lack of fit",
        ),
    ],
)
def test_other_conventions_raise_no_alarm(rows):
    assert alarms(table(*rows)) == []


def test_a_table_printed_by_another_program():
    rows = (
        "Source          DF     SS     MS      F      P",
        "Regression       1  30.00  30.00  15.00  0.003",
        "Residual Error  10  20.00   2.00",
        "  Lack of Fit    3  12.00   4.00   3.50  0.078",
    )
    assert verdicts("```text\n" + "\n".join(rows) + "\n```\n") == ["confirmed"] * 11
