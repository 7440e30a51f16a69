import gc

import docx

from synet.core.memory import collecting_seldom
from synet.corpus import build_corpus


def test_word_files_that_were_read_are_freed_during_a_long_job(tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(80):
        document = docx.Document()
        document.add_paragraph(f"The pump has the number {number}.")
        document.save(tmp_path / "in" / f"{number}.docx")
    gc.collect()
    with collecting_seldom(20_000_000):
        corpus = build_corpus(tmp_path / "in", tmp_path / "corpus", language="en")
        held = sum(type(one) is docx.package.Package for one in gc.get_objects())
    assert len(corpus.documents) == 80
    assert held < 40
