package status

import (
	"context"
	"time"

	"github.com/redrain/redrain/admin/internal/action"
	"github.com/redrain/redrain/admin/internal/audit"
	"github.com/redrain/redrain/lottery"
)

// Restoration describes the backup that a database was restored from.
type Restoration struct {
	// CopiedAt is when it was made. Too early a time is safe, and too late a time is not.
	CopiedAt time.Time
}

var afterRestore = action.NoRoute(action.ControlAccess).Audited("store.restore", "Restored the database",
	"Restored the database, which paused all campaigns and held all payouts")

// AfterRestore pauses every campaign and holds all payouts, as [lottery.Ledger.AfterRestore]
// does. It also signs everyone out, since the backup has brought back sessions that had ended.
func (s *Service) AfterRestore(ctx context.Context, actor action.Actor, in Restoration) (standstill lottery.Standstill, err error) {
	err = s.audit.Record(ctx, actor, afterRestore, "", func() (audit.Effect, error) {
		if standstill, err = s.ledger.AfterRestore(ctx, actor.Name, in.CopiedAt); err != nil {
			return audit.Effect{}, err
		}
		return audit.Changed(nil, standstill), s.sessions.EndAll(ctx)
	})
	return standstill, err
}
