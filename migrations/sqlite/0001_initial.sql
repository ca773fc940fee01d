-- One row of counters. Writers advance them inside their transaction, so changes become visible in counter order.
CREATE TABLE clock (
    slots     BIGINT NOT NULL,
    catalog   BIGINT NOT NULL,
    documents BIGINT NOT NULL,
    events    BIGINT NOT NULL,
    erasures  BIGINT NOT NULL
);
INSERT INTO clock VALUES (0, 0, 0, 0, 0);

-- A deleted service keeps its row with no record, so its slot and history return with its id.
CREATE TABLE services (
    slot     INTEGER PRIMARY KEY,
    id       TEXT   NOT NULL UNIQUE,
    source   TEXT   NOT NULL,
    hash     BIGINT NOT NULL,
    revision BIGINT NOT NULL,
    record   BLOB
);
CREATE INDEX services_by_revision ON services (revision);
CREATE INDEX services_by_source ON services (source);

CREATE TABLE embeddings (
    key    BLOB PRIMARY KEY,
    vector BLOB NOT NULL
);

CREATE TABLE events (
    sequence    INTEGER PRIMARY KEY,
    id          TEXT UNIQUE,
    owner       TEXT   NOT NULL,
    happened    BIGINT NOT NULL,
    body        BLOB   NOT NULL,
    goal_vector BLOB
);
CREATE INDEX events_by_owner ON events (owner);

CREATE TABLE dialogs (
    id      TEXT PRIMARY KEY,
    owner   TEXT,
    version BIGINT NOT NULL,
    touched BIGINT NOT NULL,
    body    BLOB   NOT NULL
);
CREATE INDEX dialogs_by_owner ON dialogs (owner) WHERE owner IS NOT NULL;
CREATE INDEX dialogs_by_age ON dialogs (touched);

-- A deleted document keeps its row with no body, so that other processes learn of the deletion.
CREATE TABLE documents (
    kind     TEXT   NOT NULL,
    key      TEXT   NOT NULL,
    owner    TEXT,
    revision BIGINT NOT NULL,
    body     BLOB,
    PRIMARY KEY (kind, key)
);
CREATE INDEX documents_by_revision ON documents (revision);
CREATE INDEX documents_by_owner ON documents (owner) WHERE owner IS NOT NULL;

CREATE TABLE leases (
    name    TEXT PRIMARY KEY,
    holder  TEXT   NOT NULL,
    expires BIGINT NOT NULL
);
