-- Only a token's SHA-256 is kept. It is random, so a slow hash would add nothing.
CREATE TABLE IF NOT EXISTS admin_tokens (
  name       VARBINARY(64) NOT NULL PRIMARY KEY,
  hash       VARBINARY(64) NOT NULL,
  role       VARBINARY(16) NOT NULL,
  merchant   VARBINARY(64) NOT NULL,
  created_by TEXT NOT NULL,
  created_at BIGINT NOT NULL
) WITHOUT ROWID;

CREATE UNIQUE INDEX admin_tokens_by_hash ON admin_tokens (hash);

-- Ids sort by time. The states are JSON.
CREATE TABLE IF NOT EXISTS audit_log (
  id           VARBINARY(32) NOT NULL PRIMARY KEY,
  happened_at  BIGINT NOT NULL,
  actor        VARBINARY(255) NOT NULL,
  role         VARBINARY(16) NOT NULL,
  via          VARBINARY(16) NOT NULL,
  action       VARBINARY(64) NOT NULL,
  subject      VARBINARY(255) NOT NULL,
  outcome      VARBINARY(16) NOT NULL,
  state_before LONGTEXT NOT NULL,
  state_after  LONGTEXT NOT NULL
);

CREATE INDEX audit_log_by_subject ON audit_log (subject, id);
