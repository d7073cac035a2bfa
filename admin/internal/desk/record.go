package desk

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/redrain/redrain/internal/sqldb"
)

const (
	maxNameBytes = 255
	// closingTime is what an entry gets to be completed in, even if its caller has left.
	closingTime = 10 * time.Second
)

// deed says what is about to be changed, and who may do that.
type deed struct {
	need            permission
	action, subject string
}

// effect is what a deed did. The states are written as JSON.
type effect struct {
	changed       bool
	before, after any
}

// record makes a change under an audit entry. The ledger may be another
// database, so no transaction spans both: the entry is written first, and a
// crash leaves an entry of unknown outcome, never a change without an entry.
func (d *Desk) record(ctx context.Context, actor Actor, what deed, change func() (effect, error)) error {
	if err := actor.require(what.need); err != nil {
		return err
	}
	if actor.Name == "" || len(actor.Name) > maxNameBytes || !utf8.ValidString(actor.Name) {
		return refuse(codeInvalid, "the record needs to say who did this, in text of at most %d bytes", maxNameBytes)
	}
	entry := d.newEntry(actor, what)
	if err := d.db.Write(ctx, func(tx *sqldb.Tx) error { return auditLog.Insert(ctx, tx, entry) }); err != nil {
		return fmt.Errorf("nothing was changed, since the audit log cannot be written: %w", err)
	}
	result, err := change()

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingTime)
	defer cancel()
	if err := d.closeEntry(ctx, entry, result, err); err != nil {
		d.logger.Error("an audit entry keeps an unknown outcome", "entry", entry.ID, "error", err)
	}
	return err
}

func (d *Desk) newEntry(actor Actor, what deed) auditRow {
	now := d.now()
	return auditRow{
		ID: d.entryID(now), AtMillis: now.UnixMilli(), Actor: actor.Name, Role: actor.Role, Via: actor.Via, Action: what.action,
		Subject: strings.ToValidUTF8(what.subject[:min(len(what.subject), maxNameBytes)], ""),
		Outcome: outcomeUnknown, Before: "null", After: "null",
	}
}

// entryID sorts by time, and within one process in the order of the calls.
func (d *Desk) entryID(now time.Time) string {
	if last := d.lastEntryMicros.Load(); last < now.UnixMicro() {
		d.lastEntryMicros.CompareAndSwap(last, now.UnixMicro()) // whoever wins instead has a time as good
	}
	return fmt.Sprintf("%014X%s", d.lastEntryMicros.Add(1), rand.Text()[:12])
}

// closeEntry withdraws the entry of what has certainly changed nothing.
func (d *Desk) closeEntry(ctx context.Context, entry auditRow, result effect, failure error) error {
	_, refused := AsRefusal(failure)
	before, beforeErr := json.Marshal(result.before)
	after, afterErr := json.Marshal(result.after)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return err
	}
	if entry.Outcome = outcomeError; failure == nil {
		entry.Outcome, entry.Before, entry.After = outcomeDone, string(before), string(after)
	}
	return d.db.Write(ctx, func(tx *sqldb.Tx) error {
		if refused || failure == nil && !result.changed {
			_, err := tx.ExecContext(ctx, "DELETE FROM audit_log WHERE id = ?", entry.ID)
			return err
		}
		return auditLog.Upsert(ctx, tx, entry)
	})
}

// flipped is the effect of a switch that now stands at on.
func flipped(name string, on, changed bool) effect {
	return effect{changed, map[string]bool{name: !on}, map[string]bool{name: on}}
}
