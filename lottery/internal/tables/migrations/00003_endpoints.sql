-- What all nodes must agree on about a webhook endpoint. Its URL and secrets
-- stay in the servers' settings. Only the node named here sends to it, until
-- leased_until. It is off while off_at is not 0.
CREATE TABLE IF NOT EXISTS endpoints (
  name         VARBINARY(64) NOT NULL PRIMARY KEY,
  node         TEXT NOT NULL,
  leased_until BIGINT NOT NULL,
  off_at       BIGINT NOT NULL
) WITHOUT ROWID;
