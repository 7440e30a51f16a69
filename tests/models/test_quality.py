"""Each shipped model on a few cases that were written for these tests, so that a change to a feature cannot spoil it
unseen. The floors lie a little under what the models reach. The pair scorer has its test among the definitions'.
"""

import random
from itertools import combinations

import numpy as np
import pytest

from synet.auditing.model import OPPOSITE, Judge, TermVectors
from synet.encoder import default_encoder
from synet.evaluation.sets import score_sets
from synet.records import SynonymSet
from synet.sets import separate_senses
from synet.vectors import Vectors
from synet.vectors.neighbours import find_neighbours
from synet.vectors.ranker import Ranking
from synet.vectors.ranker.evidence import gather_evidence
from synet.verifier import judge, load_verifier


def groups(text):
    return [line.strip().split(", ") for line in text.strip().splitlines()]


# Each two lines are two senses of their first term.
SENSES = groups("""
    crane, hoist, lifting crane, derrick
    crane, sandhill crane, wading crane, Grus
    Washington, George Washington, President Washington, G. Washington
    Washington, Washington DC, Washington D.C., District of Columbia
    bat, baseball bat, wooden bat, slugger's bat
    bat, chiropteran, flittermouse, Chiroptera
    PC, personal computer, desktop computer, home computer
    PC, police constable, constable, police officer
    Mercury, planet Mercury, Mercury (planet), first planet
    Mercury, Freddie Mercury, Frederick Mercury, Farrokh Bulsara
    cell, jail cell, prison cell, lockup
    cell, mobile phone, cell phone, cellular phone
    pitch, playing field, sports field, football pitch
    pitch, sales pitch, sales talk, sales patter
    Ford, Ford Motor Company, Ford Motor Co., Ford Motors
    Ford, Gerald Ford, Gerald R. Ford, President Ford
""")
CHINESE_SENSES = groups("""
    人大, 人民大学, 中国人民大学
    人大, 人民代表大会, 全国人民代表大会
    华师, 华东师大, 华东师范大学
    华师, 华老师, 华先生
    杜鹃, 杜鹃花, 山杜鹃花
    杜鹃, 布谷, 布谷鸟
    大黄, 川大黄, 药用大黄
    大黄, 黄狗, 大黄狗
""")


def pairs(text):
    return [tuple(pair.split("/")) for pair in text.split()]


SYNONYMS = pairs("""
    begin/start big/large quick/fast buy/purchase error/mistake child/kid shut/close rubbish/trash gift/present
    flavour/flavor ill/sick answer/reply choose/select help/assist repair/mend wealthy/rich tiny/minute odd/strange
""")
ANTONYMS = pairs("""
    begin/finish hot/cold fast/slow buy/sell import/export happy/unhappy open/shut win/lose rich/poor wet/dry
    legal/illegal hyperactive/hypoactive careful/careless ascend/descend strong/weak early/late
""")
SIBLINGS = pairs("""
    apple/pear cat/dog hammer/saw violin/cello copper/zinc oak/elm shirt/jacket doctor/nurse river/lake bread/butter
    train/bus lion/tiger tea/coffee knife/fork
""")


def auc(right, wrong):
    return np.mean(np.asarray(right)[:, None] > np.asarray(wrong))


def triples(senses):
    same = [(a, group[0], b) for group in senses for a, b in combinations(group[1:], 2)]
    ambiguous = zip(senses[::2], senses[1::2], strict=True)
    return same, [(a, one[0], b) for one, other in ambiguous for a in one[1:] for b in other[1:]]


def ranking(terms, language, encoder):
    """Of other terms than those that are scored, so that only their spelling and the encoder count."""
    vectors = Vectors(terms, np.random.default_rng(0).random((len(terms), 8), np.float32), language)
    return Ranking(gather_evidence(vectors, find_neighbours(vectors), None, encoder), encoder)


@pytest.fixture(scope="module")
def encoder():
    return default_encoder("en")


@pytest.mark.parametrize(
    ("senses", "name", "floor"), [(SENSES, None, 0.87), (SENSES, "none", 0.74), (CHINESE_SENSES, None, 0.64)]
)
def test_the_verifiers_tell_senses_apart(senses, name, floor):
    assert auc(*(judge(side, encoder=name) for side in triples(senses))) > floor


def test_the_linker_infers_right_pairs():
    chance = random.Random(0)
    known = [(term, chance.choice(group[:at])) for group in SENSES for at, term in enumerate(group) if at]
    senses = separate_senses([SynonymSet(pair) for pair in known], verifier=load_verifier())
    scores = score_sets([one.terms for one in senses.sets], SENSES, known)
    assert scores["pair_precision"] >= 0.9
    assert scores["recall"] > 0.45


def test_the_english_ranker_puts_synonyms_over_antonyms_and_siblings(encoder):
    score = ranking([f"w{row}" for row in range(3000)], "en", encoder).score
    assert auc(score(SYNONYMS), score(ANTONYMS + SIBLINGS)) > 0.72


def test_the_chinese_ranker_puts_synonyms_over_other_pairs():
    score = ranking([f"w{row}" for row in range(3000)], "zh", None).score
    alike = pairs("改变/改换 美丽/美艳 帮助/协助 保护/维护 小心谨慎/谨慎小心 困难/艰难 居住/栖居 欢乐/快乐")
    unlike = pairs("改变/苹果 美丽/铁路 帮助/下雨 保护/昨天 小心谨慎/风和日丽 合法/不合法 居住/蓝色 欢乐/电话")
    assert auc(score(alike), score(unlike)) > 0.9


def test_the_audit_finds_antonyms_and_mixed_senses(encoder):
    cases = SYNONYMS + ANTONYMS + SENSES
    networks = Judge(TermVectors.encode([term for case in cases for term in case], encoder))
    merged = [one + other[1:] for one, other in zip(SENSES[::2], SENSES[1::2], strict=True)]
    opposed = auc(*(networks.relations(side)[:, OPPOSITE] for side in (ANTONYMS, SYNONYMS)))
    mixed = auc(*([split.probability for split in networks.splits(side)] for side in (merged, SENSES)))
    assert opposed > 0.95 and mixed > 0.85
