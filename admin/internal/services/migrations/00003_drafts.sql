-- Campaign files that are being worked on, as typed. The campaign and the name
-- repeat what the file says, for lists. The base is what the draft started from.
CREATE TABLE IF NOT EXISTS campaign_drafts (
  id            VARBINARY(32) NOT NULL PRIMARY KEY,
  version       BIGINT NOT NULL,
  campaign      TEXT NOT NULL,
  name          TEXT NOT NULL,
  base_campaign VARBINARY(64) NOT NULL,
  base_revision BIGINT NOT NULL,
  saved_by      TEXT NOT NULL,
  saved_at      BIGINT NOT NULL,
  content       LONGBLOB NOT NULL
);
