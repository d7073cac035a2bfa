package lottery

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/redrain/redrain/internal/sqldb"
	"github.com/redrain/redrain/lottery/internal/rules"
)

const (
	// forgetAfter leaves a node that died in the night on show in the morning.
	forgetAfter    = 24 * time.Hour
	maxReportBytes = 64 << 10
)

// Member is a node of the cluster, as it last described itself.
type Member struct {
	Name   string
	SeenAt time.Time
	Report json.RawMessage
}

type memberRow struct {
	Name   string       `db:"name,key"`
	SeenAt rules.Millis `db:"seen_at"`
	Report string       `db:"report"`
}

var members = sqldb.NewTable[memberRow]("members")

// Heartbeat says that a node is alive, and forgets those that have been silent for a day.
func (l *Ledger) Heartbeat(ctx context.Context, name string, report json.RawMessage) error {
	if !ValidID(name) || len(report) > maxReportBytes || !json.Valid(report) {
		return fmt.Errorf("a node needs a name of 1 to %d bytes, and a report of at most %d bytes of JSON", maxIDBytes, maxReportBytes)
	}
	now := l.now()
	// Deleting by name spares every heartbeat a lock on all members.
	var gone []memberRow
	if err := l.db.SelectContext(ctx, &gone, "SELECT name, seen_at FROM members WHERE seen_at < ? ORDER BY name", rules.MillisOf(now.Add(-forgetAfter))); err != nil {
		return err
	}
	return l.db.Write(ctx, func(tx *sqldb.Tx) error {
		for _, row := range gone {
			if _, err := tx.ExecContext(ctx, "DELETE FROM members WHERE name = ? AND seen_at = ?", row.Name, row.SeenAt); err != nil {
				return err
			}
		}
		return members.Upsert(ctx, tx, memberRow{name, rules.MillisOf(now), string(report)})
	})
}

// Members lists the nodes by name, also those that have fallen silent.
func (l *Ledger) Members(ctx context.Context) (list []Member, err error) {
	err = sqldb.Each(ctx, l.db, func(row memberRow) error {
		list = append(list, Member{row.Name, row.SeenAt.Time(), json.RawMessage(row.Report)})
		return nil
	}, members.Select()+" ORDER BY name")
	return list, err
}
