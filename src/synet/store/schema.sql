-- An index of the files under decisions/ and mined/. It holds nothing else that matters, and is rebuilt from them.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,         -- the place in order of time
    key TEXT NOT NULL UNIQUE,
    action TEXT NOT NULL,
    source TEXT NOT NULL,
    batch TEXT NOT NULL,
    line TEXT NOT NULL,             -- JSON, as in its file
    words TEXT NOT NULL,            -- folded, for searching
    undone TEXT,                    -- when
    undone_by TEXT,
    step INTEGER NOT NULL           -- of the revision in which it was made or undone
);
CREATE INDEX decisions_by_batch ON decisions (batch) WHERE batch != '';
CREATE INDEX decisions_by_action ON decisions (action, source, undone);
CREATE TABLE decision_terms (folded TEXT, decision INTEGER, term TEXT, PRIMARY KEY (folded, decision, term)) WITHOUT ROWID;
-- Lines on their way to a file. No transaction ends with any.
CREATE TABLE unsaved (line TEXT NOT NULL);

-- What decisions since synonyms.txt was written have done to its lines, from one revision to the next.
CREATE TABLE patches (before TEXT PRIMARY KEY, after TEXT NOT NULL, removed TEXT NOT NULL, added TEXT NOT NULL);

-- Each run replaces everything below.
CREATE TABLE terms (folded TEXT, term TEXT, guarded INTEGER NOT NULL, PRIMARY KEY (folded, term)) WITHOUT ROWID;

-- The terms of sets, rules and decisions, under the tokens that a search engine makes of them.
CREATE TABLE tokens (key TEXT, folded TEXT, PRIMARY KEY (key, folded)) WITHOUT ROWID;
-- Those of them that have several words, under each.
CREATE TABLE phrases (word TEXT, folded TEXT, PRIMARY KEY (word, folded)) WITHOUT ROWID;

CREATE TABLE sets (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    terms TEXT NOT NULL,            -- JSON
    details TEXT,                   -- JSON: concept, preferred labels and so on
    hidden INTEGER NOT NULL DEFAULT 0,  -- a mined set that decisions have reshaped
    anchor INTEGER                  -- for a set that decisions made: the id of the first in their cluster
);
CREATE INDEX sets_by_id ON sets (id);
CREATE INDEX sets_by_anchor ON sets (anchor) WHERE anchor IS NOT NULL;
CREATE INDEX hidden_sets ON sets (hidden) WHERE hidden;
-- The run's sets that the threshold has broken up.
CREATE TABLE shelved_sets (number INTEGER PRIMARY KEY, id TEXT NOT NULL, terms TEXT NOT NULL, details TEXT);
CREATE TABLE members (folded TEXT, number INTEGER, PRIMARY KEY (folded, number)) WITHOUT ROWID;

CREATE TABLE contradictions (anchor INTEGER NOT NULL, decisions TEXT NOT NULL, terms TEXT NOT NULL, message TEXT NOT NULL);

-- The user's rules, and with a score the mined ones, which hold from that threshold down.
CREATE TABLE rules (number INTEGER PRIMARY KEY, rule TEXT NOT NULL, score REAL);
CREATE TABLE rule_terms (folded TEXT, number INTEGER, PRIMARY KEY (folded, number)) WITHOUT ROWID;

-- One row for two terms, described by their best evidence. Lower ranks are more useful to review.
CREATE TABLE pairs (
    rank INTEGER PRIMARY KEY,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    probability REAL NOT NULL,
    origin TEXT NOT NULL,
    kind TEXT NOT NULL,
    bridge TEXT,
    words TEXT NOT NULL,            -- both terms, folded, for searching
    private INTEGER NOT NULL,       -- whether only a person who sees it may accept it
    score REAL,                     -- the probability that a threshold judges, if it judges this pair
    link REAL,                      -- the highest threshold at which the pair puts its terms in a set
    linked INTEGER NOT NULL,        -- whether the run built its sets with the pair
    run TEXT NOT NULL,              -- the status that the run gave
    mined TEXT NOT NULL,            -- the status at the threshold
    status TEXT NOT NULL,           -- the status after decisions
    decision INTEGER
);
CREATE INDEX pairs_by_first ON pairs (first, second);
CREATE INDEX pairs_by_second ON pairs (second);
CREATE INDEX pairs_by_class ON pairs (status, origin, kind);
CREATE INDEX moved_pairs ON pairs (mined, status) WHERE decision IS NOT NULL OR status != mined;
CREATE INDEX scored_pairs ON pairs (score, decision) WHERE score IS NOT NULL;
-- The words of the pairs from one rank to another, so that a search skips most of them at once.
CREATE TABLE blocks (first_rank INTEGER PRIMARY KEY, last_rank INTEGER NOT NULL, words TEXT NOT NULL);
CREATE TABLE evidence (rank INTEGER PRIMARY KEY, records TEXT NOT NULL);
