-- After a restore, the awards for which WeChat Pay may hold bills that the
-- ledger has lost. The lost interval lies within lost_from and lost_until.
CREATE TABLE IF NOT EXISTS doubts (
  award      VARBINARY(26) NOT NULL PRIMARY KEY,
  lost_from  BIGINT NOT NULL,
  lost_until BIGINT NOT NULL,
  due_at     BIGINT NOT NULL,
  problem    TEXT NOT NULL
) WITHOUT ROWID;

CREATE INDEX doubts_by_due ON doubts (due_at);

-- The revision under which all of a campaign's misses were deleted.
CREATE TABLE IF NOT EXISTS prunings (
  campaign VARBINARY(64) NOT NULL PRIMARY KEY,
  revision BIGINT NOT NULL
) WITHOUT ROWID;
