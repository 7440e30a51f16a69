"""The batched, masked model against the paper's equations, written out for one triple at a time."""

from dataclasses import replace

import pytest

torch = pytest.importorskip("torch", reason="SYNET needs the extra 'torch'")

from synet.records import Support, Triple  # noqa: E402
from synet.verifier.synet import Settings  # noqa: E402
from synet.verifier.synet.bilstm import BiLstmEncoder  # noqa: E402
from synet.verifier.synet.examples import Examples  # noqa: E402
from synet.verifier.synet.model import Synet  # noqa: E402
from synet.verifier.synet.transformer import TransformerEncoder  # noqa: E402

SMALL = Settings(width=6, hidden_width=8, position_width=2)
SWITCHES = [
    {},
    {"join": "product"},
    {"join": "concatenation"},
    {"auxiliary": "none"},
    {"auxiliary": "negatives"},
    {"bags": "term"},
    {"perspectives": ("m2m",)},
    {"perspectives": ("b2b",), "bags": "term"},
    {"perspectives": ("m2b",), "join": "concatenation"},
]


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture(scope="module")
def triples(make_triples):
    return make_triples(6)


def build(triples, **switches):
    torch.manual_seed(1)
    settings = replace(SMALL, **switches)
    supports = [one for triple in triples for one in triple.left_support + triple.right_support]
    bilstm = settings.encoder == "bilstm"
    encoder = BiLstmEncoder.from_supports(settings, supports) if bilstm else TransformerEncoder.load(settings)
    model = Synet(settings, encoder).eval()
    for name, weight in model.named_parameters():
        if not name.startswith("encoder"):
            weight.normal_(std=0.6)  # no gate at a half, and no matrix that is already symmetric
    return model


def batch(model, triples, decoys=False):
    examples = Examples.from_triples(triples, model.encoder.prepare, bag_size=model.settings.bag_size, decoys=decoys)
    return examples.batch(torch.arange(len(triples)), torch.device("cpu"))


def word_index(support, span):
    return support.text[: span[0]].count(" ")


def plain_bilstm(encoder, support):
    """Section 3.1.1: h_s, and h_t at each one-word mention."""
    term, bridge = word_index(support, support.first), word_index(support, support.second)
    first, second = (table.weight for table in encoder.positions)
    centre = len(first) // 2
    inputs = torch.stack(
        [
            torch.cat([encoder.words.weight[encoder.rows[word]], first[centre + t - term], second[centre + t - bridge]])
            for t, word in enumerate(support.text.split())
        ]
    )
    forwards, backwards = encoder.forwards(inputs)[0], encoder.backwards(inputs.flip(0))[0].flip(0)
    states = torch.cat([forwards, backwards], 1)
    return torch.cat([forwards[-1], backwards[0]]), states[term], states[bridge]


def plain_bag(model, bag):
    """Sections 3.1 to 3.3: the weights α, V_S, V_m, and the bag of mention vectors."""
    sentences, terms, bridges = [], [], []
    for support in bag:
        whole, term, bridge = plain_bilstm(model.encoder, support)
        terms.append(torch.tanh(model.mention.weight @ term + model.mention.bias))
        bridges.append(torch.tanh(model.mention.weight @ bridge + model.mention.bias))
        sentence = torch.tanh(model.sentence.weight @ whole + model.sentence.bias)
        sentences.append(torch.cat([sentence, terms[-1], bridges[-1]]))
    scores = [
        torch.tensor(1.0) if model.settings.auxiliary == "none" else (s @ model.relation).exp() for s in sentences
    ]
    alpha = [score / sum(scores) for score in scores]
    summary, term, bridge = (sum(a * v for a, v in zip(alpha, vs, strict=True)) for vs in (sentences, terms, bridges))
    gate = torch.sigmoid(model.gate)
    mentions = torch.stack(bridges if model.settings.bags == "bridge" else terms)
    return torch.stack(alpha), summary, gate * bridge + (1 - gate) * term, mentions


def plain_b2b(weight, left, right):
    similarity = left @ ((weight + weight.T) / 2) @ right.T
    return [similarity.mean(1).softmax(0) @ left, similarity.mean(0).softmax(0) @ right]


def plain_m2b(cell, mention, bag):
    state, memory = torch.zeros_like(mention), torch.zeros(2 * len(mention))
    for vector in bag:
        output, memory = cell(vector, (torch.cat([state, mention]), memory))
        state = output[: len(mention)] + vector
    return state


def plain_logits(model, triple):
    """Section 3.4."""
    (*_, left, left_bag), (*_, right, right_bag) = (
        plain_bag(model, bag) for bag in (triple.left_support, triple.right_support)
    )
    matching, perspectives = model.matching, model.settings.perspectives
    matches = [[left * right]] if "m2m" in perspectives else []
    if "b2b" in perspectives:
        matches.append(plain_b2b(matching.b2b.weight, left_bag, right_bag))
    if "m2b" in perspectives:
        matches.append([plain_m2b(matching.m2b.cell, right, left_bag), plain_m2b(matching.m2b.cell, left, right_bag)])
    if model.settings.join == "product":
        return matching.output(torch.stack([vector for match in matches for vector in match]).prod(0))
    if model.settings.join == "pairwise":
        return matching.output(torch.cat([torch.stack(match).prod(0) for match in matches]))
    orders = [torch.cat([vector for match in matches for vector in match[::step]]) for step in (1, -1)]
    return (matching.output(orders[0]) + matching.output(orders[1])) / 2


@pytest.mark.parametrize("switches", SWITCHES, ids=str)
def test_a_batch_follows_the_equations(triples, switches):
    model = build(triples, **switches)
    reading = model.read(batch(model, triples))
    losses = []
    for index, triple in enumerate(triples):
        logits = plain_logits(model, triple)
        torch.testing.assert_close(reading.logits[index], logits)
        losses.append(-logits.log_softmax(0)[triple.label])
        for side, bag in enumerate((triple.left_support, triple.right_support)):
            alpha, summary, *_ = plain_bag(model, bag)
            torch.testing.assert_close(reading.attention[index, side, : len(bag)], alpha)
            assert not reading.attention[index, side, len(bag) :].any()
            if model.settings.auxiliary != "none":
                losses.append(-model.auxiliary(summary).log_softmax(0)[1])
    torch.testing.assert_close(model.loss(batch(model, triples)), sum(losses) / len(triples))


def test_decoy_bags_are_the_auxiliary_tasks_negatives():
    real = Support("namea or nameb sings", (0, 5), (9, 14))
    bare = Support("namec or nameb", (0, 5), (9, 14))  # no other word is long enough for a decoy
    triples = [Triple("namea", "nameb", "namec", (real,), (bare,), 1)]
    model = build(triples, auxiliary="negatives")
    summary = plain_bag(model, [replace(real, first=(15, 20))])[1]
    added = model.loss(batch(model, triples, decoys=True)) - model.loss(batch(model, triples))
    torch.testing.assert_close(added, -model.auxiliary(summary).log_softmax(0)[0])


@pytest.mark.parametrize("frozen", [False, True])
def test_bert_reads_both_mentions_between_marks(tiny_bert, frozen):
    encoder = TransformerEncoder.load(Settings(encoder=tiny_bert, frozen=frozen)).eval()
    mark = "*" if frozen else "[unused1]"
    tokens = ["[CLS]", "the", mark, "name", "##b", mark, "or", mark, "name", "##a", mark, "sings", "[SEP]"]
    states = encoder.network(torch.tensor([encoder.tokenizer.convert_tokens_to_ids(tokens)])).last_hidden_state[0]
    support = Support("the nameb or namea sings", (13, 18), (4, 9))
    found = encoder(encoder.prepare([support, replace(support, first=support.second, second=support.first)]))
    expected = torch.stack([states[0], states[8:10].mean(0), states[3:5].mean(0)])
    torch.testing.assert_close(found, torch.stack([expected, expected[[0, 2, 1]]]), atol=2e-3, rtol=0)


@pytest.mark.parametrize("kind", ["bilstm", "fine-tuned", "frozen"])
def test_padding_changes_nothing(triples, tiny_bert, kind):
    model = build(triples, encoder=kind if kind == "bilstm" else tiny_bert, frozen=kind == "frozen")
    alone = torch.cat([model(batch(model, [triple])) for triple in triples])
    torch.testing.assert_close(model(batch(model, triples)), alone, atol=5e-3 if kind == "frozen" else 1e-5, rtol=0)


@pytest.mark.parametrize("switches", SWITCHES, ids=str)
def test_swapping_left_and_right_changes_nothing(triples, switches):
    model = build(triples, **switches)
    swapped = [Triple(t.right, t.bridge, t.left, t.right_support, t.left_support) for t in triples]
    torch.testing.assert_close(model(batch(model, swapped)), model(batch(model, triples)))


@pytest.mark.parametrize("kind", ["bilstm", "bert"])
def test_mentions_far_into_a_long_sentence_are_read(triples, tiny_bert, kind):
    model = build(triples, encoder="bilstm" if kind == "bilstm" else tiny_bert, window=3)

    def encode(repeats):
        text = "and " * repeats + "namea " + "or " * repeats + "nameb" + " the" * repeats
        spans = ((text.index(name), text.index(name) + 5) for name in ("namea", "nameb"))
        return model.encoder(model.encoder.prepare([Support(text, *spans)]))

    torch.testing.assert_close(encode(900), encode(6))
    assert not torch.allclose(encode(900), encode(2))


def test_a_chinese_mention_is_cut_out_of_a_longer_word():
    support = Support("木芙蓉也稱為木蓮。", (1, 3), (6, 8))
    encoder = BiLstmEncoder.from_supports(SMALL, [support])
    prepared = encoder.prepare([support])
    words = {row: word for word, row in encoder.rows.items()}
    tokens = [words[row] for row in prepared["ids"][0].tolist()]
    assert ["".join(tokens[start:end]) for start, end in prepared["spans"][0].tolist()] == ["芙蓉", "木莲"]
