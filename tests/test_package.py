import runpy
from pathlib import Path

DOCS = Path(__file__).parent.parent / "docs"


def test_the_api_reference_is_current():
    reference = runpy.run_path(str(DOCS / "reference.py"))["reference"]
    assert (DOCS / "api.md").read_text(encoding="utf-8") == reference(), "run `make reference`"
