-- The step that operators force on all nodes. It has one row at most.
CREATE TABLE IF NOT EXISTS admin_overload (
  id        BIGINT NOT NULL PRIMARY KEY,
  step      VARBINARY(32) NOT NULL,
  chosen_by VARBINARY(255) NOT NULL,
  chosen_at BIGINT NOT NULL
) WITHOUT ROWID;
