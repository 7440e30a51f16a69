import pytest
from markdown_it import MarkdownIt

from synet.core.errors import InputError
from synet.shipping.gates import Finding, check_gate, write_baseline


def finding(*terms, severity="error", line=1, kind="antonyms"):
    return Finding(kind, severity, terms, (line,), " and ".join(terms))


def test_a_known_finding_stays_known_when_it_moves_or_shrinks(tmp_path):
    known = [finding("hot", "cold", "cool"), finding("up", "down", severity="note"), finding("in", "out")]
    write_baseline(known, tmp_path / "known")
    same = [finding("cold", "hot", line=9), finding("up", "down", severity="note", line=2)]
    verdict = check_gate(same, baseline=tmp_path / "known", fail_on="note")
    assert (verdict.new, verdict.known, verdict.gone, verdict.failed) == ([], 2, 1, False)
    for other in (finding("hot", "out"), finding("up", "down"), finding("in", "out", kind="floods"), finding()):
        verdict = check_gate([*same, other], baseline=tmp_path / "known")
        assert (verdict.new, verdict.failed) == ([other], True)


@pytest.mark.parametrize(("fail_on", "failed"), [("error", False), ("warning", True), ("note", True), ("never", False)])
def test_the_severity_that_fails_is_chosen(fail_on, failed):
    assert check_gate([finding("a", severity="warning")], fail_on=fail_on).failed == failed


def test_a_baseline_is_stable_and_replaces_only_a_baseline(tmp_path):
    write_baseline([finding("b", "a"), finding("c")], tmp_path / "known")
    before = (tmp_path / "known").read_text()
    write_baseline([finding("c", line=7), finding("a", "b")], tmp_path / "known")
    assert (tmp_path / "known").read_text() == before
    (tmp_path / "synonyms.txt").write_text("sofa, couch\n")
    with pytest.raises(InputError, match="did not write"):
        write_baseline([], tmp_path / "synonyms.txt")
    with pytest.raises(InputError, match="line 1: this is not a known finding"):
        check_gate([], baseline=tmp_path / "synonyms.txt")


def test_terms_stay_text_in_a_summary_of_bounded_size():
    terms = ("a|b", "<img src=x>", "*c*", "[d](e)", "`f`", "g\\", "&amp;", "@team\n# h")
    page = MarkdownIt().enable("table").parse(check_gate([finding(*terms)]).markdown("Audit"))
    cell = [token for token in page if token.type == "inline"][-1]
    assert [child.type for child in cell.children] == ["text"]
    assert cell.children[0].content == " and ".join(terms).replace("\n", " ").replace("@", "@\u2060")
    long = check_gate([finding("*" * 900)] * 900).markdown("Audit")
    assert len(long) < 65_536 and long.endswith("And 800 more.\n")
