from linkgraph.rules.rule import Finding, Rule
from vault.cli.output.finding_formats import as_github_log, as_sarif


def finding(severity="error", line=1, message="is wrong"):
    return Finding("rule", severity, "a.md", line, 2, message, "mend it", "")


def test_annotation_names_its_place_in_the_text_that_the_log_shows():
    [line] = as_github_log([finding(line=7)], "wiki/")
    assert line == "::error file=wiki/a.md,line=7,col=2,title=rule::wiki/a.md:7:2: is wrong [rule]%0Afix: mend it"


def test_findings_past_githubs_ten_of_a_level_are_plain_lines_that_hold_no_command():
    errors = [finding(line=number, message="##[group]") for number in range(1, 12)]
    lines = list(as_github_log([*errors, finding("warning")], ""))
    assert [line.split()[0] for line in lines] == [*["::error"] * 10, "error:", "::warning"]
    assert lines[10] == "error: a.md:11:2: ## [group] [rule]; fix: mend it"


def test_braces_and_brackets_stay_text_in_sarif():
    rule = Rule("rule", "Finds {a,b}.\n\nMore.", lambda scope: (), "error", "error")
    [run] = as_sarif([finding(message="[[{0}]]")], [rule], "")["runs"]
    assert run["results"][0]["message"]["text"] == r"\[\[{{0}}\]\]. Fix: mend it"
    assert run["tool"]["driver"]["rules"][0]["shortDescription"]["text"] == "Finds {{a,b}}."
