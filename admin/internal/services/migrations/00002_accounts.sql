CREATE TABLE IF NOT EXISTS admin_accounts (
  name       VARBINARY(64) NOT NULL PRIMARY KEY,
  password   VARBINARY(255) NOT NULL,
  role       VARBINARY(16) NOT NULL,
  merchant   VARBINARY(64) NOT NULL,
  created_by TEXT NOT NULL,
  created_at BIGINT NOT NULL
) WITHOUT ROWID;

-- Secrets that let a browser in, by their SHA-256: sessions, and links that work once.
CREATE TABLE IF NOT EXISTS admin_passes (
  hash       VARBINARY(64) NOT NULL PRIMARY KEY,
  kind       VARBINARY(16) NOT NULL,
  account    VARBINARY(64) NOT NULL,
  expires_at BIGINT NOT NULL
) WITHOUT ROWID;

-- Sign-ins that have not succeeded, by the name that was tried.
CREATE TABLE IF NOT EXISTS admin_guesses (
  name    VARBINARY(64) NOT NULL PRIMARY KEY,
  guesses BIGINT NOT NULL,
  last_at BIGINT NOT NULL
) WITHOUT ROWID;
