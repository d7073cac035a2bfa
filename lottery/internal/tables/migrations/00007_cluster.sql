-- One row. The name keeps this ledger's keys in Redis apart from another's.
-- Redis is the identity of the one that nodes use, or empty for none.
CREATE TABLE IF NOT EXISTS ledger_state (
  id    BIGINT NOT NULL PRIMARY KEY,
  name  VARBINARY(32) NOT NULL,
  redis VARBINARY(32) NOT NULL,
  epoch BIGINT NOT NULL
) WITHOUT ROWID;

-- With Redis, a player who has only missed has no row to lock, so a batch
-- locks the seats of its players. The rows are never written again.
CREATE TABLE IF NOT EXISTS seats (
  seat BIGINT NOT NULL PRIMARY KEY
) WITHOUT ROWID;

-- The servers that draw from this ledger. A url joins one to the routing.
CREATE TABLE IF NOT EXISTS peers (
  name    VARBINARY(128) NOT NULL PRIMARY KEY,
  url     VARBINARY(255) NOT NULL,
  seen_at BIGINT NOT NULL
) WITHOUT ROWID;
