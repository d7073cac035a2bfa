-- How many draws ended in each way, once by the minute and once by the hour.
-- Nodes add to it apart from the draws, so it is for watching, not for the books.
CREATE TABLE IF NOT EXISTS activity (
  campaign  VARBINARY(64) NOT NULL,
  span_ms   BIGINT NOT NULL,
  starts_at BIGINT NOT NULL,
  outcome   VARBINARY(32) NOT NULL,
  draws     BIGINT NOT NULL,
  spent     BIGINT NOT NULL,
  PRIMARY KEY (campaign, span_ms, starts_at, outcome)
) WITHOUT ROWID;

-- Each node's last word about itself, in JSON.
CREATE TABLE IF NOT EXISTS members (
  name    VARBINARY(128) NOT NULL PRIMARY KEY,
  seen_at BIGINT NOT NULL,
  report  LONGTEXT NOT NULL
);
