import random

import pytest

from synet.records import Support, Triple

TOPICS = {
    "bird": ["feathers", "wings", "nest", "sings", "beak", "flies"],
    "plant": ["petals", "roots", "garden", "blooms", "leaves", "grows"],
}
FILLERS = ["the", "also", "called", "or", "with", "often", "and"]
NAMES = [f"name{letter}" for letter in "abc"]


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Tensors this small gain nothing from threads, and on a busy machine they wait for each other."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SYNET_THREADS", "1")
        patch.setenv("OMP_NUM_THREADS", "1")
        yield


def sentence(generator, term, bridge, topic):
    words = generator.choices(TOPICS[topic], k=4) + generator.choices(FILLERS, k=generator.randrange(3))
    words += [term, bridge]
    generator.shuffle(words)
    text = " ".join(words)
    return Support(text, *((text.index(name), text.index(name) + len(name)) for name in (term, bridge)))


@pytest.fixture(scope="session")
def make_triples():
    """Triples that are synonyms exactly when their two bags are about the same topic."""

    def make(count, seed=0):
        generator = random.Random(seed)
        triples = []
        for index in range(count):
            left, bridge, right = generator.sample(NAMES, 3)
            first, second = generator.sample(list(TOPICS), 2)
            bags = [
                tuple(sentence(generator, term, bridge, topic) for _ in range(generator.randint(1, 4)))
                for term, topic in ((left, first), (right, first if index % 2 else second))
            ]
            triples.append(Triple(left, bridge, right, *bags, index % 2))
        return triples

    return make


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a real but untrained BERT, small enough to fine-tune in a test."""
    transformers = pytest.importorskip("transformers", reason="SYNET needs the extra 'torch'")
    import torch

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[unused1]", "*", "(", ")", "name", *FILLERS]
    words += [word for topic in TOPICS.values() for word in topic] + [f"##{name[-1]}" for name in NAMES]
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    transformers.BertTokenizer(vocab={word: row for row, word in enumerate(words)}).save_pretrained(folder)
    return str(folder)
