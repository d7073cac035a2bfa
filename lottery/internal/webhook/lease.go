package webhook

import (
	"context"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

const (
	leaseTerm  = 30 * time.Second
	renewAfter = 3 * time.Second
	// clockSkew is how far the nodes' clocks may differ.
	clockSkew = 5 * time.Second
)

// lease is one node's claim on one endpoint.
type lease struct {
	*Outbox
	endpoint, node string
	// row is as it was last seen.
	row tables.Endpoint
}

// keep takes the lease if it is free, and renews it now and then.
func (l *lease) keep(ctx context.Context) error {
	row, _, err := tables.First(tables.Select[tables.Endpoint](ctx, l.db, tables.Endpoints.Select()+" WHERE name = ?", l.endpoint))
	if err == nil && l.wants(row) {
		err = l.db.Write(ctx, func(tx *sqldb.Tx) (err error) {
			row, err = tables.Update(ctx, tx, tables.Endpoints, tables.Endpoint{Name: l.endpoint}, l.claim)
			return err
		})
	}
	if err == nil {
		l.row = row
	}
	return err
}

func (l *lease) claim(row *tables.Endpoint) error {
	if l.wants(*row) {
		row.Node, row.LeasedUntil = l.node, rules.MillisOf(l.now().Add(leaseTerm))
	}
	return nil
}

func (l *lease) wants(row tables.Endpoint) bool {
	left := row.LeasedUntil.Time().Sub(l.now())
	// More than a term is left after the clock has stepped back, and would delay a takeover as long.
	return left <= 0 || row.Node == l.node && (left <= leaseTerm-renewAfter || left > leaseTerm)
}

// permitsSend reports whether a request that starts now must end inside the lease.
func (l *lease) permitsSend() bool {
	return l.row.Node == l.node && l.row.OffAt == 0 && l.now().Add(sendTimeout+clockSkew).Before(l.row.LeasedUntil.Time())
}

// release lets another node take over at once.
func (l *lease) release(ctx context.Context) error {
	return l.db.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE endpoints SET leased_until = 0 WHERE name = ? AND node = ?", l.endpoint, l.node)
		return err
	})
}
