CREATE TABLE director_documents (
    kind    TEXT COLLATE "C" NOT NULL,
    center  TEXT COLLATE "C" NOT NULL,
    session TEXT COLLATE "C" NOT NULL,
    id      TEXT COLLATE "C" NOT NULL,
    version BIGINT NOT NULL,
    expires BIGINT, -- Unix milliseconds, or NULL for never
    body    BYTEA NOT NULL,
    PRIMARY KEY (kind, center, session, id)
);

CREATE INDEX director_documents_expiry ON director_documents (expires) WHERE expires IS NOT NULL;

-- If two processes race to apply one migration, this rolls the second back.
CREATE UNIQUE INDEX director_migrations_once ON director_migrations (version_id);
