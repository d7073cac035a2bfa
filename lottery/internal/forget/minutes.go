package forget

import (
	"context"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/activity"
)

// Minutes deletes the counts by the minute that no chart reads any more.
func Minutes(ctx context.Context, db *sqldb.DB, now time.Time) error {
	return inSteps(ctx, func() (int, error) { return activity.DeleteMinutes(ctx, db, now, rowsAtOnce) })
}
