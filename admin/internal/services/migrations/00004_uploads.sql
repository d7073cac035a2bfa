-- Files on their way in. The node that holds a file renews alive_at.
CREATE TABLE IF NOT EXISTS admin_uploads (
  id       VARBINARY(32) NOT NULL PRIMARY KEY,
  alive_at BIGINT NOT NULL,
  state    LONGTEXT NOT NULL
) WITHOUT ROWID;

-- What a turn found, in pieces, so that any node can show it.
CREATE TABLE IF NOT EXISTS admin_upload_pieces (
  upload VARBINARY(32) NOT NULL,
  turn   BIGINT NOT NULL,
  name   VARBINARY(16) NOT NULL,
  seq    BIGINT NOT NULL,
  data   LONGBLOB NOT NULL,
  PRIMARY KEY (upload, turn, name, seq)
);
