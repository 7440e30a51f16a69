"""The parts of speech that a term can be, as bits.

As in the Penn Treebank's tags, inflected forms are classes of their own: one term can stand for another only in the
same form.
"""

NOUN, VERB, ADJECTIVE, ADVERB, PLURAL, THIRD_PERSON, PAST, GERUND, COMPARED, NAME = (1 << bit for bit in range(10))
UNKNOWN = (1 << 10) - 1
