-- Times are milliseconds since 1970, and 0 is never. Money is in minor units.

-- Every batch of draws holds one gate, and an operator's change holds them all
-- and counts up their version.
CREATE TABLE IF NOT EXISTS gates (
  gate    BIGINT NOT NULL PRIMARY KEY,
  version BIGINT NOT NULL
) WITHOUT ROWID;

-- A campaign's highest revision is the one in force. Its terms hold the
-- ceilings of stock and budget.
CREATE TABLE IF NOT EXISTS publications (
  campaign     VARBINARY(64) NOT NULL,
  revision     BIGINT NOT NULL,
  published_at BIGINT NOT NULL,
  terms        LONGBLOB NOT NULL,
  PRIMARY KEY (campaign, revision)
);

-- An empty task stands for the whole campaign.
CREATE TABLE IF NOT EXISTS pauses (
  campaign  VARBINARY(64) NOT NULL,
  task      VARBINARY(64) NOT NULL,
  paused_at BIGINT NOT NULL,
  PRIMARY KEY (campaign, task)
) WITHOUT ROWID;

-- A pool gets its row with its first award. Stock and budget are the ceilings
-- under which it issued its last, at issued_at.
CREATE TABLE IF NOT EXISTS pools (
  campaign       VARBINARY(64) NOT NULL,
  round          BIGINT NOT NULL,
  task           VARBINARY(64) NOT NULL,
  district       VARBINARY(128) NOT NULL,
  prize          VARBINARY(64) NOT NULL,
  kind           VARBINARY(16) NOT NULL,
  currency       VARBINARY(8) NOT NULL,
  stock          BIGINT NOT NULL,
  budget         BIGINT NOT NULL,
  issued         BIGINT NOT NULL,
  spent          BIGINT NOT NULL,
  bucket_missing BIGINT NOT NULL,
  bucket_at      BIGINT NOT NULL,
  issued_at      BIGINT NOT NULL,
  PRIMARY KEY (campaign, round, task, district, prize)
) WITHOUT ROWID;

-- What all pools of a prize share: its rate and its imported codes.
CREATE TABLE IF NOT EXISTS supplies (
  campaign       VARBINARY(64) NOT NULL,
  prize          VARBINARY(64) NOT NULL,
  codes_added    BIGINT NOT NULL,
  codes_taken    BIGINT NOT NULL,
  bucket_missing BIGINT NOT NULL,
  bucket_at      BIGINT NOT NULL,
  PRIMARY KEY (campaign, prize)
) WITHOUT ROWID;

-- The lock on a player's row also covers their draws, tries and standings.
CREATE TABLE IF NOT EXISTS players (
  player     VARBINARY(128) NOT NULL PRIMARY KEY,
  blocked_at BIGINT NOT NULL,
  lat        DOUBLE NOT NULL,
  lng        DOUBLE NOT NULL,
  seen_at    BIGINT NOT NULL
) WITHOUT ROWID;

-- One row for each key that was answered with a roll. A win's award has its id,
-- so these rows also lead from a player to their awards.
CREATE TABLE IF NOT EXISTS draws (
  player   VARBINARY(128) NOT NULL,
  draw_key VARBINARY(128) NOT NULL,
  id       VARBINARY(26) NOT NULL,
  campaign VARBINARY(64) NOT NULL,
  task     VARBINARY(64) NOT NULL,
  poi      VARBINARY(128) NOT NULL,
  round    BIGINT NOT NULL,
  won      BOOLEAN NOT NULL,
  PRIMARY KEY (player, draw_key)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS tries (
  player   VARBINARY(128) NOT NULL,
  campaign VARBINARY(64) NOT NULL,
  round    BIGINT NOT NULL,
  task     VARBINARY(64) NOT NULL,
  poi      VARBINARY(128) NOT NULL,
  used     BIGINT NOT NULL,
  PRIMARY KEY (player, campaign, round, task, poi)
) WITHOUT ROWID;

-- An empty prize stands for the whole campaign.
CREATE TABLE IF NOT EXISTS standings (
  player      VARBINARY(128) NOT NULL,
  campaign    VARBINARY(64) NOT NULL,
  prize       VARBINARY(64) NOT NULL,
  kind        VARBINARY(16) NOT NULL,
  wins        BIGINT NOT NULL,
  day_wins    BIGINT NOT NULL,
  last_win_at BIGINT NOT NULL,
  PRIMARY KEY (player, campaign, prize)
) WITHOUT ROWID;

-- An award copies what it needs of its prize, which may be edited or removed.
CREATE TABLE IF NOT EXISTS awards (
  id            VARBINARY(26) NOT NULL PRIMARY KEY,
  player        VARBINARY(128) NOT NULL,
  campaign      VARBINARY(64) NOT NULL,
  revision      BIGINT NOT NULL,
  round         BIGINT NOT NULL,
  task          VARBINARY(64) NOT NULL,
  poi           VARBINARY(128) NOT NULL,
  district      VARBINARY(128) NOT NULL,
  pool_round    BIGINT NOT NULL,
  pool_district VARBINARY(128) NOT NULL,
  prize         VARBINARY(64) NOT NULL,
  kind          VARBINARY(16) NOT NULL,
  name          TEXT NOT NULL,
  merchant      VARBINARY(64) NOT NULL,
  amount        BIGINT NOT NULL,
  currency      VARBINARY(8) NOT NULL,
  payout        VARBINARY(16) NOT NULL,
  openid        VARBINARY(128) NOT NULL,
  code          VARBINARY(255) NOT NULL,
  nth_of_prize  BIGINT NOT NULL,
  nth_win       BIGINT NOT NULL,
  status        VARBINARY(16) NOT NULL,
  won_at        BIGINT NOT NULL,
  expires_at    BIGINT NOT NULL,
  collect_ms    BIGINT NOT NULL,
  endpoint      VARBINARY(64) NOT NULL,
  attempt       BIGINT NOT NULL
) WITHOUT ROWID;

-- A partner's codes, taken in the order of their position.
CREATE TABLE IF NOT EXISTS codes (
  campaign VARBINARY(64) NOT NULL,
  prize    VARBINARY(64) NOT NULL,
  position BIGINT NOT NULL,
  code     VARBINARY(255) NOT NULL,
  PRIMARY KEY (campaign, prize, position)
) WITHOUT ROWID;

CREATE UNIQUE INDEX codes_by_code ON codes (code);

-- Every code that a player holds, imported or generated.
CREATE TABLE IF NOT EXISTS coupons (
  code  VARBINARY(255) NOT NULL PRIMARY KEY,
  award VARBINARY(26) NOT NULL
) WITHOUT ROWID;
