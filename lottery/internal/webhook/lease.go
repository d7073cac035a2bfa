package webhook

import (
	"context"
	"database/sql"
	"errors"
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
	Outbox
	endpoint, node string
	// row is as it was last seen.
	row tables.Endpoint
}

// keep takes the lease if it is free, and renews it now and then.
func (l *lease) keep(ctx context.Context) error {
	var row tables.Endpoint
	err := l.DB.GetContext(ctx, &row, tables.Endpoints.Select()+" WHERE name = ?", l.endpoint)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	if l.wants(row) {
		if err := l.DB.Write(ctx, func(tx *sqldb.Tx) (err error) {
			row, err = l.claim(ctx, tx)
			return err
		}); err != nil {
			return err
		}
	}
	l.row = row
	return nil
}

func (l *lease) wants(row tables.Endpoint) bool {
	left := row.LeasedUntil.Time().Sub(l.Now())
	// More than a term is left after the clock has stepped back, and would delay a takeover as long.
	return left <= 0 || row.Node == l.node && (left <= leaseTerm-renewAfter || left > leaseTerm)
}

func (l *lease) claim(ctx context.Context, tx *sqldb.Tx) (tables.Endpoint, error) {
	row := tables.Endpoint{Name: l.endpoint, Node: l.node, LeasedUntil: rules.MillisOf(l.Now().Add(leaseTerm))}
	found, err := tables.Endpoints.Lock(ctx, tx, row)
	switch {
	case err != nil:
		return row, err
	case len(found) == 0:
		return row, tables.Endpoints.Insert(ctx, tx, row)
	case !l.wants(found[0]):
		return found[0], nil
	}
	row.OffAt = found[0].OffAt
	return row, tables.Endpoints.Upsert(ctx, tx, row)
}

// permitsSend reports whether a request that starts now must end inside the lease.
func (l *lease) permitsSend() bool {
	return l.row.Node == l.node && l.row.OffAt == 0 && l.Now().Add(sendTimeout+clockSkew).Before(l.row.LeasedUntil.Time())
}

// release lets another node take over at once.
func (l *lease) release(ctx context.Context) error {
	return l.DB.Write(ctx, func(tx *sqldb.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE endpoints SET leased_until = 0 WHERE name = ? AND node = ?", l.endpoint, l.node)
		return err
	})
}
