package activity

import (
	"context"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
)

// minutesKept is longer than any series that is made of minutes.
const minutesKept = 7 * 24 * time.Hour

// DeleteMinutes deletes up to limit counts that Read now takes by the hour.
func DeleteMinutes(ctx context.Context, db *sqldb.DB, now time.Time, limit int) (deleted int, err error) {
	var old []row
	// Read starts at a whole step, which may lie up to half an hour earlier.
	before := now.Add(-minutesKept - time.Hour)
	err = db.SelectContext(ctx, &old, table.Select()+" WHERE span_ms = ? AND starts_at < ? LIMIT ?", time.Minute.Milliseconds(), before.UnixMilli(), limit)
	if err != nil || len(old) == 0 {
		return 0, err
	}
	return len(old), db.Write(ctx, func(tx *sqldb.Tx) error { return table.Delete(ctx, tx, old...) })
}
