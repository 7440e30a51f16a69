-- The user's data. A row is never deleted, and only `undone` ever changes.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    action TEXT NOT NULL,
    sides TEXT NOT NULL,            -- JSON: [left terms, right terms]
    source TEXT NOT NULL,
    note TEXT NOT NULL,
    undone TEXT                     -- when
);
CREATE TABLE decision_terms (folded TEXT, decision INTEGER, PRIMARY KEY (folded, decision)) WITHOUT ROWID;

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Each run replaces everything below.
CREATE TABLE terms (folded TEXT, term TEXT, guarded INTEGER NOT NULL, PRIMARY KEY (folded, term)) WITHOUT ROWID;

-- The terms of sets, rules and decisions, under the tokens that a search engine makes of them.
CREATE TABLE tokens (key TEXT, folded TEXT, PRIMARY KEY (key, folded)) WITHOUT ROWID;

CREATE TABLE sets (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    terms TEXT NOT NULL,            -- JSON
    details TEXT,                   -- JSON: concept, preferred labels and so on
    hidden INTEGER NOT NULL DEFAULT 0,  -- a mined set that decisions have reshaped
    anchor TEXT                     -- for a set that decisions made: one of their terms, folded
);
CREATE INDEX sets_by_id ON sets (id);
CREATE INDEX sets_by_anchor ON sets (anchor) WHERE anchor IS NOT NULL;
CREATE INDEX hidden_sets ON sets (hidden) WHERE hidden;
-- The run's sets that the threshold has broken up.
CREATE TABLE shelved_sets (number INTEGER PRIMARY KEY, id TEXT NOT NULL, terms TEXT NOT NULL, details TEXT);
CREATE TABLE members (folded TEXT, number INTEGER, PRIMARY KEY (folded, number)) WITHOUT ROWID;

CREATE TABLE contradictions (anchor TEXT NOT NULL, decisions TEXT NOT NULL, terms TEXT NOT NULL, message TEXT NOT NULL);

CREATE TABLE rules (number INTEGER PRIMARY KEY, rule TEXT NOT NULL);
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
    score REAL,                     -- the probability that a threshold judges, if it judges this pair
    run TEXT NOT NULL,              -- the status that the run gave
    mined TEXT NOT NULL,            -- the status at the threshold
    status TEXT NOT NULL,           -- the status after decisions
    decision INTEGER
);
CREATE INDEX pairs_by_first ON pairs (first, second);
CREATE INDEX pairs_by_second ON pairs (second);
CREATE INDEX pairs_by_class ON pairs (status, origin, kind);
CREATE INDEX decided_pairs ON pairs (mined, status) WHERE decision IS NOT NULL;
CREATE INDEX scored_pairs ON pairs (score, decision) WHERE score IS NOT NULL;
-- The words of the pairs from one rank to another, so that a search skips most of them at once.
CREATE TABLE blocks (first_rank INTEGER PRIMARY KEY, last_rank INTEGER NOT NULL, words TEXT NOT NULL);
CREATE TABLE evidence (rank INTEGER PRIMARY KEY, records TEXT NOT NULL);
