import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synet.corpus import build_corpus
from synet.encoder import default_encoder
from synet.sources.definitions import find_definitions
from synet.sources.definitions.scanning import find_patterns

# A text, its first term and the other names that it gives. All of one table are mined as one corpus.
ENGLISH = [
    ("The cougar, also known as the puma or mountain lion, is a large cat.", "cougar", "puma|mountain lion"),
    ("Tinnitus (also called ringing ear) is a sound that only one person hears.", "Tinnitus", "ringing ear"),
    ("The Bank of Orlow, formerly known as the Orlow Loan Company, is a bank.", "Bank of Orlow", "Orlow Loan Company"),
    ("The kneecap, or patella, is a flat bone.", "kneecap", "patella"),
    ('A screwdriver bit, also called a "driver tip", is a small tool.', "screwdriver bit", "driver tip"),
    ("A dugout canoe, logboat, or pirogue is a boat cut from one trunk.", "dugout canoe", "logboat|pirogue"),
    ('The sand lizard ("Lacerta agilis") is a reptile of heaths.', "sand lizard", "Lacerta agilis"),
    ("This pushchair, also known as a stroller, folds flat.", "pushchair", "stroller"),
    ("These sneakers, also called trainers, are washable.", "sneaker", "trainer"),
    ("A tumble dryer, also known as a clothes dryer, saves time.", "tumble dryer", "clothes dryer"),
    ("Tools\nspanner (synonyms: wrench, shifter)", "spanner", "wrench|shifter"),
    ("Herbs\ncoriander: A leafy herb. Also called cilantro.", "coriander", "cilantro"),
    (
        "Ada Quillfeather\nAda Miriam Quillfeather (born 1901) was a poet.",
        "Ada Quillfeather",
        "Ada Miriam Quillfeather",
    ),
]
ABBREVIATIONS = [
    ("Every change first goes to the write-ahead log (WAL) on disk.", "write-ahead log", "WAL"),
    ("Queries go through the ORM (object-relational mapper) only.", "ORM", "object-relational mapper"),
    ("Most boards hold several integrated circuits (ICs).", "integrated circuit", "IC"),
    ("We offer maintenance, repair, and overhaul (MRO) on site.", "maintenance, repair, and overhaul", "MRO"),
    ("Files move by peer-to-peer (P2P) transfer.", "peer-to-peer", "P2P"),
    ("It has four-wheel drive (4WD) as standard.", "four-wheel drive", "4WD"),
    ("Ask the Amazon Elastic Compute Cloud (Amazon EC2) team.", "Amazon Elastic Compute Cloud", "Amazon EC2"),
    ('Each side signs the Statement of Work (the "SOW") first.', "Statement of Work", "SOW"),
    ('We wrote to the River Pilots Guild (hereinafter referred to as "RPG").', "River Pilots Guild", "RPG"),
    ("Call the night ferry desk [NFD] after ten.", "night ferry desk", "NFD"),
    ("Call the lost luggage office {LLO} before ten.", "lost luggage office", "LLO"),
    ("The mountain rescue team -- MRT -- was out all night.", "mountain rescue team", "MRT"),
    ("We fitted a hidden Markov model [7] (HMM) to it.", "hidden Markov model", "HMM"),
    ("We keep to the Civil Aviation Authority’s (CAA’s) rules.", "Civil Aviation Authority", "CAA"),
    ("It crosses the gut wall (small intestine, SI) slowly.", "small intestine", "SI"),
    ("Risk rose (incidence rate ratio [IRR], 1.8).", "incidence rate ratio", "IRR"),
    ("The shells held 2,4,6-trinitrotoluene (TNT) once.", "2,4,6-trinitrotoluene", "TNT"),
    ("We added N,N-dimethylformamide (DMF) slowly.", "N,N-dimethylformamide", "DMF"),
    ("It holds 3,3',5,5'-tetramethylbenzidine (TMB) too.", "3,3',5,5'-tetramethylbenzidine", "TMB"),
    ("The enzyme poly(ADP-ribose) polymerase (PARP) mends breaks.", "poly(ADP-ribose) polymerase", "PARP"),
    ("It raises interleukin-6 (IL-6) within hours.", "interleukin-6", "IL-6"),
    ("We measured the receptor for estrogen (ER) in each.", "receptor for estrogen", "ER"),
    ("We teach dialectical behaviour therapy, or DBT, to groups.", "dialectical behaviour therapy", "DBT"),
    ("Abbreviations: ESR, erythrocyte sedimentation rate; n, number.", "ESR", "erythrocyte sedimentation rate"),
    ("The coast guard station (CGS for short) is shut.", "coast guard station", "CGS"),
    ('The Eastern Rail Board ("ERB" or the "Board") sets fares.', "Eastern Rail Board", "ERB"),
    ("We ran a factor analysis of mixed data (Pages 2004; FAMD) first.", "factor analysis of mixed data", "FAMD"),
    ("We care about accessibility (a11y) a lot.", "accessibility", "a11y"),
    ("SLA: service level agreement", "SLA", "service level agreement"),
    ("Terms\ntotal cost of ownership: TCO", "total cost of ownership", "TCO"),
]
OTHER_LANGUAGES = [
    ("红薯，又称地瓜、番薯，是一种常见的作物。", "红薯", "地瓜|番薯"),
    ("腳踏車\n一種兩輪的車。\n也稱為「單車」、「自行車」。", "腳踏車", "單車|自行車"),
    ("鳳梨：一種熱帶水果。也稱為「黃梨」。", "鳳梨", "黃梨"),
    ("花生是一种油料作物，别名长生果。", "花生", "长生果"),
    ("环境影响评价（简称环评）是建设项目的第一步。", "环境影响评价", "环评"),
    ("记者从苏州青禾生物科技有限公司（以下简称“青禾生物”）获悉此事。", "苏州青禾生物科技有限公司", "青禾生物"),
    ("据国际货币基金组织（IMF）估计，增长将放缓。", "国际货币基金组织", "IMF"),
    ("該隊教練馬丁·霍爾特（Martin Holt）表示滿意。", "馬丁·霍爾特", "Martin Holt"),
    ("Die Möhre, auch Karotte oder Mohrrübe genannt, ist ein Gemüse.", "Möhre", "Karotte|Mohrrübe"),
    (
        "Der Schraubendreher wird auch als Schraubenzieher bezeichnet und ist ein Werkzeug.",
        "Schraubendreher",
        "Schraubenzieher",
    ),
    ("Die Straßenverkehrsordnung, kurz StVO, ist eine Verordnung des Bundes.", "Straßenverkehrsordnung", "StVO"),
    ("Er war der Leiter des Technischen Hilfswerks (THW) in der Stadt.", "Technische Hilfswerk", "THW"),
    ("La pomme de terre, aussi appelée patate, est un légume que nous aimons.", "pomme de terre", "patate"),
    ("Nous gérons l’interface homme-machine (IHM) dans tous les cas.", "interface homme-machine", "IHM"),
    ("El cacahuete, también conocido como maní, es una legumbre de la familia.", "cacahuete", "maní"),
    (
        "Se paga el impuesto sobre el valor añadido (IVA) en todas las compras.",
        "impuesto sobre el valor añadido",
        "IVA",
    ),
]
NO_NAMES = [
    "Pass a file name, or a list of strings, to the reader.",
    "The price may increase (or decrease) next year.",
    "Users can upload (or download) a file at any time.",
    "This process is also known as annealing.",
    "This method, also called sampling, is quick.",
    "The function is called twice.",
    "Her father, also called William, was a farmer.",
    "The Pixel 7 (or Pixel 8) is a phone.",
    "They moved to Lyon (France) in spring.",
    "A Parser object or subclass object is a reader. A Writer object or subclass object is a printer.",
    "ACME has its own payroll system (ACMEPS).",
    'Orlow Freight Limited (the "Company") ships the goods to Jane Doe ("Buyer").',
    "宏远机械股份有限公司（以下简称“公司”）今天发布了《关于调整价格的通知》（以下简称《通知》）。",
    "他的成绩被人称赞了很久。",
    "原标题：该校的一名学生称，北京大学名列第一。",
    "Die Orlow Spedition GmbH (nachfolgend „Verkäufer“ genannt) liefert die Ware.",
    "Wir verkaufen Uhren und Brillen, aber auch Schmuck und andere Dinge.",
    "Choisissez « Annuler » ou « Refaire » dans le menu de la fenêtre.",
]


@pytest.fixture(scope="module")
def encoder():
    return default_encoder("en")


@pytest.fixture(scope="module")
def mine(tmp_path_factory, encoder):
    return lambda *texts: find_definitions(build_corpus(list(texts), tmp_path_factory.mktemp("corpus")), encoder)


def accepted(pairs):
    return {(pair.left.lower(), pair.right.lower()) for pair in pairs if pair.status == "accepted"}


@pytest.mark.parametrize("table", [ENGLISH, ABBREVIATIONS, OTHER_LANGUAGES], ids=["cues", "short forms", "mixed"])
def test_every_definition_is_accepted_with_a_readers_boundaries(table, mine):
    wanted = {(head.lower(), alias) for _, head, aliases in table for alias in aliases.lower().split("|")}
    assert accepted(mine(*(text for text, _, _ in table))) == wanted


def test_descriptions_alternatives_and_local_labels_are_no_names(mine):
    assert accepted(mine(*NO_NAMES)) == set()


def test_a_coordinated_name_is_not_cut_in_two(mine):
    pairs = mine("Game councils, also known as fish and game councils, are bodies that issue licences.")
    assert [pair.right for pair in pairs] == ["fish and game council"]


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("Our anorak (parka) is warm.", ("anorak", "parka")),
        ("A telly (television) for the kitchen.", ("telly", "television")),
        ("Sofa/couch, three seats.", ("sofa", "couch")),
        ("The soil lacks boron (B) here.", ("boron", "b")),
    ],
)
def test_weak_signs_reach_the_curator(text, pair, mine):
    assert [(one.left.lower(), one.right.lower()) for one in mine(text)] == [pair]


def test_the_same_name_in_another_language_is_a_translation(mine):
    pairs = mine(
        'The Orlow Canal (German: "Orlower Schifffahrtskanal") is a waterway in the north of the country.',
        "Der Mauszeiger (englisch „pointer“) ist ein Symbol auf dem Bildschirm.",
        "該隊教練馬丁·霍爾特（Martin Holt）表示滿意。",
        "据国际货币基金组织（IMF）估计，增长将放缓。",
    )
    kinds = {pair.right: pair.kind for pair in pairs}
    assert kinds == dict.fromkeys(["Orlower Schifffahrtskanal", "pointer", "Martin Holt"], "translation") | {
        "IMF": "abbreviation"
    }


def test_in_an_unknown_language_abbreviations_are_only_suggested(tmp_path):
    corpus = build_corpus(["Si paga sempre l'imposta sul valore aggiunto (IVA) in Italia."], tmp_path, language="it")
    (pair,) = find_definitions(corpus, None)
    assert (pair.left, pair.right, pair.status) == ("imposta sul valore aggiunto", "IVA", "suggested")


PIECES = ["Foo", "bar", "FB", "of", "the", "or", "is", "a", "It", "also known as", "formerly", "Latin:", "F2", "--"]
PIECES += ["auch", "genannt", "des", "l’", "aussi appelé", "«", "»", "„", "“", *"()[]{},;.:/=-\"'"]
PIECES += ["芙蓉", "又称", "也稱為", "的別名", "以下简称", "·", *"「」（），。、：\n"]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=14), min_size=20, max_size=60),
    st.sampled_from(["", " "]),
    st.sampled_from(["en", "de", "fr", "zh"]),
)
def test_offsets_always_point_at_the_terms(tmp_path_factory, texts, space, language):
    documents = iter(["start", *map(space.join, texts)])
    finds = find_patterns(build_corpus(documents, tmp_path_factory.mktemp("corpus"), language=language))
    for find in finds.iter_rows(named=True):
        for side in ("head", "alias"):
            assert find["text"][find[f"{side}_start"] : find[f"{side}_end"]] == find[side]


def test_a_minor_sense_of_a_common_short_form_is_only_suggested(mine):
    definition = "The school teaches management science (MS) in its second year."
    others = [f"Patient {number} has lived with MS for years." for number in range(30)]
    for documents, status in (([definition], "accepted"), ([definition, *others], "suggested")):
        (pair,) = mine(*documents)
        assert (pair.left, pair.right, pair.status) == ("management science", "MS", status)


def test_the_forms_of_a_phrase_are_one_term(mine):
    forms = ["a solid-state drive (SSD)", "our Solid State Drives (SSD)", "any solid-state drive (SSD)"]
    assert accepted(mine(" ".join(f"Keep it on {form}." for form in forms))) == {("solid-state drive", "ssd")}
